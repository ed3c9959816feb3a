"""Splitting word tokens at entity boundaries. `Doc.retokenize` would take quadratic time."""

from collections.abc import Sequence

import numpy as np
from spacy.attrs import DEP, ENT_IOB, HEAD, IDX, LEMMA, LENGTH, NORM, ORTH, SENT_START, SPACY
from spacy.tokens import Doc, Span, SpanGroup

from ..arrays import Ints
from .read import IOB_BEGIN, IOB_INSIDE

# What `Doc.__init__` resets, beside the tokens, span groups and tensor.
KEPT_FIELDS = (
    "user_data",
    "cats",
    "sentiment",
    "user_hooks",
    "user_span_hooks",
    "user_token_hooks",
    "has_unknown_spaces",
)


def split_tokens(doc: Doc, offsets: Sequence[int]) -> None:
    """Make each character offset a token boundary, in place.

    The pieces of a word keep its tags. The first takes its place in the parse, and the
    others depend on the first. A piece's lemma and norm come from its own text.
    """
    starts, lengths, spaces = doc.to_array([IDX, LENGTH, SPACY]).reshape(-1, 3).T.astype(np.int64)
    ends = starts + lengths
    cuts = np.setdiff1d(np.array(offsets, np.int64), np.concatenate([starts, ends]))
    if not len(cuts):
        return

    new_starts = np.union1d(starts, cuts)
    owners = starts.searchsorted(new_starts, side="right") - 1
    is_last = np.append(owners[1:] != owners[:-1], True)
    new_ends = np.where(is_last, ends[owners], np.roll(new_starts, -1))
    text = doc.text
    words = [
        text[start:end] for start, end in zip(new_starts.tolist(), new_ends.tolist(), strict=True)
    ]
    # The first piece of each old token, and then the new length.
    firsts = owners.searchsorted(np.arange(len(doc) + 1))

    columns = _annotations_of_pieces(doc, words, owners, firsts)
    groups = {key: _describe(group, firsts) for key, group in doc.spans.items()}
    fields = {name: getattr(doc, name) for name in KEPT_FIELDS}
    memory, tensor = doc.mem, doc.tensor

    Doc.__init__(doc, doc.vocab, words, (is_last & (spaces[owners] > 0)).tolist())
    # A Token that someone still holds points into the old memory.
    doc.mem.refs.append(memory)
    doc.from_array(list(columns), np.stack(list(columns.values()), axis=1))  # type: ignore[arg-type]
    for name, value in fields.items():
        setattr(doc, name, value)
    if tensor is not None and tensor.size:
        doc.tensor = tensor[owners]
    for key, (name, attributes, spans) in groups.items():
        members = [Span(doc, start, end, **ids) for start, end, ids in spans]
        doc.spans[key] = SpanGroup(doc, name=name, attrs=attributes, spans=members)


def _annotations_of_pieces(
    doc: Doc, words: list[str], owners: Ints, firsts: Ints
) -> dict[int, Ints]:
    names = [name for name in Doc._get_array_attrs() if name not in (ORTH, LENGTH, SPACY)]
    columns = dict(zip(names, doc.to_array(names)[owners].T, strict=True))
    pieces = np.arange(len(words))
    later = pieces != firsts[owners]
    was_split = np.diff(firsts)[owners] > 1
    strings = doc.vocab.strings

    columns[NORM][was_split] = 0
    for piece in (was_split & (columns[LEMMA] != 0)).nonzero()[0].tolist():
        columns[LEMMA][piece] = strings.add(words[piece])
    columns[ENT_IOB][later & (columns[ENT_IOB] == IOB_BEGIN)] = IOB_INSIDE
    if doc.has_annotation("DEP"):
        heads = np.where(later, owners, owners + columns[HEAD].astype(np.int64))
        columns[HEAD] = (firsts[heads] - pieces).astype(np.uint64)
        columns[DEP][later] = strings.add("dep")
        del columns[SENT_START]  # it follows from the heads
    else:
        sentence_starts = columns[SENT_START].astype(np.int64)
        sentence_starts[later & (sentence_starts == 1)] = (
            -1 if doc.has_annotation("SENT_START") else 0
        )
        columns[SENT_START] = sentence_starts.astype(np.uint64)
        del columns[HEAD]
    return columns


def _describe(group: SpanGroup, firsts: Ints) -> tuple[str, dict, list[tuple[int, int, dict]]]:
    spans = [
        (
            firsts[span.start],
            firsts[span.end],
            {"label": span.label, "kb_id": span.kb_id, "span_id": span.id},
        )
        for span in group
    ]
    return group.name, group.attrs, spans
