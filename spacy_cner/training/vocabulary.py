"""What a model takes from its training text: characters, bigrams and sentence marks."""

import string
from collections.abc import Mapping, Sequence

import numpy as np

from ..annotation import LabelledText
from ..arrays import Ints, room_in
from ..text.features import Featurizer, bigram_keys
from ..text.folding import SPACE, Folding, is_han, to_text
from ..text.lexicon import Lexicon
from ..text.sentences import SENTENCE_MARKS, split_sentences

COMMON_CHARACTERS = "".join(map(chr, range(0x4E00, 0xA000))) + string.printable + "。、“”‘’《》·—…"


def build_featurizer(
    golds: Sequence[LabelledText],
    *,
    folding: Folding,
    known_characters: str,
    lexicon: Lexicon,
    min_bigram_count: int,
) -> Featurizer:
    """Of the `known_characters`, which have vectors, the Chinese ones are kept even if the
    data lacks them. Other unseen characters share the vector for "unknown", which is trained."""
    sentences = split_sentences([gold.text for gold in golds], folding, SENTENCE_MARKS)
    unseen = "".join(filter(is_han, known_characters))
    if not any(gold.mentions for gold in golds):
        # `nlp.initialize()` was given no examples: the text is still to come.
        unseen += COMMON_CHARACTERS
    characters = np.unique(np.concatenate([sentences.codes, folding(unseen), [SPACE]]))
    bigrams, counts = np.unique(bigram_keys(sentences), return_counts=True)
    return Featurizer(folding, characters, bigrams[counts >= min_bigram_count], lexicon)


def choose_words(
    golds: Sequence[LabelledText], featurizer: Featurizer, known_words: Sequence[str]
) -> Ints:
    """The keys of the words that the data repeats, and of those that have vectors."""
    sentences = featurizer.split([gold.text for gold in golds])
    _, keys = featurizer.lexicon.segment(sentences.codes, room_in(sentences.lengths))
    keys, counts = np.unique(keys, return_counts=True)
    known = featurizer.word_keys(known_words)
    return np.union1d(keys[counts > 1], known[known != 0])


def count_marks(
    golds: Sequence[LabelledText], featurizer: Featurizer, earlier: Mapping[str, Sequence[int]]
) -> dict[str, list[int]]:
    """Each sentence mark's uses inside entities, and in all, added to the `earlier` counts."""
    inner = "".join(gold.text[m.start : m.end - 1] for gold in golds for m in gold.mentions)
    texts = [to_text(featurizer.folding(text)) for text in (inner, "".join(g.text for g in golds))]
    return {
        mark: [
            n + text.count(mark) for n, text in zip(earlier.get(mark, (0, 0)), texts, strict=True)
        ]
        for mark in SENTENCE_MARKS
    }
