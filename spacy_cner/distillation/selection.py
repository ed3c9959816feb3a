"""Choosing the passages that are worth a teacher's time."""

import random
from collections.abc import Sequence

import numpy as np

from ..arrays import Floats, Ints
from ..component import Cner
from ..text.batching import batch_by_size
from ..text.features import bigram_keys

# A character that the scout is surer of than this teaches nothing.
LEAST_DOUBT = 0.01
# What a passage costs a teacher beside its text, in characters.
PASSAGE_OVERHEAD = 8


def choose_passages(passages: Sequence[str], characters: int, scout: Cner | None) -> list[str]:
    """About so many characters: those that the `scout` doubts most or, without one, any.
    A larger number chooses the same passages and more."""
    if not characters or characters >= sum(map(len, passages)):
        return list(passages)
    if scout:
        if scout.tok2vec:
            raise ValueError("A scout must read characters, not a tok2vec. Train one with `train`.")
        costs = np.array([len(passage) for passage in passages]) + PASSAGE_OVERHEAD
        order = (-_weigh_doubts(passages, scout) / costs).argsort(kind="stable").tolist()
    else:
        order = random.Random(0).sample(range(len(passages)), len(passages))
    return next(batch_by_size((passages[index] for index in order), characters, len))


def _weigh_doubts(passages: Sequence[str], scout: Cner) -> Floats:
    """Each passage's doubts, added up. A doubt that recurs counts for less each time, or
    one new name would fill the choice."""
    found, first = [], 0
    for batch in batch_by_size(passages, scout.batch_characters, len):
        owners, bigrams, doubts = _find_doubts(batch, scout)
        found.append((first + owners, bigrams, doubts))
        first += len(batch)
    owners, bigrams, doubts = map(np.concatenate, zip(*found, strict=True))
    _, kinds = np.unique(bigrams, return_inverse=True)
    recurrence = np.bincount(kinds, doubts)[kinds]
    return np.bincount(owners, doubts / np.sqrt(1 + recurrence), len(passages)).astype(float)


def _find_doubts(passages: Sequence[str], scout: Cner) -> tuple[Ints, Ints, Floats]:
    """For each doubtful character: its passage, its bigram, and the doubt."""
    sentences = scout.featurizer.split(passages)
    if not len(sentences.codes):
        return np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0)
    doubts = scout.doubt(sentences)
    rows = (doubts >= LEAST_DOUBT).nonzero()[0]
    owners = sentences.to_characters(rows, rows + 1)[0]
    return owners, bigram_keys(sentences)[rows], doubts[rows]
