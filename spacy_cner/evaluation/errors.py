"""Sorting a text's errors into kinds."""

from collections import defaultdict
from typing import NamedTuple

from ..annotation import Mention
from ..training.scoring import Comparison

KINDS = BOUNDARY, LABEL, MISSED, SPURIOUS = "boundary", "label", "missed", "spurious"


class Error(NamedTuple):
    gold: Mention | None
    found: Mention | None

    @property
    def kind(self) -> str:
        if self.gold is None or self.found is None:
            return MISSED if self.gold else SPURIOUS
        return LABEL if self.gold[:2] == self.found[:2] else BOUNDARY

    @property
    def mentions(self) -> list[Mention]:
        return [mention for mention in self if mention]


def find_errors(comparison: Comparison) -> list[Error]:
    """Pair wrong predictions with the missed entities that they overlap, the likest first.
    Each of either is in exactly one error. The errors come in text order."""
    wrong, missed = set(comparison.wrong), set(comparison.missed)
    missed_at = defaultdict(list)
    for gold in missed:
        for place in range(gold.start, gold.end):
            missed_at[place].append(gold)
    pairs = {
        (gold, found)
        for found in wrong
        for place in range(found.start, found.end)
        for gold in missed_at.get(place, ())
    }
    errors = []
    for gold, found in sorted(pairs, key=lambda pair: (_likeness(*pair), pair), reverse=True):
        if gold in missed and found in wrong:
            missed.remove(gold)
            wrong.remove(found)
            errors.append(Error(gold, found))
    errors += [Error(gold, None) for gold in missed] + [Error(None, found) for found in wrong]
    return sorted(errors, key=lambda error: error.mentions)


def _likeness(gold: Mention, found: Mention) -> tuple[bool, bool, float]:
    shared = min(gold.end, found.end) - max(gold.start, found.start)
    joined = max(gold.end, found.end) - min(gold.start, found.start)
    return shared == joined, gold.label == found.label, shared / joined
