"""Entities from tags: BIO, BIOES, BMES, BILOU and the schemes that leave some of those out."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

BEGIN, INSIDE, END, SINGLE = "BIES"
ROLES = {"B": BEGIN, "I": INSIDE, "M": INSIDE, "E": END, "L": END, "S": SINGLE, "U": SINGLE}
ROLES["W"] = SINGLE  # "whole", in BMEWO
# A file marks beginnings, or ends, if this share of the entities that could have one do.
MARKED_SHARE = 0.1
_PREFIXED = re.compile(r"(?P<role>[BIMELSUWbimelsuw])[-_](?P<label>\S.*)")
_SUFFIXED = re.compile(r"(?P<label>\S+)[-_](?P<role>[BIMES])")


class Tag(NamedTuple):
    role: str
    label: str


OUTSIDE = Tag("O", "")


class Chunk(NamedTuple):
    """A run of tokens that conlleval would call an entity."""

    start: int
    end: int
    label: str
    first_role: str
    last_role: str
    follows_its_like: bool  # where even IOB1 writes a B


def parse_tag(cell: str) -> Tag | None:
    if cell in ("O", "o", "0"):
        return OUTSIDE
    match = _PREFIXED.fullmatch(cell) or _SUFFIXED.fullmatch(cell)
    return Tag(ROLES[match["role"].upper()], match["label"]) if match else None


def find_chunks(tags: Iterable[Tag]) -> list[Chunk]:
    chunks: list[Chunk] = []
    for index, tag in enumerate(tags):
        if tag is OUTSIDE:
            continue
        role, label = tag
        follows = bool(chunks) and chunks[-1].end == index and chunks[-1].label == label
        if follows and role in (INSIDE, END) and chunks[-1].last_role in (BEGIN, INSIDE):
            last = chunks.pop()
            chunks.append(
                Chunk(last.start, index + 1, label, last.first_role, role, last.follows_its_like)
            )
        else:
            chunks.append(Chunk(index, index + 1, label, role, role, follows))
    return chunks


class Scheme(NamedTuple):
    """What a file's tags mark. An I that continues nothing is a fault in BIO, but not in IO."""

    beginnings: bool
    ends: bool
    singles: bool

    @classmethod
    def of(cls, chunks: Sequence[Chunk]) -> "Scheme":
        return cls(
            _is_usual([c.first_role in (BEGIN, SINGLE) for c in chunks if not c.follows_its_like]),
            _is_usual([c.last_role == END for c in chunks if c.end - c.start > 1]),
            any(chunk.first_role == SINGLE for chunk in chunks),
        )

    def find_fault(self, chunk: Chunk) -> str | None:
        if self.beginnings and chunk.first_role not in (BEGIN, SINGLE):
            return "no tag begins it"
        needs_end = self.ends and (self.singles or chunk.end - chunk.start > 1)
        return "no tag ends it" if needs_end and chunk.last_role not in (END, SINGLE) else None


def _is_usual(marked: list[bool]) -> bool:
    return any(marked) and sum(marked) >= MARKED_SHARE * len(marked)
