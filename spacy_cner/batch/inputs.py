"""From the names on a command line to the files to read, and their formats."""

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from glob import glob
from pathlib import Path
from typing import IO, NamedTuple

from .outputs import REJECTS, is_unfinished

STANDARD_INPUT = "-"
FORMATS = ("text", "jsonl", "json", "csv", "tsv", "xlsx", "parquet")
ENDINGS = {f".{name}": name for name in FORMATS} | {
    "": "text",
    ".txt": "text",
    ".md": "text",
    ".ndjson": "jsonl",
    ".xlsm": "xlsx",
    ".pq": "parquet",
}
NOT_TEXT = (".xls", ".ods", ".doc", ".docx", ".pdf", ".zip", ".tar", ".bz2", ".xz", ".zst")


class Input(NamedTuple):
    name: str  # as given, for ids and messages
    path: Path | None  # None for standard input
    format: str

    @property
    def is_file(self) -> bool:
        """Not a pipe, so it can be read again."""
        return self.path is not None and self.path.is_file()

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path else 0

    def open(self) -> AbstractContextManager[IO[bytes]]:
        return self.path.open("rb") if self.path else nullcontext(sys.stdin.buffer)


def find_inputs(names: Sequence[str], format: str | None) -> list[Input]:
    """The inputs in order. Files in their folders that are of no known format are reported."""
    if format not in (None, *FORMATS):
        raise ValueError(f"'{format}' is no format. Choose from {', '.join(FORMATS)}.")
    inputs, skipped = [], []
    for name in names:
        if name == STANDARD_INPUT:
            inputs.append(Input("stdin", None, format or "text"))
            continue
        before = len(inputs)
        for match in _match(name):
            if not Path(match).is_dir():
                inputs.append(_describe(match, format))
                continue
            for path in _walk(Path(match)):
                if format or _ending(path) in ENDINGS:
                    inputs.append(_describe(str(path), format))
                else:
                    skipped.append(path)
        if len(inputs) == before:
            endings = " ".join(ENDINGS).replace("  ", " ")
            raise ValueError(f"{name} has no file that ends in {endings}. Give --format.")
    if skipped:
        print(
            f"Files of no known format left out: {len(skipped):,}, such as {skipped[0]}",
            file=sys.stderr,
        )
    return inputs


def _match(name: str) -> list[str]:
    if Path(name).exists():
        return [name]
    found = sorted(glob(name, recursive=True))  # noqa: PTH207 (Path.glob needs a relative pattern)
    matches = [match for match in found if not _is_clutter(Path(match))]
    if not matches:
        raise ValueError(f"{name} does not exist. Give files, folders, or - for standard input.")
    # `**` gives a folder and its files too.
    parents = {parent for match in matches for parent in Path(match).parents}
    return [match for match in matches if Path(match) not in parents]


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if _is_clutter(path):
            continue
        if not path.is_dir():
            yield path
        elif not folder.resolve().is_relative_to(path.resolve()):  # a link back up
            yield from _walk(path)


def _is_clutter(path: Path) -> bool:
    """Hidden files, Excel's locks, and what a run leaves beside its output."""
    name = path.name
    return name.startswith((".", "~$")) or name.endswith(REJECTS) or is_unfinished(path)


def _ending(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _describe(name: str, format: str | None) -> Input:
    path = Path(name)
    if not format and _ending(path) in NOT_TEXT:
        raise ValueError(f"{name} cannot be read. Save or unpack it as: {', '.join(FORMATS)}.")
    # A name that is not valid UTF-8 could not be written as JSON.
    shown = os.fsencode(name).decode(errors="backslashreplace")
    return Input(shown, path.absolute(), format or ENDINGS.get(_ending(path), "text"))
