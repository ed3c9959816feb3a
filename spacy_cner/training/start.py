"""Where a new network's tables and first weights come from."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from torch import nn

from .. import storage
from ..annotation import LabelledText
from ..arrays import find
from ..blueprint import Blueprint
from ..nn.starting_weights import copy_trained, mute_clusters, set_encoder, set_vectors
from ..text.features import Featurizer
from .encoders import load_encoder
from .resources import load_character_vectors, load_component_files, load_folding, load_lexicon
from .vectors import read_word2vec
from .vocabulary import build_featurizer, choose_words


class Start:
    """docs/training.md describes the sources."""

    def __init__(
        self,
        golds: Sequence[LabelledText],
        blueprint: Blueprint,
        *,
        char_vectors: str | None,
        word_vectors: str | None,
        lexicon: str | None,
        encoder: str | None,
        start_from: str | None,
        min_bigram_count: int,
    ) -> None:
        self.encoder = load_encoder(encoder) if blueprint.has("PretrainedEmbed") else None
        self._characters = load_character_vectors(char_vectors)
        self._words = None
        if word_vectors and blueprint.has("WordBranch"):  # it has a vector for each word
            self._words = read_word2vec(Path(word_vectors), single_characters=False)
        self._files = load_component_files(start_from) if start_from else {}
        self._source = Featurizer.from_bytes(self._files[storage.FEATURES]) if start_from else None
        has_clusters = self._source and self._source.lexicon.centres is not None
        if has_clusters and lexicon == "jieba" and not word_vectors:
            lexicon = start_from  # its weights expect its clusters
        self.featurizer = featurizer = build_featurizer(
            golds,
            folding=load_folding(lexicon),
            known_characters="".join(self._characters.keys),
            lexicon=load_lexicon(lexicon, None if self._words else word_vectors),
            min_bigram_count=min_bigram_count,
        )
        if self.encoder:
            known = featurizer.folding(self.encoder.characters)
            featurizer.characters = np.union1d(featurizer.characters, known)
        if self._source:
            featurizer.characters = np.union1d(featurizer.characters, self._source.characters)
            featurizer.bigrams = np.union1d(featurizer.bigrams, self._source.bigrams)
        if blueprint.has("WordBranch"):
            known_words = self._words.keys if self._words else ()
            featurizer.words = choose_words(golds, featurizer, known_words)

    def fill(self, module: nn.Module) -> None:
        featurizer = self.featurizer
        set_vectors(module, "characters", partial(self._characters.fit_characters, featurizer))
        if (centres := featurizer.lexicon.centres) is not None:
            ids = np.arange(len(centres)) + 1
            set_vectors(module, "clusters", lambda width: (ids, centres))
        if self._words:
            set_vectors(module, "words", partial(self._words.fit_words, featurizer))
        if self.encoder:
            set_encoder(module, self.encoder, featurizer.characters)
        if self._source:
            # What the source never saw starts as its "unknown", row 0.
            rows = {
                keys: np.append(0, find(getattr(self._source, keys), getattr(featurizer, keys)))
                for keys in ("characters", "bigrams")
            }
            theirs = self._source.lexicon.centres
            if centres is not None and theirs is not None and np.array_equal(centres, theirs):
                rows["clusters"] = np.arange(len(centres) + 1)
            copy_trained(module, self._files[storage.WEIGHTS], rows)
            if "clusters" not in rows:
                mute_clusters(module)
