"""The attention-MRC head (Yue, 2023), with a score for each pair of start and end."""

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from ..blueprint import Layout
from ..decoding.pairs import END, LINK, N_MARKS, PAIR_BIAS, START
from .dropout import Dropout
from .transformer import MASKED, sinusoid_frequencies

N_POSITIONS = 512
FIRST_BIAS = -5.0
# A pair with a start or an end below this has next to no loss, so it is not scored.
HOPELESS = -4.0
# Over the head's width, this scales the marks, so that they learn at the encoder's pace.
MARK_SCALE = 16


class MRC(nn.Module):
    """With `t_jk` the vectors of label `j`'s query, and `p` a table of positions:

        o_i = encoder(text)_i + p_i
        s_ij = sum_k softmax_k(o_i . t_jk) t_jk
        P(start) = sigmoid(s_ij . (T_start + W_start o_i))

    and likewise for an end, and for a link: that `i` and `i + 1` are in one entity. The
    paper has no `W`, without which `s_ij` would see the character only through the weights.
    decoding/pairs.py makes spans of these.
    """

    query_features: Tensor
    query_lengths: Tensor
    query_states: Tensor | None  # the encoded queries, which the Tagger keeps up to date
    frequencies: Tensor

    def __init__(self, input_width: int, layout: Layout, *, width: int, pair_width: int) -> None:
        super().__init__()
        if pair_width < 2 or pair_width % 2:
            raise ValueError(f"pair_width must be even, and 2 or more, not {pair_width}.")
        assert layout.queries is not None
        self.width = width
        self.dropout = Dropout()
        self.positions = nn.Parameter(torch.zeros(N_POSITIONS, input_width))
        self.project_text = nn.Linear(input_width, width)
        self.project_query = nn.Linear(input_width, width)
        # Added to `t_jk`, so that labels differ even when their queries read alike.
        self.labels = nn.Parameter(torch.randn(layout.n_labels, 1, width))
        self.marks = nn.Linear(input_width, N_MARKS * width)  # its bias is T
        nn.init.zeros_(self.marks.weight)
        nn.init.zeros_(self.marks.bias)
        self.pair = nn.Linear(input_width, 2 * pair_width)
        self.pair.weight.data *= 0.3
        features, lengths = map(torch.tensor, layout.queries)
        self.register_buffer("query_features", features, persistent=False)
        self.register_buffer("query_lengths", lengths, persistent=False)
        self.register_buffer("query_states", None, persistent=False)
        self.register_buffer("frequencies", sinusoid_frequencies(pair_width), persistent=False)

    def forward(self, hidden: Tensor) -> tuple[Tensor, Tensor]:
        """(batch, length, N_MARKS * labels + 2 * pair_width), and the rotary frequencies."""
        places = torch.arange(hidden.shape[1], device=hidden.device).clamp(max=N_POSITIONS - 1)
        o = (self.dropout(hidden) + self.positions[places]).flatten(0, 1)
        t = self.project_query(self.query_states) + self.labels  # (labels, k, width)
        padding = torch.arange(t.shape[1], device=t.device) >= self.query_lengths[:, None]
        likeness = self.project_text(o) @ t.flatten(0, 1).T * self.width**-0.5
        weights = (likeness.unflatten(1, padding.shape) + padding * MASKED).softmax(-1)
        s = (weights.transpose(0, 1) @ t).permute(1, 2, 0)  # (characters, width, labels)
        marks = (
            self.marks(o).unflatten(1, (N_MARKS, -1)) @ s * (MARK_SCALE / self.width) + FIRST_BIAS
        )
        scores = torch.cat([marks.flatten(1), self.pair(o)], 1)
        return scores.unflatten(0, hidden.shape[:2]), self.frequencies.clone()

    def loss(
        self, scores: tuple[Tensor, Tensor], mask: Tensor, spans: Tensor, labelled: Tensor
    ) -> Tensor:
        """Summed cross-entropy of the marks and of the spans. spans: (n, 4), each a window,
        a label, and a first and a last character. labelled: (batch, length)."""
        n_labels = len(self.labels)
        marks, pairs = scores[0].split([N_MARKS * n_labels, 4 * len(self.frequencies)], -1)
        marks = marks.unflatten(-1, (N_MARKS, n_labels)).permute(2, 0, 3, 1)
        gold = _gold_marks(spans, marks)  # both (N_MARKS, batch, labels, length)
        counted = (mask & labelled)[:, None]
        loss = binary_cross_entropy_with_logits(marks, gold, counted.float(), reduction="sum")

        # From here on, a row for each hopeful start, and a column for each end.
        hopeful = ((marks > HOPELESS) | (gold > 0)) & counted
        window, label, i = hopeful[START].nonzero(as_tuple=True)
        j = torch.arange(mask.shape[1], device=mask.device)
        start, end, link = marks[:, window, label]
        so_far = torch.where(j > i[:, None], link.roll(1, 1), start.gather(1, i[:, None]))
        weakest = torch.minimum(so_far.cummin(1).values, end)
        logits = -torch.logaddexp(-weakest, -self._pair_logits(pairs)[window, i])

        is_gold = torch.zeros((*gold.shape[1:], len(j)), dtype=torch.bool, device=mask.device)
        is_gold[spans.unbind(1)] = True
        scored = hopeful[END][window, label] & (j >= i[:, None])
        return loss + binary_cross_entropy_with_logits(
            logits[scored], is_gold[window, label, i][scored].float(), reduction="sum"
        )

    def _pair_logits(self, pairs: Tensor) -> Tensor:
        """(batch, start, end)"""
        angles = torch.arange(pairs.shape[1], device=pairs.device)[:, None] * self.frequencies
        turns = torch.polar(torch.ones_like(angles), angles)
        q, k = (
            torch.view_as_real(torch.complex(*half.chunk(2, -1)) * turns).flatten(2)
            for half in pairs.chunk(2, -1)
        )
        return q @ k.mT + PAIR_BIAS


def _gold_marks(spans: Tensor, like: Tensor) -> Tensor:
    window, label, first, last = spans.unbind(1)
    counts = torch.zeros(like.shape, device=like.device)
    one = torch.ones((), device=like.device)
    counts[START].index_put_((window, label, first), one, accumulate=True)
    counts[END].index_put_((window, label, last), one, accumulate=True)
    counts[LINK] = (counts[START] - counts[END]).cumsum(-1)
    return counts.clamp(max=1)
