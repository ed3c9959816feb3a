"""Decoding many sentences of any length into scored spans."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, ranges, starts_of
from .marginals import Marginals
from .tags import MIDDLE, OUTSIDE, role_of, tags_to_spans
from .viterbi import viterbi

# Decoding takes a Python step for each row of the longest sequence, so a sentence of over
# two such stretches is cut once in each.
STRETCH = 128
# Rows times tags decoded at once, which bounds the working memory.
CELLS_AT_ONCE = 1 << 18


class Spans(NamedTuple):
    starts: Ints
    ends: Ints
    labels: Ints
    probabilities: Floats

    def where(self, chosen: Bools) -> "Spans":
        return Spans(*(column[chosen] for column in self))  # type: ignore[arg-type]

    def outside(self, others: "Spans") -> "Spans":
        """Those that lie within none of the `others`, which are in order and do not overlap."""
        reach = np.append(0, others.ends)[others.starts.searchsorted(self.starts, "right")]
        return self.where(self.ends > reach)


def decode(
    emissions: Floats, transitions: Floats, lengths: Ints, *, taken: Ints, blank: Bools
) -> Iterator[Spans]:
    """The entities on each sentence's best path, in order, a part at a time.

    emissions: (rows, tags), overwritten. No entity covers a row listed in `taken`, or
    starts or ends on a `blank` one.
    """
    n_tags = emissions.shape[1]
    edge_tags = role_of(np.arange(n_tags)) != MIDDLE
    edge_tags[OUTSIDE] = False
    emissions[blank.nonzero()[0][:, None], edge_tags.nonzero()[0]] = -np.inf
    emissions[taken, OUTSIDE + 1 :] = -np.inf

    bounds = _cut_long_sentences(emissions, lengths)
    marks = [*range(0, len(emissions), CELLS_AT_ONCE // n_tags), len(emissions)]
    for first, last in pairwise(sorted(set(bounds.searchsorted(marks).tolist()))):
        part = bounds[first : last + 1]
        spans = _decode_part(emissions[part[0] : part[-1]], transitions, part[1:] - part[:-1])
        yield Spans(spans.starts + part[0], spans.ends + part[0], *spans[2:])


def doubt_tags(emissions: Floats, transitions: Floats, lengths: Ints) -> Floats:
    """For each row, the chance that its likeliest tag is wrong."""
    emissions = emissions - emissions.max(1, keepdims=True)
    return 1 - Marginals(emissions, transitions, lengths).of_tags.max(1)


def _decode_part(emissions: Floats, transitions: Floats, lengths: Ints) -> Spans:
    rows = np.arange(len(emissions))
    emissions -= emissions[rows, emissions.argmax(1), None]
    marginals = Marginals(emissions, transitions, lengths)
    # If the doubts about each row's likeliest tag add up to less than a half, those tags
    # are together likelier than all other paths. Only the rest need Viterbi.
    tags = marginals.of_tags.argmax(1)
    firsts = starts_of(lengths)
    unsure = np.add.reduceat(1 - marginals.of_tags[rows, tags], firsts) >= 0.5
    if unsure.any():
        doubtful = ranges(firsts[unsure], lengths[unsure])
        tags[doubtful] = viterbi(emissions[doubtful], transitions, lengths[unsure])
    starts, ends, labels = tags_to_spans(tags)
    return Spans(starts, ends, labels, marginals.of_spans(tags, starts, ends))


def _cut_long_sentences(emissions: Floats, lengths: Ints) -> Ints:
    """The bounds of the sequences to decode. A long sentence is cut at the row of each
    stretch that is most surely outside every entity, and that row is fixed as O. Sequences
    start and end as if next to an O, so nothing else changes. A stretch that lies wholly
    in entities is not cut."""
    starts = starts_of(lengths)
    cuts = [len(emissions)]
    long = lengths > 2 * STRETCH
    for start, length in zip(starts[long].tolist(), lengths[long].tolist(), strict=True):
        for first in range(start + 1, start + length - STRETCH, STRETCH):
            stretch = emissions[first : first + STRETCH]
            margins = stretch[:, OUTSIDE] - stretch[:, OUTSIDE + 1 :].max(1)
            surest = int(margins.argmax())
            if margins[surest] > 0:
                stretch[surest, OUTSIDE + 1 :] = -np.inf
                cuts.append(first + surest)
    return np.sort(np.concatenate([starts, cuts]))
