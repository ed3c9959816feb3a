"""Pretrained vectors: reading them, and fitting them to a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Bools, Floats, Ints, find
from ..files import read_lines
from ..text.features import Featurizer
from ..text.folding import to_codes, to_text


@dataclass
class Vectors:
    keys: Sequence[str]  # characters or words
    vectors: Floats  # (keys, any width)

    def fit_characters(self, featurizer: Featurizer, width: int) -> tuple[Ints, Floats]:
        folded = featurizer.folding("".join(self.keys))
        changed = folded != to_codes("".join(self.keys))
        return self._fit(find(featurizer.characters, folded), changed, width)

    def fit_words(self, featurizer: Featurizer, width: int) -> tuple[Ints, Floats]:
        assert featurizer.words is not None
        changed = np.array([to_text(featurizer.folding(word)) != word for word in self.keys])
        return self._fit(find(featurizer.words, featurizer.word_keys(self.keys)), changed, width)

    def _fit(self, all_ids: Ints, changed: Bools, width: int) -> tuple[Ints, Floats]:
        """The model's ids that have a vector, and those vectors."""
        # Of the keys that fold together, prefer the one that folding leaves alone.
        order = changed.argsort(kind="stable")
        ids, firsts = np.unique(all_ids[order], return_index=True)
        ids, vectors = ids[ids > 0], self.vectors[order[firsts[ids > 0]]].astype(np.float32)
        if len(ids) < 2:
            return ids, vectors[:, :width]
        return ids, reduce_vectors(vectors, width)


def reduce_vectors(vectors: Floats, width: int) -> Floats:
    """Centred, reduced by PCA if wider than `width`, and scaled to a standard deviation of 1."""
    vectors = vectors - vectors.mean(0)
    if vectors.shape[1] > width:
        axes = np.linalg.svd(vectors, full_matrices=False).Vh
        vectors = vectors @ axes[:width].T
    return vectors / (vectors.std() or 1)


def read_word2vec(path: Path, *, single_characters: bool) -> Vectors:
    """A word2vec text file, with or without its header line."""
    kind = "single character" if single_characters else "word"
    keys: list[str] = []
    vectors: list[Floats] = []
    for number, line in enumerate(read_lines(path), start=1):
        fields = line.split(maxsplit=1)
        if len(fields) < 2 or line[0].isspace() or (single_characters and len(fields[0]) > 1):
            continue
        if not vectors and all(field.strip().isdigit() for field in fields):
            continue  # the header
        try:
            vectors.append(np.array(fields[1].split(), np.float32))
            valid = len(vectors[-1]) == len(vectors[0]) and np.isfinite(vectors[-1]).all()
        except ValueError:
            valid = False
        if not valid:
            raise ValueError(
                f"{path}, line {number}: expected a {kind} and then as many numbers as on "
                "the other lines. Give vectors in word2vec text format."
            )
        keys.append(fields[0])
    if not vectors:
        raise ValueError(f"{path} has no vector for any {kind}. Give word2vec text format.")
    return Vectors(keys, np.stack(vectors))


def read_encoder_table(vocabulary: Path, weights: Path) -> Vectors:
    """The single characters in a BERT-style encoder's `vocab.txt` and `model.safetensors`."""
    from safetensors import safe_open

    tokens = vocabulary.read_text(encoding="utf-8").split("\n")
    rows = [row for row, token in enumerate(tokens) if len(token) == 1]
    with safe_open(weights, framework="pt") as tensors:
        names = [name for name in list(tensors.keys()) if name.endswith("word_embeddings.weight")]
        if not names:
            raise ValueError(f"{weights} has no word_embeddings table. Give a BERT-style encoder.")
        table = tensors.get_tensor(names[0]).float().numpy()
    return Vectors("".join(tokens[row] for row in rows), table[rows])
