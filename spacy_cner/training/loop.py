"""spaCy's training, with checkpoints from which a killed run goes on exactly."""

import hashlib
import json
import random
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from itertools import islice, repeat
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example, loop
from spacy.training.initialize import init_nlp
from spacy.util import fix_random_seed, registry, resolve_dot_names
from thinc.api import Config, set_gpu_allocator

from . import checkpoints
from .progress import Meter
from .reader import data_files

# Checkpoints come this often, or less often if they would take over this share of the time.
CHECKPOINT_SECONDS, CHECKPOINT_SHARE = 20, 0.02
HISTORY = "history.json"
Batch = tuple[int, list[Example]]  # with its epoch


@dataclass
class Progress:
    inputs: str  # a digest of the config and the data
    steps: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    losses: dict[str, float] = field(default_factory=dict)
    history: list[dict[str, Any]] = field(default_factory=list)  # an entry an evaluation

    @property
    def best(self) -> dict[str, Any]:
        """The latest of equals, which has learned the most."""
        return max(reversed(self.history), key=lambda entry: entry["score"])

    @property
    def steps_without_gain(self) -> int:
        return self.steps - 1 - max(self.history, key=lambda entry: entry["score"])["step"]


def fit(
    config: Config,
    output: Path,
    *,
    gpu_id: int = -1,
    resume: bool = False,
    force: bool = False,
    tidy: bool = True,
) -> Progress:
    """Write model-best, model-last and history.json. With `resume`, go on from the checkpoint
    in `output`, if there is one; with `force` too, start again if it is another run's. With
    `tidy`, remove the checkpoint at the end."""
    progress = Progress(_digest(config.interpolate()))
    checkpoint = checkpoints.find_checkpoint(output) if resume else None
    if checkpoint:
        saved = Progress(**json.loads((checkpoint / checkpoints.PROGRESS).read_bytes()))
        if saved.inputs == progress.inputs:
            progress = saved
        elif force:
            checkpoint = None
        else:
            raise ValueError(
                "The unfinished run began with another config or other data. Give the same ones "
                "to resume it, or add --force to start again."
            )
    if checkpoint:
        if gpu_id >= 0 and (allocator := config.interpolate()["training"]["gpu_allocator"]):
            set_gpu_allocator(allocator)
        nlp = spacy.load(checkpoint / checkpoints.PIPELINE)
    else:
        nlp = init_nlp(config, use_gpu=gpu_id)
        checkpoints.remove_checkpoints(output)
    try:
        Run(nlp, output, progress).train(checkpoint)
    except KeyboardInterrupt:
        print("\nStopped. Add --resume to go on.", file=sys.stderr)
        raise
    srsly.write_json(output / HISTORY, progress.history)
    if tidy:
        checkpoints.remove_checkpoints(output)
    return progress


class Run:
    """The steps are those of `spacy train`. The dev data is not
    scored after the first step, which would tell nothing, and is scored after the last."""

    def __init__(self, nlp: Language, output: Path, progress: Progress) -> None:
        self.nlp, self.output, self.progress = nlp, output, progress
        config = nlp.config.interpolate()
        if config["training"]["seed"] is not None:
            fix_random_seed(config["training"]["seed"])
        self.settings = settings = registry.resolve(config["training"], schema=ConfigSchemaTraining)
        self.optimizer = settings["optimizer"]
        train, dev = resolve_dot_names(config, [settings["train_corpus"], settings["dev_corpus"]])
        self.batches = _with_own_randomness(
            loop.create_train_batches(nlp, train, settings["batcher"], settings["max_epochs"]),
            random.getstate(),
        )
        if next(iter(dev(nlp)), None) is None:
            raise ValueError(
                "The dev corpus has no documents. Give a .spacy file, or use `spacy-cner train`, "
                "which reads other formats."
            )
        self.score = loop.create_evaluation_callback(nlp, dev, settings["score_weights"])
        dropout = settings["dropout"]
        self.dropouts = dropout if isinstance(dropout, Iterator) else repeat(float(dropout))

    def train(self, checkpoint: Path | None) -> None:
        progress, settings = self.progress, self.settings
        # The batches are seeded, so making them again finds the place in the data.
        for _ in islice(self.batches, progress.steps):
            self.optimizer.step_schedules()
            next(self.dropouts)
        if checkpoint:
            checkpoints.restore_optimizers(checkpoint, self.nlp, self.optimizer)
            print(f"Resuming after step {progress.steps - 1:,}", file=sys.stderr)

        started = time.monotonic() - progress.seconds
        cpu_started = time.process_time() - progress.cpu_seconds
        next_save = 0.0  # at once, so that the folder is marked as an unfinished run
        meter = Meter(settings["max_steps"], progress.steps)
        for step, (epoch, batch) in enumerate(self.batches, start=progress.steps):
            self._update(step, epoch, batch)
            progress.steps, progress.seconds = step + 1, time.monotonic() - started
            progress.cpu_seconds = time.process_time() - cpu_started
            meter.show(step)
            if step and step % settings["eval_frequency"] == 0:
                meter.report(self._evaluate())
                if 0 < settings["patience"] <= progress.steps_without_gain:
                    break
            if 0 < settings["max_steps"] <= step:
                break
            if (now := time.monotonic()) >= next_save:
                checkpoints.save_checkpoint(self.output, self.nlp, self.optimizer, asdict(progress))
                cost = time.monotonic() - now
                next_save = now + max(CHECKPOINT_SECONDS, cost / CHECKPOINT_SHARE)
        if not progress.history or progress.history[-1]["step"] != progress.steps - 1:
            meter.report(self._evaluate())
        self._save(loop.DIR_MODEL_LAST)

    def _update(self, step: int, epoch: int, batch: list[Example]) -> None:
        nlp, settings = self.nlp, self.settings
        if settings["before_update"]:
            settings["before_update"](nlp, {"step": step, "epoch": epoch})
        frozen, dropout = settings["frozen_components"], next(self.dropouts)
        for part in loop.subdivide_batch(batch, settings["accumulate_gradient"]):
            nlp.update(
                part,
                drop=dropout,
                losses=self.progress.losses,
                sgd=False,  # type: ignore[arg-type]
                exclude=frozen,
                annotates=settings["annotating_components"],
            )
        for name, pipe in nlp.pipeline:
            if name not in frozen and getattr(pipe, "is_trainable", False):
                pipe.finish_update(self.optimizer)  # type: ignore[attr-defined]
        self.optimizer.step_schedules()
        self.progress.losses = {name: float(loss) for name, loss in self.progress.losses.items()}

    def _evaluate(self) -> dict[str, Any]:
        progress = self.progress
        with self.nlp.use_params(self.optimizer.averages):
            score, scores = self.score()
        loop.update_meta(
            self.settings, self.nlp, {"other_scores": scores, "losses": progress.losses}
        )
        entry = {
            "step": progress.steps - 1,
            "seconds": round(progress.seconds, 1),
            "cpu_seconds": round(progress.cpu_seconds, 1),
            "loss": sum(progress.losses.values()),
            "score": score,
        }
        progress.history.append(entry)
        progress.losses = {}
        if progress.best is entry:
            self._save(loop.DIR_MODEL_BEST)
        return entry

    def _save(self, name: str) -> None:
        prepare: Callable = loop.create_before_to_disk_callback(self.settings["before_to_disk"])
        with self.nlp.use_params(self.optimizer.averages):
            checkpoints.write_folder(self.output / name, prepare(self.nlp).to_disk)


def _with_own_randomness(batches: Iterator[Batch], state: Any) -> Iterator[Batch]:
    """Shuffling draws from `random`, and so do some components, which would change the order."""
    while True:
        others = random.getstate()
        random.setstate(state)
        batch = next(batches, None)
        state = random.getstate()
        random.setstate(others)
        if batch is None:
            return
        yield batch


def _digest(config: Config) -> str:
    digest = hashlib.sha256(json.dumps(config, sort_keys=True).encode())
    for split in ("train", "dev"):
        if path := config.get("paths", {}).get(split):
            for file in data_files(Path(path)):
                digest.update(file.read_bytes())
    return digest.hexdigest()
