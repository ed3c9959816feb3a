"""Train and score the runs of docs/results.md's tables, and write each one's metrics file.

A run that has a metrics file is skipped, and a killed one is resumed. Several copies of this
script share the work: on a CPU, one for each core with OMP_NUM_THREADS=1 is quickest.
"""

import platform
import random
from pathlib import Path
from typing import Any

import convert
import fetch
import spacy
import srsly
import torch
import typer
from configure import configure
from filelock import FileLock, Timeout
from peers import spancat_config
from table_rows import METRICS, NESTED, SPANCAT, STARTS, TABLES, THRESHOLD, Run
from thinc.api import Config

from spacy_cner.cli.errors import with_short_errors
from spacy_cner.corpus.docbin import write_docbin
from spacy_cner.corpus.read import read_corpus
from spacy_cner.evaluation.evaluate import evaluate
from spacy_cner.training import loop
from spacy_cner.training.checkpoints import remove_checkpoints
from spacy_cner.training.recipe import set_steps
from spacy_cner.training.runs import use_device

TRAINING = Path("training/tables")
FEWEST_STEPS = 200


def main(tables: str = "all", gpu: int = -1, encoder: str = "") -> None:
    """`tables` is "all", or names parted by commas."""
    names = list(TABLES) if tables == "all" else tables.split(",")
    if unknown := set(names) - set(TABLES):
        raise ValueError(
            f"No table is called {', '.join(unknown)}. Choose from {', '.join(TABLES)}."
        )
    use_device(gpu)
    for name in names:
        for run in (run for row in TABLES[name].rows.values() for cell in row for run in cell.runs):
            try:
                complete(run, gpu, encoder)
            except Timeout:
                print(f"{run.name} is left to the script that is working on it.")


def complete(run: Run, gpu: int, encoder: str) -> None:
    if metrics_path(run).exists():
        return
    if run == SPANCAT:
        complete(NESTED, gpu, encoder)
    train(run, gpu, encoder)


def metrics_path(run: Run) -> Path:
    return METRICS / f"{run.name}.json"


def train(run: Run, gpu: int, encoder: str) -> Path:
    """A run that has its metrics is wanted only for its weights, if those are gone."""
    folder = TRAINING / run.name
    with FileLock(f"{folder}.lock", timeout=0):
        if not (metrics_path(run).exists() and (folder / loop.HISTORY).exists()):
            config = _configure(run, folder, encoder)
            if start := STARTS.get(run.start):
                source = start if isinstance(start, str) else _weights_of(start, gpu, encoder)
                config["paths"]["start_from"] = Path(source).as_posix()
            loop.fit(config, folder, gpu_id=gpu, resume=True, force=True, tidy=False)
        if not metrics_path(run).exists():
            METRICS.mkdir(exist_ok=True)
            srsly.write_json(metrics_path(run), _score(run, folder, gpu))
            print(f"Wrote {metrics_path(run)}")
        remove_checkpoints(folder)  # only now, or a kill while scoring would cost the whole run
    return folder


def _weights_of(run: Run, gpu: int, encoder: str) -> Path:
    return train(run, gpu, encoder) / "model-best"


def _configure(run: Run, folder: Path, encoder: str) -> Config:
    data = convert_once(run.corpus)
    if run == SPANCAT:
        return spancat_config(data, seconds=srsly.read_json(metrics_path(NESTED))["cpu_seconds"])
    config = configure(run.corpus, run.config, data, steps=run.steps, encoder=encoder)
    config["system"]["seed"] = run.seed
    if run.percent < 100:
        texts = read_corpus(data / "train.spacy").texts
        random.Random(run.seed).shuffle(texts)
        write_docbin(texts[: len(texts) * run.percent // 100], folder / "train.spacy")
        config["paths"]["train"] = (folder / "train.spacy").as_posix()
        # Twice the passes of the whole corpus's run.
        set_steps(config, max(config["training"]["max_steps"] * run.percent // 50, FEWEST_STEPS))
    return config


def convert_once(corpus: str) -> Path:
    data = Path("corpus") / corpus
    TRAINING.mkdir(parents=True, exist_ok=True)
    with FileLock(TRAINING / "data.lock"):
        if not (data / "test.spacy").exists():
            fetch.main(corpus)
            convert.main(corpus, data)
    return data


def _score(run: Run, folder: Path, gpu: int) -> dict[str, Any]:
    history: Any = srsly.read_json(folder / loop.HISTORY)
    golds = read_corpus(convert_once(run.corpus) / "test.spacy").texts
    nlp = spacy.load(folder / "model-best")
    scores = evaluate(nlp, golds).scores
    return {
        "test": {key: scores["overall"][key] for key in "prf"},
        "test_f_at_threshold": next(
            (each["f"] for each in scores["thresholds"] if each["threshold"] == THRESHOLD), 0.0
        ),
        "test_by_label": {label: each["f"] for label, each in scores["labels"].items()},
        "nested_recall": scores["nested"] and scores["nested"]["r"],
        "dev_f": max(entry["score"] for entry in history),
        "steps": history[-1]["step"],
        "cpu_seconds": history[-1]["cpu_seconds"],
        "encoder": nlp.config["paths"].get("encoder"),
        "device": torch.cuda.get_device_name(gpu) if gpu >= 0 else platform.machine(),
        "threads": torch.get_num_threads(),
    }


if __name__ == "__main__":
    typer.run(with_short_errors(main))
