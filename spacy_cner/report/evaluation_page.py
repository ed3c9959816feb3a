"""The page of `evaluate --html`."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from math import ceil, floor
from random import Random
from typing import Any

from ..evaluation.errors import BOUNDARY, Error
from ..evaluation.result import Evaluation, Judged
from ..evaluation.summary import HEADER, percent, score_rows
from .pages import render_page
from .passages import SENTENCE_ENDS

MAX_ERRORS = 10_000
MAX_MATRIX_LABELS = 40
CONTEXT = 80  # the most characters shown on either side of an error
NAMED_THRESHOLDS = (0, 0.5, 0.7, 0.9, 0.95, 0.99)
REST_OF_SENTENCE = re.compile(f"[^{SENTENCE_ENDS}]*[{SENTENCE_ENDS}]?")


def render_evaluation(evaluation: Evaluation, *, model: str, gold: str) -> bytes:
    scores, errors = evaluation.scores, evaluation.errors
    chosen = sorted(Random(0).sample(range(len(errors)), min(len(errors), MAX_ERRORS)))
    examples = [
        _example(index, evaluation.documents[index], error)
        for index, error in (errors[each] for each in chosen)
    ]
    return render_page(
        "evaluation.html",
        model=model,
        gold=gold,
        scores=scores,
        header=HEADER,
        rows=score_rows(scores),
        percent=percent,
        matrix=_confusion_matrix(evaluation),
        curve=_curve(scores["thresholds"]),
        n_errors=len(errors),
        data={"errors": examples},
    )


def _cell(error: Error) -> tuple[str, str, str]:
    """Its place in the matrix: the kind, the gold label, and the label found where that counts."""
    found = error.found.label if error.found and error.kind != BOUNDARY else ""
    return error.kind, error.gold.label if error.gold else "", found


def _confusion_matrix(evaluation: Evaluation) -> dict[str, Any]:
    figures = evaluation.scores["labels"]
    commonest = sorted(figures, key=lambda label: -figures[label]["gold"] - figures[label]["found"])
    labels = sorted(commonest[:MAX_MATRIX_LABELS])
    counts = Counter(_cell(error) for _, error in evaluation.errors)
    return {
        "rows": [label for label in labels if figures[label]["gold"]],
        "columns": [label for label in labels if figures[label]["found"]],
        "counts": counts,
        "left_out": len(figures) - len(labels),
    }


def _curve(points: Sequence[Mapping[str, float]]) -> dict[str, Any] | None:
    if not points:
        return None
    return {
        "points": points,
        "named": [point for point in points if point["threshold"] in NAMED_THRESHOLDS],
        "ticks": {axis: _ticks([100 * point[axis] for point in points]) for axis in "pr"},
    }


def _ticks(percents: Sequence[float]) -> range:
    """Two or more round numbers that span the values."""
    low, high = min(percents), max(percents)
    step = next(step for step in (1, 2, 5, 10, 20) if high - low <= 5 * step)
    first = min(step * floor(low / step), 100 - step)
    return range(first, max(step * ceil(high / step), first + step) + 1, step)


def _example(index: int, document: Judged, error: Error) -> dict[str, Any]:
    """The error in its sentence, with offsets into that."""
    text = document.text
    first = min(mention.start for mention in error.mentions)
    last = max(mention.end for mention in error.mentions)
    earliest = max(first - CONTEXT, 0)
    start = max(earliest, *(text.rfind(mark, earliest, first) + 1 for mark in SENTENCE_ENDS))
    rest = REST_OF_SENTENCE.match(text, last, last + CONTEXT)
    assert rest is not None
    gold, found = (m and [m.start - start, m.end - start, m.label] for m in error)
    return {
        "cell": _cell(error),
        "document": index + 1,
        "text": text[start : rest.end()],
        "gold": gold,
        "found": found,
        "score": document.scores[error.found] if error.found else None,
    }
