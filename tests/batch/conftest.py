import json
from types import SimpleNamespace

import pytest
from helpers import SHIPPED, sample
from typer.testing import CliRunner

from spacy_cner.cli import app


@pytest.fixture
def annotate(tmp_path, monkeypatch):
    """Runs the command in a folder of the test's own."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, **options):
        words = ["annotate", "--model", *map(str, [SHIPPED, *arguments])]
        result = CliRunner().invoke(app, words, catch_exceptions=False, **options)
        records = [json.loads(line) for line in result.stdout.splitlines()]
        return SimpleNamespace(status=result.exit_code, records=records, stderr=result.stderr)

    return run


@pytest.fixture
def write_collection(tmp_path):
    """Writes in.jsonl, in which every 50th line is broken."""

    def write(n_lines):
        texts = [gold.text for gold in sample("train")]
        lines = [
            json.dumps({"id": number, "text": texts[number % len(texts)]}, ensure_ascii=False)
            for number in range(n_lines)
        ]
        lines[7::50] = [line[:-1] for line in lines[7::50]]
        (tmp_path / "in.jsonl").write_text("\n".join(lines), encoding="utf-8")
        return tmp_path / "in.jsonl"

    return write
