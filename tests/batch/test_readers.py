import csv
import gzip
import io
import json
from datetime import datetime

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import sample
from hypothesis import given
from hypothesis import strategies as st

from spacy_cner import files
from spacy_cner.batch.inputs import find_inputs
from spacy_cner.batch.items import read_items
from spacy_cner.batch.readers import ReadOptions, Row
from spacy_cner.batch.readers import csv as csv_reader
from spacy_cner.batch.readers import json as json_reader

A, B = "張國華在廣州參觀了華南師範大學。", "他說, 這裏的花園很漂亮;真的。"
RECORDS = [{"id": "1", "text": A}, {"id": "2", "text": B}]
CSV = f'id,text\n1,{A}\n2,"{B}"\n'
LINES = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in RECORDS)
ARRAY = json.dumps(RECORDS, ensure_ascii=False)
TEXTS = st.text(st.sampled_from('ab北,;"\\\t\r\n {}[]😀'), max_size=8)


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Gives the records, and each reject's line and reason."""
    monkeypatch.chdir(tmp_path)

    def run(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        items = list(read_items(find_inputs([name], None), ReadOptions(**options)))
        records, rejects = (
            [json.loads(item.content) for item in items if item.kind == kind]
            for kind in ("document", "reject")
        )
        return records, {each["line"]: each["reason"] for each in rejects}

    return run


def workbook(**sheets):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def parquet(table):
    pq.write_table(table, file := io.BytesIO())
    return file.getvalue()


XLSX = workbook(
    说明=[["见下页"]], 数据=[["标题"], [], [None, "ID", "Text"], [None, "1", A], [], [None, "2", B]]
)
PARQUET = parquet(pa.Table.from_pylist(RECORDS))
SAVED = {
    "plain.csv": CSV,
    "bom.CSV": "\ufeff" + CSV.replace("\n", "\r\n"),
    "mac.csv": CSV.replace("\n", "\r"),
    "gbk.csv": CSV.encode("gb18030"),
    "big5.csv": CSV.encode("cp950"),
    "unicode.csv": f"id\ttext\r\n1\t{A}\r\n2\t{B}".encode("utf-16"),
    "semicolons.csv": f'sep=;\nid;text;\n1;{A};\n2;"{B}";\n;;\n',
    "spaces.csv": f'ID, Text \n1, {A}\n \n2, "{B}"\n\n',
    "title.csv": f"2024年评论内容,\n\n{CSV}",
    "bare-title.csv": f"评论内容\n{CSV}",
    "details.csv": f'来源,新闻\n\nid,text,\n1,{A},\n2,"{B}",\n',
    "joined.csv": CSV.replace("\n2", "\nid,text\n2"),
    "plain.tsv": f"text\tid\n{A}\t1\n{B}\t2\n",
    "packed.csv.gz": gzip.compress(CSV.encode()),
    "plain.jsonl": "\ufeff" + LINES.replace("\n", "\r\n \r\n"),
    "gbk.ndjson.gz": gzip.compress(LINES.encode("gb18030")),
    "lines.json": LINES,
    "array.json": ARRAY,
    "array.jsonl": json.dumps(RECORDS, indent=2).encode("utf-16"),
    "pretty.json": "\n".join(json.dumps(each, indent=2) for each in RECORDS),
    "wrapped.json": json.dumps({"total": 2, "fields": ["id"], "RECORDS": RECORDS}, indent=1),
    "book.xlsx": XLSX,
    "book.xlsx.gz": gzip.compress(XLSX),
    "table.parquet": PARQUET,
    "table.parquet.gz": gzip.compress(PARQUET),
}


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them(read, name):
    assert read(name, SAVED[name]) == (RECORDS, {})


def test_a_record_with_a_text_is_no_wrapper(read):
    record = {"id": "1", "text": A, "replies": RECORDS}
    assert read("one.json", json.dumps(record)) == ([record], {})


def fields_of(reader, content):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "CHUNK_BYTES", 9)
        found = list(reader(io.BytesIO(content.encode()), ReadOptions(encoding="utf-8")))
    assert all(isinstance(each, Row) for each in found), found
    return [each.fields for each in found]


@given(
    st.lists(st.tuples(TEXTS, TEXTS), max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_is_read_back(pairs, separator, quoting):
    rows = [{"id": f"n{n}", "text": text, "more": more} for n, (text, more) in enumerate(pairs)]
    file = io.StringIO()
    writer = csv.DictWriter(file, ["id", "text", "more"], delimiter=separator, quoting=quoting)
    writer.writeheader()
    writer.writerows(rows)
    assert fields_of(csv_reader.read_csv, file.getvalue()) == rows


@given(
    st.lists(st.fixed_dictionaries({"text": TEXTS, "n": st.integers() | st.lists(st.none())})),
    st.sampled_from([None, 1]),
    st.booleans(),
)
def test_an_array_is_read_back_in_any_pieces(records, indent, escaped):
    content = json.dumps(records, indent=indent, ensure_ascii=escaped)
    assert fields_of(json_reader.read_json, content) == records


def test_each_bad_line_of_jsonl_is_rejected_alone(read):
    bad = {
        b'["a", "b"]': "a JSON object",
        b'{"text": "a"': "broken JSON",
        b'{"text": null}': "null or missing",
        b'{"id": 1}': "null or missing",
        b'{"text": ["a"]}': "not a string",
        b"7": "a JSON object",
        b'{"text": "\xe5\x8c"}': "damaged bytes",
        b'{"text": "\\ud83d"}': "U+D83D",
        b'{"text": "a", "other": "\\ud83d"}': "U+D83D",
        b'{"text": "%b"}' % (b"a" * 101): "100 characters at most",
        b'{"text": "a", "b": %b}' % (b"[" * 101 + b"]" * 101): "100 deep",
        b'{"text": "a", "b": ' + b"[" * 100_000: "100 deep",
    }
    records, rejects = read("a.jsonl", b"\n".join([*bad, LINES.encode()]), max_length=100)
    assert records == RECORDS
    assert list(rejects) == list(range(1, len(bad) + 1))
    assert all(part in reason for part, reason in zip(bad.values(), rejects.values(), strict=True))


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
def test_a_damaged_line_spoils_no_other(read, encoding):
    texts = [gold.text for gold in sample("train")[:4]]
    lines = [text.encode(encoding) for text in texts]
    records, rejects = read("a.txt", b"\n".join([lines[0], lines[1][:-1], *lines[2:]]), lines=True)
    assert ([each["text"] for each in records], list(rejects)) == ([texts[0], *texts[2:]], [2])


def test_the_encoding_is_judged_where_ascii_ends(read):
    content = ("a" * 999 + "\n") * 300 + A + B
    assert read("a.txt", content.encode("gb18030"))[0] == [{"id": "a.txt", "text": content}]


def test_reading_goes_on_after_a_broken_element(read):
    content = json.dumps([RECORDS[0], {"text": "BROKEN"}, RECORDS[1]], indent=1)
    records, rejects = read("a.json", content.replace('"BROKEN"', "'BROKEN'"))
    assert (records, list(rejects)) == (RECORDS, [6])


@pytest.mark.parametrize(
    ("name", "content", "n_records", "reason"),
    [
        ("a.json", ARRAY[:-1], 2, "cut short"),
        ("a.json", ARRAY[:-9], 1, "Nothing is read from record 2 on"),
        ("a.jsonl.gz", gzip.compress(LINES.encode())[:-9], 0, "The file is not read"),
        ("a.xlsx", XLSX[:-99], 0, "not xlsx"),
        ("a.parquet", PARQUET[:-99], 0, "not parquet"),
        ("a.txt", "两张图片".encode("gb18030"), 0, "--encoding"),
        ("a.csv", "正文,内容\na,b\n", 0, "any of '正文', '内容'. Name it with --text-column"),
        ("a.csv", "uuid,编号,text\na,b,c\n", 0, "any of 'uuid', '编号'. Name it with --id-column"),
        ("a.csv", "n,kind,words\n1,image,a\n2,text,b\n", 0, "none of 'n', 'kind', 'words'"),
        ("a.jsonl", '{"words": "a"}', 0, "none of 'words'. Name it with --text-column"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isascii() else "",
)
def test_a_bad_file_is_rejected_with_its_cause(read, name, content, n_records, reason):
    records, rejects = read(name, content)
    (found,) = rejects.values()
    assert len(records) == n_records
    assert reason in found


def test_a_stray_quote_swallows_no_row(read):
    records, rejects = read("a.csv", 'id,text\n1,"a\n2,b\n3,"c\nd"\n4,e,f\n5,g"\n6,"h\n7,i')
    assert [each["text"] for each in records] == ["b", "c\nd", 'g"', "i"]
    assert list(rejects) == [2, 6, 8]
    texts = ['"a', "b", 'c"', '"d" e']
    records, rejects = read("a.tsv", "id\ttext\n" + "".join(f"1\t{text}\n" for text in texts))
    assert ([each["text"] for each in records], rejects) == (texts, {})


def test_a_short_text_is_not_taken_for_the_header(read):
    records, _ = read("a.csv", ",text\na,测试内容\nb,评论\n")
    assert [each["text"] for each in records] == ["测试内容", "评论"]


def test_one_column_may_hold_any_separator(read):
    records, _ = read("a.csv", f'评论\n{B}\n"{B}"\n')
    assert [(each["id"], each["text"]) for each in records] == [("a.csv:2", B), ("a.csv:3", B)]


def test_columns_are_found_or_chosen_and_no_field_is_lost(read):
    line = '{"编号": 12345678901234567890123, "微博正文": "a", "评论": 3, "ents": 1, '
    line += '"input_ents": NaN}'
    kept = {"编号": 12345678901234567890123, "微博正文": "a", "评论": 3}
    kept |= {"input_input_ents": 1, "input_ents": None}
    assert read("a.jsonl", line)[0] == [{"id": kept["编号"], "text": "a", **kept}]
    (record,), _ = read("a.csv", "id,text,K,T\n1,a,2,b", text_column="t", id_column="k")
    assert record == {
        "id": "2",
        "text": "b",
        "input_id": "1",
        "input_text": "a",
        "K": "2",
        "T": "b",
    }
    (record, _), _ = read("a.tsv", f"体育\t{A}\n财经\t{B}", text_column="2")
    assert record == {"id": "a.tsv:1", "text": A, "1": "体育", "2": A}


def test_a_workbook_gives_every_sheet_and_what_its_cells_show(read):
    first = [["text", "day"], [666, datetime(2024, 1, 2), "remark"], ["a_x000D_\nb"]]
    assert read("a.xlsx", workbook(S=first, T=[["id", "text"], [1.0]]))[0] == [
        {"id": "a.xlsx[S]:2", "text": "666", "day": "2024-01-02", "column_3": "remark"},
        {"id": "a.xlsx[S]:3", "text": "a\r\nb"},
        {"id": 1, "text": ""},
    ]


def test_a_record_over_the_limit_is_passed_over(read, monkeypatch):
    monkeypatch.setattr(json_reader, "MAX_RECORD", 1000)
    monkeypatch.setattr(csv_reader, "MAX_ROW", 1000)
    long = "a" * 500_000
    for name, content in {
        "a.jsonl": f'{{"text": "{long}"}}\n{LINES}',
        "a.json": f'[\n{{"text": "{long}"}},\n{LINES.replace("}", "},", 1)}]',
        "a.csv": CSV.replace("text\n", f"text\n0,{long}\n"),
    }.items():
        records, rejects = read(name, content)
        assert records == RECORDS
        assert [
            "a record may have" in reason or "a row may have" in reason
            for reason in rejects.values()
        ] == [True]
