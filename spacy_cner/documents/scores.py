"""`span._.cner_score`."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span

from ..annotation import Prediction

SCORE_ATTRIBUTE = "cner_score"


def store_scores(doc: Doc, flat: Sequence[Prediction], nested: Sequence[Prediction]) -> None:
    """In `user_data` directly: going through `span._` would take several times as long."""
    data: Any = doc.user_data
    for start, end, _, score in flat:
        data["._.", SCORE_ATTRIBUTE, start, end] = score
    for start, end, label, score in nested:
        # spaCy's own key, which `Doc.to_json` and `Span.as_doc` know, has no room for a label.
        if data.setdefault(("._.", SCORE_ATTRIBUTE, start, end), score) != score:
            data[SCORE_ATTRIBUTE, label, start, end] = score


def _key(span: Span) -> Any:
    start, end = span.start_char, span.end_char
    by_label = SCORE_ATTRIBUTE, span.label_, start, end
    return by_label if by_label in span.doc.user_data else ("._.", SCORE_ATTRIBUTE, start, end)


def _get_score(span: Span) -> float | None:
    return span.doc.user_data.get(_key(span))


def _set_score(span: Span, score: float | None) -> None:
    span.doc.user_data[_key(span)] = score


Span.set_extension(SCORE_ATTRIBUTE, getter=_get_score, setter=_set_score, force=True)
