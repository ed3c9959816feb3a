"""Word vectors as clusters, which are small enough to save with a lexicon."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..text.folding import is_han
from ..text.lexicon import MAX_WORD_LENGTH
from .vectors import reduce_vectors

N_CLUSTERS, CENTRE_WIDTH = 4096, 64
ROUNDS = 8
VECTORS_AT_ONCE = 4096
# A shorter Latin word would match inside too many others.
SHORTEST_LATIN_WORD = 3


class Clusters(NamedTuple):
    of_words: Mapping[str, int]  # numbered from 1, the most frequent word first
    centres: Floats  # (clusters, width)


def cluster_words(rows: Mapping[str, int], vectors: Floats) -> Clusters:
    """`rows` gives each word's row in `vectors`; words may share one."""
    points = reduce_vectors(_to_unit_length(vectors), CENTRE_WIDTH)
    numbers, centres = _k_means(_to_unit_length(points), N_CLUSTERS)
    of_rows = (numbers + 1).tolist()
    of_words = {word: of_rows[row] for word, row in rows.items() if _is_word(word)}
    return Clusters(of_words, (centres / (centres.std() or 1)).astype(np.float16))


def _is_word(text: str) -> bool:
    """Vocabularies from the web also hold numbers, addresses and runs of symbols."""
    if text.isascii():
        return text.isalpha() and SHORTEST_LATIN_WORD <= len(text) <= MAX_WORD_LENGTH
    return len(text) <= MAX_WORD_LENGTH and all(map(is_han, text))


def _k_means(points: Floats, n_clusters: int) -> tuple[Ints, Floats]:
    """By cosine, for points of unit length."""
    centres = points[np.random.default_rng(0).permutation(len(points))[:n_clusters]]
    parts = np.split(points, range(VECTORS_AT_ONCE, len(points), VECTORS_AT_ONCE))
    for _ in range(ROUNDS):
        numbers = np.concatenate([(part @ centres.T).argmax(1) for part in parts])
        sums = centres * 1e-3  # so that an empty cluster stays where it is
        np.add.at(sums, numbers, points)
        centres = _to_unit_length(sums)
    return numbers, centres


def _to_unit_length(vectors: Floats) -> Floats:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)
