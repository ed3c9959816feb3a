"""Training a student on its lessons, and setting it beside its teacher."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

from spacy.language import Language
from thinc.api import Config

from ..annotation import LabelledText
from ..corpus.docbin import write_docbin
from ..decoding.calibration import fit_calibration
from ..evaluation.evaluate import evaluate, judge
from ..evaluation.predictions import predict
from ..pipelines import find_components, load_pipeline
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
    if not preset:
        gold = lessons.gold
        preset = choose_preset(gold) if gold else choose_preset(lessons.taught, TEACHER_SLIPS)
    taught = lessons.taught
    if preset != "mrc":
        taught = [each._replace(nested=()) for each in taught]
    train, dev = cache / "train.spacy", cache / "dev.spacy"
    write_docbin([*lessons.gold, *taught], train)
    write_docbin(lessons.dev, dev)
    return configure(
        train, dev, preset=preset, from_scratch=from_scratch, steps=steps, overrides=overrides
    )


def calibrate(folder: Path, dev: Sequence[LabelledText]) -> None:
    """Only a CRF's scores. The MRC head's also decide which spans there are."""
    nlp = load_pipeline(str(folder))
    (component,) = find_components(nlp, str(folder))
    if not component.nests:
        component.cfg["calibration"] = [*fit_calibration(*evaluate(nlp, dev).outcomes)]
        nlp.to_disk(folder)


def compare(models: Mapping[str, Language], dev: Sequence[LabelledText]) -> str:
    """A table of F1 and speed. The time is `nlp.pipe`'s, with every entity read out."""
    texts, want_nested = [each.text for each in dev], any(each.nested for each in dev)
    characters = sum(map(len, texts))
    lines = [f"On {characters:,} characters of dev data:", f"{'F1':>16}{'Characters a second':>22}"]
    for name, nlp in models.items():
        nlp(texts[0][:100])  # which finishes loading
        started = perf_counter()
        found = predict(nlp, texts, spans=None, want_nested=want_nested)
        speed = characters / (perf_counter() - started)
        f = judge(found, dev).scores["overall"]["f"]
        lines.append(f"{name:<8}{100 * f:>8.2f}{speed:>22,.0f}")
    return "\n".join(lines)
