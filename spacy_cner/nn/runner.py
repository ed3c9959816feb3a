"""Running and training the torch module on numpy arrays."""

import os
from collections.abc import Callable

import safetensors.torch
import torch
from thinc.api import Optimizer, get_torch_default_device
from torch import Tensor, nn

from ..arrays import Bools, Floats, Ints
from ..blueprint import Blueprint, Layout
from .inputs import Inputs
from .optimizer import AdamW
from .tagger import Tagger, make_mask
from .wcgan import Branch


class TorchRunner:
    def __init__(self, blueprint: Blueprint, layout: Layout, *, owner_pid: int) -> None:
        self._owner_pid = owner_pid
        self._use_one_thread_in_a_child()
        self.device = get_torch_default_device()
        self.module: Tagger = blueprint.build(layout).to(self.device)
        self.optimizer = AdamW(self.module)

    def _use_one_thread_in_a_child(self) -> None:
        """A forked child inherits torch's thread pool without its threads, and would hang."""
        if os.getpid() != self._owner_pid:
            torch.set_num_threads(1)

    def predict(self, *inputs: Ints | Floats) -> list[Floats]:
        """`inputs` are the Tagger's."""
        self._use_one_thread_in_a_child()
        self.module.eval()
        with torch.no_grad():
            scores = self.module(*self._tensors(inputs))
        return [score.cpu().numpy() for score in scores]

    def attend(self, branch: Branch, features: Ints, lengths: Ints) -> Floats:
        """(batch, length, 1)"""
        self.module.eval()
        tensors = self._tensors((features, lengths))
        with torch.no_grad():
            return branch.read(Inputs(tensors[0], make_mask(*tensors)))[1].cpu().numpy()

    def loss(
        self, inputs: tuple[Ints | Floats, ...], targets: tuple[Ints, Bools], *, dropout: float
    ) -> tuple[float, Callable[[float], Floats | None]]:
        """The loss, and a callback that adds its gradient, times a factor, to the weights',
        and gives that of the token vectors, if there are any."""
        self.module.train()
        for layer in self.module.modules():
            if isinstance(layer, nn.Dropout):
                layer.p = dropout
        features, lengths, *token_vectors = self._tensors(inputs)
        scores = self.module(features, lengths, *(each.requires_grad_() for each in token_vectors))
        loss = self.module.head.loss(scores, make_mask(features, lengths), *self._tensors(targets))

        def backprop(factor: float) -> Floats | None:
            (loss * factor).backward()
            gradient = token_vectors[0].grad if token_vectors else None
            return None if gradient is None else gradient.cpu().numpy()

        return loss.item(), backprop

    def step(self, settings: Optimizer) -> None:
        self.optimizer.step(settings)
        self.module.forget_queries()

    def weights(self) -> bytes:
        return safetensors.torch.save(self.module.state_dict())

    def load_weights(self, weights: bytes) -> None:
        self.module.load_state_dict(safetensors.torch.load(weights))

    def grow_from(self, weights: bytes) -> None:
        """Load a network that has fewer labels; the new labels' rows stay as initialised."""
        state = self.module.state_dict()
        for name, old in safetensors.torch.load(weights).items():
            state[name][tuple(slice(size) for size in old.shape)] = old

    def _tensors(self, arrays: tuple[Ints | Floats | Bools, ...]) -> list[Tensor]:
        return [torch.from_numpy(array).to(self.device) for array in arrays]
