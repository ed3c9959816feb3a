"""What an embedding reads."""

from typing import NamedTuple

from torch import Tensor


class Inputs(NamedTuple):
    features: Tensor  # (batch, length, columns), as `Featurizer` makes them
    mask: Tensor  # (batch, length), false on padding
    token_vectors: Tensor | None = None  # (batch, length, width), from a spaCy tok2vec
