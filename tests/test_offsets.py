"""Offsets are exact on any text, at any length."""

import pytest
from helpers import ENTITIES, MESSY, SENTENCE, named, scored
from hypothesis import given
from hypothesis import strategies as st

NOISE = st.text(st.characters(exclude_categories=["Cs"]) | st.sampled_from(" \r\n\u200b…İ𠮷。"))


def assert_exact(doc, text):
    assert doc.text == text
    assert list(doc.spans["sc"]) == list(doc.ents)
    for span in doc.ents:
        assert text[span.start_char : span.end_char] == span.text == span.text.strip()
        assert 0 < span._.cner_score <= 1


@pytest.mark.parametrize("case", MESSY, ids=lambda case: case["kind"])
def test_messy_text(nlp, case):
    assert_exact(nlp(case["text"]), case["text"])


@given(before=NOISE, after=NOISE)
def test_entities_stay_on_their_text_among_arbitrary_unicode(nlp, before, after):
    text, shift = f"{before}\n{SENTENCE}\n{after}", len(before) + 1
    doc = nlp(text)
    assert_exact(doc, text)
    inside = [each for each in scored(doc) if shift <= each[0] < shift + len(SENTENCE)]
    assert inside == [(s + shift, e + shift, *rest) for s, e, *rest in scored(nlp(SENTENCE))]


def test_spelling_does_not_matter(nlp):
    plain = nlp("张国华在广州参观了ibm和华南师范大学。")
    assert len(plain.ents) >= 3
    assert scored(nlp("張國華在廣州參觀了ＩＢＭ和華南師範大學。")) == scored(plain)


def test_invisible_characters_do_not_break_a_name(nlp):
    doc = nlp("\ufeff" + "\u200b".join(SENTENCE))
    assert named(doc) == [("\u200b".join(text), label) for text, label in ENTITIES]


def test_a_lone_surrogate_is_named(nlp):
    with pytest.raises(ValueError, match=r"lone surrogate, U\+D83D, at offset 2"):
        nlp("北京\ud83d")


def test_a_long_document_is_its_sentences(nlp):
    assert named(nlp(SENTENCE * 3000)) == ENTITIES * 3000


def test_no_entity_is_cut_doubled_or_dropped_at_a_windows_edge(nlp):
    filler, name = "大家都觉得这件事情很有意思" * 50, "中国社会科学院"
    texts = [
        f"{filler[: 13 * (n // 13)]}{'很' * (n % 13)}他在{name}工作{filler}" for n in range(400)
    ]
    assert all(named(doc) == [(name, "ORG")] for doc in nlp.pipe(texts))


def test_ten_million_characters_is_the_limit(nlp):
    assert nlp.max_length == 10_000_000
    with pytest.raises(ValueError, match="exceeds maximum of 10000000"):
        nlp("好" * 10_000_001)


def test_the_shipped_pipeline_gets_nine_in_ten_messy_texts_right(nlp):
    right = [
        [each[:3] for each in scored(nlp(case["text"]))]
        == [(e["start"], e["end"], e["label"]) for e in case["ents"]]
        for case in MESSY
    ]
    assert sum(right) >= 0.9 * len(right)
