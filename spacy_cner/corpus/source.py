"""A file as its reader sees it."""

import gzip
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path

from ..files import decode, split_lines
from .result import Problem

MAX_FILE_BYTES = 2**30
# Lines are cut a block at a time: a list of them all takes ten times the text's memory.
BLOCK_CHARACTERS = 2**20
QUOTED_CHARACTERS = 40
SAMPLE_LINES = 1000


@dataclass
class Source:
    """Readers call `lose` for a span that they cannot keep, and `note` for anything else
    that they skip or change."""

    path: Path
    data: bytes
    encoding: str | None = None
    problems: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)

    @classmethod
    def open(cls, path: Path, encoding: str | None = None) -> "Source":
        try:
            with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise ValueError(f"{path} is not a whole gzip file. Copy it again.") from None
        if len(data) > MAX_FILE_BYTES:
            raise ValueError(f"{path} has more than {MAX_FILE_BYTES:,} bytes. Split it.")
        return cls(path, data, encoding)

    @cached_property
    def text(self) -> str:
        return decode(self.data, str(self.path), self.encoding)

    def lines(self) -> Iterator[str]:
        start = 0
        while start < len(self.text):
            end = self.text.find("\n", start + BLOCK_CHARACTERS) + 1 or len(self.text)
            lines = split_lines(self.text[start:end])
            yield from lines if lines[-1] else lines[:-1]
            start = end

    def filled_lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, with their numbers."""
        return ((number, line) for number, line in enumerate(self.lines(), 1) if line.strip())

    @cached_property
    def sample(self) -> list[str]:
        """The first lines that are not blank."""
        return [line for _, line in islice(self.filled_lines(), SAMPLE_LINES)]

    def lose(self, line: int | None, reason: str) -> None:
        self.problems.append(Problem(str(self.path), line, reason))

    def note(self, line: int | None, reason: str) -> None:
        self.notes.append(Problem(str(self.path), line, reason))

    def error(self, line: int | None, message: str) -> ValueError:
        return ValueError(str(Problem(str(self.path), line, message)))


def quoted(value: object) -> str:
    """Short, on one line, and with control characters escaped."""
    text = str(value)
    return repr(text if len(text) <= QUOTED_CHARACTERS else text[:QUOTED_CHARACTERS] + "…")
