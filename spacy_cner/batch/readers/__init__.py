"""The input formats. A reader takes a binary file and the options, and yields what it finds.
What it raises rejects the rest of its file."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from gzip import GzipFile
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from ..columns import Columns
from ..fields import Record


class ReadOptions(NamedTuple):
    lines: bool = False
    encoding: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    max_length: int = 1_000_000  # of a text; a run sets the pipeline's own


class Row(NamedTuple):
    line: int
    fields: Record
    columns: Columns
    place: str  # after the file's name, this is the id of a row that has none
    share: float | None = None  # of the file read so far, where its position does not tell


class Problem(NamedTuple):
    line: int
    reason: str
    excerpt: str = ""


class Note(NamedTuple):
    message: str


Found = Row | Problem | Note


@contextmanager
def seekable(file: IO[bytes]) -> Iterator[IO[bytes]]:
    if file.seekable() and not isinstance(file, GzipFile):
        yield file
    else:
        with TemporaryFile() as copy:
            shutil.copyfileobj(file, copy)
            yield copy
