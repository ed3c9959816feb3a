"""Spans that may nest, from the MRC head's scores.

A span from `i` to `j` needs a start at `i`, an end at `j`, a link at each row from `i` to
`j - 1`, and the two ends to fit: `pair = q_i . R(j - i) k_j`, with `R` a rotation (Su et al.,
2022). Doubts about those marks go together, so only the weakest counts, and the odds against
it and against the pair add up:

    exp(-logit) = exp(-min(start_i, links, end_j)) + exp(-pair)

A span is never likelier than its weakest mark, so only likely marks need pairing.
"""

from collections.abc import Iterator

import numpy as np

from ..annotation import Prediction
from ..arrays import Bools, Floats, Ints, ranges, starts_of
from .spans import Spans

START, END, LINK, N_MARKS = range(4)
PAIR_BIAS = 3.0

LEAST_PROBABILITY = 0.35  # F1 is best near half of F1 itself
MAX_SPAN_LENGTH = 256
STARTS_AT_ONCE = 2048  # bounds the working memory


def decode_pairs(
    scores: Floats, frequencies: Floats, lengths: Ints, *, taken: Ints, blank: Bools
) -> Iterator[Spans]:
    """scores: (rows, N_MARKS * labels + 2 * pair width). No span covers a row listed in
    `taken`, or starts or ends on a `blank` one."""
    n_rows, n_marks = len(scores), _count_marks(scores, frequencies)
    marks = scores[:, :n_marks].reshape(n_rows, N_MARKS, -1).transpose(1, 2, 0)
    likely = np.greater(marks, np.log(LEAST_PROBABILITY / (1 - LEAST_PROBABILITY)), order="C")
    likely[:, :, taken] = False
    likely[:LINK, :, blank] = False
    likely[LINK][:, lengths.cumsum() - 1] = False

    # With the labels end to end, a start's ends are those up to the next broken link.
    starts, ends = np.flatnonzero(likely[START]), np.flatnonzero(likely[END])
    links = np.flatnonzero(likely[LINK])
    run_ends = np.append(links[np.diff(links, append=-1) != 1] + 1, -1)
    for first in range(0, len(starts), STARTS_AT_ONCE):
        some = starts[first : first + STARTS_AT_ONCE]
        reach = np.where(
            likely[LINK].take(some), run_ends[run_ends[:-1].searchsorted(some, "right")], some
        )
        nearest = ends.searchsorted(some)
        counts = ends.searchsorted(np.minimum(reach + 1, some + MAX_SPAN_LENGTH)) - nearest
        labels, i = np.divmod(some.repeat(counts), n_rows)
        j = ends[ranges(nearest, counts)] % n_rows
        pair = _pair_logits(scores[i, n_marks:], scores[j, n_marks:], j - i, frequencies)
        probabilities = 1 / (1 + np.exp(-_weakest_marks(marks, labels, i, j)) + np.exp(-pair))
        yield Spans(i, j + 1, labels, probabilities).where(probabilities >= LEAST_PROBABILITY)


def doubt_marks(scores: Floats, frequencies: Floats) -> Floats:
    """For each row, the chance that its least certain mark is wrong."""
    marks = scores[:, : _count_marks(scores, frequencies)]
    return 0.5 - 0.5 * np.tanh(np.abs(marks).min(1) / 2)


def rank(prediction: Prediction) -> float:
    """The order in which overlapping spans claim `doc.ents`: a sure outer span comes before
    its inner ones, and a doubtful one after."""
    return (LEAST_PROBABILITY - prediction.score) * (prediction.end - prediction.start)


def _count_marks(scores: Floats, frequencies: Floats) -> int:
    """The other columns are `q` and `k`, each with a complex number for each frequency."""
    return scores.shape[1] - 4 * len(frequencies)


def _weakest_marks(marks: Floats, labels: Ints, i: Ints, j: Ints) -> Floats:
    sizes = j - i + 1
    logits = marks[LINK, labels.repeat(sizes), ranges(i, sizes)]
    logits[sizes.cumsum() - 1] = marks[END, labels, j]
    return np.minimum(np.minimum.reduceat(logits, starts_of(sizes)), marks[START, labels, i])


def _pair_logits(at_start: Floats, at_end: Floats, distances: Ints, frequencies: Floats) -> Floats:
    q_real, q_imaginary, _, _ = np.split(at_start, 4, axis=1)
    _, _, k_real, k_imaginary = np.split(at_end, 4, axis=1)
    turns = np.exp(1j * distances[:, None] * frequencies)
    products = (q_real - 1j * q_imaginary) * (k_real + 1j * k_imaginary) * turns
    return products.real.sum(1) + PAIR_BIAS
