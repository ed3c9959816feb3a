"""Running and training the torch module on numpy arrays."""

import os
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import safetensors.torch
import torch
from thinc.api import Optimizer, get_torch_default_device
from torch import Tensor, nn

from ..arrays import Floats, Ints
from ..blueprint import Blueprint, Sizes
from .tagger import Tagger


class TorchRunner:
    def __init__(self, blueprint: Blueprint, sizes: Sizes, *, owner_pid: int) -> None:
        self._owner_pid = owner_pid
        self._use_one_thread_in_a_child()
        self.device = get_torch_default_device()
        self.module: Tagger = blueprint.build(sizes).to(self.device)
        self._optimizer: torch.optim.AdamW | None = None

    def _use_one_thread_in_a_child(self) -> None:
        """A forked child inherits torch's thread pool without its threads, and would hang."""
        if os.getpid() != self._owner_pid:
            torch.set_num_threads(1)

    def predict(self, features: Ints, lengths: Ints) -> list[Floats]:
        self._use_one_thread_in_a_child()
        self.module.eval()
        with torch.no_grad():
            scores = self.module(*self._tensors(features, lengths))
        return [score.cpu().numpy() for score in scores]

    def loss(
        self, features: Ints, lengths: Ints, targets: Ints, *, dropout: float
    ) -> tuple[float, Callable[[float], None]]:
        """The loss, and a callback that adds its gradient, times a factor, to the weights'."""
        self.module.train()
        for layer in self.module.modules():
            if isinstance(layer, nn.Dropout):
                layer.p = dropout
        loss = self.module.loss(*self._tensors(features, lengths, targets))
        return loss.item(), lambda factor: (loss * factor).backward()

    def step(self, settings: Optimizer) -> None:
        """One step of torch's fused AdamW, with the thinc optimiser's current settings.
        Thinc's own Adam takes many times as long."""
        if self._optimizer is None:
            self._optimizer = torch.optim.AdamW(_group_by_rate(self.module), fused=True)
        for group in self._optimizer.param_groups:
            group.update(
                lr=settings.learn_rate * group["rate_factor"],
                betas=(settings.b1, settings.b2),
                eps=settings.eps,
                weight_decay=settings.L2 / group["rate_factor"],
            )
        if settings.grad_clip:
            nn.utils.clip_grad_norm_(self.module.parameters(), settings.grad_clip, foreach=True)
        self._optimizer.step()
        self._optimizer.zero_grad()

    @property
    def character_width(self) -> int:
        return self.module.embed.characters.embedding_dim

    def set_character_vectors(self, ids: Ints, vectors: Floats) -> None:
        """Vectors narrower than the table fill its first columns."""
        rows, values = self._tensors(ids, vectors)
        self.module.embed.characters.weight.data[rows, : values.shape[1]] = values

    def weights(self) -> bytes:
        return safetensors.torch.save(self.module.state_dict())

    def load_weights(self, weights: bytes) -> None:
        self.module.load_state_dict(safetensors.torch.load(weights))

    def grow_from(self, weights: bytes) -> None:
        """Load a network that has fewer labels; the new labels' rows stay as initialised."""
        state = self.module.state_dict()
        for name, old in safetensors.torch.load(weights).items():
            state[name][tuple(slice(size) for size in old.shape)] = old

    def _tensors(self, *arrays: Ints | Floats) -> list[Tensor]:
        return [torch.from_numpy(array).to(self.device) for array in arrays]


def _group_by_rate(module: nn.Module) -> list[dict[str, Any]]:
    """A layer's `rate_factor`, if it has one, multiplies its own parameters' learning rate."""
    groups = defaultdict(list)
    for layer in module.modules():
        for parameter in layer.parameters(recurse=False):
            groups[getattr(layer, "rate_factor", 1.0)].append(parameter)
    return [{"params": parameters, "rate_factor": factor} for factor, parameters in groups.items()]
