"""Character, bigram and word-lexicon embeddings."""

from functools import reduce

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, linear

from ..blueprint import Layout
from ..text.features import BIGRAM, CHARACTER, FIRST_WORD_SLOT, N_FEATURES
from ..text.lexicon import N_SLOTS, N_WORD_CLASSES
from .dropout import Dropout
from .inputs import Inputs

# How often training hides a feature, so that the model learns to do without.
CHARACTER_MASKING = 0.02
BIGRAM_MASKING = 0.3
CLUSTER_MASKING = 0.1


class CharEmbed(nn.Module):
    """`[character ; bigram ; words]`, projected to `width`. A width of 0 leaves bigrams or
    words out. The words' vector is a sum over the lexicon's slots. Each slot has its own
    vector for a word class, and its own projection of a cluster's vector."""

    def __init__(
        self, layout: Layout, *, width: int, char_width: int, bigram_width: int, lexicon_width: int
    ) -> None:
        super().__init__()
        self.width = width
        self.characters = Table(layout.n_characters + 1, char_width, std=1.0, keys="characters")
        self.bigrams = (
            Table(layout.n_bigrams + 1, bigram_width, std=0.1, keys="bigrams")
            if bigram_width
            else None
        )
        self.words = (
            Table(N_SLOTS * N_WORD_CLASSES, lexicon_width, std=0.2) if lexicon_width else None
        )
        self.clusters = None
        if lexicon_width and layout.clusters:
            n_clusters, centre_width = layout.clusters
            self.clusters = Table(n_clusters + 1, centre_width, std=0.0, keys="clusters")
            self.slots = nn.Parameter(torch.randn(N_SLOTS, centre_width, lexicon_width) * 0.05)
        self.dropout = Dropout()
        self.project = nn.Linear(char_width + bigram_width + lexicon_width, width)

    def forward(self, inputs: Inputs) -> Tensor:
        """-> (batch, length, width)"""
        features = inputs.features
        others = []
        if self.bigrams is not None:
            others.append(self.bigrams(features[..., BIGRAM], masking=BIGRAM_MASKING))
        if self.words is not None:
            others.append(self._embed_words(features[..., FIRST_WORD_SLOT:N_FEATURES]))
        if torch.compiler.is_exporting():
            return self._project_tables(features[..., CHARACTER], others)
        characters = self.characters(features[..., CHARACTER], masking=CHARACTER_MASKING)
        return self.project(self.dropout(torch.cat([characters, *others], -1)))

    def _project_tables(self, characters: Tensor, others: list[Tensor]) -> Tensor:
        """The same, but with the whole table projected, which a graph does once, on loading."""
        weights, first_other = self.project.weight, self.characters.embedding_dim
        table = linear(self.characters.weight, weights[:, :first_other], self.project.bias)
        hidden = embedding(characters, table)
        return (
            hidden + linear(torch.cat(others, -1), weights[:, first_other:]) if others else hidden
        )

    def _embed_words(self, classes: Tensor) -> Tensor:
        assert self.words is not None
        classes = classes.permute(2, 0, 1)
        slots = torch.arange(N_SLOTS, dtype=classes.dtype, device=classes.device)[:, None, None]
        if self.clusters is None:
            return self.words(classes % N_WORD_CLASSES + slots * N_WORD_CLASSES).sum(0)
        clusters = classes.div(N_WORD_CLASSES, rounding_mode="trunc")
        classes = classes + (slots - clusters) * N_WORD_CLASSES
        if torch.compiler.is_exporting():
            return _add_lookups(
                self.words.weight, classes, self.clusters.weight @ self.slots, clusters
            )
        centres = self.clusters(clusters.permute(1, 2, 0), masking=CLUSTER_MASKING)
        return self.words(classes).sum(0) + centres.flatten(2) @ self.slots.flatten(0, 1)


def _add_lookups(words: Tensor, classes: Tensor, tables: Tensor, clusters: Tensor) -> Tensor:
    """For a graph: each slot's table comes projected, and the running sum stays in the cache."""
    vectors = (
        embedding(classes[slot], words) + embedding(clusters[slot], tables[slot])
        for slot in range(N_SLOTS)
    )
    return reduce(torch.add, vectors)


class Table(nn.Embedding):
    """`keys` names the Featurizer's array that the rows stand for, after row 0, "unknown"."""

    def __init__(self, n_rows: int, width: int, *, std: float, keys: str = "") -> None:
        super().__init__(n_rows, width, _weight=torch.randn(n_rows, width) * std)
        self.keys = keys

    def forward(self, input: Tensor, masking: float = 0.0) -> Tensor:
        if self.training and masking:
            input = input * (torch.rand(input.shape, device=input.device) >= masking)
        # Unlike `embedding`, `index_select` has a backward pass that is quick on a CPU.
        return self.weight.index_select(0, input.flatten().long()).unflatten(0, input.shape)
