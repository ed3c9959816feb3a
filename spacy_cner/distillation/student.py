"""The config that trains a student on its lessons."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from thinc.api import Config

from ..annotation import LabelledText
from ..corpus.docbin import write_docbin
from ..training.recipe import choose_preset
from ..training.train import configure
from .lessons import Lessons

# Of a teacher's spans, this share may overlap by its doubts alone, where the truth is flat.
TEACHER_SLIPS = 0.02


def configure_student(
    lessons: Lessons,
    cache: Path,
    *,
    preset: str | None = None,
    from_scratch: bool = False,
    steps: int = 0,
    overrides: Mapping[str, Any] | None = None,
) -> Config:
    """The config reads files in `cache`, so the pipeline holds no copy of the text."""
    preset = preset or choose_preset(lessons.taught, TEACHER_SLIPS)
    taught = lessons.taught
    if preset != "mrc":
        taught = [each._replace(nested=()) for each in taught]
    train = _save([*lessons.gold, *taught], cache, "train")
    dev = _save(lessons.dev, cache, "dev")
    return configure(
        train, dev, preset=preset, from_scratch=from_scratch, steps=steps, overrides=overrides
    )


def _save(texts: Sequence[LabelledText], cache: Path, split: str) -> Path:
    """Named by its content, so that runs can share a cache."""
    path = cache / f"{split}-{hashlib.sha256(repr(texts).encode()).hexdigest()[:16]}.spacy"
    if not path.exists():
        write_docbin(texts, path)
    return path
