"""Running any spaCy pipeline, and reading its entities wherever it puts them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span

from ..annotation import Mention
from ..documents.read import SPANS_KEY
from ..documents.scores import SCORE_ATTRIBUTE
from ..training.scoring import align

ENTS = "ents"
Found = dict[Mention, float | None]  # one text's entities, each with its score if it has one


class Predictions(NamedTuple):
    source: str  # where they were read, in words
    found: Sequence[Found]  # for each text
    labels: frozenset[str] = frozenset()  # what the model can predict, whether it did or not


def predict(
    nlp: Language, texts: Sequence[str], *, spans: str | None, want_nested: bool
) -> Predictions:
    """`spans` is a span group's key, or "ents". Without it, a pipeline that sets both gives
    `doc.spans["sc"]` if nested entities are wanted, and otherwise `doc.ents`."""
    _check_lengths(texts, nlp.max_length)
    by_source: dict[str, dict[int, Found]] = defaultdict(dict)
    for index, (text, doc) in enumerate(zip(texts, nlp.pipe(texts), strict=True)):
        doc_text = doc.text
        for source, group, scores in _read_sources(doc):
            by_source[source][index] = best_scores(
                zip(align(group, doc_text, text), scores, strict=True)
            )
    source = _choose_source(list(by_source), spans, want_nested)
    return Predictions(
        "doc.ents" if source == ENTS else f'doc.spans["{source}"]',
        [by_source[source].get(index, {}) for index in range(len(texts))],
        declared_labels(nlp),
    )


def best_scores(scored: Iterable[tuple[Mention, float | None]]) -> Found:
    """An entity that is given twice counts once. No score outranks any: no threshold drops it."""
    return dict(sorted(scored, key=lambda pair: (pair[1] is None, pair[1] or 0)))


def _check_lengths(texts: Sequence[str], limit: int) -> None:
    for number, text in enumerate(texts, start=1):
        if len(text) > limit:
            raise ValueError(
                f"Document {number:,} has {len(text):,} characters, and this pipeline takes "
                f"{limit:,}. Split the document."
            )


def _read_sources(doc: Doc) -> Iterator[tuple[str, Sequence[Span], list[float | None]]]:
    if len(doc) and doc.has_annotation("ENT_IOB"):
        ents = doc.ents
        yield ENTS, ents, _own_scores(ents)
    for key, group in doc.spans.items():
        spans, scores = list(group), group.attrs.get("scores", ())  # as spancat leaves them
        yield key, spans, [*map(float, scores)] if len(scores) == len(spans) else _own_scores(spans)


def _own_scores(spans: Iterable[Span]) -> list[float | None]:
    return [span._.get(SCORE_ATTRIBUTE) for span in spans]


def _choose_source(present: Sequence[str], asked: str | None, want_nested: bool) -> str:
    if not present:
        raise ValueError("The pipeline sets neither doc.ents nor doc.spans: it finds no entities.")
    usual = [SPANS_KEY, ENTS] if want_nested else [ENTS, SPANS_KEY]
    only = present if len(present) == 1 else []
    for source in [asked] if asked else [*usual, *only]:
        if source in present:
            return source
    raise ValueError(
        f'The pipeline does not set "{asked or SPANS_KEY}". '
        f"Give --spans one of: {', '.join(present)}."
    )


def declared_labels(nlp: Language) -> frozenset[str]:
    return frozenset(
        label
        for name, labels in nlp.pipe_labels.items()
        if name in nlp.pipe_names
        and {"doc.ents", "doc.spans"}.intersection(nlp.get_pipe_meta(name).assigns)
        for label in labels
    )
