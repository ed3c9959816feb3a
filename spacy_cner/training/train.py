"""From annotation files to an exported pipeline."""

import shutil
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from thinc.api import Config

from ..annotation import LabelledText, find_labels
from ..decoding.pairs import MAX_SPAN_LENGTH
from ..pipelines import find_components, load_pipeline
from ..wording import count_of
from . import loop
from .calibrate import calibrate
from .reader import read_texts, use_reader
from .recipe import choose_preset, make_config
from .runs import override

WORK = ".unfinished"  # inside the output, until the run is over
DEV_SHARE, MOST_DEV_CHARACTERS = 0.1, 50_000


def configure(
    train: Path,
    dev: Path | None,
    *,
    format: str | None = None,
    encoding: str | None = None,
    preset: str | None = None,
    from_scratch: bool = False,
    steps: int = 0,
    overrides: Mapping[str, Any] | None = None,
) -> Config:
    """The config reads the user's own files, so the pipeline holds no copy of their data."""
    paths = {"train": to_config_path(train), "dev": to_config_path(dev or train)}
    share = 0.0 if dev else choose_dev_share(read_texts(paths["train"], format, encoding))
    training, held_out = (
        read_texts(path, format, encoding, share, split == "dev") for split, path in paths.items()
    )
    preset = preset or choose_preset(training)
    _check_data(training, held_out, nests=preset.startswith("mrc"))
    overrides = dict(overrides or {})
    steps = overrides.pop("training.max_steps", steps)  # the patience must follow it
    config = make_config(preset, training, from_scratch=from_scratch, steps=steps)
    config["paths"].update(paths)
    use_reader(config, format=format, encoding=encoding, dev_share=share)
    sizes = f"{count_of(len(training), 'document')}, with {len(held_out):,} as dev"
    _tell(f"Training {preset} on {sizes}.")
    return override(config, overrides)


def to_config_path(path: Path) -> str:
    resolved = str(path.resolve())
    if "$" in resolved:  # spaCy doubles it each time that a config is saved
        raise ValueError(f"A spaCy config cannot hold the $ in {resolved}. Move or rename it.")
    return resolved


def choose_dev_share(texts: Sequence[LabelledText]) -> float:
    characters = sum(len(gold.text) for gold in texts)
    return round(min(DEV_SHARE, MOST_DEV_CHARACTERS / max(characters, 1)), 6)


def _check_data(
    training: Sequence[LabelledText], dev: Sequence[LabelledText], *, nests: bool
) -> None:
    labels = find_labels(training), find_labels(dev)
    for found, name in zip(labels, ("training", "dev"), strict=True):
        if not found:
            raise ValueError(f"The {name} data has no entities. Label more, or give another --dev.")
    if unseen := sorted(labels[1] - labels[0]):
        _tell(f"Warning: only the dev data has {', '.join(unseen)}, which cannot be learned.")
    known = {gold.text for gold in training}
    if seen := sum(gold.text in known for gold in dev):
        _tell(
            f"Warning: {seen:,} of the {len(dev):,} dev documents are in the training data too, "
            "so the dev score will be too high."
        )
    names = [gold.text[m.start : m.end] for gold in training for m in gold.all_mentions]
    if lost := [
        n for n in names if len(n.strip().splitlines()) > 1 or (nests and len(n) > MAX_SPAN_LENGTH)
    ]:
        _tell(
            f"Warning: no model here can find {count_of(len(lost), 'entity', 'entities')} such as "
            f"{lost[0]!r:.40}, with a line break inside or, for mrc, over {MAX_SPAN_LENGTH} "
            "characters. Join hard-wrapped lines, here and in the text that you will annotate."
        )
    if not nests and (nested := sum(len(gold.nested) for gold in training)):
        _tell(
            f"Warning: this model learns only the longest of entities that overlap, and leaves "
            f"out {nested:,}. --preset mrc learns them all."
        )


def train(
    config: Config, output: Path, *, gpu_id: int = -1, resume: bool = False, force: bool = False
) -> float:
    """Gives the best dev score."""
    work = output / WORK
    best = loop.fit(config, work, gpu_id=gpu_id, resume=resume, force=force, tidy=False).best
    _tell("Exporting")
    name = str(work / "model-best")
    nlp = load_pipeline(name)
    for component in find_components(nlp, name):
        component.export()
        calibrate(nlp, component)
    nlp.to_disk(output)
    (work / loop.HISTORY).replace(output / loop.HISTORY)
    shutil.rmtree(work)
    return best["score"]


def _tell(message: str) -> None:
    print(message, file=sys.stderr)
