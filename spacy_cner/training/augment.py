"""Variations of training text that keep its labels true."""

import random
from collections import defaultdict
from collections.abc import Iterable

from ..annotation import LabelledText, Mention

PUNCTUATION = "，。、；：！？“”（）"
# A space, or symbols that a vocabulary is unlikely to hold.
FILLERS = (" ", " ", " ", "\ue000", "\ue000\ue000")
FILLER_RATE = 0.3


class MentionSwapper:
    """Replaces mentions with others of the same label, so that the model learns from
    context and from the make-up of names, and not only the names that it has seen."""

    def __init__(self, golds: Iterable[LabelledText]) -> None:
        names: dict[str, set[str]] = defaultdict(set)
        for gold in golds:
            for start, end, label in gold.mentions:
                names[_kind(label, end - start)].add(gold.text[start:end])
        self._names = {kind: sorted(texts) for kind, texts in names.items()}

    def __call__(self, gold: LabelledText) -> LabelledText:
        gaps, names = _take_apart(gold)
        names = [
            (random.choice(self._names[_kind(label, len(text))]), label) for text, label in names
        ]
        return _put_together(gaps, names)


def _kind(label: str, length: int) -> str:
    # One-character names, such as 中 and 美, stand where longer ones do not.
    return f"{label} {length == 1}"


def roughen(gold: LabelledText) -> LabelledText:
    """Make edited prose look typed: outside the entities, punctuation is dropped or becomes
    spaces, and spaces and symbols appear."""
    gaps, names = _take_apart(gold)
    replacement = random.choice([None, "", " "])
    if replacement is not None:
        table = dict.fromkeys(map(ord, PUNCTUATION), replacement)
        gaps = [gap.translate(table) for gap in gaps]
    return _put_together([_add_fillers(gap) for gap in gaps], names)


def _add_fillers(gap: str) -> str:
    # Anywhere, as well as beside entities, or a filler would come to mean "entity here".
    places = {0, len(gap), *random.choices(range(len(gap) + 1), k=len(gap) // 5)}
    for place in sorted(places, reverse=True):
        if random.random() < FILLER_RATE:
            gap = gap[:place] + random.choice(FILLERS) + gap[place:]
    return gap


def _take_apart(gold: LabelledText) -> tuple[list[str], list[tuple[str, str]]]:
    """The text around the mentions, and each mention's text and label."""
    starts = [0, *(mention.end for mention in gold.mentions)]
    ends = [*(mention.start for mention in gold.mentions), len(gold.text)]
    gaps = [gold.text[start:end] for start, end in zip(starts, ends, strict=True)]
    return gaps, [(gold.text[start:end], label) for start, end, label in gold.mentions]


def _put_together(gaps: list[str], names: list[tuple[str, str]]) -> LabelledText:
    text, mentions = gaps[0], []
    for (name, label), gap in zip(names, gaps[1:], strict=True):
        mentions.append(Mention(len(text), len(text) + len(name), label))
        text += name + gap
    return LabelledText(text, mentions)
