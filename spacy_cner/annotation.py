"""Entities as character offsets, which is how everything but a Doc holds them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

Range = tuple[int, int]


class Mention(NamedTuple):
    start: int
    end: int
    label: str


class Prediction(NamedTuple):
    start: int
    end: int
    label: str
    score: float


class LabelledText(NamedTuple):
    text: str
    mentions: Sequence[Mention]  # in order, not overlapping
    unlabelled: Sequence[Range] = ()  # where nobody has said whether there is an entity
    nested: Sequence[Mention] = ()  # the other entities, in order; each overlaps a mention

    @property
    def all_mentions(self) -> list[Mention]:
        return sorted([*self.mentions, *self.nested])


Ranked = TypeVar("Ranked", Mention, Prediction)


def label_text(text: str, mentions: Iterable[Mention]) -> LabelledText:
    """From mentions in any order. Where they overlap, the longest go in the flat subset."""
    flat, nested = split_flat(sorted(set(mentions), key=lambda m: (m.start - m.end, m)))
    return LabelledText(text, flat, nested=nested)


def split_flat(ranked: Iterable[Ranked]) -> tuple[list[Ranked], list[Ranked]]:
    """The spans that overlap none chosen before them, and the rest. Both come in text order."""
    covered: set[int] = set()
    flat, rest = [], []
    for span in ranked:
        places = range(span.start, span.end)
        if covered.isdisjoint(places):
            covered.update(places)
            flat.append(span)
        else:
            rest.append(span)
    return sorted(flat), sorted(rest)
