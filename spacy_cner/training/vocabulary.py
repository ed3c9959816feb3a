"""Choosing a new model's characters, bigrams and sentence marks from its training data."""

from collections.abc import Sequence

import numpy as np

from ..annotation import LabelledText
from ..text.features import Featurizer, bigram_keys
from ..text.folding import SPACE, build_folding, is_han, to_text
from ..text.lexicon import Lexicon
from ..text.sentences import SENTENCE_MARKS, split_sentences

# A mark ends no sentence if more than this share of its uses are inside entities.
MAX_SHARE_IN_ENTITIES = 0.001


def build_featurizer(
    golds: Sequence[LabelledText], *, known_characters: str, lexicon: Lexicon, min_bigram_count: int
) -> Featurizer:
    """Of the `known_characters`, which have vectors, the Chinese ones are kept even if the
    data lacks them. Other unseen characters share the vector for "unknown", which is trained."""
    folding = build_folding()
    texts = [gold.text for gold in golds]
    inner_text = "".join(gold.text[m.start : m.end - 1] for gold in golds for m in gold.mentions)
    everywhere, inside = to_text(folding("".join(texts))), to_text(folding(inner_text))
    marks = "".join(
        mark
        for mark in SENTENCE_MARKS
        if inside.count(mark) <= MAX_SHARE_IN_ENTITIES * everywhere.count(mark)
    )
    sentences = split_sentences(texts, folding, marks)
    unseen = folding("".join(filter(is_han, known_characters)))
    characters = np.unique(np.concatenate([sentences.codes, unseen, [SPACE]]))
    bigrams, counts = np.unique(bigram_keys(sentences), return_counts=True)
    return Featurizer(folding, marks, characters, bigrams[counts >= min_bigram_count], lexicon)
