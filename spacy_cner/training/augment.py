"""Variations of training text that keep its labels true."""

import random
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from ..annotation import LabelledText, Mention

PUNCTUATION = "，。、；：！？“”（）"
# A space, or symbols that a vocabulary is unlikely to hold.
FILLERS = (" ", " ", " ", "\ue000", "\ue000\ue000")
FILLER_RATE = 0.3


class MentionSwapper:
    """Replaces mentions with others of the same label, so that the model learns from
    context and from the make-up of names, and not only the names that it has seen.
    What is nested in a mention goes with it."""

    def __init__(self, golds: Iterable[LabelledText]) -> None:
        names: dict[str, set[LabelledText]] = defaultdict(set)
        for gold in golds:
            for name in take_apart(gold)[1]:
                names[_kind(name)].add(name)
        self._names = {kind: sorted(each) for kind, each in names.items()}

    def __call__(self, gold: LabelledText) -> LabelledText:
        gaps, names = take_apart(gold)
        return put_together(gaps, [random.choice(self._names[_kind(name)]) for name in names])


def _kind(name: LabelledText) -> str:
    # One-character names, such as 中 and 美, stand where longer ones do not.
    return f"{name.mentions[0].label} {len(name.text) == 1}"


def roughen(gold: LabelledText) -> LabelledText:
    """Make edited prose look typed: outside the entities, punctuation is dropped or becomes
    spaces, and spaces and symbols appear."""
    gaps, names = take_apart(gold)
    replacement = random.choice([None, "", " "])
    if replacement is not None:
        table = dict.fromkeys(map(ord, PUNCTUATION), replacement)
        gaps = [gap.translate(table) for gap in gaps]
    return put_together([_add_fillers(gap) for gap in gaps], names)


def _add_fillers(gap: str) -> str:
    # Anywhere, as well as beside entities, or a filler would come to mean "entity here".
    places = {0, len(gap), *random.choices(range(len(gap) + 1), k=len(gap) // 5)}
    for place in sorted(places, reverse=True):
        if random.random() < FILLER_RATE:
            gap = gap[:place] + random.choice(FILLERS) + gap[place:]
    return gap


def take_apart(gold: LabelledText) -> tuple[list[str], list[LabelledText]]:
    """The text around the entities, and each entity with those that overlap it."""
    stretches = gold.entity_stretches()
    bounds = [0, *chain.from_iterable(stretches), len(gold.text)]
    gaps = [gold.text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True)]
    return gaps, [gold.slice(start, end) for start, end in stretches]


def put_together(gaps: list[str], names: list[LabelledText]) -> LabelledText:
    text = gaps[0]
    mentions: list[Mention] = []
    nested: list[Mention] = []
    for name, gap in zip(names, gaps[1:], strict=True):
        mentions += [mention.shift(len(text)) for mention in name.mentions]
        nested += [mention.shift(len(text)) for mention in name.nested]
        text += name.text + gap
    return LabelledText(text, mentions, nested=nested)
