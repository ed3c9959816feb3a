"""The tables that turn text into the network's input."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Ints, find
from .folding import CODE_BITS, Folding
from .lexicon import N_SLOTS, Lexicon
from .sentences import SENTENCE_MARKS, Sentences, split_sentences

# Columns of the feature array. In each, 0 means unknown or none.
CHARACTER, BIGRAM, FIRST_WORD_SLOT = 0, 1, 2
N_FEATURES = FIRST_WORD_SLOT + N_SLOTS


@dataclass
class Featurizer:
    folding: Folding
    characters: Ints  # sorted code points
    bigrams: Ints  # sorted `bigram_keys`
    lexicon: Lexicon
    sentence_marks: str = SENTENCE_MARKS  # set by the component, as training goes on

    def split(self, texts: Sequence[str]) -> Sentences:
        return split_sentences(texts, self.folding, self.sentence_marks)

    def __call__(self, sentences: Sentences) -> Ints:
        """(rows, N_FEATURES)"""
        codes, lengths = sentences.codes, sentences.lengths
        room = lengths.cumsum().repeat(lengths) - np.arange(len(codes))
        features = np.empty((len(codes), N_FEATURES), np.int32)
        features[:, CHARACTER] = self._character_ids.take(codes, mode="clip")
        features[:, BIGRAM] = find(self.bigrams, bigram_keys(sentences))
        features[:, FIRST_WORD_SLOT:] = self.lexicon.match(codes, room)
        return features

    @cached_property
    def _character_ids(self) -> Ints:
        """Ids by code point. The last cell stays 0, for every higher code point."""
        ids = np.zeros(self.characters.max(initial=0) + 2, np.int32)
        ids[self.characters] = np.arange(1, len(self.characters) + 1)
        return ids

    @cached_property
    def serialized(self) -> bytes:
        """Kept, since compressing is slow and training saves again and again."""
        buffer = io.BytesIO()
        np.savez_compressed(
            buffer,
            folding=self.folding.pairs,
            characters=self.characters,
            bigrams=self.bigrams,
            lexicon_edges=self.lexicon.edges,
            lexicon_classes=self.lexicon.classes,
        )
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        arrays = np.load(io.BytesIO(data), allow_pickle=False)
        return cls(
            folding=Folding(arrays["folding"]),
            characters=arrays["characters"],
            bigrams=arrays["bigrams"],
            lexicon=Lexicon(arrays["lexicon_edges"], arrays["lexicon_classes"]),
        )


def bigram_keys(sentences: Sentences) -> Ints:
    """Each character with the next one, or with 0 at the end of its sentence."""
    following = np.zeros(len(sentences.codes), np.int64)
    following[:-1] = sentences.codes[1:]
    following[sentences.lengths.cumsum() - 1] = 0
    return sentences.codes.astype(np.int64) << CODE_BITS | following
