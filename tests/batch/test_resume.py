import errno
import multiprocessing
import os
import random
import shutil
import signal
import time
from collections import Counter
from importlib.metadata import entry_points
from itertools import count
from pathlib import Path

import pytest
from helpers import SHIPPED

from spacy_cner.batch import journal
from spacy_cner.batch.outputs import docbin, read_annotated

OUTPUTS = ["o.jsonl", "o.csv", "o.parquet", "o.spacy"]
# The command, with a checkpoint at every turn.
EAGER = """
import spacy_cner.batch.journal, spacy_cner.cli
spacy_cner.batch.journal.CHECKPOINT_SECONDS = 0.01
spacy_cner.cli.app(arguments)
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
    monkeypatch.setattr("spacy_cner.batch.guards.digest_pipeline", str)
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
    Path("names").write_text("a")
    changes = {
        "--labels": "PER",
        "--threshold": 0.5,
        "--text-column": "id",
        "--dictionary": "names",
    }
    for option, value in changes.items():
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


def start(output):
    """The command in a process of its own, which is spared the seconds that imports take."""
    context = multiprocessing.get_context("forkserver")
    plugins = [each.module for each in entry_points(group="spacy_factories")]
    context.set_forkserver_preload(["spacy_cner.batch.run", "onnxruntime", *plugins])
    arguments = ["annotate", "in.jsonl", "-o", output, "--resume", "--model", str(SHIPPED)]
    process = context.Process(target=exec, args=(EAGER, {"arguments": arguments}))
    process.start()
    return process


def kill(process):
    """Whether the kill came before the end."""
    process.kill()
    process.join()
    assert process.exitcode in (-signal.SIGKILL, 3)
    return process.exitcode < 0


def test_a_real_kill(annotate, write_collection):
    write_collection(5000)
    process = start("o.csv")
    while process.is_alive() and not journal.Journal(Path("o.csv")).load():
        time.sleep(0.005)
    assert kill(process)
    with pytest.raises(ValueError, match="has not finished"):
        list(read_annotated("o.csv"))
    assert annotate("in.jsonl", "-o", "o.csv", "--resume").status == 3
    assert outcome("o.csv") == unbroken(annotate, "o.csv")


@pytest.mark.skipif("SPACY_CNER_SLOW" not in os.environ, reason="slow: set SPACY_CNER_SLOW=1")
@pytest.mark.parametrize("output", OUTPUTS)
def test_twenty_kills_at_random_moments(annotate, write_collection, output):
    write_collection(4000)
    process, started = start(f"unbroken/{output}"), time.monotonic()
    process.join()
    seconds, expected = time.monotonic() - started, outcome(f"unbroken/{output}")
    moments, stages = random.Random(output), []
    while len(stages) < 20:
        name = f"{len(stages)}/{output}"
        while len(stages) < 20 and not Path(name).exists():
            process = start(name)
            process.join(moments.uniform(0.1, 0.9) * seconds)
            if kill(process):
                stages.append(getattr(journal.Journal(Path(name)).load(), "stage", None))
        annotate("in.jsonl", "-o", name, "--resume")
        assert outcome(name) == expected
        shutil.rmtree(Path(name).parent)
    print(output, Counter(stages))
    assert sum(map(bool, stages)) >= 10, "most kills should come after some work is saved"
