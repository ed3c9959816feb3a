"""Adding entities to records."""

from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc

from ..documents.read import SPANS_KEY
from ..documents.write import SCORE_ATTRIBUTE
from .fields import Record


def annotate_records(nlp: Language, records: Iterable[Record]) -> Iterator[Record]:
    for doc, record in nlp.pipe(((record["text"], record) for record in records), as_tuples=True):
        yield record | {"ents": read_entities(doc, record["text"])}


def read_entities(doc: Doc, text: str) -> list[Record]:
    """All of `doc.ents` and the span group, in order. One that no `cner` found has no score."""
    spans = {
        (span.start_char, span.end_char, span.label_): span
        for span in (*doc.ents, *doc.spans.get(SPANS_KEY, ()))
    }
    return [
        {
            "start": start,
            "end": end,
            "label": label,
            "text": text[start:end],
            "score": spans[start, end, label]._.get(SCORE_ATTRIBUTE),
        }
        for start, end, label in sorted(spans)
    ]
