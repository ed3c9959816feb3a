import pytest
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_cner.annotation import Mention, label_text
from spacy_cner.documents.write import make_gold_doc
from spacy_cner.training.scoring import score_characters

TEXT = "北京大学在海淀"
UNIVERSITY, CITY, DISTRICT = Mention(0, 4, "ORG"), Mention(0, 2, "LOC"), Mention(5, 7, "LOC")


def scores(found, expected):
    vocab = Vocab()
    docs = [make_gold_doc(vocab, label_text(TEXT, mentions)) for mentions in (found, expected)]
    return score_characters([Example(*docs)])


def test_the_span_group_is_scored_against_nested_gold_and_ents_against_flat():
    result = scores([UNIVERSITY, DISTRICT, Mention(2, 4, "ORG")], [UNIVERSITY, CITY, DISTRICT])
    assert result["ents_f"] == 1
    assert [result[f"spans_sc_{name}"] for name in "prf"] == pytest.approx([2 / 3] * 3)
    assert result["spans_sc_per_type"]["LOC"] == pytest.approx({"p": 1, "r": 0.5, "f": 2 / 3})
    assert result["spans_sc_per_type"]["ORG"] == pytest.approx({"p": 0.5, "r": 1, "f": 2 / 3})


def test_nothing_to_score_gives_none_for_every_key():
    names = [f"{kind}_{name}" for kind in ("ents", "spans_sc") for name in (*"prf", "per_type")]
    assert scores([], []) == dict.fromkeys(names)
