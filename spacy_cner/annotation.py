"""Entities as character offsets, which is how everything but a Doc holds them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple, TypeVar

Range = tuple[int, int]


class Mention(NamedTuple):
    start: int
    end: int
    label: str

    def shift(self, by: int) -> "Mention":
        return Mention(self.start + by, self.end + by, self.label)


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

    def entity_stretches(self) -> list[Range]:
        """Each entity's range, joined with those of the entities that overlap it."""
        stretches: list[Range] = []
        for start, end, _ in self.all_mentions:
            if stretches and start < stretches[-1][1]:
                start, earlier_end = stretches.pop()
                end = max(end, earlier_end)
            stretches.append((start, end))
        return stretches

    def slice(self, start: int, end: int) -> "LabelledText":
        """Neither bound may lie inside an entity."""

        def within(mentions: Sequence[Mention]) -> tuple[Mention, ...]:
            first, last = (bisect_left(mentions, (bound,)) for bound in (start, end))
            return tuple(mention.shift(-start) for mention in mentions[first:last])

        gaps = self.unlabelled
        gaps = gaps[bisect_right(gaps, start, key=itemgetter(1)) : bisect_left(gaps, (end,))]
        unlabelled = tuple((max(a, start) - start, min(b, end) - start) for a, b in gaps)
        return LabelledText(
            self.text[start:end], within(self.mentions), unlabelled, within(self.nested)
        )


def find_labels(texts: Iterable[LabelledText]) -> set[str]:
    return {mention.label for text in texts for mention in text.all_mentions}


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
