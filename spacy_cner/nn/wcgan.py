"""The word-character guided attention network: two branches, and their fusion.

The paper's pooling and attentions give one vector a sentence, and a CRF needs one a position.
So pooling is local, and attention re-weights each position and adds its summary to it.
"""

import torch
from torch import Tensor, nn

from ..blueprint import Blueprint, Layout
from ..decoding.tags import BEGIN, SINGLE
from ..text.features import WORD, WORD_CLASS, WORD_ROLE
from ..text.lexicon import N_WORD_CLASSES
from .bilstm import BiLSTM
from .convolution import Convolution, neighbours
from .dropout import Dropout
from .embedding import Table
from .indrnn import BiIndRNN
from .inputs import Inputs
from .transformer import MASKED

WORD_MASKING = 0.1


class GuidedAttention(nn.Module):
    """a = softmax(W_s2 tanh(W_s1 H)), averaged over the views, which are the rows of W_s2.
    With one view, W_s2 is a learned context vector. `h_i` becomes `(1 + a_i) h_i + a H`."""

    def __init__(self, width: int, n_views: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.w_s1 = nn.Linear(width, width // 2)
        self.w_s2 = nn.Linear(width // 2, n_views, bias=False)

    def forward(self, hidden: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The new states, and the weights (batch, length, 1)."""
        hidden = self.norm(hidden)
        scores = self.w_s2(self.w_s1(hidden).tanh()) + (~mask * MASKED)[..., None]
        weights = scores.softmax(1).mean(-1, keepdim=True)
        return (1 + weights) * hidden + weights.mT @ hidden, weights


class Branch(nn.Module):
    name: str

    def read(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """Each character's state (batch, length, width) and attention weight (batch, length, 1)."""
        raise NotImplementedError

    def forward(self, inputs: Inputs) -> Tensor:
        return self.read(inputs)[0]


class WordBranch(Branch):
    """WGAN: word vectors -> BiLSTM -> attention. A character gets its word's state, and a
    vector for its place in the word. A word's lexicon class helps where the word is unknown."""

    name = "words"

    def __init__(self, layout: Layout, *, width: int, word_width: int) -> None:
        super().__init__()
        self.width = width
        self.vectors = Table(layout.n_words + 1, word_width, std=0.3, keys="words")
        self.classes = Table(N_WORD_CLASSES, word_width, std=0.3)
        self.dropout = Dropout()
        self.bilstm = BiLSTM(word_width, width=width, depth=1)
        self.attention = GuidedAttention(width, n_views=1)
        self.roles = Table(SINGLE + 1, width, std=1.0)

    def read(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        features, mask, _ = inputs
        roles = features[..., WORD_ROLE]
        places = torch.arange(mask.shape[1], device=mask.device)
        # A window may open inside a word.
        is_first = ((roles == BEGIN) | (roles == SINGLE) | (places == 0)) & mask
        word_of = is_first.long().cumsum(1) - 1  # (batch, length)
        word_mask = places <= word_of[:, -1:]
        first_of = torch.where(is_first, places, places + places.max() + 1).argsort(1)
        words = _gather(features, first_of)

        vectors = self.vectors(words[..., WORD], masking=WORD_MASKING)
        vectors = self.dropout(vectors + self.classes(words[..., WORD_CLASS]))
        states, weights = self.attention(self.bilstm(vectors, word_mask), word_mask)
        return _gather(states, word_of) + self.roles(roles), _gather(weights, word_of)


def _gather(values: Tensor, places: Tensor) -> Tensor:
    """values[b, places[b, i]]"""
    firsts = torch.arange(places.shape[0], device=places.device)[:, None] * places.shape[1]
    rows = values.flatten(0, 1).index_select(0, (places + firsts).flatten())
    return rows.unflatten(0, places.shape)


class CharBranch(Branch):
    """CGAN: characters -> CNN -> average pooling -> bidirectional IndRNN -> position attention.
    A convolution over one-hot characters is a table of vectors and a convolution over those."""

    name = "characters"

    def __init__(
        self, layout: Layout, *, characters: Blueprint, width: int, depth: int, n_views: int
    ) -> None:
        super().__init__()
        self.width = width
        self.characters = characters.build(layout)
        self.convolution = Convolution(self.characters.width, width // 2)
        self.dropout = Dropout()
        self.indrnn = BiIndRNN(width, width=width, depth=depth)
        self.attention = GuidedAttention(width, n_views)

    def read(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        local = self.convolution(self.characters(inputs), inputs.mask).relu()
        before, here, after = neighbours(local, inputs.mask, 1)
        # Beside the pooled states go the plain ones, since pooling blurs boundaries.
        hidden = self.dropout(torch.cat([local, (before + here + after) / 3], -1))
        return self.attention(self.indrnn(hidden, inputs.mask), inputs.mask)


class FusedBranches(nn.Module):
    """u = gelu(W [u_w ; u_c])"""

    def __init__(self, layout: Layout, *, first: Blueprint, second: Blueprint, width: int) -> None:
        super().__init__()
        self.width = width
        self.first, self.second = first.build(layout), second.build(layout)
        self.dropout = Dropout()
        self.fuse = nn.Linear(self.first.width + self.second.width, width)

    def forward(self, inputs: Inputs) -> Tensor:
        both = torch.cat([self.first(inputs), self.second(inputs)], -1)
        return nn.functional.gelu(self.fuse(self.dropout(both)))
