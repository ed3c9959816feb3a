"""The independently recurrent network (Li et al., 2018)."""

import torch
from torch import Tensor, nn

from .bilstm import Bidirectional


class IndRNN(nn.Module):
    """h_t = relu(W x_t + u * h_(t-1) + b), with `u` a vector, kept within -1 and 1."""

    def __init__(self, input_width: int, width: int) -> None:
        super().__init__()
        self.linear = nn.Linear(input_width, width)
        self.u = nn.Parameter(torch.rand(width))

    def forward(self, inputs: Tensor) -> tuple[Tensor, None]:
        """(length, batch, input_width) -> (length, batch, width), called as an `nn.LSTM` is."""
        u = self.u.clamp(-1, 1)
        states = [torch.zeros_like(u)]
        for step in self.linear(inputs).unbind():
            states.append(step.addcmul(u, states[-1]).relu_())
        return torch.stack(states[1:]), None


class BiIndRNN(Bidirectional):
    cell = IndRNN
