"""What a student trains on, and what it is scored on."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language

from ..annotation import LabelledText
from ..component import Cner
from ..evaluation.predictions import declared_labels
from ..training.reader import hold_out
from ..training.train import choose_dev_share
from .labelling import label_passages
from .passages import split_passages
from .selection import choose_passages


class Lessons(NamedTuple):
    gold: Sequence[LabelledText]
    taught: Sequence[LabelledText]
    dev: Sequence[LabelledText]


def prepare_lessons(
    teacher: Language,
    documents: Iterable[str],
    *,
    gold: Sequence[LabelledText],
    dev: Sequence[LabelledText],
    cache: Path,
    characters: int = 0,
    scout: Cner | None = None,
) -> Lessons:
    """Without `dev`, part of the gold is held out or, without that, of the teacher's labels."""
    # The teacher must neither contradict the gold nor give away the dev data.
    known = set(split_passages(each.text for each in (*gold, *dev)))
    passages = [passage for passage in split_passages(documents) if passage not in known]
    if not passages:
        raise ValueError("There is no text to label, beside the gold and the dev data. Give more.")
    if gold and not dev:
        gold, dev = hold_out(gold, choose_dev_share(gold))
    _check_labels(teacher, gold)
    taught = label_passages(teacher, choose_passages(passages, characters, scout), cache)
    if not any(each.mentions for each in taught):
        raise ValueError("The teacher found no entity in the text. Give more, or another teacher.")
    if not dev:
        taught, dev = hold_out(taught, choose_dev_share(taught))
    return Lessons(gold, taught, dev)


def _check_labels(teacher: Language, gold: Sequence[LabelledText]) -> None:
    """A label that only one side marks is taught as no entity by the other."""
    ours, theirs = {m.label for each in gold for m in each.all_mentions}, declared_labels(teacher)
    if ours and theirs and ours != theirs:
        names = [", ".join(sorted(each)) for each in (ours, theirs)]
        message = f"The gold has the labels {names[0]}, and the teacher {names[1]}."
        if not ours <= theirs:
            raise ValueError(
                f"{message} Rename or drop the gold's others with `convert`, or train the teacher "
                "on them."
            )
        print(f"Warning: {message} The gold must hold none of the others.", file=sys.stderr)
