"""Entities as character offsets, which is how everything but a Doc holds them."""

from collections.abc import Sequence
from typing import NamedTuple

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
