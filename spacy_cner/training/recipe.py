"""The config that `train` writes: a preset, fitted to the user's data."""

import math
from collections.abc import Sequence
from importlib.resources import files
from typing import Any, NamedTuple

from spacy.util import load_config_from_str
from thinc.api import Config

from ..annotation import LabelledText
from ..install import SHIPPED_PIPELINE


class Schedule(NamedTuple):
    """A run makes so many passes over the data, within these numbers of steps."""

    passes: int
    fewest_steps: int
    most_steps: int


COMPACT, PRETRAINED = Schedule(12, 300, 15_000), Schedule(3, 200, 10_000)
PRESETS = {
    "tbac": COMPACT,
    "mrc": COMPACT,
    "wcgan": COMPACT,
    "tbac_trf": PRETRAINED,
    "mrc_trf": PRETRAINED,
}
# Up to this share of nested entities are taken for slips, which do not call for the MRC head.
NESTED_SLIPS = 0.002
# A compact model's batch is this share of the data, within these numbers of characters.
BATCH_SHARE, SMALLEST_BATCH = 0.01, 500
EVALUATIONS = 10


def choose_preset(texts: Sequence[LabelledText], slips: float = NESTED_SLIPS) -> str:
    nested = sum(len(gold.nested) for gold in texts)
    return "mrc" if nested > slips * sum(len(gold.all_mentions) for gold in texts) else "tbac"


def load_preset(name: str) -> Config:
    if name not in PRESETS:
        raise ValueError(f"No preset is called '{name}'. Choose from {', '.join(PRESETS)}.")
    text = files("spacy_cner.presets").joinpath(f"{name}.cfg").read_text(encoding="utf-8")
    return load_config_from_str(text)


def make_config(
    preset: str, texts: Sequence[LabelledText], *, from_scratch: bool, steps: int = 0
) -> Config:
    """All but the corpora."""
    config = load_preset(preset)
    schedule = PRESETS[preset]
    training: dict[str, Any] = config["training"]
    characters = sum(len(gold.text) for gold in texts)
    if schedule is COMPACT:
        config["paths"]["lexicon"] = SHIPPED_PIPELINE  # jieba's, already built
        if preset != "wcgan" and not from_scratch:
            config["paths"]["start_from"] = SHIPPED_PIPELINE
        wanted = max(round(BATCH_SHARE * characters), SMALLEST_BATCH)
        training["batcher"]["size"] = min(wanted, training["batcher"]["size"])
    needed = schedule.passes * characters // min(training["batcher"]["size"], characters)
    set_steps(config, steps or min(max(needed, schedule.fewest_steps), schedule.most_steps))
    # The rate falls until the last step, and the scores mostly rise with that: so be patient.
    training["patience"] = training["max_steps"] // 2
    return config


def set_steps(config: Config, steps: int) -> None:
    config["training"].update(max_steps=steps, eval_frequency=math.ceil(steps / EVALUATIONS))
