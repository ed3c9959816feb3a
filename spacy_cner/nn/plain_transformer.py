"""The Transformer of Vaswani et al. (2017), which is one of TBAC's baselines."""

import torch
from torch import Tensor, nn

from .transformer import Transformer, attend, sinusoid_frequencies, split_heads


class ScaledAttention(nn.Module):
    """softmax(Q K / sqrt(head width)) V, with all three and the output projected."""

    def __init__(self, width: int, n_heads: int) -> None:
        super().__init__()
        self.n_heads = n_heads
        self.inputs = nn.Linear(width, 3 * width)
        self.output = nn.Linear(width, width)

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        query, key, value = (split_heads(x, self.n_heads) for x in self.inputs(hidden).chunk(3, -1))
        return self.output(attend(query @ key.mT * query.shape[-1] ** -0.5, value, mask))


class PlainTransformer(Transformer):
    """Knows only absolute positions, as sinusoids added to its input."""

    attention_class = ScaledAttention

    def add_positions(self, hidden: Tensor) -> Tensor:
        frequencies = sinusoid_frequencies(self.width).to(hidden.device)
        angles = torch.arange(hidden.shape[1], device=hidden.device)[:, None] * frequencies
        return hidden + torch.cat([angles.sin(), angles.cos()], -1)
