"""Making a text of the words that a file lists. Each word gets its range in the text."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple


class Joined(NamedTuple):
    text: str
    starts: Sequence[int]
    ends: Sequence[int]


def join_words(words: Sequence[str]) -> Joined:
    """With nothing between them, but for a space between two Latin words."""
    text = "".join(words)
    if len(text) == len(words):
        return Joined(text, range(len(text)), range(1, len(text) + 1))
    spaced = [
        f" {word}" if _are_latin_words(before, word) else word
        for before, word in zip(["", *words], words, strict=False)
    ]
    ends = list(accumulate(map(len, spaced)))
    starts = [end - len(word) for end, word in zip(ends, words, strict=True)]
    return Joined("".join(spaced), starts, ends)


def _are_latin_words(left: str, right: str) -> bool:
    """Two single letters are taken for a word that was spelt out."""
    meeting = left[-1:] + right[:1]
    return bool(left) and meeting.isascii() and meeting.isalpha() and len(left + right) > 2


def find_words(words: Sequence[str], text: str) -> Joined | None:
    """None unless the text is those words, and white space."""
    starts, ends, end = [], [], 0
    for word in words:
        start = text.find(word, end)
        if start < 0 or text[end:start].strip():
            return None
        end = start + len(word)
        starts.append(start)
        ends.append(end)
    return None if text[end:].strip() else Joined(text, starts, ends)
