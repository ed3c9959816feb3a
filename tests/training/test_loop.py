"""A stopped run goes on exactly."""

import hashlib
import signal
import subprocess
import sys
import time

import pytest
from helpers import python
from tiny import make_config

from spacy_cner.training import checkpoints, loop


def weights(folder):
    return hashlib.sha256((folder / "model-last/cner/weights.safetensors").read_bytes()).digest()


def test_a_killed_run_ends_with_the_weights_of_spacy_train(tmp_path, tiny_bert):
    config = make_config("tbac", tmp_path, tiny_bert, steps=30)
    config["training"]["batcher"].update(size=60, swap_rate=0.5, roughen_rate=0.5)
    config.to_disk(tmp_path / "config.cfg", interpolate=False)
    python("-m", "spacy", "train", tmp_path / "config.cfg", "--output", tmp_path / "whole")

    output = tmp_path / "killed"
    command = ["fit", tmp_path / "config.cfg", "-o", output, "--resume"]
    often = (
        "from spacy_cner.training import loop as l; l.CHECKPOINT_SECONDS, l.CHECKPOINT_SHARE = 0, 1"
    )
    script = f"{often}; from spacy_cner.cli import app; app()"
    with subprocess.Popen([sys.executable, "-c", script, *command]) as process:
        while process.poll() is None and not _has_passed(output, 12):
            time.sleep(0.01)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert "Resuming after step" in python("-m", "spacy_cner", *command).stderr
    assert weights(output) == weights(tmp_path / "whole")
    assert checkpoints.find_checkpoint(output) is None


def _has_passed(output, steps):
    checkpoint = checkpoints.find_checkpoint(output)
    return checkpoint and int(checkpoint.name) > steps


@pytest.fixture
def interrupt(monkeypatch):
    """Stops a run at its first evaluation. Its only checkpoint follows the first step."""

    def run(config, folder):
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(loop.Run, "_evaluate", lambda _: 1 / 0)
            loop.fit(config, folder)

    return run


def test_other_components_resume_too(tmp_path, tiny_bert, interrupt):
    config = make_config("tbac_listener", tmp_path, tiny_bert, steps=4)
    loop.fit(config, tmp_path / "whole")
    interrupt(config, tmp_path / "stopped")
    loop.fit(config, tmp_path / "stopped", resume=True)
    assert weights(tmp_path / "stopped") == weights(tmp_path / "whole")


def test_an_update_in_parts_learns_what_a_whole_one_does(tmp_path, tiny_bert):
    def losses(parts):
        config = make_config("tbac_trf", tmp_path, tiny_bert, steps=6)
        config["training"].update(accumulate_gradient=parts, dropout=0.0, eval_frequency=3)
        return [entry["loss"] for entry in loop.fit(config, tmp_path / str(parts)).history]

    assert losses(3) == pytest.approx(losses(1), rel=1e-3)


def test_resuming_refuses_other_settings(tmp_path, tiny_bert, interrupt):
    config = make_config("tbac", tmp_path, tiny_bert, steps=2)
    interrupt(config, tmp_path)
    config["training"]["dropout"] = 0.5
    with pytest.raises(ValueError, match="another config or other data"):
        loop.fit(config, tmp_path, resume=True)


def test_patience_ends_a_run(tmp_path, tiny_bert):
    config = make_config("tbac", tmp_path, tiny_bert, steps=50)
    config["training"].update(eval_frequency=2, patience=4)
    config["training"]["optimizer"]["learn_rate"]["peak_rate"] = 0.0
    config["training"]["dropout"] = 0
    (tmp_path / "checkpoints").mkdir()
    progress = loop.fit(config, tmp_path)
    assert [entry["step"] for entry in progress.history] == [2, 4, 6]
    assert progress.best["step"] == 6  # the latest of equals, as in `spacy train`
    assert (tmp_path / "checkpoints").exists()


def test_an_empty_dev_corpus_is_refused(tmp_path, tiny_bert):
    config = make_config("tbac", tmp_path, tiny_bert)
    (tmp_path / "empty").mkdir()
    config["corpora"]["dev"] = {"@readers": "spacy.Corpus.v1", "path": str(tmp_path / "empty")}
    with pytest.raises(ValueError, match="dev corpus has no documents"):
        loop.fit(config, tmp_path)
