"""Probabilities under a linear-chain CRF, by the forward-backward algorithm."""

import numpy as np

from ..arrays import Floats, Ints, ranges, starts_of
from .packing import Packing
from .tags import OUTSIDE

# Working with probabilities makes a step one matrix product. These floors on the
# emissions keep a float64 from underflowing between rescalings: the path through O stays
# open, and a forbidden tag stays far less likely than it.
LOWEST_OUTSIDE, LOWEST_INSIDE = -50.0, -200.0
STEPS_BETWEEN_RESCALING = 8


class Marginals:
    """emissions: (rows, tags), each row's maximum 0. transitions: (from, to), -inf where
    illegal. `of_tags[row, tag]` is the probability that the row has the tag."""

    def __init__(self, emissions: Floats, transitions: Floats, lengths: Ints) -> None:
        floors = np.full(len(transitions), LOWEST_INSIDE)
        floors[OUTSIDE] = LOWEST_OUTSIDE
        weights = np.exp(np.maximum(emissions, floors))
        self._moves = np.exp(transitions, dtype=np.float64)
        forward, self._backward = _forward_backward(weights, self._moves, Packing(lengths))
        self.of_tags = _normalize(forward / weights * _normalize(self._backward))

    def of_spans(self, tags: Ints, starts: Ints, ends: Ints) -> Floats:
        """For each span, the total probability of the sequences that agree with `tags` on
        it: P(y_start) times P(y_t | y_t-1) for each later row."""
        lengths = ends - starts
        rows, firsts = ranges(starts, lengths), starts_of(lengths)
        choices = self._moves[tags[rows - 1]] * self._backward[rows]
        choices[firsts] = self.of_tags[starts]
        factors = _normalize(choices)[np.arange(len(rows)), tags[rows]]
        return np.multiply.reduceat(factors, firsts)


def _forward_backward(weights: Floats, moves: Floats, packing: Packing) -> Floats:
    """(2, rows, tags): both scores, each with the row's own emission and on any scale.
    The backward pass is the forward pass of the reversed sequences, so they run together."""
    n_rows, n_tags = weights.shape
    both_moves = np.zeros((2 * n_tags, 2 * n_tags))
    both_moves[:n_tags, :n_tags], both_moves[n_tags:, n_tags:] = moves, moves.T
    paired = weights.take(np.array([packing.rows, packing.reversed_rows]).T, 0)
    scores = paired.reshape(n_rows, 2 * n_tags)
    scores[packing.first] *= both_moves[OUTSIDE] + both_moves[n_tags + OUTSIDE]
    for step, (before, here) in enumerate(packing.links):
        current = scores[here]
        current *= scores[before].dot(both_moves)
        if step % STEPS_BETWEEN_RESCALING == 0:
            _normalize(paired[here])
    unpacked = np.empty((2, n_rows, n_tags))
    unpacked[0, packing.rows], unpacked[1, packing.reversed_rows] = paired[:, 0], paired[:, 1]
    return unpacked


def _normalize(scores: Floats) -> Floats:
    scores /= np.einsum("...i->...", scores)[..., None]  # several times as fast as `sum` here
    return scores
