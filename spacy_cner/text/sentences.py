"""Sentences: the units that the model reads, each with no regard to its neighbours."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np

from ..arrays import Ints, ranges
from .folding import INVISIBLE, SPACE, ZERO_WIDTH_SPACE, Folding, to_text

# Both in folded form. A line break always ends a sentence.
SENTENCE_MARKS = "。!?;"
CLOSING_MARKS = "”’)》"
# A mark ends no sentence if more than this share of its uses in training are inside entities.
MAX_SHARE_IN_ENTITIES = 0.001
SPACED_OUT = re.compile(r"(?<!\S)\S(?: \S(?!\S)){2,}+")


@dataclass
class Sentences:
    """The folded sentences of several texts, end to end.

    A *row* is an index into `codes`. Invisible characters, repeated spaces and the white
    space around a sentence have no row.
    """

    codes: Ints  # (rows,)
    offsets: Ints  # (rows,), each row's place in the texts when they are joined
    lengths: Ints  # (sentences,)
    text_starts: Ints  # (texts + 1,), each text's place in the joined texts

    @property
    def text_rows(self) -> Ints:
        """(texts + 1,), each text's first row."""
        return self.offsets.searchsorted(self.text_starts)

    def to_rows(self, spans: Sequence[Sequence[Sequence[int | str]]]) -> tuple[Ints, Ints]:
        """The first rows and end rows of each text's `(start, end, ...)` character spans."""
        bounds = np.array([span[:2] for group in spans for span in group], np.int64)
        shifts = self.text_starts[:-1].repeat([len(group) for group in spans])
        starts, ends = self.offsets.searchsorted(bounds.reshape(-1, 2).T + shifts)
        return starts, ends

    def to_characters(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints, Ints]:
        """For spans of rows: the index of their text, and their start and end in it."""
        first, last = self.offsets[starts], self.offsets[ends - 1]
        texts = self.text_starts.searchsorted(first, side="right") - 1
        shifts = self.text_starts[texts]
        return texts, first - shifts, last + 1 - shifts


def split_sentences(texts: Sequence[str], folding: Folding, marks: str) -> Sentences:
    text_starts = np.array([0, *map(len, texts)]).cumsum()
    codes = folding("".join(map(_close_up, texts)))
    offsets = (codes != INVISIBLE).nonzero()[0]
    codes = codes[offsets]
    kept = codes != SPACE
    kept[1:] |= kept[:-1].copy()
    codes, offsets = codes[kept], offsets[kept]

    folded = to_text(codes)
    find_sentences = _sentence_pattern(marks).finditer
    bounds = [
        match.span()
        for start, end in pairwise(offsets.searchsorted(text_starts).tolist())
        for match in find_sentences(folded, start, end)
    ]
    starts, ends = np.array(bounds, np.int64).reshape(-1, 2).T
    lengths = ends - starts
    rows = ranges(starts, lengths)
    return Sentences(codes[rows], offsets[rows], lengths, text_starts)


def choose_marks(counts: Mapping[str, Sequence[int]]) -> str:
    """`counts` has each mark's uses inside entities, and in all."""
    return "".join(
        mark for mark, (inside, total) in counts.items() if inside <= MAX_SHARE_IN_ENTITIES * total
    )


def _close_up(text: str) -> str:
    """Hide the spaces in 北 京 大 学: they part characters, not words."""
    if text.count(" ") < 2:
        return text
    return SPACED_OUT.sub(lambda match: match[0].replace(" ", ZERO_WIDTH_SPACE), text)


@cache
def _sentence_pattern(marks: str) -> re.Pattern[str]:
    # NUL never survives folding; it keeps the class valid when there are no marks.
    marks = re.escape(marks) + r"\0"
    return re.compile(rf"(?=[^ \n])[^\n{marks}]*(?:[{marks}]+[{CLOSING_MARKS}]*)?(?<! )")
