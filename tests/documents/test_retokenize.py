import numpy as np
import pytest
from helpers import named
from spacy.tokens import Doc, Span, SpanGroup
from spacy.vocab import Vocab

from spacy_cner.documents.retokenize import split_tokens


def parsed():
    return Doc(
        Vocab(),
        words=["他", "爱", "南京市长", "。", "去北京", "吧"],
        spaces=[False, False, True, False, False, True],
        tags=list("ABCDEF"),
        heads=[1, 1, 1, 1, 4, 4],
        deps=["nsubj", "ROOT", "obj", "punct", "ROOT", "aux"],
        lemmas=["他", "爱", "南京市长", "。", "去北京", "吧"],
        ents=["B-X", "O", "O", "O", "O", "B-Y"],
    )


def describe(doc):
    return [
        (t.text_with_ws, t.idx, t.tag_, t.dep_, t.head.i, t.is_sent_start, t.ent_iob_) for t in doc
    ]


def test_matches_spacys_retokenizer():
    ours, theirs = parsed(), parsed()
    split_tokens(ours, [2, 4, 5, 9, 11])
    with theirs.retokenize() as retokenizer:
        city, going = theirs[2], theirs[4]
        heads = [theirs[1], (city, 0), (city, 0)]
        attributes = {"DEP": ["obj", "dep", "dep"], "TAG": ["C"] * 3}
        retokenizer.split(city, ["南京", "市", "长"], heads, attributes)
        attributes = {"DEP": ["ROOT", "dep"], "TAG": ["E"] * 2}
        retokenizer.split(going, ["去", "北京"], [(going, 0)] * 2, attributes)
    assert describe(ours) == describe(theirs)
    assert named(ours) == named(theirs)
    assert [token.lemma_ for token in ours] == [token.text for token in ours]


def test_keeps_everything_else():
    doc = parsed()
    doc.cats, doc.user_data["key"], doc._context = {"news": 1.0}, "value", "context"
    doc.tensor = np.arange(6, dtype=np.float32)[:, None]
    span = Span(doc, 2, 5, "L", kb_id="Q1", span_id="first")
    doc.spans["key"] = SpanGroup(doc, name="name", attrs={"a": 1}, spans=[span])
    text, held = span.text, doc[5]
    split_tokens(doc, [4, 9])
    group = doc.spans["key"]
    assert (doc.cats, doc.user_data, doc._context) == ({"news": 1.0}, {"key": "value"}, "context")
    assert doc.tensor[:, 0].tolist() == [0, 1, 2, 2, 3, 4, 4, 5]
    assert (group.name, group.attrs) == ("name", {"a": 1})
    assert [(s.text, s.label_, s.kb_id_, s.id_) for s in group] == [(text, "L", "Q1", "first")]
    assert held.text == "吧"


@pytest.mark.parametrize(("starts", "expected"), [(None, None), ([True, True], ["南京市", "长江"])])
def test_adds_no_sentence_boundary(starts, expected):
    doc = Doc(Vocab(), ["南京市", "长江"], [False, False], sent_starts=starts)
    split_tokens(doc, [2, 4])
    assert ([s.text for s in doc.sents] if doc.has_annotation("SENT_START") else None) == expected
    assert not doc.has_annotation("DEP")
