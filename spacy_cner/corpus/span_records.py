"""JSON records of a text and its spans: ours, CLUENER's, CMeEE's, doccano's, Prodigy's, and
the many that differ from those only in their key names."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy

from ..annotation import LabelledText
from ..arrays import runs
from ..wording import count_of
from .records import SPANS_KEYS, Record, lower_keys
from .source import Source, quoted
from .spans import list_spans, read_span
from .validation import Counting, Draft, depends_on_units, validate

COUNTING = {
    "cluener": Counting(inclusive=True),
    "cmeee": Counting(inclusive=True),
    "doccano": Counting(utf16=True),
}
PRODIGY_ANSWERS = ("accept", "reject", "ignore")


def recognise_records(records: Sequence[Record]) -> str:
    if any(record.fields.get("answer") in PRODIGY_ANSWERS for record in records):
        return "prodigy"
    for record in records:
        key = _find_spans_key(record)
        match key and record.fields[key]:
            case dict():
                return "cluener"
            case [dict(span), *_] if "start_idx" in lower_keys(span):
                return "cmeee"
            case [dict(span), *_] if "start_offset" in lower_keys(span):
                return "doccano"
            case [[int(), int(), str()], *_] if key in ("label", "labels") or (
                key == "entities" and "id" in record.fields
            ):
                return "doccano"
            case [_, *_]:
                break
    return "spans"


def read_span_records(records: Sequence[Record], source: Source, format: str) -> list[LabelledText]:
    if format == "prodigy":
        return list(_read_prodigy(records, source))
    drafts = list(_read_records(records, source))
    if records and not any(map(_find_spans_key, records)):
        source.note(records[0].line, f"no spans under any of the keys {_list_keys(records[0])}")
    _note_assumptions(drafts, source, format)
    return list(validate(drafts, source, COUNTING.get(format, Counting())))


def _note_assumptions(drafts: list[Draft], source: Source, format: str) -> None:
    """With no quotes, only the format says how to count, and others use the same keys."""
    is_unquoted = any(claim.quote is None for draft in drafts for claim in draft.claims)
    if format in ("cluener", "cmeee") and is_unquoted:
        source.note(None, f"{format} has inclusive ends; for exclusive ones, give --format spans")
    if format in ("doccano", "spans") and (unsure := list(filter(depends_on_units, drafts))):
        width, other = ("2 units", "spans") if format == "doccano" else ("1 character", "doccano")
        source.note(
            unsure[0].line,
            f"an emoji or a rare character before a span was counted as {width}, in "
            f"{count_of(len(unsure), 'document')}; --format {other} counts the other way",
        )
    if format == "doccano" and (draft := next(filter(_has_crlf_before_span, drafts), None)):
        source.note(
            draft.line,
            r"\r\n was counted as 2 units, here and below; if the project counted grapheme "
            r"clusters as one character, replace each \r\n with \n",
        )


def _has_crlf_before_span(draft: Draft) -> bool:
    first = draft.text.find("\r\n")
    return any(claim.quote is None and 0 <= first < claim.end for claim in draft.claims)


def _read_prodigy(records: Sequence[Record], source: Source) -> Iterator[LabelledText]:
    accepted = [record for record in records if record.fields.get("answer") == "accept"]
    if skipped := len(records) - len(accepted):
        source.note(None, f"skipped {count_of(skipped, 'task')} whose answer is not 'accept'")
    texts = validate(_read_records(accepted, source), source, Counting())
    for record, text in zip(accepted, texts, strict=True):
        if record.fields.get("_view_id") == "ner":  # yes or no to one span, and not to the rest
            unasked = numpy.ones(len(text.text), dtype=bool)
            for start, end, _ in text.all_mentions:
                unasked[start:end] = False
            text = text._replace(unlabelled=[(start, end) for start, end in runs(unasked).tolist()])
        yield text


def _read_records(records: Sequence[Record], source: Source) -> Iterator[Draft]:
    keys = list(map(_find_spans_key, records))
    usual_keys = sorted(set(filter(None, keys)))
    for record, key in zip(records, keys, strict=True):
        spans: Iterable[Any] = list_spans(record.fields[key]) if key else ()
        if not key:  # whatever stands where the other records have their spans is tried as one
            values = filter(None, map(record.fields.get, usual_keys))
            spans = [x for x in values if not isinstance(x, dict) or any(x.values())]
        match record.fields:
            case {"ents": list(ents), "spans": {"sc": list(group)}, "tokens": list()}:
                spans = group if len(group) > len(ents) else ents  # spaCy's `Doc.to_json`
        spans = list(spans)
        if len({str(span.get("user")) for span in spans if isinstance(span, dict)}) > 1:
            source.note(record.line, f"{record.name}the spans of several users were all kept")
        yield make_draft(_read_text(record, source), spans, record, source)


def _read_text(record: Record, source: Source) -> str:
    if record.text is not None:
        return record.text
    if record.tokens is not None and all(len(token) == 1 for token in record.tokens):
        return "".join(record.tokens)
    raise source.error(
        record.line,
        f"{record.name}expected the text, as one string, under 'text'. "
        f"Correct the record, whose keys are {_list_keys(record)}.",
    )


def _list_keys(record: Record) -> str:
    return quoted(", ".join(record.fields))


def make_draft(text: str, spans: Iterable[Any], record: Record, source: Source) -> Draft:
    claims = []
    for span in spans:
        if isinstance(span, dict) and span.get("answer") in ("reject", "ignore"):
            source.note(record.line, f"{record.name}skipped a span whose answer is not 'accept'")
            continue
        claims += (found := read_span(span, text))
        if not found:
            shown = quoted(json.dumps(span, ensure_ascii=False))
            source.lose(record.line, f"{record.name}{shown} lacks a start, an end or a label")
    return Draft(text, claims, record.line, record.name)


def _find_spans_key(record: Record) -> str | None:
    """Ours wins even if it is empty: the others are then fields of the annotated input."""
    for key in SPANS_KEYS:
        match record.fields.get(key):
            case list() if key == "ents":
                return key
            case [*spans] if any(isinstance(span, dict | list) for span in spans):
                return key
            case dict(labels) if any(isinstance(each, dict | list) for each in labels.values()):
                return key
    return None
