"""Intervals for precision, recall and F1, by the percentile bootstrap over documents."""

from collections.abc import Sequence

import numpy as np

from ..training.scoring import Comparison

RESAMPLES = 1000
PERCENTILES = (2.5, 97.5)
# With fewer, the resamples are so alike that the interval is far too narrow.
MIN_DOCUMENTS = 10

Intervals = dict[str, list[float] | None]  # [low, high] for "p", "r" and "f"


def bootstrap(comparisons: Sequence[Comparison], labels: Sequence[str]) -> list[Intervals]:
    """For each label, and last for all together. Whole documents are drawn, since a model's
    errors in one document go together."""
    if len(comparisons) < MIN_DOCUMENTS:
        return [dict.fromkeys("prf") for _ in range(len(labels) + 1)]
    counts = _resample_counts(comparisons, labels)
    return [*map(_intervals, counts), _intervals(counts.sum(axis=0))]


def _resample_counts(comparisons: Sequence[Comparison], labels: Sequence[str]) -> np.ndarray:
    """(labels, right / wrong / missed, RESAMPLES)"""
    rows = {label: row for row, label in enumerate(labels)}
    places = [
        (document, 3 * rows[mention.label] + outcome)
        for document, comparison in enumerate(comparisons)
        for outcome, mentions in enumerate(comparison)
        for mention in mentions
    ]
    documents, cells = np.array(places, np.int64).reshape(-1, 2).T.copy()
    random, size = np.random.default_rng(0), len(comparisons)
    counts = np.empty((3 * len(labels), RESAMPLES))
    for resample in range(RESAMPLES):
        times_drawn = np.bincount(random.integers(size, size=size), minlength=size)
        counts[:, resample] = np.bincount(cells, times_drawn[documents], len(counts))
    return counts.reshape(-1, 3, RESAMPLES)


def _intervals(counts: np.ndarray) -> Intervals:
    right, wrong, missed = counts
    totals = {"p": right + wrong, "r": right + missed, "f": right + (wrong + missed) / 2}
    # A resample that drew none of a rare label says nothing about it.
    return {
        name: np.percentile(right[total > 0] / total[total > 0], PERCENTILES).tolist()
        if total.any()
        else None
        for name, total in totals.items()
    }
