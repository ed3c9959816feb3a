"""Bidirectional recurrent layers into which padding cannot leak."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from .dropout import Dropout


class Bidirectional(nn.Module):
    """Each layer is two one-way cells, one of which reads every sequence reversed within
    its own length. Unlike a packed `nn.LSTM`, that exports, and trains on fused kernels.
    `width` counts both directions."""

    cell: Callable[[int, int], nn.Module]

    def __init__(self, input_width: int, *, width: int, depth: int) -> None:
        super().__init__()
        if width % 2:
            raise ValueError(f"A recurrent width counts both directions; {width} is not even.")
        self.width = width
        input_widths = [input_width] + [width] * (depth - 1)
        self.rightward, self.leftward = (
            nn.ModuleList(self.cell(each, width // 2) for each in input_widths) for _ in range(2)
        )
        self.dropout = Dropout()

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        """(batch, length, input_width) -> (batch, length, width)"""
        batch_size, length = mask.shape
        steps = torch.arange(length, device=mask.device)[:, None]
        mirrored = torch.where(mask.T, mask.sum(1) - 1 - steps, steps)
        order = (mirrored * batch_size + torch.arange(batch_size, device=mask.device)).flatten()

        def reverse(states: Tensor) -> Tensor:
            return states.flatten(0, 1).index_select(0, order).unflatten(0, (length, batch_size))

        hidden = hidden.transpose(0, 1).contiguous()
        for depth, rightward in enumerate(self.rightward):
            if depth:
                hidden = self.dropout(hidden)
            leftward = reverse(self.leftward[depth](reverse(hidden))[0])
            hidden = torch.cat([rightward(hidden)[0], leftward], -1)
        return hidden.transpose(0, 1)


class BiLSTM(Bidirectional):
    cell = nn.LSTM
