"""The tables that turn text into the network's input."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..arrays import Ints, find, room_in, starts_of
from ..decoding.tags import roles_in
from .folding import CODE_BITS, Folding
from .lexicon import N_SLOTS, N_WORD_CLASSES, Lexicon
from .sentences import SENTENCE_MARKS, Sentences, split_sentences

# Columns of the feature array. In each, 0 means unknown or none.
CHARACTER, BIGRAM, FIRST_WORD_SLOT = 0, 1, 2
N_FEATURES = FIRST_WORD_SLOT + N_SLOTS
# Only for a model that reads words: the character's word, its class, and the place in it.
WORD, WORD_CLASS, WORD_ROLE = range(N_FEATURES, N_FEATURES + 3)


@dataclass
class Featurizer:
    folding: Folding
    characters: Ints  # sorted code points
    bigrams: Ints  # sorted `bigram_keys`
    lexicon: Lexicon
    words: Ints | None = None  # sorted keys of `Lexicon.segment`
    sentence_marks: str = SENTENCE_MARKS  # set by the component, as training goes on

    def split(self, texts: Sequence[str]) -> Sentences:
        return split_sentences(texts, self.folding, self.sentence_marks)

    def __call__(self, sentences: Sentences) -> Ints:
        """(rows, n_columns)"""
        codes, room = sentences.codes, room_in(sentences.lengths)
        features = np.empty((len(codes), self.n_columns), np.int32)
        features[:, CHARACTER] = self._character_ids.take(codes, mode="clip")
        features[:, BIGRAM] = find(self.bigrams, bigram_keys(sentences))
        features[:, FIRST_WORD_SLOT:N_FEATURES] = self.lexicon.match(codes, room)
        if self.words is not None:
            lengths, keys = self.lexicon.segment(codes, room)
            features[:, WORD] = find(self.words, keys).repeat(lengths)
            classes = self.lexicon.classes[keys.clip(0)] % N_WORD_CLASSES
            features[:, WORD_CLASS] = classes.repeat(lengths)
            features[:, WORD_ROLE] = roles_in(lengths)
        return features

    def word_keys(self, words: Sequence[str]) -> Ints:
        """Each word's key, or 0 if segmenting could never give it."""
        sizes = np.array([len(word) for word in words], np.int64)
        lengths, keys = self.lexicon.segment(self.folding("".join(words)), room_in(sizes))
        firsts = starts_of(lengths).searchsorted(starts_of(sizes))
        return keys[firsts] * (lengths[firsts] == sizes)

    @property
    def n_columns(self) -> int:
        return N_FEATURES if self.words is None else WORD_ROLE + 1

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
        optional: dict[str, Any] = {"words": self.words, "lexicon_centres": self.lexicon.centres}
        np.savez_compressed(
            buffer,
            folding=self.folding.pairs,
            characters=self.characters,
            bigrams=self.bigrams,
            lexicon_edges=self.lexicon.edges,
            lexicon_classes=self.lexicon.classes,
            **{name: array for name, array in optional.items() if array is not None},
        )
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        arrays = np.load(io.BytesIO(data), allow_pickle=False)
        return cls(
            folding=Folding(arrays["folding"]),
            characters=arrays["characters"],
            bigrams=arrays["bigrams"],
            lexicon=Lexicon(
                arrays["lexicon_edges"], arrays["lexicon_classes"], arrays.get("lexicon_centres")
            ),
            words=arrays.get("words"),
        )


def bigram_keys(sentences: Sentences) -> Ints:
    """Each character with the next one, or with 0 at the end of its sentence."""
    following = np.zeros(len(sentences.codes), np.int64)
    following[:-1] = sentences.codes[1:]
    following[sentences.lengths.cumsum() - 1] = 0
    return sentences.codes.astype(np.int64) << CODE_BITS | following
