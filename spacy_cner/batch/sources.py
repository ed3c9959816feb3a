"""Documents from text files and standard input."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..files import decode, split_lines

STANDARD_INPUT = "-"
# The most that any of our encodings spends on a character, or on a byte-order mark.
BYTES_PER_CHARACTER = 4

Record = dict[str, Any]


def check_inputs(inputs: Sequence[str]) -> None:
    for name in inputs:
        if name != STANDARD_INPUT and Path(name).is_dir():
            raise ValueError(f"{name} is a folder. Name its files: {Path(name) / '*.txt'}")
        if name != STANDARD_INPUT and not Path(name).exists():
            raise ValueError(f"{name} does not exist. Give text files, or - for standard input.")


def read_records(
    inputs: Sequence[str], *, lines: bool, encoding: str | None, max_length: int
) -> Iterator[Record]:
    """A record for each input or, with `lines`, for each of its lines that is not blank."""
    for name in inputs:
        # A file name that is not valid UTF-8 could not be written as JSON.
        shown = (
            "stdin" if name == STANDARD_INPUT else name.encode(errors="backslashreplace").decode()
        )
        if lines:
            text = decode(_read(name, -1), shown, encoding)
            for number, line in enumerate(split_lines(text), start=1):
                if len(line) > max_length:
                    raise _too_long(f"{shown}, line {number}", max_length, "Split it.")
                if line.strip():
                    yield {"id": f"{shown}:{number}", "text": line}
        else:
            max_bytes = BYTES_PER_CHARACTER * (max_length + 1)
            data = _read(name, max_bytes + 1)
            if len(data) > max_bytes or len(text := decode(data, shown, encoding)) > max_length:
                raise _too_long(shown, max_length, "Split it, or use --lines.")
            yield {"id": shown, "text": text}


def _read(name: str, max_bytes: int) -> bytes:
    if name == STANDARD_INPUT:
        return sys.stdin.buffer.read(max_bytes)
    with Path(name).open("rb") as file:
        return file.read(max_bytes)


def _too_long(place: str, max_length: int, remedy: str) -> ValueError:
    return ValueError(f"{place}: a document may have {max_length:,} characters at most. {remedy}")
