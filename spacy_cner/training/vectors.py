"""Pretrained character vectors: reading them, and fitting them to a model."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays import Floats, Ints, find
from ..files import read_lines
from ..text.features import Featurizer
from ..text.folding import to_codes


@dataclass
class CharacterVectors:
    characters: str
    vectors: Floats  # (characters, any width)

    def fit(self, featurizer: Featurizer, width: int) -> tuple[Ints, Floats]:
        """The featurizer's character ids that have a vector, and those vectors: centred,
        reduced by PCA if wider than `width`, and scaled to a standard deviation of 1."""
        folded = featurizer.folding(self.characters)
        # Of the characters that fold together, prefer the one that folding leaves alone.
        order = (folded != to_codes(self.characters)).argsort(kind="stable")
        ids, firsts = np.unique(find(featurizer.characters, folded[order]), return_index=True)
        ids, vectors = ids[ids > 0], self.vectors[order[firsts[ids > 0]]].astype(np.float32)
        if len(ids) < 2:
            return ids, vectors[:, :width]
        vectors -= vectors.mean(0)
        if vectors.shape[1] > width:
            axes = np.linalg.svd(vectors, full_matrices=False).Vh
            vectors = vectors @ axes[:width].T
        return ids, vectors / (vectors.std() or 1)


def read_word2vec(path: Path) -> CharacterVectors:
    """The single characters in a word2vec text file, with or without its header line."""
    characters: list[str] = []
    vectors: list[Floats] = []
    for number, line in enumerate(read_lines(path), start=1):
        fields = line.split(maxsplit=1)
        if len(fields) < 2 or len(fields[0]) != 1 or line[0].isspace():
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
                f"{path}, line {number}: expected a character and then as many numbers as on "
                "the other lines. Give vectors in word2vec text format."
            )
        characters.append(fields[0])
    if not vectors:
        raise ValueError(
            f"{path} has no vector for any single character. Give character vectors in "
            "word2vec text format."
        )
    return CharacterVectors("".join(characters), np.stack(vectors))


def read_encoder_table(vocabulary: Path, weights: Path) -> CharacterVectors:
    """The single characters in a BERT-style encoder's `vocab.txt` and `model.safetensors`."""
    from safetensors import safe_open

    tokens = vocabulary.read_text(encoding="utf-8").split("\n")
    rows = [row for row, token in enumerate(tokens) if len(token) == 1]
    with safe_open(weights, framework="pt") as tensors:
        names = [name for name in list(tensors.keys()) if name.endswith("word_embeddings.weight")]
        if not names:
            raise ValueError(f"{weights} has no word_embeddings table. Give a BERT-style encoder.")
        table = tensors.get_tensor(names[0]).float().numpy()
    return CharacterVectors("".join(tokens[row] for row in rows), table[rows])
