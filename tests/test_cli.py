import json

import pytest
import spacy
from helpers import ENTITIES, MESSY, SENTENCE, SHIPPED, named, python, sample
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from spacy_cner.cli import app
from spacy_cner.files import decode


def run(*arguments, **options):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)


def annotate(*arguments, **options):
    return run("annotate", "--model", SHIPPED, *arguments, **options)


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def test_standard_input_to_standard_output():
    result = python("-m", "spacy_cner", "annotate", "--model", SHIPPED, input=SENTENCE)
    (record,) = records(result.stdout)
    assert (record["id"], record["text"]) == ("stdin", SENTENCE)
    assert [(each["text"], each["label"]) for each in record["ents"]] == ENTITIES
    assert list(record["ents"][0]) == ["start", "end", "label", "text", "score"]


def test_files_keep_their_order_and_their_text(tmp_path):
    texts = [case["text"].lstrip("\ufeff") for case in MESSY] + ["北京\u2028上海\x85"]
    paths = [tmp_path / f"{index}.txt" for index in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text.encode())
    assert annotate(*paths, "-o", tmp_path / "new/out.jsonl").exit_code == 0
    found = records((tmp_path / "new/out.jsonl").read_text("utf-8"))
    assert [(r["id"], r["text"]) for r in found] == list(zip(map(str, paths), texts, strict=True))
    assert all(r["text"][e["start"] : e["end"]] == e["text"] for r in found for e in r["ents"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030", "cp950"])
def test_lines_in_each_encoding(encoding):
    text = "張國華在廣州參觀了華南師範大學裏的花園。"
    result = annotate("--lines", input=f"{text}\r\n\r\n{text}\r\n".encode(encoding))
    found = records(result.stdout)
    assert [(each["id"], each["text"]) for each in found] == [("stdin:1", text), ("stdin:3", text)]


@given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\ufeff")))
def test_utf8_is_always_read_as_utf8(text):
    assert decode(text.encode(), "name") == text


def test_text_that_fools_a_detector():
    assert decode("很开心~".encode(), "name") == "很开心~"
    with pytest.raises(ValueError, match=r"name, line 1.*--encoding"):
        decode("两张图片".encode("gb18030"), "name")  # as good in Big5


def test_short_gb18030_texts_are_read_right():
    for gold in sample("train"):
        assert decode(gold.text.encode("gb18030"), "name") == gold.text


def test_damaged_utf8_is_refused_at_its_line():
    lines = [gold.text.encode() for gold in sample("train")]
    lines[6] = lines[6][1:]
    with pytest.raises(ValueError, match="name, line 7"):
        decode(b"\n".join(lines), "name")


def test_nothing_is_overwritten_unasked_or_by_a_failed_run(tmp_path):
    good, bad, output = tmp_path / "good.txt", tmp_path / "bad.txt", tmp_path / "out.jsonl"
    good.write_bytes(SENTENCE.encode())
    bad.write_bytes(b"fine\n\xff\xff\xff")
    output.write_text("earlier")
    assert "--force" in annotate(good, "-o", output).stderr
    assert "also an input" in annotate(good, "-o", good, "--force").stderr
    result = annotate(bad, "-o", output, "--force", "--encoding", "utf-8")
    assert result.exit_code == 1
    assert "bad.txt, line 2" in result.stderr
    assert output.read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 3
    annotate(good, "-o", output, "--force")
    assert len(records(output.read_text("utf-8"))) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.txt"], "missing.txt does not exist"),
        (["--format", "xml"], "is no format"),
        (["--threshold", "50"], "from 0 to 1"),
        (["--labels", "PER,GPE"], "no label 'gpe'. It has: LOC, ORG, PER"),
        (["--resume", "-o", "out.jsonl"], "--resume cannot read standard input"),
        (["--ray"], "--ray cannot read standard input"),
        (["-o", "out.xlsx"], "should end in .jsonl"),
        (["-o", "."], "is a folder"),
        (["--encoding", "klingon"], "no encoding"),
        (["--model", "nowhere"], "neither an installed pipeline"),
        (["--model", "numpy"], "neither an installed pipeline"),
    ],
)
def test_bad_arguments_get_a_short_error(arguments, message):
    result = annotate(*arguments, input="好")
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_document_over_the_limit_is_refused():
    assert "10,000,000 characters at most" in annotate(input="a" * 10_000_001).stderr


def test_a_missing_pipeline_gives_the_install_command(monkeypatch):
    monkeypatch.setattr("spacy_cner.pipelines.is_package", lambda name: False)
    assert "pip install ./assets/zh_cner_tbac" in run("annotate", input="好").stderr


def test_export_gives_the_same_entities(trained, tmp_path):
    assert run("export", trained, "-o", tmp_path).exit_code == 0
    before, after = spacy.load(trained), spacy.load(tmp_path)
    assert after.get_pipe("cner").network.uses_graph
    texts = [gold.text for gold in sample("train")]
    assert list(map(named, after.pipe(texts))) == list(map(named, before.pipe(texts)))
    assert "--force" in run("export", trained, "-o", tmp_path).stderr
