import csv
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_cner.batch.outputs import docbin, output_format, read_annotated
from spacy_cner.batch.outputs.csv import escape_formula, unescape_formula


def record(id, text, *spans, **fields):
    ents = [
        {"start": start, "end": end, "label": label, "text": text[start:end], "score": score}
        for start, end, label, score in spans
    ]
    return {"id": id, "text": text, **fields, "ents": ents}


RECORDS = [
    record("1234567890123456789012", "北京大学 \r\n在", (0, 2, "LOC", 0.5), (0, 4, "ORG", 0.75)),
    record("=1+1", '=HYPERLINK("x")\0', (0, 3, "@X", None)),
    record("=1+1", ""),
    record("007", "'-长" + "文" * 200_000, (1, 3, "A", 1.0), (5, 6, "A", 0.25)),
]


def write(folder, name, records):
    jsonl = folder / "records.jsonl"
    jsonl.write_text("".join(json.dumps(each) + "\n" for each in records))
    output_format(folder / name).write(jsonl, folder / name, [])
    return folder / name


@pytest.mark.parametrize("name", ["o.jsonl.gz", "o.CSV", "o.parquet", "o.spacy"])
@pytest.mark.parametrize("records", [RECORDS, []])
def test_each_format_reads_back(tmp_path, name, records):
    assert list(read_annotated(write(tmp_path, name, records))) == records


@pytest.mark.parametrize("name", ["o.csv", "o.spacy"])
def test_two_labels_on_one_span_keep_their_scores(tmp_path, name):
    records = [record("a", "北京", (0, 2, "LOC", 0.5), (0, 2, "ORG", 0.75))]
    assert list(read_annotated(write(tmp_path, name, records))) == records


def test_csv_reads_back_after_a_spreadsheet_unless_it_was_reordered(tmp_path):
    records = [record("a", "甲乙", (0, 1, "X", 0.5), (1, 2, "X", 0.5)), record("b", "丙")]
    path = write(tmp_path, "o.csv", records)
    header, *rows = path.read_text(encoding="utf-8-sig").replace(",", ";").splitlines()
    path.write_text("\n".join(["识别出来的实体", header.title(), "  ", *rows]), encoding="gb18030")
    assert list(read_annotated(path)) == records
    path.write_text("\n".join([header, rows[0], rows[2], rows[1]]), encoding="utf-8")
    with pytest.raises(ValueError, match="Sort it by document"):
        list(read_annotated(path))


def test_csv_suits_a_spreadsheet(tmp_path):
    records = [*RECORDS[:3], record(4, "长" * 201, (0, 1, "A", 1), (1, 2, "A", 1), label=-1)]
    path = write(tmp_path, "o.csv", [*records, record(5, "", **{"=key": ["+"]})])
    assert path.read_bytes().startswith(b"\xef\xbb\xbfdocument,id,entity,label,start,end,score,")
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["document"] for row in rows] == list("1123445")
    assert [rows[2][key] for key in ("id", "entity", "label")] == ["'=1+1", "'=HY", "'@X"]
    assert [(row["input_label"], len(row["text"])) for row in rows[4:6]] == [("-1", 201), ("-1", 0)]
    assert rows[6]["'=key"] == '["+"]'


@given(st.text("'=+-@ \t\r\n1.a＝", max_size=5))
def test_no_cell_is_a_formula_and_escaping_is_undone(cell):
    escaped = escape_formula(cell)
    assert unescape_formula(escaped) == cell
    if escaped.lstrip().startswith(tuple("=+-@＝")):
        assert float(escaped) <= 0


def test_parquet_types_hold_every_value(tmp_path):
    first = record(1, "", long=2**62 + 1, mixed=2**62 + 1, number=1, tags=[], other={}, huge=2**70)
    second = record("b", "", long=1, mixed=0.5, number=0.5, tags=["a"], other=[[1]], late=True)
    table = pq.read_table(write(tmp_path, "o.parquet", [first, second]))
    assert table.drop_columns(["text", "ents"]).to_pydict() == {
        "id": ["1", "b"],
        "long": [2**62 + 1, 1],
        "mixed": [str(2**62 + 1), "0.5"],
        "number": [1.0, 0.5],
        "tags": [[], ["a"]],
        "other": ["{}", "[[1]]"],
        "huge": [str(2**70), None],
        "late": [None, True],
    }
    assert pa.types.is_list(table["ents"].type)


def test_shards_are_docbins_with_a_flat_subset_and_the_fields(tmp_path, monkeypatch):
    monkeypatch.setattr(docbin, "SHARD_BYTES", 1)
    path = write(tmp_path, "o.spacy", [RECORDS[0] | {"id": 10**30, "年": 2024}, RECORDS[1]])
    first, _ = sorted(path.iterdir())
    (doc,) = DocBin().from_disk(first).get_docs(Vocab())
    assert [(span.text, span._.cner_score) for span in doc.ents] == [("北京大学", 0.75)]
    assert [span.text for span in doc.spans["sc"]] == ["北京大学", "北京"]
    assert (doc.user_data["id"], doc.user_data["年"]) == (str(10**30), 2024)


def test_a_folder_of_shards_may_have_any_name(tmp_path):
    folder = write(tmp_path, "o.spacy", RECORDS[:2]).rename(tmp_path / "shards")
    assert list(read_annotated(folder)) == RECORDS[:2]


def test_an_unfinished_output_is_refused(tmp_path):
    (tmp_path / "o.csv.partial").mkdir()
    inside = write(tmp_path / "o.csv.partial", "output.csv", RECORDS)
    for path in (tmp_path / "o.csv", inside.parent, inside):
        with pytest.raises(ValueError, match="--resume"):
            list(read_annotated(path))


@pytest.mark.parametrize("name", ["o.jsonl", "o.csv", "o.parquet", "o.spacy"])
def test_another_file_is_refused(tmp_path, name):
    (tmp_path / name).write_text('{"text": "a"}\n{"text": "b"}\n')
    with pytest.raises(ValueError, match="is not as spacy-cner annotate writes it"):
        list(read_annotated(tmp_path / name))
