"""Sequences laid out step by step, so that one numpy call advances them all."""

from itertools import pairwise

import numpy as np

from ..arrays import Ints, ranges, starts_of


class Packing:
    """Step 0 of every sequence, then step 1 of those that have one, and so on. Sequences
    go longest first, so those that go on are always the first of the step before.

    rows: the original row at each packed place.
    reversed_rows: the same, were each sequence read from its end.
    first: the places of step 0.
    links: for each later step, the places that it continues and its own places.
    """

    def __init__(self, lengths: Ints) -> None:
        order = (-lengths).argsort(kind="stable")
        sizes = len(lengths) - np.bincount(lengths).cumsum()[:-1]
        sequences = order[ranges(0, sizes)]
        steps = np.arange(len(sizes)).repeat(sizes)
        starts = starts_of(lengths)[sequences]
        self.rows = starts + steps
        self.reversed_rows = starts + lengths[sequences] - 1 - steps
        self.first = slice(0, len(lengths))
        self.links = [
            (slice(before, before + size), slice(here, here + size))
            for (before, here), size in zip(
                pairwise(starts_of(sizes).tolist()), sizes[1:].tolist(), strict=True
            )
        ]
