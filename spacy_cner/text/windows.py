"""Windows: the stretches of rows that the network reads at once."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import Ints, ranges, starts_of


@dataclass
class Windows:
    """Each row lies in exactly one window's core; the rest of a window is context."""

    starts: Ints
    ends: Ints
    core_starts: Ints
    core_ends: Ints


def make_windows(sentence_lengths: Ints, size: int) -> Windows:
    """A window for each sentence, or overlapping ones where it is longer than `size`."""
    margin = size // 8
    core_size = size - 2 * margin
    counts = np.where(sentence_lengths > size, -(-sentence_lengths // core_size), 1)
    index = ranges(0, counts)
    first = starts_of(sentence_lengths).repeat(counts)
    length, count = sentence_lengths.repeat(counts), counts.repeat(counts)
    core_starts = first + length * index // count
    core_ends = first + length * (index + 1) // count
    return Windows(
        starts=np.maximum(core_starts - margin, first),
        ends=np.minimum(core_ends + margin, first + length),
        core_starts=core_starts,
        core_ends=core_ends,
    )


def group_by_length(lengths: Ints, *, max_size: int, max_padding: int) -> Iterator[Ints]:
    """Indices of similar lengths, longest first. A padded group holds at most `max_size`
    cells, unless one item is longer, and at most `max_padding` of them are padding."""
    order = (-lengths).argsort(kind="stable")
    first = longest = padding = 0
    for place, length in enumerate(lengths[order].tolist()):
        longest = longest or length
        padding += longest - length
        too_big = (place - first + 1) * longest > max_size or padding > max_padding
        if too_big and place > first:
            yield order[first:place]
            first, longest, padding = place, length, 0
    if len(order):
        yield order[first:]


def padded_rows(starts: Ints, ends: Ints) -> Ints:
    """(windows, longest) row numbers. Padding repeats a window's last row."""
    steps = np.arange((ends - starts).max())
    return np.minimum(starts[:, None] + steps, ends[:, None] - 1)
