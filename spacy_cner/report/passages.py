"""Cutting a document into passages, so that a page can hold part of a long one."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

SENTENCE_ENDS = "。！？!?\n"
# 200 characters, and the rest of their last sentence if that is no longer.
PASSAGE = re.compile(rf"(?s).{{1,200}}(?:[^{SENTENCE_ENDS}]{{0,200}}(?:[{SENTENCE_ENDS}]|\Z))?")


class Mark(NamedTuple):
    start: int
    end: int
    label: str
    entity: int  # its number in the collection
    score: float | None


class Passage(NamedTuple):
    text: str
    marks: list[Mark]  # with offsets into this text


def cut_passages(text: str, marks: Sequence[Mark]) -> Iterator[Passage]:
    """The passages join up to the text, and cut no mark. `marks` come in order of their start."""
    start = taken = 0
    while match := PASSAGE.match(text, start):
        end, first = match.end(), taken
        while taken < len(marks) and marks[taken].start < end:
            end = max(end, marks[taken].end)
            taken += 1
        shifted = [Mark(m.start - start, m.end - start, *m[2:]) for m in marks[first:taken]]
        yield Passage(text[start:end], shifted)
        start = end
