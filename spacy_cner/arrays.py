"""Array types, and the few operations on ragged arrays that numpy lacks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Bools = NDArray[np.bool_]

# So many searches are quicker in order, when each finds the last one's keys in the cache.
SORTED_FROM = 4096


def starts_of(lengths: Ints) -> Ints:
    """Where each run starts when runs of these lengths lie end to end."""
    return lengths.cumsum() - lengths


def ranges(starts: Ints | int, lengths: Ints) -> Ints:
    """`arange(start, start + length)` for each pair, joined."""
    return np.arange(lengths.sum()) + (starts - starts_of(lengths)).repeat(lengths)


def room_in(lengths: Ints) -> Ints:
    """For each place in runs of these lengths, how many are left in its run, itself included."""
    return lengths.cumsum().repeat(lengths) - np.arange(lengths.sum())


def find(keys: Ints, queries: Ints) -> Ints:
    """One more than each query's index in the sorted `keys`, or 0 where it is absent."""
    if not len(keys):
        return np.zeros(len(queries), np.int64)
    if len(queries) < SORTED_FROM:
        places = keys.searchsorted(queries, side="right")
    else:
        order, places = queries.argsort(), np.empty(len(queries), np.int64)
        places[order] = keys.searchsorted(queries[order], side="right")
    return places * (keys[places - 1] == queries)


def runs(chosen: Bools) -> Ints:
    """(n, 2): the start and end of each run of true values."""
    return np.diff(chosen, prepend=False, append=False).nonzero()[0].reshape(-1, 2)
