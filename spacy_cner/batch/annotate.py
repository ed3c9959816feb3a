"""Adding entities to records."""

from collections.abc import Iterable, Iterator

from spacy.language import Language

from ..documents.write import SCORE_ATTRIBUTE
from .sources import Record


def annotate_records(nlp: Language, records: Iterable[Record]) -> Iterator[Record]:
    """Each record with `ents`. An entity that no `cner` found has a score of None."""
    for doc, record in nlp.pipe(((record["text"], record) for record in records), as_tuples=True):
        entities = [
            {
                "start": span.start_char,
                "end": span.end_char,
                "label": span.label_,
                "text": record["text"][span.start_char : span.end_char],
                "score": span._.get(SCORE_ATTRIBUTE),
            }
            for span in doc.ents
        ]
        yield record | {"ents": entities}
