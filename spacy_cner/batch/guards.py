"""What may be overwritten, and what may be resumed."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from spacy.language import Language

from ..pipelines import digest_pipeline
from ..saving import refuse_existing, refuse_inputs
from .annotate import Settings
from .fields import Record
from .inputs import Input
from .journal import PUBLISHING, Journal, State
from .outputs import FORMATS, rejects_file
from .readers import ReadOptions

# A file of one of these names that held JSONL would only mislead.
NOT_WRITTEN = (".xlsx", ".xls", ".tsv", ".zip", *(f"{ending}.gz" for ending in FORMATS))


def check_output(output: Path, inputs: Sequence[Input]) -> None:
    if output.name.lower().endswith(NOT_WRITTEN):
        raise ValueError(f"{output} should end in .jsonl, .jsonl.gz, {', '.join(FORMATS)}.")
    if output.is_dir() and (
        output.suffix.lower() != ".spacy" or any(p.suffix != ".spacy" for p in output.iterdir())
    ):
        raise ValueError(f"{output} is a folder that annotate did not write. Name a file.")
    refuse_inputs([output, rejects_file(output)], [each.path for each in inputs if each.path])


def describe_job(
    inputs: Sequence[Input], options: ReadOptions, settings: Settings, nlp: Language
) -> Record | None:
    """All that the records depend on, by the names that an error uses. None if an input
    cannot be read again."""
    if not all(each.is_file for each in inputs):
        return None
    stats = [(each, Path(str(each.path)).stat()) for each in inputs]
    return {
        "input": _digest([(each.name, stat.st_size, stat.st_mtime_ns) for each, stat in stats]),
        "model": digest_pipeline(nlp),
        "--format": _digest([each.format for each in inputs]),
        "--dictionary": _digest(dict(settings.names or {})),
        "--labels": sorted({label.casefold() for label in settings.labels}),
        "--threshold": settings.threshold,
    } | {f"--{name.replace('_', '-')}": value for name, value in options._asdict().items()}


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def choose_state(journal: Journal, job: Record | None, *, resume: bool, force: bool) -> State:
    """The earlier run's state, or a new one. Only `force` lets anything be lost."""
    output, state = journal.output, journal.load()
    if resume and not force:
        state = state or journal.load_receipt()
    if resume and job and state and state.job:
        if changed := [name for name, value in state.job.items() if job.get(name) != value]:
            raise ValueError(
                f"The run cannot be resumed, since its {changed[0]} has changed. "
                "Restore it, or start again with --force and no --resume."
            )
    elif state and state.job and not force:
        raise FileExistsError(
            f"{journal.folder} holds an unfinished run. Add --resume to finish it, "
            "or --force to start again."
        )
    else:
        journal.discard()
        state = State(job, force)
    if not (force or state.force or state.stage == PUBLISHING):
        refuse_existing([output, rejects_file(output)])
    return state
