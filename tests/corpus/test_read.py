import gzip

import pytest
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from spacy_cner.cli.convert import FORMAT_HELP
from spacy_cner.corpus import docbin, source
from spacy_cner.corpus.formats import FORMATS
from spacy_cner.corpus.read import read_corpus


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("[]", "0 documents and no entities"),
        ("好 O\n的 O", "1 document and no entities"),
        ('{"text": "好", "label": {}}', "no entities"),
        ('{"text": "好", "ents": [[0, 5, "X"]]}', "no entities(.|\n)*line 1: X 0-5: out of range"),
        ("\n今天天气很好。", "line 2: expected a token and a tag"),
        ('{"text": "好"}\n{"text": "好', "line 2: this record is not valid JSON"),
        ('[{"text": "好"},\n{"text": "好"}', "line 2: the file ends before its array does"),
        ('{"words": ["很好"], "ner": [[0, 1, "X"]]}', "line 1: expected the text.* 'words, ner'"),
        ('{"tokens": ["好"], "ner_tags": [1]}', "line 1: its tags are numbers"),
        ('{"text": "好"}\n7', "line 2: expected a JSON object"),
        pytest.param('{"a":' + "[" * 100_000, "nests too deeply", id="deep"),
        ('```json\n[\n{\n"text": "好"}]', "line 1: this record is not valid JSON"),
        ('{"text": "好", "found": [[0, 1, "X"]]}', "(.|\n)*no spans under .* 'text, found'"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"PK\x03\x04", "Unpack it"),
        (b"\x78\x9c123", "not a whole .spacy file"),
    ],
)
def test_errors_name_the_file(read, content, message):
    with pytest.raises(ValueError, match=f"data.*{message}"):
        read(content)


def test_format_overrides(read, show):
    records = [{"text": "北京好", "entities": [[0, 1, "LOC"]]}]
    assert show(read(records)) == {"北京好": "北:LOC"}
    assert show(read(records, format="CMeEE")) == {"北京好": "北京:LOC"}
    with pytest.raises(ValueError, match="Choose from boson, brat"):
        read(records, format="xml")
    assert all(format in FORMAT_HELP for format in FORMATS)


def test_labels_that_differ_in_case_are_pointed_out(read):
    assert "loc and LOC are two labels" in read("京 B-LOC\n沪 B-LOC\n津 B-loc").summary()


def test_lines_are_whole_across_blocks(read, monkeypatch):
    text = "王 B-PER\r\n芳 I-PER\r\n\r\n" * 5 + "京 I-LOC"
    whole = read(text)
    monkeypatch.setattr(source, "BLOCK_CHARACTERS", 7)
    assert read(text) == whole
    assert whole.problems[0].line == 16


def test_gzip_and_the_limit_on_size(tmp_path, show, monkeypatch):
    path, packed = tmp_path / "a.txt.gz", gzip.compress("京/ns\n".encode() * 100)
    path.write_bytes(packed)
    assert show(read_corpus(path)) == {"京": "京:LOC"}
    path.write_bytes(packed[:-9])
    with pytest.raises(ValueError, match="not a whole gzip file"):
        read_corpus(path)
    path.write_bytes(packed)
    monkeypatch.setattr(source, "MAX_FILE_BYTES", 99)
    with pytest.raises(ValueError, match="more than 99 bytes"):
        read_corpus(path)


def test_a_runs_rejects_and_unfinished_work_are_not_read(tmp_path):
    record = '{"text": "京", "ents": [[0, 1, "LOC"]]}'
    (working := tmp_path / "b.jsonl.partial").mkdir()
    for path in (tmp_path / "a.jsonl", working / "records.jsonl"):
        path.write_text(record, encoding="utf-8")
    (tmp_path / "a.jsonl.rejects.jsonl").write_text('{"line": 1}')
    corpus = read_corpus(tmp_path)
    assert (len(corpus.texts), len(corpus.notes)) == (1, 2)
    for path in (working, working / "records.jsonl", tmp_path / "b.jsonl"):
        with pytest.raises(ValueError, match="--resume"):
            read_corpus(path)


def test_a_docbin_of_words(read, show, monkeypatch):
    doc = Doc(Vocab(), ["New", "York", "很大"], [True, False, False], ents=["B-LOC", "I-LOC", "O"])
    doc.spans.update(sc=[Span(doc, 2, 3, "STALE")], other=[doc[:1]])
    data = DocBin(docs=[doc]).to_bytes()
    corpus = read(data)
    assert (corpus.format, show(corpus)) == ("spacy", {"New York很大": "New York:LOC"})
    assert "STALE '很大'" in corpus.problems[0].reason
    assert "'other'" in corpus.notes[0].reason
    monkeypatch.setattr(docbin, "MAX_UNPACKED_BYTES", 99)
    with pytest.raises(ValueError, match="unpacks to more than 99 bytes"):
        read(data)
