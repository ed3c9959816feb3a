"""How one text's entities lie in each other."""

from collections.abc import Collection, Iterable

from ..annotation import Mention


def find_inner(mentions: Collection[Mention]) -> set[Mention]:
    """Those that lie inside a longer one. Two that cross, or have the same offsets, do not."""
    inner, reach = set(), 0
    for start, end in sorted({m[:2] for m in mentions}, key=lambda span: (span[0], -span[1])):
        if end <= reach:
            inner.add((start, end))
        reach = max(reach, end)
    return {mention for mention in mentions if mention[:2] in inner}


def count_disjoint(mentions: Iterable[Mention]) -> int:
    """The most that can be chosen with no two overlapping: all that a flat model can find."""
    count = reach = 0
    for mention in sorted(mentions, key=lambda each: each.end):
        if mention.start >= reach:
            count, reach = count + 1, mention.end
    return count


def overlap(mentions: Collection[Mention]) -> bool:
    return count_disjoint(mentions) < len(mentions)
