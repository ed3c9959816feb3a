"""torch's fused AdamW, driven by a thinc optimiser's settings. Thinc's own Adam takes many
times as long, and has one rate for every layer."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import safetensors.torch
import torch
from thinc.api import Optimizer
from torch import nn


class AdamW:
    def __init__(self, module: nn.Module) -> None:
        self._module = module

    @cached_property
    def _adam(self) -> torch.optim.AdamW:
        groups = defaultdict(list)
        for parameter, factor in _with_rate_factors(self._module, 1.0):
            if factor <= 0:
                raise ValueError(f"A rate_factor must be above 0, not {factor}.")
            groups[factor].append(parameter)
        return torch.optim.AdamW(
            [{"params": group, "rate_factor": factor} for factor, group in groups.items()],
            fused=True,
        )

    def step(self, settings: Optimizer) -> None:
        for group in self._adam.param_groups:
            group.update(
                lr=settings.learn_rate * group["rate_factor"],
                betas=(settings.b1, settings.b2),
                eps=settings.eps,
                weight_decay=settings.L2 / group["rate_factor"],
            )
        if settings.grad_clip:
            nn.utils.clip_grad_norm_(self._module.parameters(), settings.grad_clip, foreach=True)
        self._adam.step()
        self._adam.zero_grad()

    def to_bytes(self) -> bytes:
        state = self._adam.state_dict()["state"]
        return safetensors.torch.save(
            {f"{index}/{name}": state[index][name] for index in state for name in state[index]}
        )

    def from_bytes(self, data: bytes) -> None:
        state: dict[int, dict[str, torch.Tensor]] = defaultdict(dict)
        for key, tensor in safetensors.torch.load(data).items():
            index, name = key.split("/")
            state[int(index)][name] = tensor.clone()
        self._adam.load_state_dict(self._adam.state_dict() | {"state": state})


def _with_rate_factors(layer: nn.Module, inherited: float) -> Iterator[tuple[nn.Parameter, float]]:
    """A layer's `rate_factor` multiplies the learning rate of all that it holds; its
    `own_rate_factor` leaves its sublayers alone."""
    factor = inherited * getattr(layer, "rate_factor", 1.0)
    for parameter in layer.parameters(recurse=False):
        if parameter.requires_grad:
            yield parameter, factor * getattr(layer, "own_rate_factor", 1.0)
    for child in layer.children():
        yield from _with_rate_factors(child, factor)
