"""Training batches of a set number of characters, from documents of any length."""

import random
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry

from ..annotation import LabelledText
from ..documents.read import SPANS_KEY, read_gold
from ..documents.write import make_example
from ..text.batching import batch_by_size
from .augment import MentionSwapper, roughen

# Texts are sorted by length, and swap their mentions, within pools of this many tokens.
POOL_SIZE = 1_000_000
OTHER_ANNOTATIONS = ("TAG", "POS", "MORPH", "LEMMA", "DEP", "ENT_KB_ID")
CUT_AFTER = "。\n"


@registry.batchers("spacy-cner.batch_by_characters.v1")
def batch_by_characters(
    size: int, swap_rate: float = 0.0, roughen_rate: float = 0.0
) -> Callable[[Iterable[Example]], Iterator[list[Example]]]:
    """Batches of about `size` characters. The rates are the shares of texts that are
    varied, anew in each epoch. Only a Doc that holds nothing but entities is cut or varied."""
    if size < 1:
        raise ValueError(f"A batch's size is a number of characters, 1 or more, not {size}.")
    return partial(_batches, size=size, swap_rate=swap_rate, roughen_rate=roughen_rate)


def _batches(
    examples: Iterable[Example], *, size: int, swap_rate: float, roughen_rate: float
) -> Iterator[list[Example]]:
    for pool in batch_by_size(examples, POOL_SIZE, len):
        golds = [read_gold(example.reference) for example in pool]
        variations = (MentionSwapper(golds), swap_rate), (roughen, roughen_rate)
        items = [
            item
            for example, gold in zip(pool, golds, strict=True)
            for item in _cut_and_vary(example, gold, size // 4 + 1, variations)
        ]
        items.sort(key=lambda item: len(item[0].text))
        batches = list(batch_by_size(items, size, lambda item: len(item[0].text)))
        random.shuffle(batches)
        vocab = pool[0].reference.vocab
        for batch in batches:
            yield [make_example(vocab, gold) if kept is None else kept for gold, kept in batch]


def _cut_and_vary(
    example: Example,
    gold: LabelledText,
    size: int,
    variations: Sequence[tuple[Callable[[LabelledText], LabelledText], float]],
) -> Iterator[tuple[LabelledText, Example | None]]:
    """Each text, with its Example if that is unchanged. Others are made when they are due."""
    if _serves_other_components(example.reference, gold):
        yield gold, example
        return
    for piece in cut(gold, size):
        for vary, rate in variations:
            if random.random() < rate and not piece.unlabelled:
                piece = vary(piece)
        yield piece, example if piece is gold else None


def _serves_other_components(doc: Doc, gold: LabelledText) -> bool:
    """Whether the Doc has annotation that a piece or a variation of it would lose."""
    return (
        bool(doc.cats)
        or any(map(doc.has_annotation, OTHER_ANNOTATIONS))
        or any(
            key != SPANS_KEY or len(group) > len(gold.all_mentions)
            for key, group in doc.spans.items()
        )
    )


def cut(gold: LabelledText, size: int) -> Iterator[LabelledText]:
    """Pieces of about `size` characters or fewer. They end with a sentence if they can,
    and never inside an entity."""
    text, start = gold.text, 0
    stretches = gold.entity_stretches() if len(text) > size else []
    while len(text) - start > size:
        last_mark = max(text.rfind(mark, start, start + size) for mark in CUT_AFTER)
        end = last_mark + 1 or start + size
        if before := bisect_left(stretches, (end,)):
            end = max(end, stretches[before - 1][1])
        yield gold.slice(start, end)
        start = end
    yield gold.slice(start, len(text)) if start else gold
