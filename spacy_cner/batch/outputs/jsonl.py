"""JSONL, plain or gzipped: a record a line."""

import gzip
import json
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from ...text.batching import batch_by_size
from ..fields import Record


def write(jsonl: Path, path: Path, sources: Sequence[Path]) -> None:
    """Gzipped. Plain JSONL needs only to be moved into place."""
    with jsonl.open("rb") as plain, gzip.open(path, "wb", compresslevel=6) as packed:
        shutil.copyfileobj(plain, packed)


def read(path: Path) -> Iterator[Record]:
    with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
        for number, line in enumerate(file, start=1):
            if line.strip():
                yield _parse(line, number)


def _parse(line: bytes, number: int) -> Record:
    try:
        record = json.loads(line)
    except ValueError:
        raise ValueError(f"line {number} is not JSON in UTF-8.") from None
    if not (isinstance(record, dict) and "id" in record and isinstance(record.get("ents"), list)):
        raise ValueError(f"line {number} is not a record with an id and ents.")
    return record


def read_batches(jsonl: Path, n_bytes: int) -> Iterator[list[Record]]:
    with jsonl.open("rb") as file:
        for lines in batch_by_size(file, n_bytes, len):
            yield [json.loads(line) for line in lines]
