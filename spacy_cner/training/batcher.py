"""Training batches of a set number of characters, from documents of any length."""

import random
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from operator import itemgetter

from spacy.training import Example
from spacy.util import registry

from ..annotation import LabelledText, Mention
from ..documents.read import read_gold
from ..documents.write import make_example
from ..text.batching import batch_by_size
from .augment import MentionSwapper, roughen

# Texts are sorted by length, and swap their mentions, within pools of this many tokens.
POOL_SIZE = 1_000_000
CUT_AFTER = "。\n"


@registry.batchers("spacy-cner.batch_by_characters.v1")
def batch_by_characters(
    size: int, swap_rate: float = 0.0, roughen_rate: float = 0.0
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches of about `size` characters that hold only text and entities. The rates are
    the shares of texts that are varied, anew in each epoch."""
    if size < 1:
        raise ValueError(f"A batch's size is a number of characters, 1 or more, not {size}.")
    return partial(_batches, size=size, swap_rate=swap_rate, roughen_rate=roughen_rate)


def _batches(
    examples: Iterable[Example], *, size: int, swap_rate: float, roughen_rate: float
) -> Iterator[list[Example]]:
    for pool in batch_by_size(examples, POOL_SIZE, len):
        golds = [piece for each in pool for piece in cut(read_gold(each.reference), size // 4 + 1)]
        for vary, rate in ((MentionSwapper(golds), swap_rate), (roughen, roughen_rate)):
            golds = [
                vary(gold) if random.random() < rate and not gold.unlabelled else gold
                for gold in golds
            ]
        golds.sort(key=lambda gold: len(gold.text))
        batches = list(batch_by_size(golds, size, lambda gold: len(gold.text)))
        random.shuffle(batches)
        for batch in batches:
            yield [make_example(pool[0].reference.vocab, gold) for gold in batch]


def cut(gold: LabelledText, size: int) -> Iterator[LabelledText]:
    """Pieces of about `size` characters or fewer. They end with a sentence if they can,
    and never inside an entity."""
    text, mentions = gold.text, gold.mentions
    start = 0
    while len(text) - start > size:
        last_mark = max(text.rfind(mark, start, start + size) for mark in CUT_AFTER)
        end = last_mark + 1 or start + size
        before = bisect_left(mentions, end, key=itemgetter(0))
        if before:
            end = max(end, mentions[before - 1].end)
        yield _slice(gold, start, end)
        start = end
    yield _slice(gold, start, len(text)) if start else gold


def _slice(gold: LabelledText, start: int, end: int) -> LabelledText:
    def overlapping(spans: Sequence) -> Sequence:
        first = bisect_right(spans, start, key=itemgetter(1))
        return spans[first : bisect_left(spans, end, key=itemgetter(0))]

    return LabelledText(
        gold.text[start:end],
        [Mention(m.start - start, m.end - start, m.label) for m in overlapping(gold.mentions)],
        [(max(a, start) - start, min(b, end) - start) for a, b in overlapping(gold.unlabelled)],
    )
