"""Finding a dictionary's names in text."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Bools, Ints, room_in
from ..decoding.spans import Spans
from ..text.features import Featurizer
from ..text.folding import to_codes
from ..text.lexicon import Lexicon, build_trie
from ..text.sentences import CLOSING_MARKS, Sentences

MAX_NAME_LENGTH = 200
BLOCKED = 1  # a word class in the trie; 0 is no name, and labels follow


class Dictionary:
    """Names are folded as text is, so each matches in either script, case and width. Of
    names that fold alike, the last counts. A label of None blocks its name."""

    def __init__(self, names: Mapping[str, str | None], featurizer: Featurizer) -> None:
        for name, label in names.items():
            is_name = isinstance(name, str) and 0 < len(name) <= MAX_NAME_LENGTH
            if not is_name or not (label is None or (isinstance(label, str) and label)):
                raise ValueError(
                    f"A dictionary maps a name of 1 to {MAX_NAME_LENGTH} characters to a label, "
                    f"or to None to block it, not {name!r:.60} to {label!r:.60}."
                )
        self.names = dict(names)
        self.labels = sorted({label for label in names.values() if label})
        classes = {label: n for n, label in enumerate([None, *self.labels], start=BLOCKED)}
        folded = featurizer.split(list(names))
        lengths = np.diff(folded.text_rows)
        edges, nodes = build_trie(folded.codes, lengths)
        self._trie = Lexicon(edges, np.zeros(len(edges) + 1, np.int32))
        self._trie.classes[nodes] = [classes[label] for label in names.values()]
        self._trie.classes[0] = 0  # where a name of white space ends
        self._marks = to_codes(featurizer.sentence_marks + CLOSING_MARKS)

    def match(self, sentences: Sentences, taken: Ints) -> tuple[Spans, Spans]:
        """The labelled names and the blocked ones, in order. Of two that overlap, the longer
        wins, and then the earlier. A Latin name does not match inside a longer Latin word."""
        codes = sentences.codes
        stretches = self._stretches(sentences)
        splits_word = _splits_word(codes, stretches)
        is_free = bytearray(b"\1") * len(codes)
        np.frombuffer(is_free, np.uint8)[taken] = 0
        chosen = []
        for length, starts, nodes in reversed([*self._trie.find_words(codes, room_in(stretches))]):
            whole = ~splits_word[starts] & ~splits_word[starts + length]
            classes, used = self._trie.classes[nodes[whole]], bytes(length)
            for start, kind in zip(starts[whole].tolist(), classes.tolist(), strict=True):
                if is_free.find(0, start, start + length) < 0:
                    is_free[start : start + length] = used
                    chosen.append((start, start + length, kind))
        starts, ends, classes = np.array(sorted(chosen), np.int64).reshape(-1, 3).T
        spans = Spans(starts, ends, classes - BLOCKED - 1, np.ones(len(starts)))
        return spans.where(classes > BLOCKED), spans.where(classes == BLOCKED)

    def _stretches(self, sentences: Sentences) -> Ints:
        """The lengths of what a name may lie in. It may hold a mark, as 你好！李焕英 does."""
        ends = sentences.lengths.cumsum()
        at_line_end = ends[~np.isin(sentences.codes[ends - 1], self._marks)]
        bounds = np.union1d(at_line_end, sentences.text_rows)
        return np.diff(bounds)


def _splits_word(codes: Ints, stretches: Ints) -> Bools:
    """(rows + 1,): whether there is a Latin letter or a digit on both sides of each place."""
    is_latin = ((codes >= ord("a")) & (codes <= ord("z"))) | (
        (codes >= ord("0")) & (codes <= ord("9"))
    )
    splits = np.concatenate([[False], is_latin[:-1] & is_latin[1:], [False]])
    splits[stretches.cumsum()] = False
    return splits
