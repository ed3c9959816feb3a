"""Keeping what a model is scored on out of the text that it learns from."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

import numpy as np

from ..arrays import room_in
from ..text.batching import batch_by_size
from ..text.folding import build_folding, to_codes, to_text
from ..text.lexicon import Lexicon, build_trie
from .passages import SENTENCE

# A held-out sentence is looked for whole or, if it is longer, in runs of this many characters.
RUN_LENGTH, RUN_STEP = 12, 4
SHORTEST_SENTENCE = 6  # shorter ones, such as 谢谢, are everywhere
BATCH_CHARACTERS = 1_000_000


def drop_overlap(texts: Sequence[str], held_out: Iterable[str]) -> list[str]:
    """The texts that share no sentence, nor a long part of one, with those held out.
    Punctuation, spaces, script and case do not count."""
    runs = sorted({run for text in held_out for run in _find_runs(text)})
    edges, nodes = build_trie(to_codes("".join(runs)), np.array([*map(len, runs)], np.int64))
    trie = Lexicon(edges, np.bincount(nodes, minlength=len(edges) + 1))
    kept: list[str] = []
    for batch in batch_by_size(texts, BATCH_CHARACTERS, len):
        bare = [*map(_strip, batch)]
        lengths = np.array([*map(len, bare)])
        is_clean = np.ones(len(batch), bool)
        for _, starts, _ in trie.find_words(to_codes("".join(bare)), room_in(lengths)):
            is_clean[lengths.cumsum().searchsorted(starts, "right")] = False
        kept += compress(batch, is_clean)
    return kept


def _find_runs(text: str) -> Iterator[str]:
    for sentence in map(_strip, SENTENCE.findall(text)):
        if len(sentence) >= SHORTEST_SENTENCE:
            last = max(len(sentence) - RUN_LENGTH, 0)
            for start in (*range(0, last, RUN_STEP), last):
                yield sentence[start : start + RUN_LENGTH]


def _strip(text: str) -> str:
    return re.sub(r"\W+", "", to_text(build_folding()(text)))
