import csv
import json

import openpyxl
import pytest
from helpers import SHIPPED
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from spacy_cner.cli import app
from spacy_cner.report import table
from spacy_cner.report.passages import Mark, cut_passages

LONG_ID = 12345678901234567890


def run(*arguments):
    arguments = [*map(str, arguments), "--model", str(SHIPPED)]
    return CliRunner().invoke(app, arguments, catch_exceptions=False)


def write_jsonl(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))[1:]


def test_spellings_count_together_and_labels_apart(collect, record):
    collection = collect(
        [
            record(LONG_ID, "⟦廣州|LOC|0.5⟧和⟦广州|LOC|1⟧，⟦ＩＢＭ|ORG⟧"),
            record("none", "没有名字"),
            record("a, b", "⟦广\u200b州|LOC⟧和⟦广州|LOC|0.9⟧的⟦广州|ORG|0⟧与⟦ibm|ORG⟧"),
        ]
    )
    both = f'["{LONG_ID}", "a, b"]'
    assert list(table.table_rows(collection)) == [
        ("广州", "LOC", 4, 2, 0.8, "广州 / 廣州 / 广\u200b州", both),
        ("ＩＢＭ", "ORG", 2, 2, None, "ＩＢＭ / ibm", both),
        ("广州", "ORG", 1, 1, 0, "广州", '["a, b"]'),
    ]


def test_text_stays_text_in_a_spreadsheet(collect, record, tmp_path):
    names = ["=1+1", "{=A1}", "@SUM(A1)", "https://example.invalid", "<r>x</r>", "007", "a\x01b"]
    collection = collect(record("=A1", f"⟦{name}|=B1⟧") for name in names)
    table.write_xlsx(collection, tmp_path / "table.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "table.xlsx").active.iter_rows(min_row=2))
    assert [openpyxl.utils.escape.unescape(row[0].value) for row in rows] == names
    assert {(cell.data_type, cell.hyperlink) for row in rows for cell in row[:2]} == {("s", None)}
    table.write_csv(collection, tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert read_csv(tmp_path / "table.csv")[0] == [
        "'=1+1",
        "'=B1",
        "1",
        "1",
        "",
        "'=1+1",
        '["=A1"]',
    ]


def test_no_id_is_lost_to_excels_limits(collect, record, tmp_path, monkeypatch):
    monkeypatch.setattr(table, "MAX_ROWS", 3)
    ids = [f"{'𠮷' * 50}{number}" for number in range(1500)]
    table.write_xlsx(collect(record(id, "⟦北京|LOC⟧") for id in ids), tmp_path / "table.xlsx")
    sheets = [list(sheet.values) for sheet in openpyxl.load_workbook(tmp_path / "table.xlsx")]
    assert len(sheets) > 1 and all(s[0] == table.HEADER and 1 < len(s) <= 3 for s in sheets)
    rows = [row for sheet in sheets for row in sheet[1:]]
    assert [id for row in rows for id in json.loads(row[-1])] == ids
    assert max(len(row[-1].encode("utf-16-le")) for row in rows) <= 2 * 32_767
    assert [row[:3] for row in rows[:2]] == [("北京", "LOC", 1500), ("北京", "LOC", None)]


@given(
    st.lists(st.tuples(st.integers(1, 500), st.sampled_from(["。", "\n", "𠮷"])), min_size=1),
    st.lists(st.tuples(st.integers(0, 2000), st.integers(1, 250))),
)
def test_passages_join_up_and_cut_no_mark(sentences, spans):
    text = "".join("字" * length + end for length, end in sentences)
    marks = [Mark(a, a + n, "X", 0, None) for a, n in sorted(spans) if a + n <= len(text)]
    joined, found = "", []
    for passage in cut_passages(text, marks):
        assert all(0 <= mark.start < mark.end <= len(passage.text) for mark in passage.marks)
        found += [(len(joined) + mark.start, len(joined) + mark.end) for mark in passage.marks]
        joined += passage.text
    assert (joined, found) == (text, [mark[:2] for mark in marks])


@pytest.mark.parametrize("ending", ["jsonl", "parquet", "csv", "spacy"])
def test_every_output_of_annotate_gives_the_same_table(ending, tmp_path):
    texts = ["張國華在廣州工作。", "今天天气很好。", "他从广州飞往北京，又回到广州。"]
    posts = [{"id": LONG_ID + number, "text": text} for number, text in enumerate(texts)]
    found = tmp_path / f"found.{ending}"
    assert run("annotate", write_jsonl(tmp_path / "in.jsonl", posts), "-o", found).exit_code == 0
    result = run("report", found, "-o", tmp_path / "table.csv", "-o", tmp_path / "new/page.html")
    assert "3 documents, 3 entities, 5 mentions" in result.stdout
    rows = read_csv(tmp_path / "table.csv")
    assert [row[:4] for row in rows] == [
        ["广州", "LOC", "3", "2"],
        ["張國華", "PER", "1", "1"],
        ["北京", "LOC", "1", "1"],
    ]
    assert json.loads(rows[0][-1]) == [str(LONG_ID), str(LONG_ID + 2)]
    assert 0.5 < float(rows[0][4]) <= 1
    assert texts[2] in (tmp_path / "new/page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"text": None}, "document 2: it has no text"),
        ({"text": "去了北京"}, "document 2: the entity at 0 to 2 does not match"),
        ({"ents": [[0, 2, "LOC"]]}, "document 2: an entity lacks"),
        ({"ents": [{"start": 0, "end": 2, "label": "LOC", "score": "high"}]}, "not a number"),
        ({"ents": None}, "line 2"),
    ],
)
def test_a_changed_record_is_refused_and_nothing_written(change, message, record, tmp_path):
    good = record(1, "⟦北京|LOC⟧")
    path = write_jsonl(tmp_path / "found.jsonl", [good, good | change])
    result = run("report", path, "-o", tmp_path / "table.csv")
    assert result.exit_code == 1 and message in result.stderr and "found.jsonl" in result.stderr
    assert list(tmp_path.iterdir()) == [path]


def test_outputs_are_checked_first(record, tmp_path):
    path = write_jsonl(tmp_path / "found.jsonl", [record(1, "⟦北京|LOC⟧")])
    taken = tmp_path / "table.csv"
    taken.write_text("mine")
    for arguments, message in [
        ([path, "-o", tmp_path / "table.xls"], ".csv or .xlsx"),
        ([path, "-o", taken], "--force"),
        ([taken, "-o", taken, "--force"], "also an input"),
        ([write_jsonl(tmp_path / "empty.jsonl", []), "-o", taken, "--force"], "no documents"),
    ]:
        result = run("report", *arguments)
        assert result.exit_code == 1 and message in result.stderr
    assert taken.read_text() == "mine"
    assert run("report", path, path, "-o", taken, "--force").exit_code == 0
    assert read_csv(taken)[0][:4] == ["北京", "LOC", "2", "2"]
