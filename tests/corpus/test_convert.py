import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from typer.testing import CliRunner

from spacy_cner.annotation import LabelledText
from spacy_cner.cli import app
from spacy_cner.corpus.split import split_texts


@pytest.fixture
def convert(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spans = [[0, 4, "org"], [0, 2, "loc"]]
    records = [{"text": f"北京大学{number}", "spans": spans} for number in range(19)]
    records.append({"text": "好", "spans": [[0, 9, "loc"]]})
    (tmp_path / "in.json").write_text("\n".join(map(json.dumps, records)))
    return lambda words: CliRunner().invoke(app, ["convert", *words.split()])


def load(name):
    return list(DocBin().from_disk(name).get_docs(Vocab()))


def named(spans):
    return [(span.text, span.label_) for span in spans]


def test_it_accounts_for_every_span(convert):
    assert convert("in.json -o new/out.spacy").output.splitlines() == [
        "in.json (spans): 20 documents, 38 entities, 19 of them nested",
        "  19  loc",
        "  19  org",
        "1 span not kept:",
        "  in.json, line 20: loc 0-9: out of range: the text has 1 character",
        "Wrote new/out.spacy",
    ]
    doc = load("new/out.spacy")[0]
    assert named(doc.ents) == [("北京大学", "org")]
    assert named(doc.spans["sc"]) == [("北京", "loc"), ("北京大学", "org")]


def test_a_nested_entity_is_flat_once_selected(convert):
    result = convert("in.json -o out.spacy --rename loc=LOC，org=ORG --labels LOC")
    assert result.output.endswith("20 documents, 19 entities\n  19  LOC\n")
    assert named(load("out.spacy")[0].ents) == [("北京", "LOC")]


def test_split(convert):
    def split(seed):
        convert(f"in.json -o out.spacy --split 0.2,0.1 --force --seed {seed}")
        return [[doc.text for doc in load(f"out.{x}.spacy")] for x in ("train", "dev", "test")]

    train, dev, test = parts = split(1)
    assert [*map(len, parts), len({*train, *dev, *test})] == [14, 4, 2, 20]
    assert split(1) == parts != split(2)


@given(st.lists(st.sampled_from("甲乙丙丁戊"), max_size=30), st.floats(0.01, 0.99), st.integers())
def test_copies_stay_on_one_side(strings, share, seed):
    texts = [LabelledText(text, []) for text in ["甲", "乙", *strings]]
    rest, held_out = split_texts(texts, share, seed=seed)
    assert rest and held_out and sorted(rest + held_out) == sorted(texts)
    assert {each.text for each in rest}.isdisjoint(each.text for each in held_out)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("in.json -o old.dev.spacy", "add --force"),
        ("in.json -o old.spacy --split 0.1", "old.dev.spacy exists"),
        ("in.json -o older.spacy --split 0.1 --force", "from another split"),
        ("old.dev.spacy -o old.dev.spacy --force", "also an input"),
        ("in.json -o in.json --force", "ends in .spacy"),
        ("in.json -o out.spacy --split 10", "such as 0.1"),
        ("in.json -o out.spacy --rename loc", "OLD=NEW"),
        ("in.json -o out.spacy --rename loc=A,loc=B", "both A and B"),
        ("in.json -o out.spacy --rename loc=LOC --labels loc", "The labels are LOC, org"),
        ("in.json -o out.spacy --encoding nonsense", "no encoding"),
        ("missing.json -o out.spacy", "does not exist"),
    ],
)
def test_a_refusal_writes_nothing(convert, tmp_path, words, message):
    (tmp_path / "old.dev.spacy").write_text("kept")
    (tmp_path / "older.test.spacy").write_text("kept")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    result = convert(words)
    assert result.exit_code == 1 and message in result.output
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
