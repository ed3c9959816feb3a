"""From texts to entities: the step that the local runner and Ray's actors share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import spacy
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..component import Cner
from ..dictionary import read_names
from ..documents.read import SPANS_KEY
from ..documents.scores import SCORE_ATTRIBUTE
from ..files import detect_encoding
from ..pipelines import load_pipeline
from .fields import Record

# For other components. spaCy's 1,000 could be minutes of work, all lost to a kill.
BATCH_DOCUMENTS = 64


class Settings(NamedTuple):
    model: str
    labels: Sequence[str] = ()
    threshold: float | None = None
    names: Mapping[str, str | None] | None = None  # the dictionary
    gpu: bool = False


def read_dictionary(path: Path, encoding: str | None) -> Mapping[str, str | None]:
    """`encoding` is the inputs', so it does not count for a dictionary that is in Unicode."""
    if encoding and detect_encoding(path.read_bytes()) in ("utf-8", "utf-16"):
        encoding = None
    return read_names(path, encoding)


class Annotator:
    """Loads the pipeline once. 0 `threads` leaves the pipeline's own setting."""

    def __init__(self, settings: Settings, threads: int = 0) -> None:
        if settings.gpu:
            spacy.require_gpu()
        self.nlp = load_pipeline(settings.model)
        components = [each for _, each in self.nlp.pipeline if isinstance(each, Cner)]
        if not components and (settings.names is not None or settings.threshold is not None):
            raise ValueError(
                f"A threshold or a dictionary needs a cner component; '{settings.model}' has none."
            )
        if not 0 <= (settings.threshold or 0) <= 1:
            raise ValueError(f"A threshold is from 0 to 1, not {settings.threshold}.")
        for component in components:
            component.threads = threads or component.threads
            if settings.threshold is not None:
                component.threshold = settings.threshold
        if settings.names:
            components[0].add_names(settings.names)
        self._labels = {label.casefold() for label in settings.labels}
        self._check_labels()

    def _check_labels(self) -> None:
        components = [component for _, component in self.nlp.pipeline]
        if not all(isinstance(component, Pipe) for component in components):
            return  # a plain function may set any label
        known = {label for each in components for label in getattr(each, "labels", ())}
        for each in components:
            known.update(filter(None, each.names.values()) if isinstance(each, Cner) else ())
        if unknown := self._labels - {label.casefold() for label in known}:
            raise ValueError(
                f"The pipeline has no label '{min(unknown)}'. It has: {', '.join(sorted(known))}."
            )

    def __call__(self, texts: Iterable[str]) -> Iterator[list[Record]]:
        """Each text's entities."""
        pairs = ((text, text) for text in texts)
        batch_size = min(self.nlp.batch_size, BATCH_DOCUMENTS)
        for doc, text in self.nlp.pipe(pairs, as_tuples=True, batch_size=batch_size):
            entities = read_entities(doc, text)
            yield [e for e in entities if not self._labels or e["label"].casefold() in self._labels]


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
