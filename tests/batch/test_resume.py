import errno
import os
import random
import shutil
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import pytest
from helpers import SHIPPED

from spacy_cner.batch import journal
from spacy_cner.batch.outputs import docbin, read_annotated

OUTPUTS = ["o.jsonl", "o.csv", "o.parquet", "o.spacy"]
# The command, with a checkpoint at every turn. It says when it has done its imports.
EAGER = """
import spacy_cner.batch.run, spacy_cner.cli
spacy_cner.batch.journal.CHECKPOINT_SECONDS = 0.01
print(flush=True)
spacy_cner.cli.app()
"""


def outcome(output):
    return list(read_annotated(output)), Path(f"{output}.rejects.jsonl").read_bytes()


def unbroken(annotate, output):
    assert annotate("in.jsonl", "-o", f"unbroken/{output}").status == 3
    return outcome(f"unbroken/{output}")


def fail_at(patch, step, error):
    """Make a call that settles something on the disk fail, and checkpoint after each item."""
    calls = count()

    def failing(function):
        def call(*arguments, **options):
            if next(calls) == step:
                raise error
            return function(*arguments, **options)

        return call

    patch.setattr(journal, "CHECKPOINT_SECONDS", 0)
    patch.setattr(os, "fsync", failing(lambda descriptor: None))
    for name in ("replace", "unlink"):
        patch.setattr(Path, name, failing(getattr(Path, name)))


@pytest.fixture
def stopped(annotate, write_collection):
    """A run that met a full disk."""
    write_collection(60)
    with pytest.MonkeyPatch.context() as patch:
        fail_at(patch, 100, OSError(errno.ENOSPC, "No space left on device"))
        result = annotate("in.jsonl", "-o", "o.jsonl")
    assert (result.status, "add --resume" in result.stderr) == (1, True)
    assert not Path("o.jsonl").exists()


@pytest.mark.parametrize("output", OUTPUTS)
def test_a_stop_at_any_step_loses_nothing(annotate, output, nlp, monkeypatch):
    monkeypatch.setattr("spacy_cner.batch.annotate.load_pipeline", lambda name: nlp)
    monkeypatch.setattr("spacy_cner.batch.guards._digest_file", str)
    monkeypatch.setattr(docbin, "SHARD_BYTES", 1)
    Path("in.jsonl").write_text('{"text": "北京"}\nbroken\n{"text": "上海"}', encoding="utf-8")
    expected = unbroken(annotate, output)
    for step in count():
        annotate("-o", output, "--force", input="an earlier output")
        with pytest.MonkeyPatch.context() as patch:
            fail_at(patch, step, KeyboardInterrupt())
            if annotate("in.jsonl", "-o", output, "--force").status == 3:
                break
        assert not Path(output).exists() or len(list(read_annotated(output))) in (1, 2)
        assert annotate("in.jsonl", "-o", output, "--force", "--resume").status == 3
        assert outcome(output) == expected
        assert not Path(f"{output}.partial").exists()
    assert step > 20


def test_a_resume_redoes_nothing_that_was_saved(annotate, stopped):
    records = Path("o.jsonl.partial/records.jsonl")
    records.write_bytes(records.read_bytes().replace(b'"id": 0,', b'"id": 9,') + b'{"torn')
    assert annotate("in.jsonl", "-o", "o.jsonl", "--resume").status == 3
    (first, *rest), rejects = unbroken(annotate, "o.jsonl")
    assert outcome("o.jsonl") == ([first | {"id": 9}, *rest], rejects)


def test_a_resume_refuses_any_change(annotate, stopped):
    def refusal(*arguments):
        result = annotate("in.jsonl", "-o", "o.jsonl", *arguments)
        assert result.status == 1
        return result.stderr

    assert "holds an unfinished run" in refusal()
    for option, value in {"--labels": "PER", "--threshold": 0.5, "--text-column": "id"}.items():
        assert f"its {option} has changed" in refusal("--resume", option, value)
    meta = shutil.copytree(SHIPPED, Path("model")) / "meta.json"
    meta.write_bytes(meta.read_bytes() + b" ")
    assert "its model has changed" in refusal("--resume", "--model", "model")
    with journal.Journal(Path("o.jsonl")):
        assert "Another run" in refusal("--resume")
    Path("in.jsonl").write_bytes(Path("in.jsonl").read_bytes().replace(b"1", b"2"))
    assert "its input has changed" in refusal("--resume")
    assert annotate("in.jsonl", "-o", "o.jsonl", "--force").status == 3


def test_a_resume_takes_no_other_file_for_its_output(annotate, write_collection):
    write_collection(9)
    Path("other.jsonl").write_text("mine")
    assert "--force" in annotate("in.jsonl", "-o", "other.jsonl", "--resume").stderr
    assert annotate("in.jsonl", "-o", "o.jsonl", "--resume").status == 3
    assert annotate("in.jsonl", "-o", "o.jsonl", "--resume", "--labels", "PER").status == 1


def run_and_kill(output, wait):
    """Whether the kill came before the end."""
    arguments = ["annotate", "in.jsonl", "-o", output, "--resume", "--model", SHIPPED]
    command = [sys.executable, "-c", EAGER, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdout.readline()
        wait(process)
        process.kill()
    return process.returncode < 0


def test_a_real_kill(annotate, write_collection):
    def until_some_is_saved(process):
        while process.poll() is None and not (saved := journal.Journal(Path("o.csv")).load()):
            time.sleep(0.005)
        assert saved.stage == journal.ANNOTATING

    write_collection(5000)
    assert run_and_kill("o.csv", until_some_is_saved)
    with pytest.raises(ValueError, match="has not finished"):
        list(read_annotated("o.csv"))
    assert annotate("in.jsonl", "-o", "o.csv", "--resume").status == 3
    assert outcome("o.csv") == unbroken(annotate, "o.csv")


@pytest.mark.skipif("SPACY_CNER_SLOW" not in os.environ, reason="slow: set SPACY_CNER_SLOW=1")
@pytest.mark.parametrize("output", OUTPUTS)
def test_twenty_kills_at_random_moments(annotate, write_collection, output):
    write_collection(3000)
    started = time.monotonic()
    expected = unbroken(annotate, output)
    seconds, moments, n_kills = time.monotonic() - started, random.Random(output), 0
    while n_kills < 20:
        name = f"{n_kills}/{output}"
        while n_kills < 20 and not Path(name).exists():
            n_kills += run_and_kill(name, lambda _: time.sleep(moments.uniform(0, seconds)))
            print(getattr(journal.Journal(Path(name)).load(), "stage", Path(name).exists()))
        annotate("in.jsonl", "-o", name, "--resume")
        assert outcome(name) == expected
        shutil.rmtree(Path(name).parent)
