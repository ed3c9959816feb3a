"""spaCy's own `.spacy` files."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy
from numpy.typing import NDArray
from spacy.strings import StringStore
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..annotation import LabelledText, label_text
from ..documents.read import (
    IOB_BEGIN,
    IOB_INSIDE,
    IOB_OUTSIDE,
    IOB_UNSET,
    SPANS_KEY,
    read_gold,
    to_mentions,
)
from ..saving import save
from .source import Source, quoted
from .span_groups import fast_msgpack, pack_group

ZLIB_HEADER = b"\x78\x9c"
MAX_UNPACKED_BYTES = 2**32
UNPACKING_STEP = 2**16


def read_docbin(source: Source) -> Iterator[LabelledText]:
    other_groups: set[str] = set()
    for number, doc in enumerate(_load_docs(source), start=1):
        gold = read_gold(doc)
        usable = {m for m in gold.all_mentions if m.label and m.start < m.end}
        for span in sorted(set(to_mentions(doc.spans.get(SPANS_KEY, ()))) - usable):
            reason = "doc.ents differs" if span.label and span.start < span.end else "empty"
            name = f"{span.label} {quoted(gold.text[span.start : span.end])}"
            source.lose(None, f"document {number}: {name} in doc.spans['{SPANS_KEY}']: {reason}")
        other_groups.update(key for key, group in doc.spans.items() if key != SPANS_KEY and group)
        if len(usable) < len(gold.all_mentions):
            gold = label_text(gold.text, usable)._replace(unlabelled=gold.unlabelled)
        yield gold
    for key in sorted(other_groups):
        source.note(None, f"doc.spans[{quoted(key)}] was not read; only '{SPANS_KEY}' is")


def _load_docs(source: Source) -> Iterator[Doc]:
    try:
        if fits := _count_unpacked(source.data) <= MAX_UNPACKED_BYTES:
            docs = DocBin().from_bytes(source.data)
            docs.user_data = []  # which is not needed, and slow to unpack
            with fast_msgpack():
                yield from docs.get_docs(Vocab())
    except Exception:  # spaCy checks little, and so fails in many ways
        raise source.error(None, "not a whole .spacy file. Copy or write it again.") from None
    if not fits:
        raise source.error(None, f"it unpacks to more than {MAX_UNPACKED_BYTES:,} bytes. Split it.")


def _count_unpacked(data: bytes) -> int:
    """Keeps none of it, and stops at the limit."""
    unpacker, size = zlib.decompressobj(), 0
    for start in range(0, len(data), UNPACKING_STEP):
        size += len(unpacker.decompress(data[start : start + UNPACKING_STEP]))
        if size > MAX_UNPACKED_BYTES:
            break
    return size


def write_docbin(texts: Iterable[LabelledText], path: Path) -> None:
    """The Docs of `make_gold_doc`, packed without making them, which would take several times as
    long. The file appears only once it is whole."""
    docs, find_id = DocBin(["ENT_IOB", "ENT_TYPE"]), cache(StringStore().add)
    for gold in texts:
        mentions = gold.all_mentions
        docs.strings.update(gold.text, (mention.label for mention in mentions))
        docs.tokens.append(_make_tokens(gold, find_id))
        docs.spaces.append(numpy.zeros((len(gold.text), 1), dtype=bool))
        docs.flags.append({"has_unknown_spaces": False})
        docs.cats.append({})
        has_group = gold.nested or not gold.unlabelled
        docs.span_groups.append(pack_group(mentions, find_id) if has_group else b"")
    save(path, docs.to_bytes())


def _make_tokens(gold: LabelledText, find_id: Callable[[str], int]) -> NDArray[numpy.uint64]:
    """A row for each character: its ORTH, ENT_IOB and ENT_TYPE."""
    tokens = numpy.zeros((len(gold.text), 3), dtype=numpy.uint64)
    orths, iobs, types = tokens.T
    orths[:], iobs[:] = numpy.fromiter(map(find_id, gold.text), numpy.uint64), IOB_OUTSIDE
    for start, end in gold.unlabelled:
        iobs[start:end] = IOB_UNSET
    for start, end, label in gold.mentions:
        iobs[start:end], types[start:end] = IOB_INSIDE, find_id(label)
        iobs[start] = IOB_BEGIN
    return tokens
