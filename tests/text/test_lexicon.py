import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_cner.text.folding import build_folding
from spacy_cner.text.lexicon import BEGIN, END, MIDDLE, N_SLOTS, SINGLE, Word, build_lexicon


def match(words, *sentences):
    folding = build_folding()
    room = np.array([len(text) - i for text in sentences for i in range(len(text))], np.int64)
    return build_lexicon(words, folding).match(folding("".join(sentences)), room)


@given(st.sets(st.text("甲乙𠮷", min_size=1, max_size=7)), st.lists(st.text("甲乙𠮷", max_size=15)))
def test_slots_match_brute_force(words, sentences):
    expected = np.zeros((sum(map(len, sentences)), N_SLOTS), bool)
    shift = 0
    for text in sentences:
        for word in words:
            for start in (shift + i for i in range(len(text)) if text.startswith(word, i)):
                last = start + len(word) - 1
                if start == last:
                    expected[start, SINGLE] = True
                    continue
                size = min(len(word), 5) - 2
                expected[start, BEGIN + size] = expected[last, END + size] = True
                expected[start + 1 : last, MIDDLE + (len(word) > 3)] = True
        shift += len(text)
    found = match([Word(word, 1, "n") for word in words], *sentences)
    assert ((found > 0) == expected).all()


def test_classes_tell_kinds_and_frequencies_apart():
    words = [Word("甲", 1, "ns"), Word("乙", 1, "nr"), Word("丙", 999, "ns"), Word("丁", 2, "ns")]
    first, other_kind, other_frequency, alike = match(words, "甲乙丙丁")[:, SINGLE]
    assert first == alike
    assert len({first, other_kind, other_frequency}) == 3


def test_the_most_frequent_spelling_wins():
    both = [Word("广州", 900, "ns"), Word("廣州", 1, "n")]
    assert (match(both, "廣州") == match(both[:1], "广州")).all()
