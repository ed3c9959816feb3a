"""Writing records."""

import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from .sources import Record

# JSON may hold these raw, but `str.splitlines` and some editors end a line at them.
LINE_SEPARATORS = "\x85\u2028\u2029"


def check_output(path: Path | None, inputs: Sequence[str], *, force: bool) -> None:
    if path is None or not path.is_file():
        return
    if any(Path(name).exists() and path.samefile(name) for name in inputs):
        raise ValueError(f"{path} is also an input. Choose another output.")
    if not force:
        raise FileExistsError(f"{path} exists. Choose another output, or add --force.")


def write_jsonl(records: Iterable[Record], path: Path | None) -> None:
    """To standard output if there is no path. A file appears only once it is whole."""
    lines = map(_to_line, records)
    if path is None:
        sys.stdout.buffer.writelines(lines)
        sys.stdout.buffer.flush()
    elif path.exists() and not path.is_file():  # a pipe or a device must not be replaced
        with path.open("wb") as file:
            file.writelines(lines)
    else:
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".partial-", dir=path.parent) as folder:
            partial = Path(folder) / path.name
            with partial.open("wb") as file:
                file.writelines(lines)
            partial.replace(path)


def _to_line(record: Record) -> bytes:
    line = json.dumps(record, ensure_ascii=False)
    for separator in LINE_SEPARATORS:
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return f"{line}\n".encode()
