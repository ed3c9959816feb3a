import json

import pytest

TEXT = "王芳在北京大学"
EXPECTED = {TEXT: "北京大学:ORG"}


@pytest.mark.parametrize(
    ("format", "record"),
    [
        ("cluener", {"label": {"ORG": {"北京大学": [[3, 6]]}}}),
        ("cmeee", {"entities": [{"Start_Idx": 3, "End_Idx": 6, "Type": "ORG"}]}),
        (
            "cmeee",  # its second version has exclusive ends
            {"entities": [{"start_idx": 3, "end_idx": 7, "type": "ORG", "entity": "北京大学"}]},
        ),
        ("doccano", {"label": [[3, 7, "ORG"]]}),
        ("doccano", {"labels": [[3, 7, "ORG"]], "entities": []}),
        ("doccano", {"entities": [{"id": 1, "label": "ORG", "start_offset": 3, "end_offset": 7}]}),
        ("prodigy", {"spans": [{"start": 3, "end": 7, "label": "ORG"}], "answer": "accept"}),
        ("spans", {"entity": [[3, 7, "北京大学", "ORG"]]}),
        ("spans", {"entities": [[3, 6, "ORG", "北京大学"]]}),
        ("spans", {"labels": [["T0", "ORG", 3, 7, "北京大学"]]}),
        ("spans", {"entities": [[9, 3, 7, "ORG"]]}),
        (
            "spans",
            {"ner": [{"start": 3, "end": 6, "entity_text": "北京大学", "entity_label": "ORG"}]},
        ),
        ("spans", {"entities": [["3", "7", "ORG"]]}),
        ("spans", {"Entities": [{"Start_Pos": 3.0, "End_Pos": "7", "Label_Type": "ORG"}]}),
        ("spans", {"entity_list": [{"text": "北京大学", "type": "ORG", "char_span": [3, 7]}]}),
        ("spans", {"entities": [{"start": 3, "end": 7, "value": "北京大学", "entity": "ORG"}]}),
        (
            "spans",
            {"entity_list": [{"entity_index": {"begin": 3, "end": 7}, "entity_type": "ORG"}]},
        ),
    ],
)
def test_shapes(read, show, format, record):
    corpus = read([{"text": TEXT, **record}])
    assert (corpus.format, show(corpus), corpus.problems) == (format, EXPECTED, [])


RECORD = {"data": TEXT, "label": [[3, 7, "ORG"]]}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([RECORD, RECORD], indent=2),
        json.dumps([RECORD]) + json.dumps([RECORD]),
        (json.dumps(RECORD, indent=1) + "\r\n\r\n\ufeff") * 2,
        json.dumps({"version": 1, "data": [RECORD, RECORD]}),
        json.dumps({"classes": ["ORG"], "annotations": [RECORD, None, RECORD]}),
        json.dumps([[TEXT, {"entities": [[3, 7, "ORG"]]}]] * 2),
    ],
)
def test_containers(read, show, content):
    corpus = read(content)
    assert (len(corpus.texts), show(corpus)) == (2, EXPECTED)


def test_each_lost_span_is_listed(read, show):
    spans = [[3, 7, "北京大学", "ORG"], [3, 7, "北京大学", "ORG"], [0, 2, "王芳", "PER"]]
    bad = [[5, 9, "A"], [-1, 2, "B"], [2, 2, "C"], [0, 2, "李明", "D"], [0, 2, ""], [1, "E"]]
    corpus = read([{"text": "好"}, {"text": TEXT, "entities": spans + bad}])
    assert show(corpus) == {"好": "", TEXT: "王芳:PER 北京大学:ORG"}
    assert {problem.line for problem in corpus.problems} == {2}
    assert [problem.reason for problem in corpus.problems] == [
        "'[1, \"E\"]' lacks a start, an end or a label",
        "A 5-9: out of range: the text has 7 characters",
        "B -1-2: out of range: the text has 7 characters",
        "C 2-2: empty, or ends before it starts",
        "D 0-2 '李明': wrong quote: the text there is '王芳'",
        "0-2: no label",
    ]
    assert "given twice" in corpus.notes[0].reason


def test_spans_in_another_shape_than_the_files_are_not_lost_silently(read):
    others = [{"start": 3, "end": 7, "label": "ORG"}, "[[3, 7, 'ORG']]", None, {}, {"ORG": {}}]
    corpus = read([RECORD, *({"text": TEXT, "label": other} for other in others)])
    assert [len(gold.mentions) for gold in corpus.texts] == [1, 1, 0, 0, 0, 0]
    assert [problem.line for problem in corpus.problems] == [3]


def test_characters_and_spans_as_lists_of_indices(read, show):
    spans = [{"index": indices, "type": "X"} for indices in ([0, 1], [2], [3, 4, 5, 6], [3, 5])]
    corpus = read([{"sentence": list(TEXT), "ner": spans}])
    assert show(corpus) == {TEXT: "王芳:X 在:X 北京大学:X"}
    assert [problem.reason for problem in corpus.problems] == ["X 3-6: discontinuous"]


def test_doccano_may_have_counted_crlf_as_one(read):
    before, after = ({"text": "京\r\n沪", "label": [[i, i + 1, "LOC"]]} for i in (0, 3))
    assert [note.line for note in read([before, after]).notes] == [2]


def test_a_problem_in_an_array_has_its_records_place(read):
    records = [RECORD, {"text": "好", "label": [[0, 9, "X"]]}]
    assert read(json.dumps(records, indent=1)).problems[0].line == 12
    assert read(json.dumps(records)).problems[0].reason.startswith("record 2: X 0-9")


def test_doccano_counts_utf16_units(read, show):
    records = [{"text": "😀😀去北京玩", "label": [[5, 7, "LOC"], [1, 4, "FACE"]]}]
    corpus = read(records)
    assert show(corpus) == {"😀😀去北京玩": "北京:LOC"}
    assert "middle of a character" in corpus.problems[0].reason
    assert show(read(records, format="spans")) == {"😀😀去北京玩": "😀去北:FACE"}


def test_unquoted_ends_change_only_on_much_evidence(read, show):
    record = {"text": "京沪间的路", "spans": [[0, 0, "LOC"], [1, 3, "X"]]}
    assert show(read([record])) == {"京沪间的路": "沪间:X"}
    corpus = read([record] * 5)
    assert show(corpus) == {"京沪间的路": "京:LOC 沪间的:X"}
    assert "inclusive" in corpus.notes[0].reason


def test_our_records_ignore_their_inputs_annotations(read, show):
    corpus = read([{"id": 1, "text": TEXT, "label": [[0, 2, "PER"]], "lead_time": 1, "ents": []}])
    assert (corpus.format, show(corpus)) == ("jsonl", {TEXT: ""})


def test_half_a_surrogate_pair_keeps_its_place(read, show):
    assert show(read([{"text": "\ud83d京", "spans": [[1, 2, "LOC"]]}])) == {"\ufffd京": "京:LOC"}


def test_prodigy(read):
    task = {"text": TEXT, "spans": [{"start": 3, "end": 5, "label": "LOC"}], "answer": "accept"}
    skipped = [task | {"answer": "reject"}, task | {"answer": "ignore"}]
    corpus = read([task, *skipped, task | {"_view_id": "ner"}, {"text": "好", "answer": "accept"}])
    assert [(len(gold.mentions), list(gold.unlabelled)) for gold in corpus.texts] == [
        (1, []),
        (1, [(0, 3), (5, 7)]),
        (0, []),
    ]
    assert "skipped 2 tasks" in corpus.summary()


def test_prodigy_answers_about_single_spans(read, show):
    wrong = {"start": 2, "end": 4, "label": "ORG", "answer": "reject"}
    spans = [wrong, wrong | {"start": 3, "end": 7, "answer": "accept"}]
    assert show(read([{"text": TEXT, "spans": spans, "answer": "accept"}])) == EXPECTED


def region(start, end, text, *labels):
    return {"start": start, "end": end, "text": text, "labels": labels}


def annotation(*values, **fields):
    return {"result": [{"value": value} for value in values], **fields}


def test_label_studio(read, show):
    person, comment = region(0, 2, "王芳", "PER", "人"), {"start": 0, "end": 2, "choices": ["a"]}
    tasks = {
        TEXT: [annotation(person, comment), annotation(was_cancelled=True)],
        "取消": [annotation(was_cancelled=True)],
        "未标": [],
        "好": [annotation()],
        "😀京沪": [
            annotation(region(3, 4, "沪", "LOC"), updated_at="2024-02"),
            annotation(region(2, 3, "京", "LOC"), updated_at="2024-01"),
        ],
        "😀 New\nYork ": [annotation(region(1, 11, "New\\nYork", "LOC"))],
    }
    corpus = read(
        json.dumps(
            [
                {"data": {"text": "a title", "正文": text}, "annotations": annotations}
                for text, annotations in tasks.items()
            ]
        )
    )
    assert (corpus.format, corpus.problems) == ("label-studio", [])
    assert show(corpus) == {
        TEXT: "王芳:PER 王芳:人",
        "好": "",
        "😀京沪": "沪:LOC",
        "😀 New\nYork ": "New\nYork:LOC",
    }
    assert "skipped 2 tasks" in corpus.summary()


def test_label_studio_lists_a_span_with_no_labels(read):
    spans = annotation(region(0, 2, "王芳", "PER"), {"start": 3, "end": 5, "taxonomy": [["LOC"]]})
    (problem,) = read([{"data": {"text": TEXT}, "annotations": [spans]}]).problems
    assert "lacks a start, an end or a label" in problem.reason


@pytest.mark.parametrize("address", ["/data/upload/1/a.txt", "s3://texts/a.txt"])
def test_label_studio_with_an_address_for_its_text(read, address):
    spans = annotation({"start": 0, "end": 2, "labels": ["PER"]})
    with pytest.raises(ValueError, match="the address of its text"):
        read([{"data": {"text": address}, "annotations": [spans]}])


def test_label_studio_minimal(read, show):
    old, new = [region(0, 2, "王芳", "PER")], [region(3, 7, "北京大学", "ORG")]
    corpus = read(
        [
            {"id": 1, "review": TEXT, "mine": new, "annotation_id": 2, "updated_at": "2024-02"},
            {"id": 1, "review": TEXT, "mine": old, "annotation_id": 1, "updated_at": "2024-01"},
            {"id": 2, "review": "未标", "annotation_id": None},
            {"id": 3, "review": "好", "annotation_id": 3},
        ]
    )
    assert (len(corpus.texts), show(corpus)) == (2, EXPECTED | {"好": ""})


def test_cmeee_lines(read, show):
    corpus = read("头痛a||||0    1    sym|||0 0 bod|||\r\n好|||\r\n头|||0 x|||\r\n")
    assert corpus.format == "cmeee"
    assert show(corpus) == {"头痛a|": "头:bod 头痛:sym", "好": "", "头": ""}
    assert [problem.line for problem in corpus.problems] == [3]


def test_spacys_json_keeps_its_nested_spans(read):
    inner, outer = ({"start": 3, "end": end, "label": "ORG"} for end in (5, 7))
    record = {"text": TEXT, "ents": [outer], "spans": {"sc": [outer, inner]}, "tokens": []}
    assert read(json.dumps(record)).texts[0].all_mentions == [(3, 5, "ORG"), (3, 7, "ORG")]


def test_several_users_spans_get_a_note(read):
    spans = [{"start_offset": 3, "end_offset": 3 + n, "label": "ORG", "user": n} for n in (1, 2)]
    assert "several users" in read(json.dumps({"text": TEXT, "annotations": spans})).summary()
