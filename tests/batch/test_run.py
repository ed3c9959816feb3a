import gzip
import json
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import spacy
from helpers import ENTITIES, MESSY, SENTENCE, scored

from spacy_cner.batch.outputs import read_annotated
from spacy_cner.corpus.read import read_corpus
from spacy_cner.evaluation.evaluate import evaluate
from spacy_cner.training.reader import corpus_reader


def named(record):
    return [(each["text"], each["label"]) for each in record["ents"]]


@pytest.mark.parametrize("output", ["o.jsonl", "o.jsonl.gz", "o.csv", "o.parquet", "o.spacy"])
def test_each_output_has_the_entities_of_nlp_pipe(annotate, nlp, output):
    inputs = [{"id": f"={n}", "text": case["text"], "by": "+"} for n, case in enumerate(MESSY)]
    Path("in.json").write_text(json.dumps(inputs))
    result = annotate("in.json", "-o", output)
    assert (result.status, f"Documents: {len(inputs)} (" in result.stderr) == (0, True)
    assert annotate("in.json", "-o", output, "--force").status == 0
    assert {path.name for path in Path().iterdir()} == {"in.json", output}
    found = list(read_annotated(output))
    spans = [[(e["start"], e["end"], e["label"], e["score"]) for e in r.pop("ents")] for r in found]
    assert found == inputs
    assert spans == [scored(doc) for doc in nlp.pipe(each["text"] for each in inputs)]


@pytest.mark.parametrize("output", ["o.jsonl", "o.jsonl.gz", "o.spacy"])
def test_convert_train_and_evaluate_read_the_output(annotate, nlp, output):
    texts = [SENTENCE, *(case["text"] for case in MESSY)]
    Path("in.json").write_text(json.dumps([{"text": text, "answer": "reject"} for text in texts]))
    annotate("in.json", "-o", output)
    golds = read_corpus(Path(output)).texts
    assert [gold.text for gold in golds] == texts
    assert evaluate(nlp, golds).scores["overall"]["f"] == 1
    first, *_ = corpus_reader(output)(nlp)
    assert [(span.text, span.label_) for span in first.reference.ents] == ENTITIES


def test_rejects_go_beside_the_output(annotate, write_collection):
    path = write_collection(60)
    result = annotate("in.jsonl", "-o", "o.jsonl")
    assert (result.status, "Rejected: 2, listed in o.jsonl.rej" in result.stderr) == (3, True)
    assert [r["id"] for r in read_annotated("o.jsonl")] == [n for n in range(60) if n % 50 != 7]
    rejects = list(map(json.loads, Path("o.jsonl.rejects.jsonl").read_bytes().splitlines()))
    assert [(each["file"], each["line"]) for each in rejects] == [("in.jsonl", 8), ("in.jsonl", 58)]
    assert "Rejected in.jsonl, line 58: broken JSON" in annotate("in.jsonl").stderr
    path.write_text('{"text": ""}')
    assert annotate("in.jsonl", "-o", "o.jsonl", "--force").status == 0
    assert not Path("o.jsonl.rejects.jsonl").exists()


def test_folders_globs_and_standard_input(annotate):
    for name in ("d/b.txt", "d/a/c.TXT", "d/[1].txt", "d/.hidden", "d/~$a.xlsx", "d/p.png"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text("a")
    Path("d/a/up").symlink_to("..")
    result = annotate("d", "d/b*", "d/[1].txt", "-", input=gzip.compress(b"a"))
    ids = ["d/[1].txt", "d/a/c.TXT", "d/b.txt", "d/b.txt", "d/[1].txt", "stdin"]
    assert [each["id"] for each in result.records] == ids
    assert "left out: 1, such as d/p.png" in result.stderr
    assert annotate("--format", "csv", input="text\na").records[0]["id"] == "stdin:2"
    assert annotate("d", "-o", "d/o.jsonl").status == 0
    assert "also an input" in annotate("d", "-o", "d/o.jsonl", "--force").stderr


def test_force_removes_no_folder_of_other_files(annotate):
    Path("o.spacy").mkdir()
    Path("o.spacy/notes.txt").touch()
    assert annotate("-o", "o.spacy", "--force", input="a").status == 1
    assert Path("o.spacy/notes.txt").exists()


def test_parquet_columns_keep_their_types(annotate):
    table = pa.table(
        {
            "id": [2**63 - 1, 2],
            "text": ["a", "b"],
            "at": pa.array([datetime(2024, 1, 2, tzinfo=UTC), None], pa.timestamp("ns", "+08:00")),
            "day": [date(2024, 1, 2), None],
            "price": [Decimal("1.10"), None],
            "small": pa.array([1, None], pa.int8()),
            "author": [{"name": "甲", "tags": ["x"]}, None],
        }
    )
    pq.write_table(table, "in.parquet")
    assert annotate("in.parquet", "-o", "o.parquet").status == 0
    assert pq.read_table("o.parquet").drop_columns("ents") == pq.read_table("in.parquet")


def test_labels_and_threshold(annotate):
    (whole,) = annotate(input=SENTENCE).records
    (some,) = annotate("--labels", "per, ORG", input=SENTENCE).records
    assert named(some) == [each for each in ENTITIES if each[1] != "LOC"]
    lowest, second, *_ = sorted(each["score"] for each in whole["ents"])
    (sure,) = annotate("--threshold", second, input=SENTENCE).records
    assert sure["ents"] == [each for each in whole["ents"] if each["score"] > lowest]


def test_a_dictionary_beside_inputs_of_another_encoding(annotate):
    Path("names.txt").write_text("北京\n清華\tSCHOOL\n", encoding="utf-8")
    options = "--dictionary", "names.txt", "--encoding", "gb18030", "--labels", "LOC,SCHOOL"
    (record,) = annotate(*options, input=SENTENCE.encode("gb18030")).records
    assert named(record) == [("上海", "LOC"), ("清华", "SCHOOL")]
    assert record["ents"][1]["score"] == 1


def test_any_pipeline_and_all_of_its_span_group(annotate):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "York University"}])
    ruler = nlp.add_pipe("span_ruler", config={"spans_key": "sc"})
    ruler.add_patterns([{"label": "LOC", "pattern": "York"}])
    nlp.to_disk("rules")
    (record,) = annotate("--model", "rules", input="At York University").records
    assert [tuple(each.values()) for each in record["ents"]] == [
        (3, 7, "LOC", "York", None),
        (3, 18, "ORG", "York University", None),
    ]
    assert "needs a cner" in annotate("--model", "rules", "--threshold", 0.5, input="a").stderr
