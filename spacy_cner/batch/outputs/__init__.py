"""The output formats. A run collects JSONL, and each other format is written from that, once
all the fields are known."""

import zlib
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from types import ModuleType

from ..fields import Record

PARTIAL = ".partial"
REJECTS = ".rejects.jsonl"
# A format is a module here with `read(path)` and `write(jsonl, path, sources)`.
FORMATS = {".csv": "csv", ".parquet": "parquet", ".spacy": "docbin"}


def output_format(path: Path) -> ModuleType:
    return import_module(f"{__name__}.{FORMATS.get(path.suffix.lower(), 'jsonl')}")


def is_plain_jsonl(path: Path) -> bool:
    return path.suffix.lower() not in (*FORMATS, ".gz")


def partial_folder(output: Path) -> Path:
    """Where a run works until its output is whole."""
    return output.with_name(output.name + PARTIAL)


def rejects_file(output: Path) -> Path:
    return output.with_name(output.name + REJECTS)


def is_unfinished(path: Path) -> bool:
    """Whether this is a run's working folder, or something in it."""
    places = (path, path.parent, path.parent.parent)
    return any(place.name.endswith(PARTIAL) and place.is_dir() for place in places)


def check_finished(path: Path) -> None:
    if is_unfinished(path.resolve()) or (not path.exists() and partial_folder(path).exists()):
        raise ValueError(f"{path} is from a run that has not finished. Add --resume to that run.")


def read_annotated(path: str | Path) -> Iterator[Record]:
    """The records of any output of `annotate`, each with `id`, `text` and `ents`."""
    path = Path(path)
    check_finished(path)
    if not path.exists():
        raise FileNotFoundError(f"{path} does not exist. Give the output of spacy-cner annotate.")
    try:
        yield from output_format(Path("shards.spacy") if path.is_dir() else path).read(path)
    except (ValueError, LookupError, TypeError, EOFError, zlib.error, RecursionError) as error:
        reason = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"{path} is not as spacy-cner annotate writes it: {reason}") from None
