"""Counting the entities of a collection, in one pass over `annotate`'s records."""

import json
from array import array
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import isfinite
from tempfile import TemporaryFile
from typing import Any, Self

from ..text.folding import INVISIBLE, Folding, to_text
from .passages import Mark, Passage, cut_passages


@dataclass(slots=True)
class Entity:
    """A name under a label, in all its spellings."""

    number: int
    label: str
    key: str  # the folded name
    spellings: dict[str, int] = field(default_factory=dict)  # each with its mentions
    passages: list[int] = field(default_factory=list)  # the first in each document that has it
    score_sum: float = 0.0
    n_scores: int = 0

    @property
    def names(self) -> list[str]:
        """The commonest first."""
        return sorted(self.spellings, key=self.spellings.__getitem__, reverse=True)

    @property
    def mentions(self) -> int:
        return sum(self.spellings.values())

    @property
    def mean_score(self) -> float | None:
        return round(self.score_sum / self.n_scores, 4) if self.n_scores else None


class Collection:
    """Documents and passages are numbered as they come. Their text waits in a temporary file,
    so memory holds only names, ids and counts."""

    def __init__(self, folding: Folding) -> None:
        self.folding = folding
        self.ids: list[str] = []  # by document
        self.documents = array("q")  # by passage
        self.n_with_entities = 0
        self._first_passages = array("q", [0])  # by document
        self._offsets = array("q", [0])  # by passage, in the file
        self._file = TemporaryFile()  # noqa: SIM115 (closed by __exit__)
        self._by_key: dict[tuple[str, str], Entity] = {}
        self._by_spelling: dict[tuple[str, str], Entity] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def add(self, record: Mapping[str, Any]) -> None:
        """A record of `annotate`. A document with no entity is only counted."""
        text, first = record.get("text"), len(self.documents)
        if not isinstance(text, str):
            raise ValueError("it has no text")
        entities, marks = {}, []
        for start, end, label, score in sorted(_read_ents(record, text), key=lambda e: e[:2]):
            entity = self._count(text[start:end], label, score)
            entities[entity.number] = entity
            marks.append(Mark(start, end, label, entity.number, score and round(score, 2)))
        for passage in cut_passages(text, marks) if marks else ():
            for mark in passage.marks:
                if unseen := entities.pop(mark.entity, None):
                    unseen.passages.append(len(self.documents))
            self._store(passage)
        self.n_with_entities += len(self.documents) > first
        self.ids.append(_id_text(record["id"]))
        self._first_passages.append(len(self.documents))

    def ranked(self) -> list[Entity]:
        """The most mentioned first."""
        return sorted(self._by_key.values(), key=lambda e: (-e.mentions, -len(e.passages)))

    def ids_of(self, entity: Entity) -> list[str]:
        return [self.ids[self.documents[passage]] for passage in entity.passages]

    def passages_of(self, document: int) -> range:
        return range(self._first_passages[document], self._first_passages[document + 1])

    def size_of(self, passage: int) -> int:
        """In bytes of JSON."""
        return self._offsets[passage + 1] - self._offsets[passage]

    def read(self, passage: int) -> list[Any]:
        """A `Passage`, as JSON has it."""
        self._file.seek(self._offsets[passage])
        return json.loads(self._file.read(self.size_of(passage)))

    def _count(self, name: str, label: str, score: float | None) -> Entity:
        entity = self._by_spelling.get((label, name))
        if entity is None:
            key = " ".join(to_text(self.folding(name)).replace(chr(INVISIBLE), "").split())
            entity = self._by_key.setdefault((label, key), Entity(len(self._by_key), label, key))
            self._by_spelling[label, name] = entity
        entity.spellings[name] = entity.spellings.get(name, 0) + 1
        if score is not None:
            entity.score_sum += score
            entity.n_scores += 1
        return entity

    def _store(self, passage: Passage) -> None:
        self._offsets.append(self._offsets[-1] + self._file.write(_to_json(passage).encode()))
        self.documents.append(len(self.ids))


_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def _id_text(value: Any) -> str:
    return value if isinstance(value, str) else _to_json(value)


def _read_ents(record: Mapping[str, Any], text: str) -> list[tuple[int, int, str, float | None]]:
    ents = []
    for ent in record["ents"]:
        match ent:
            case {"start": int(start), "end": int(end), "label": str(label)}:
                name, score = text[start:end], ent.get("score")
            case _:
                raise ValueError("an entity lacks its start, end or label")
        if not 0 <= start < end <= len(text) or ent.get("text", name) != name:
            raise ValueError(f"the entity at {start} to {end} does not match the text")
        if not (score is None or (isinstance(score, int | float) and isfinite(score))):
            raise ValueError(f"the score of the entity at {start} to {end} is not a number")
        ents.append((start, end, label, score))
    return ents
