"""Configs for spaCy's own components, to compare ours with on the same data."""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from pathlib import Path

from spacy.cli.init_config import init_config
from spacy.util import registry
from thinc.api import Config

from spacy_cner.training.reader import use_reader

# The default, 1 to 3 tokens, suits words. This covers 96% of CMeEE's entities.
LONGEST_SPAN = 12


def default_config(component: str, train: Path, dev: Path) -> Config:
    """What `spacy init config --lang zh` writes, with our quicker reader."""
    config = init_config(lang="zh", pipeline=[component])
    config["paths"].update(train=train.as_posix(), dev=dev.as_posix())
    use_reader(config)
    return config


def spancat_config(data: Path, seconds: float) -> Config:
    config = default_config("spancat", data / "train.spacy", data / "dev.spacy")
    config["components"]["spancat"]["suggester"]["sizes"] = list(range(1, LONGEST_SPAN + 1))
    training = config["training"]
    training.update(max_epochs=100, patience=0, eval_frequency=training["max_steps"])
    training["batcher"] = {
        "@batchers": "timed.v1",
        "batcher": training["batcher"],
        "seconds": seconds,
    }
    return config


@registry.batchers("timed.v1")
def timed(batcher: Callable, seconds: float) -> Callable[[Iterable], Iterator]:
    """Gives no more batches after so much CPU time."""
    end = time.process_time() + seconds
    return lambda examples: takewhile(lambda _: time.process_time() < end, batcher(examples))
