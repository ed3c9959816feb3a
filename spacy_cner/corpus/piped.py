"""CMeEE's first format: `text|||start end type|||start end type|||`, with inclusive ends."""

import re
from collections.abc import Iterator

from ..annotation import LabelledText
from .source import Source, quoted
from .validation import Claim, Counting, Draft, validate

SEPARATOR = "|||"
_SPAN = r"\s*(-?\d{1,18})\s+(-?\d{1,18})\s+(\S+)\s*"


def is_piped(text: str) -> bool:
    return bool(re.search(re.escape(SEPARATOR) + _SPAN, text))


def read_piped(source: Source) -> Iterator[LabelledText]:
    return validate(_read_drafts(source), source, Counting(inclusive=True))


def _read_drafts(source: Source) -> Iterator[Draft]:
    for number, line in source.filled_lines():
        text, *fields = line.rsplit(SEPARATOR)  # from the right, for a text that ends in |
        claims = []
        for field in filter(str.strip, fields):
            if span := re.fullmatch(_SPAN, field):
                claims.append(Claim(int(span[1]), int(span[2]), span[3]))
            else:
                source.lose(number, f"{quoted(field)} is not a start, an end and a type")
        yield Draft(text, claims, number)
