"""What a student trains on, and what it is scored on."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from spacy.language import Language

from ..annotation import LabelledText, find_labels
from ..component import Cner
from ..evaluation.predictions import declared_labels
from ..training.reader import hold_out
from ..training.train import choose_dev_share
from .labelling import label_passages
from .overlap import drop_overlap
from .passages import split_passages
from .selection import choose_passages

# In memory, a character takes about 5 bytes to choose from, and 500 to train on.
MAX_READ, MAX_TAUGHT = 200_000_000, 30_000_000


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
    _check_labels(teacher, gold, dev)
    known = set(split_passages(each.text for each in gold))
    if gold and not dev:
        gold, dev = hold_out(gold, choose_dev_share(gold))
    if characters > MAX_TAUGHT:
        raise ValueError(f"A teacher labels {MAX_TAUGHT:,} characters at most. Lower --characters.")
    if characters:
        documents = _within(documents, MAX_READ, "Give less.")
    else:
        documents = _within(documents, MAX_TAUGHT, "Give --characters, to label a part of it.")
    # The teacher must neither contradict the gold nor give away the dev data.
    passages = [passage for passage in split_passages(documents) if passage not in known]
    passages = drop_overlap(passages, (each.text for each in dev))
    if not passages:
        raise ValueError("There is no text to label, beside the gold and the dev data. Give more.")
    taught = label_passages(teacher, choose_passages(passages, characters, scout), cache)
    if not any(each.mentions for each in taught):
        raise ValueError("The teacher found no entity in the text. Give more, or another teacher.")
    if not dev:
        taught, dev = hold_out(taught, choose_dev_share(taught))
    return Lessons(gold, taught, dev)


def _within(documents: Iterable[str], characters: int, remedy: str) -> Iterator[str]:
    total = 0
    for document in documents:
        total += len(document)
        if total > characters:
            raise ValueError(f"The text has more than {characters:,} characters. {remedy}")
        yield document


def _check_labels(
    teacher: Language, gold: Sequence[LabelledText], dev: Sequence[LabelledText]
) -> None:
    """A label that only one side marks is taught as no entity by the other."""
    teacher_labels = declared_labels(teacher)
    if teacher_labels and (unknown := find_labels([*gold, *dev]) - teacher_labels):
        raise ValueError(
            f"The gold or the dev data has {', '.join(sorted(unknown))}, and the teacher only "
            f"{', '.join(sorted(teacher_labels))}. Rename or drop those labels with `convert`, "
            "or train the teacher on them."
        )
    if gold and (unmarked := teacher_labels - find_labels(gold)):
        print(
            f"Warning: the gold never marks the teacher's {', '.join(sorted(unmarked))}, and so "
            "teaches that those are no entities.",
            file=sys.stderr,
        )
