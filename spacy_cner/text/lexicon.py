"""Word-lexicon features: which kinds of word start at, cover and end at each character."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, find, starts_of
from .folding import CODE_BITS, Folding

# Parts of speech as jieba names them; any other counts as one more.
PARTS_OF_SPEECH = ("nr", "nrt", "nrfg", "ns", "nt", "nz", "j", "n", "v", "vn", "a", "m", "i", "l")
FREQUENCY_BANDS = (4, 12, 60, 400, 4000)
N_WORD_CLASSES = 1 + (len(PARTS_OF_SPEECH) + 1) * (len(FREQUENCY_BANDS) + 1)

# A character has one slot for itself as a word, four each for words of 2, 3, 4 and more
# characters that start or end at it, and two for words of 3 and more that cover it.
SINGLE, BEGIN, END, MIDDLE, N_SLOTS = 0, 1, 5, 9, 11
MAX_WORD_LENGTH = 32


class Word(NamedTuple):
    text: str
    frequency: int
    part_of_speech: str


@dataclass
class Lexicon:
    """A trie as a sorted array, so that all positions of a text walk it together.

    Node 0 is the root. Node `i + 1` has `edges[i] == parent << CODE_BITS | code point`.
    A word's class is the dictionary's, below N_WORD_CLASSES, plus N_WORD_CLASSES times its
    vector's cluster. Either part is 0 if the word has none.
    """

    edges: Ints  # (nodes - 1,)
    classes: Ints  # (nodes,), the class of the word that ends at a node, or 0
    centres: Floats | None = None  # of the clusters, from number 1

    def find_words(self, codes: Ints, room: Ints) -> Iterator[tuple[int, Ints, Ints]]:
        """For each length, shortest first: the rows where words start, and their nodes.
        `room` counts the rows from each one to the end of its sentence, which no word crosses."""
        starts = np.arange(len(codes))
        nodes: Ints = np.zeros(len(codes), np.int64)
        length = 0
        while len(starts):
            nodes = find(self.edges, nodes << CODE_BITS | codes[starts + length])
            length += 1
            words = self.classes[nodes].nonzero()[0]
            if len(words):
                yield length, starts[words], nodes[words]
            going_on = ((nodes > 0) & (room[starts] > length)).nonzero()[0]
            starts, nodes = starts[going_on], nodes[going_on]

    def match(self, codes: Ints, room: Ints) -> Ints:
        """(rows, N_SLOTS) word classes. In a shared slot the longest word wins, and of
        those the last."""
        slots = np.zeros((len(codes), N_SLOTS), np.int32)
        for length, starts, nodes in self.find_words(codes, room):
            rows, columns = _slots_of_word(length)
            slots[starts[:, None] + rows, columns] = self.classes[nodes, None]
        return slots

    def segment(self, codes: Ints, room: Ints) -> tuple[Ints, Ints]:
        """Take the dictionary's longest word, again and again from the left. Gives the words'
        lengths, and a key for each: its node or, for any other character, minus its code point."""
        lengths, keys = np.ones(len(codes), np.int64), -codes.astype(np.int64)
        for length, starts, nodes in self.find_words(codes, room):
            listed = self.classes[nodes] % N_WORD_CLASSES > 0
            lengths[starts[listed]], keys[starts[listed]] = length, nodes[listed]
        steps, chosen, row = lengths.tolist(), [], 0
        while row < len(steps):
            chosen.append(row)
            row += steps[row]
        return lengths[chosen], keys[chosen]


@cache
def _slots_of_word(length: int) -> tuple[Ints, Ints]:
    """Each place in a word of this length, and the slot that the word fills there."""
    size = min(length - 2, 3)
    middle = [MIDDLE + (length > 3)] * (length - 2)
    slots = [SINGLE] if length == 1 else [BEGIN + size, *middle, END + size]
    return np.arange(length), np.array(slots)


def build_lexicon(
    words: Iterable[Word],
    folding: Folding,
    clusters: Mapping[str, int] | None = None,
    centres: Floats | None = None,
) -> Lexicon:
    """Of words that fold to the same text, the most frequent is kept: in `clusters`, the first."""
    ranked, clusters = sorted(words, key=lambda word: word.frequency), clusters or {}
    texts = [*(word.text for word in ranked), *reversed([*clusters])]
    edges, nodes = build_trie(folding("".join(texts)), np.array([*map(len, texts)], np.int64))
    classes = np.zeros(len(edges) + 1, np.int32)
    classes[nodes[: len(ranked)]] = _word_classes(ranked)
    classes[nodes[len(ranked) :]] += N_WORD_CLASSES * np.array([*clusters.values()], np.int32)[::-1]
    return Lexicon(edges, classes, centres)


def build_trie(codes: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """For words that lie end to end in `codes`: a Lexicon's edges, and each word's node."""
    starts = starts_of(lengths)
    nodes = np.zeros(len(lengths), np.int64)
    edges = np.zeros(0, np.int64)
    for depth in range(lengths.max(initial=0)):
        longer = lengths > depth
        keys = nodes[longer] << CODE_BITS | codes[starts[longer] + depth]
        # Parents are numbered level by level, so appending a level keeps `edges` sorted.
        level, places = np.unique(keys, return_inverse=True)
        nodes[longer] = len(edges) + 1 + places
        edges = np.concatenate([edges, level])
    return edges, nodes


def _word_classes(words: list[Word]) -> Ints:
    numbers = {name: number for number, name in enumerate(PARTS_OF_SPEECH, start=1)}
    kinds = np.array([numbers.get(word.part_of_speech, 0) for word in words], np.int64)
    bands = np.digitize([word.frequency for word in words], FREQUENCY_BANDS)
    return 1 + kinds * (len(FREQUENCY_BANDS) + 1) + bands
