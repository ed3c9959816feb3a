"""TBAC's gated fusion of two encoders, and the concatenation that it is compared with."""

import torch
from torch import Tensor, nn

from ..blueprint import Blueprint


class GatedFusion(nn.Module):
    """With `x_t` from the first encoder and `x_b` from the second:

    z = sigmoid(W3 tanh(W1 x_t + W2 x_b))        x = z * x_t + (1 - z) * x_b
    """

    def __init__(
        self, input_width: int, *, first: Blueprint, second: Blueprint, hidden_width: int
    ) -> None:
        super().__init__()
        self.first, self.second = first.build(input_width), second.build(input_width)
        self.width = self.first.width
        if self.second.width != self.width:
            raise ValueError(
                f"Gated fusion needs two encoders of one width, not {self.width} and "
                f"{self.second.width}."
            )
        self.w1 = nn.Linear(self.width, hidden_width, bias=False)
        self.w2 = nn.Linear(self.width, hidden_width, bias=False)
        self.w3 = nn.Linear(hidden_width, self.width, bias=False)

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        """(batch, length, input_width) -> (batch, length, width)"""
        x_t, x_b = self.first(hidden, mask), self.second(hidden, mask)
        z = self.w3((self.w1(x_t) + self.w2(x_b)).tanh()).sigmoid()
        return x_b + z * (x_t - x_b)


class Concatenation(nn.Module):
    def __init__(self, input_width: int, *, first: Blueprint, second: Blueprint) -> None:
        super().__init__()
        self.first, self.second = first.build(input_width), second.build(input_width)
        self.width = self.first.width + self.second.width

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        """(batch, length, input_width) -> (batch, length, width)"""
        return torch.cat([self.first(hidden, mask), self.second(hidden, mask)], -1)
