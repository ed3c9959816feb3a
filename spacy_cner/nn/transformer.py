"""The adapted Transformer of TBAC (Liao and Xie, 2023), after TENER (Yan et al., 2019)."""

import torch
from torch import Tensor, nn

from .dropout import Dropout

MASKED = -1e9


def sinusoid_frequencies(width: int) -> Tensor:
    return 10_000 ** -(torch.arange(0, width, 2) / width)


def split_heads(hidden: Tensor, n_heads: int) -> Tensor:
    """(batch, length, width) -> (batch, heads, length, head width)"""
    return hidden.unflatten(-1, (n_heads, -1)).transpose(1, 2)


def attend(scores: Tensor, value: Tensor, mask: Tensor) -> Tensor:
    """softmax(scores) V over the text, with the heads joined again."""
    scores = scores + (~mask * MASKED)[:, None, None]
    return (scores.softmax(-1) @ value).transpose(1, 2).flatten(2)


class QueryProjection(nn.Linear):
    """Starts small and learns slowly. The attention's scores are not scaled: at the others'
    rate they grow until the softmax saturates, and the Transformer stops learning."""

    rate_factor = 0.1

    def __init__(self, width: int) -> None:
        super().__init__(width, width, bias=False)
        self.weight.data *= self.rate_factor


class RelativeAttention(nn.Module):
    """For each head, with `K` the head's own slice of the input `H`, not projected:

        Q = H Wq        V = H Wv        R(d) = [sin(w d) ; cos(w d)]
        A[t, j] = Q_t.K_j + Q_t.R(t - j) + u.K_j + v.R(t - j)
        output = softmax(A) V           (not scaled)

    Write `Q_t + v` as `[a ; b]`. By angle addition the position terms are

        (a sin wt + b cos wt).cos wj + (b sin wt - a cos wt).sin wj

    which is an ordinary product of a query and a key.
    """

    frequencies: Tensor

    def __init__(self, width: int, n_heads: int) -> None:
        super().__init__()
        self.n_heads = n_heads
        head_width = width // n_heads
        self.query = QueryProjection(width)
        self.value = nn.Linear(width, width, bias=False)
        self.u = nn.Parameter(torch.zeros(n_heads, 1, head_width))
        self.v = nn.Parameter(torch.zeros(n_heads, 1, head_width))
        self.register_buffer("frequencies", sinusoid_frequencies(head_width), persistent=False)

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        """hidden: (batch, length, width). mask: (batch, length), false on padding."""
        query, key, value = (
            split_heads(x, self.n_heads) for x in (self.query(hidden), hidden, self.value(hidden))
        )
        angles = torch.arange(hidden.shape[1], device=hidden.device)[:, None] * self.frequencies
        sin, cos = angles.sin(), angles.cos()
        a, b = (query + self.v).chunk(2, -1)
        turned = torch.cat([a * sin + b * cos, b * sin - a * cos], -1)
        scores = (query + self.u) @ key.mT + turned @ torch.cat([cos, sin], -1).T
        return attend(scores, value, mask)


class TransformerLayer(nn.Module):
    def __init__(self, attention: nn.Module, width: int, hidden_width: int) -> None:
        super().__init__()
        self.attention = attention
        self.attention_norm = nn.LayerNorm(width)
        self.feed_forward = nn.Sequential(
            nn.Linear(width, hidden_width), nn.ReLU(), nn.Linear(hidden_width, width)
        )
        self.feed_forward_norm = nn.LayerNorm(width)
        self.dropout = Dropout()

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        hidden = self.attention_norm(hidden + self.dropout(self.attention(hidden, mask)))
        return self.feed_forward_norm(hidden + self.dropout(self.feed_forward(hidden)))


class Transformer(nn.Module):
    attention_class: type[nn.Module]

    def __init__(
        self, input_width: int, *, width: int, depth: int, n_heads: int, hidden_width: int
    ) -> None:
        super().__init__()
        if width % (2 * n_heads):
            raise ValueError(f"A width of {width} does not give {n_heads} heads of even width.")
        self.width = width
        self.project = nn.Identity() if input_width == width else nn.Linear(input_width, width)
        self.layers = nn.ModuleList(
            TransformerLayer(self.attention_class(width, n_heads), width, hidden_width)
            for _ in range(depth)
        )

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        """(batch, length, input_width) -> (batch, length, width)"""
        hidden = self.add_positions(self.project(hidden))
        for layer in self.layers:
            hidden = layer(hidden, mask)
        return hidden

    def add_positions(self, hidden: Tensor) -> Tensor:
        return hidden


class AdaptedTransformer(Transformer):
    """Its attention knows distances and directions, so the input needs no positions."""

    attention_class = RelativeAttention
