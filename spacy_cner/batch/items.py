"""The inputs as one stream of documents, rejects and notes, each with its place."""

import errno
import gzip
from collections.abc import Iterator, Sequence
from io import BufferedReader
from itertools import islice
from typing import IO, NamedTuple, cast

from ..files import DAMAGE, line_at
from .fields import check_text, to_json
from .inputs import Input
from .readers import Found, Note, Problem, ReadOptions, Row
from .readers.csv import read_csv
from .readers.json import read_json
from .readers.parquet import read_parquet
from .readers.table import NoTextColumn
from .readers.text import read_text
from .readers.xlsx import read_xlsx

READERS = {
    "text": read_text,
    "jsonl": read_json,
    "json": read_json,
    "csv": read_csv,
    "tsv": read_csv,
    "xlsx": read_xlsx,
    "parquet": read_parquet,
}
DOCUMENT, REJECT, NOTE = "document", "reject", "note"
GZIP_MAGIC = b"\x1f\x8b"
MAX_EXCERPT = 1000
UNREADABLE = (errno.EACCES, errno.ENOENT, errno.EINVAL)
OUR_ERRORS = (ValueError, NoTextColumn)


class Item(NamedTuple):
    source: int  # the index of its input
    number: int  # how many items of that input there are up to here
    offset: int  # about how many bytes of that input have been read
    kind: str
    text: str  # empty except in a document, so every item can go through the model in turn
    content: bytes  # a record without `ents` or a reject, in JSON, or a note's message


def read_items(
    inputs: Sequence[Input], options: ReadOptions, after: Sequence[int] = (0, 0)
) -> Iterator[Item]:
    """`after` is the source and number of the last item that is not wanted."""
    first, skipped = after
    for index, source in islice(enumerate(inputs), first, None):
        numbered = enumerate(_read(source, options), start=1)
        for number, (found, offset) in islice(numbered, skipped if index == first else 0, None):
            yield Item(index, number, offset, *_serialize(found, source, options.max_length))


def _read(source: Input, options: ReadOptions) -> Iterator[tuple[Found, int]]:
    line = offset = 0
    try:
        with source.open() as file:
            size = source.size
            for found in READERS[source.format](_unpack(file), options):
                line = getattr(found, "line", line)
                if size:
                    share = getattr(found, "share", None)
                    offset = int(share * size) if share else file.tell()
                yield found, offset
    except MemoryError:
        raise
    except Exception as error:  # each library has errors of its own for a damaged file
        if isinstance(error, OSError) and error.errno not in (None, *UNREADABLE):
            raise  # the machine's fault, not the file's: --resume can try again
        reason = str(error) if type(error) in OUR_ERRORS else f"not {source.format} ({error})."
        extent = "The rest of the file" if line else "The file"
        yield Problem(line + 1, f"{reason} {extent} is not read."), offset


def _unpack(file: IO[bytes]) -> IO[bytes]:
    buffered = file if isinstance(file, BufferedReader) else BufferedReader(file)  # type: ignore[type-var]
    is_packed = buffered.peek(2).startswith(GZIP_MAGIC)
    return cast(IO[bytes], gzip.open(buffered)) if is_packed else buffered


def _serialize(found: Found, source: Input, max_length: int) -> tuple[str, str, bytes]:
    if isinstance(found, Note):
        return NOTE, "", f"{source.name}: {found.message}".encode(errors="replace")
    reject: dict[str, object] = {}
    if isinstance(found, Row):
        record = found.columns.arrange(found.fields, source.name + found.place)
        line, reason = found.line, check_text(record["text"], max_length)
        try:
            if not reason:
                return DOCUMENT, record["text"], to_json(record).encode()
        except UnicodeEncodeError as error:
            reason = _explain_surrogate(error.object[error.start])
            if source.format == "text":
                line += line_at(record["text"], record["text"].find(DAMAGE)) - 1
        reject["id"] = record["id"]
        found = Problem(line, reason, to_json(found.fields))
    reject = {"file": source.name, "line": found.line, "reason": found.reason} | reject
    reject["excerpt"] = found.excerpt[:MAX_EXCERPT]
    return REJECT, "", to_json(reject).encode(errors="replace")


def _explain_surrogate(character: str) -> str:
    if character == DAMAGE:
        return "damaged bytes. If the whole file is misread, give --encoding."
    return f"a lone surrogate, U+{ord(character):04X}, which is half of a character."
