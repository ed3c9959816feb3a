"""Character, bigram and word-lexicon embeddings."""

import torch
from torch import Tensor, nn

from ..blueprint import Layout
from ..text.features import BIGRAM, CHARACTER, FIRST_WORD_SLOT, N_FEATURES
from ..text.lexicon import N_SLOTS, N_WORD_CLASSES
from .dropout import Dropout
from .inputs import Inputs

# How often training hides a feature, so that the model learns to do without.
CHARACTER_MASKING = 0.02
BIGRAM_MASKING = 0.3


class CharEmbed(nn.Module):
    """`[character ; bigram ; words]`, projected to `width`. The words' vector is the sum
    over the lexicon's slots, each of which has its own vector for a word class. A width
    of 0 leaves bigrams or words out."""

    slot_offsets: Tensor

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
        offsets = torch.arange(N_SLOTS, dtype=torch.int32) * N_WORD_CLASSES
        self.register_buffer("slot_offsets", offsets, persistent=False)
        self.dropout = Dropout()
        self.project = nn.Linear(char_width + bigram_width + lexicon_width, width)

    def forward(self, inputs: Inputs) -> Tensor:
        """-> (batch, length, width)"""
        features = inputs.features
        parts = [self.characters(features[..., CHARACTER], masking=CHARACTER_MASKING)]
        if self.bigrams is not None:
            parts.append(self.bigrams(features[..., BIGRAM], masking=BIGRAM_MASKING))
        if self.words is not None:
            slots = features[..., FIRST_WORD_SLOT:N_FEATURES] + self.slot_offsets
            parts.append(self.words(slots.permute(2, 0, 1)).sum(0))
        return self.project(self.dropout(torch.cat(parts, -1)))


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
