"""What an evaluation found, and its figures."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import inf
from typing import Any, NamedTuple

import numpy as np
from spacy.scorer import PRFScore

from ..annotation import Mention
from ..arrays import Bools, Floats
from ..decoding.calibration import calibration_error
from ..training.scoring import Comparison, count_by_label
from .bootstrap import Intervals, bootstrap
from .errors import KINDS, Error, find_errors
from .predictions import Found

THRESHOLDS = [*(step / 100 for step in range(100)), 0.995, 0.999]


class Judged(NamedTuple):
    text: str
    comparison: Comparison
    inner: set[Mention]  # the gold entities that lie inside another
    scores: Found

    @property
    def gold(self) -> set[Mention]:
        return self.comparison.right | self.comparison.missed


@dataclass
class Evaluation:
    documents: list[Judged]
    compared: list[str]  # sentences that say what was compared with what
    hints: list[str]  # sentences about labels that cannot match

    @cached_property
    def errors(self) -> list[tuple[int, Error]]:
        """Each with its document's index."""
        return [
            (index, error)
            for index, document in enumerate(self.documents)
            for error in find_errors(document.comparison)
        ]

    @cached_property
    def scores(self) -> dict[str, Any]:
        """Plain JSON. docs/evaluate.md lists the keys."""
        comparisons = [document.comparison for document in self.documents]
        by_label = count_by_label(comparisons)
        *label_intervals, overall_intervals = bootstrap(comparisons, list(by_label))
        overall = sum(by_label.values(), PRFScore())
        kinds = Counter(error.kind for _, error in self.errors)
        return {
            "compared": self.compared,
            "documents": len(self.documents),
            "overall": _figures(overall, overall_intervals),
            "labels": {
                label: _figures(score, intervals)
                for (label, score), intervals in zip(by_label.items(), label_intervals, strict=True)
            },
            "nested": self._nested_recall(),
            "errors": {kind: kinds[kind] for kind in KINDS},
            "thresholds": list(self._by_threshold(overall)),
            "calibration_error": calibration_error(*self.outcomes)
            if len(self.outcomes[0])
            else None,
            "hints": self.hints,
        }

    @cached_property
    def outcomes(self) -> tuple[Floats, Bools]:
        """The score of each prediction that has one, and whether it is right."""
        pairs = [
            (score, mention in each.comparison.right)
            for each in self.documents
            for mention in sorted(each.comparison.right | each.comparison.wrong)
            if (score := each.scores[mention]) is not None
        ]
        scores, right = np.array(pairs).reshape(-1, 2).T
        return scores, right > 0

    def _nested_recall(self) -> dict[str, float] | None:
        gold = sum(len(document.inner) for document in self.documents)
        right = sum(len(document.inner & document.comparison.right) for document in self.documents)
        return {"r": right / gold, "gold": gold, "right": right} if gold else None

    def _by_threshold(self, overall: PRFScore) -> Iterator[dict[str, float]]:
        """Nothing if no prediction has a score. One that has none passes every threshold."""
        right = [each.scores[m] for each in self.documents for m in each.comparison.right]
        wrong = [each.scores[m] for each in self.documents for m in each.comparison.wrong]
        if all(score is None for score in right + wrong):
            return
        ranked = [sorted(inf if s is None else s for s in scores) for scores in (right, wrong)]
        for threshold in THRESHOLDS:
            lost, spared = (bisect_left(scores, threshold) for scores in ranked)
            score = PRFScore(tp=overall.tp - lost, fp=overall.fp - spared, fn=overall.fn + lost)
            if score.tp + score.fp:
                yield {"threshold": threshold, **score.to_dict()}


def _figures(score: PRFScore, intervals: Intervals) -> dict[str, Any]:
    counts = {"gold": score.tp + score.fn, "found": score.tp + score.fp, "right": score.tp}
    return score.to_dict() | counts | {"intervals": intervals}
