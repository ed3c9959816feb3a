"""The probability of a span under a linear-chain CRF, by the forward-backward algorithm."""

import numpy as np

from ..arrays import Floats, Ints, ranges, starts_of
from .packing import Packing
from .tags import OUTSIDE

# Working with probabilities makes a step one matrix product. With these two bounds a
# float64 cannot underflow between rescalings.
LOWEST_EMISSION = -100.0
STEPS_BETWEEN_RESCALING = 4


def span_probabilities(
    emissions: Floats, transitions: Floats, packing: Packing, tags: Ints, starts: Ints, ends: Ints
) -> Floats:
    """For each span, the total probability of the sequences that agree with `tags` on it.

    emissions: (rows, tags), each row's maximum 0. transitions: (from, to), -inf where illegal.

    That is P(y_s) * prod P(y_t | y_t-1). Every factor is a ratio within one row, so
    the scale of the forward and backward scores does not matter.
    """
    weights = np.exp(np.maximum(emissions, LOWEST_EMISSION), dtype=np.float64)
    moves = np.exp(transitions, dtype=np.float64)
    lengths = ends - starts
    rows, firsts = ranges(starts, lengths), starts_of(lengths)
    forward, backward = _forward_backward(weights, moves, packing, rows)

    arriving = moves[tags[rows - 1]]
    arriving[firsts] = forward[firsts] / weights[starts]
    joint = arriving * backward
    factors = joint[np.arange(len(rows)), tags[rows]] / joint.sum(1)
    return np.multiply.reduceat(factors, firsts)


def _forward_backward(weights: Floats, moves: Floats, packing: Packing, rows: Ints) -> Floats:
    """(2, rows, tags): both scores at `rows`, each with the row's own emission, summing to 1.
    The backward pass is the forward pass of the reversed sequences, so they run together."""
    orders = np.array([packing.rows, packing.reversed_rows])
    both_moves = np.array([moves, moves.T])
    scores = weights.take(orders, 0)
    scores[:, packing.first] *= both_moves[:, None, OUTSIDE]
    for step, (before, here) in enumerate(packing.links):
        current = scores[:, here]
        current *= scores[:, before] @ both_moves
        if step % STEPS_BETWEEN_RESCALING == 0:
            current /= np.add.reduce(current, 2, keepdims=True)

    directions = np.array([[0], [1]])
    places = np.empty_like(orders)
    places[directions, orders] = np.arange(len(weights))
    wanted = scores[directions, places[:, rows]]
    return wanted / wanted.sum(2, keepdims=True)
