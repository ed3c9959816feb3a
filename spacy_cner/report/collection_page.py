"""The page of `report`: as much of a collection as a browser handles with ease."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, groupby
from typing import Any

import numpy as np

from ..text.folding import INVISIBLE, to_codes, to_text
from .collection import Collection, Entity
from .pages import render_page

MAX_ENTITIES = 20_000
CHART_LENGTH = 10  # so many of each label are on the page, however rare they are
MAX_TEXT_BYTES = 15_000_000  # of passages, with their marks and ids
DOCUMENT_BYTES = 16  # the JSON around a document's id


def render_collection(collection: Collection, *, source: str) -> bytes:
    ranked = collection.ranked()
    entities = _choose_entities(ranked)
    passages = _choose_passages(collection, entities)
    documents = [
        _describe_document(collection, document, list(numbers))
        for document, numbers in groupby(sorted(passages), collection.documents.__getitem__)
    ]
    mentions: Counter[str] = Counter()
    for entity in ranked:
        mentions[entity.label] += entity.mentions
    n_entities = Counter(entity.label for entity in ranked)
    return render_page(
        "collection.html",
        source=source,
        n_documents=len(collection.ids),
        n_with_entities=collection.n_with_entities,
        n_entities=len(ranked),
        n_mentions=mentions.total(),
        n_excerpted=sum(None in document[1:] for document in documents),
        data={
            "labels": [[label, n_entities[label], n] for label, n in mentions.most_common()],
            "entities": [
                [e.number, e.label, e.key, e.names, e.mentions, len(e.passages), e.mean_score]
                for e in entities
            ],
            "documents": documents,
            "folding": _search_folding(collection, entities),
            "chartLength": CHART_LENGTH,
        },
    )


def _choose_entities(ranked: Sequence[Entity]) -> list[Entity]:
    chosen, seen = [], Counter[str]()
    for rank, entity in enumerate(ranked):
        seen[entity.label] += 1
        if rank < MAX_ENTITIES or seen[entity.label] <= CHART_LENGTH:
            chosen.append(entity)
    return chosen


def _choose_passages(collection: Collection, entities: Sequence[Entity]) -> set[int]:
    """Mentions first. Then, while there is room, the rest of their documents."""
    chosen: set[int] = set()
    documents: dict[int, None] = {}
    room = MAX_TEXT_BYTES

    def wanted() -> Iterator[int]:
        yield from _in_turns(entities)
        for document in list(documents):
            yield from collection.passages_of(document)

    for passage in wanted():
        if passage in chosen:
            continue
        document, size = collection.documents[passage], collection.size_of(passage)
        if document not in documents:
            size += len(collection.ids[document].encode()) + DOCUMENT_BYTES
        if size <= room:
            room -= size
            chosen.add(passage)
            documents[document] = None
    return chosen


def _in_turns(entities: Sequence[Entity]) -> Iterator[int]:
    """Each entity's first passage, then each one's second, so that rare ones have examples too."""
    for turn in count():
        entities = [entity for entity in entities if turn < len(entity.passages)]
        if not entities:
            return
        yield from (entity.passages[turn] for entity in entities)


def _describe_document(collection: Collection, document: int, chosen: Sequence[int]) -> list[Any]:
    """Its id, then its passages, with None wherever some are left out."""
    whole = collection.passages_of(document)
    parts: list[Any] = [collection.ids[document]]
    following = whole.start
    for passage in chosen:
        if passage != following:
            parts.append(None)
        parts.append(collection.read(passage))
        following = passage + 1
    return parts if following == whole.stop else [*parts, None]


def _search_folding(collection: Collection, entities: Sequence[Entity]) -> list[str]:
    """The characters that fold to one in the page's names, and what they become."""
    used = [INVISIBLE, *np.unique(to_codes("".join(entity.key for entity in entities)))]
    pairs = collection.folding.pairs
    return [to_text(row) for row in pairs[:, np.isin(pairs[1], used)]]
