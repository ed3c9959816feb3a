"""Holding out a part of a corpus."""

import random
from collections import Counter
from collections.abc import Sequence

from ..annotation import LabelledText


def split_texts(
    texts: Sequence[LabelledText], share: float, *, seed: int = 0
) -> tuple[list[LabelledText], list[LabelledText]]:
    """The rest, and about `share` of the texts, both in their order and neither empty.

    Copies of a text stay together, so that nothing held out has been trained on.
    """
    if not 0 < share < 1:
        raise ValueError(f"The share held out must be between 0 and 1, such as 0.1, not {share}.")
    copies = Counter(text.text for text in texts)
    if len(copies) < 2:
        raise ValueError("It takes two different documents to make a split. Add more.")
    candidates = sorted(copies)
    random.Random(seed).shuffle(candidates)
    held_out: set[str] = set()
    room = max(1, round(share * len(texts)))
    for candidate in candidates:
        if copies[candidate] <= room and len(held_out) < len(copies) - 1:
            held_out.add(candidate)
            room -= copies[candidate]
    held_out = held_out or {min(candidates, key=copies.__getitem__)}
    return (
        [text for text in texts if text.text not in held_out],
        [text for text in texts if text.text in held_out],
    )
