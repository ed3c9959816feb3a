"""Convolutions into which padding cannot leak, and the ID-CNN (Strubell et al., 2017)."""

import torch
from torch import Tensor, nn

from .dropout import Dropout


def neighbours(hidden: Tensor, mask: Tensor, distance: int) -> list[Tensor]:
    """The states `distance` before, at and after each position. Outside the text they are 0."""
    padded = nn.functional.pad(hidden * mask[..., None], (0, 0, distance, distance))
    return [padded.narrow(1, step * distance, hidden.shape[1]) for step in range(3)]


class Convolution(nn.Module):
    """Three positions wide."""

    def __init__(self, input_width: int, width: int, dilation: int = 1) -> None:
        super().__init__()
        self.dilation = dilation
        self.linear = nn.Linear(3 * input_width, width)

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        return self.linear(torch.cat(neighbours(hidden, mask, self.dilation), -1))


class IDCNN(nn.Module):
    """One block of dilated convolutions, applied `repeats` times with the same weights."""

    def __init__(self, input_width: int, *, width: int, dilations: list[int], repeats: int) -> None:
        super().__init__()
        self.width, self.repeats = width, repeats
        self.project = nn.Linear(input_width, width)
        self.block = nn.ModuleList(Convolution(width, width, each) for each in dilations)
        self.norm = nn.LayerNorm(width)
        self.dropout = Dropout()

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        """(batch, length, input_width) -> (batch, length, width)"""
        hidden = self.project(hidden)
        for _ in range(self.repeats):
            for convolution in self.block:
                hidden = hidden + self.dropout(convolution(hidden, mask).relu())
            hidden = self.norm(hidden)
        return hidden
