import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_cner.text.folding import build_folding, to_text
from spacy_cner.text.sentences import SENTENCE_MARKS, split_sentences


def split(*texts, marks=SENTENCE_MARKS):
    sentences = split_sentences(texts, build_folding(), marks)
    return [to_text(part) for part in np.split(sentences.codes, sentences.lengths.cumsum())[:-1]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("甲。乙！？丙", ["甲。", "乙!?", "丙"]),
        ("他说：“好。”走了", ["他说:“好。”", "走了"]),
        ("  甲 \t 乙 \r\n\r\n 丙 ", ["甲 乙", "丙"]),
        ("北 京 大 学 。 好 的 ", ["北京大学。", "好的"]),
        ("张伟 李娜 王强", ["张伟 李娜 王强"]),
        ("张\u200b伟", ["张伟"]),
        (" \n\ufeff", []),
    ],
)
def test_splits(text, expected):
    assert split(text) == expected


def test_only_line_breaks_split_without_marks():
    assert split("甲。乙\n丙", marks="") == ["甲。乙", "丙"]


@given(st.lists(st.text("甲乙。” \n\u200b", max_size=8), max_size=4))
def test_a_text_is_split_alike_beside_any_other(texts):
    assert split(*texts) == [sentence for text in texts for sentence in split(text)]
    assert "".join(split(*texts)).replace(" ", "") == "".join(
        character for character in "".join(texts) if character in "甲乙。”"
    )
