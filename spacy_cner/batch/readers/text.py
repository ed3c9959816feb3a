"""Plain text: a document a file, or a line."""

from collections.abc import Iterator
from typing import IO

from ...files import decode_stream, stream_lines
from ..columns import Columns
from . import Found, Note, ReadOptions, Row

COLUMNS = Columns("text", "id")


def read_text(file: IO[bytes], options: ReadOptions) -> Iterator[Found]:
    pieces = decode_stream(file, options.encoding)
    rows = _by_line(pieces, options) if options.lines else _whole(pieces, options)
    for row in rows:
        if row.line == 1 and row.fields["text"].startswith('{"'):
            yield Note("read as plain text. If it is JSON, add --format jsonl.")
        yield row


def _by_line(pieces: Iterator[str], options: ReadOptions) -> Iterator[Row]:
    for number, line in enumerate(stream_lines(pieces, options.max_length), start=1):
        if line.strip():
            yield Row(number, {"text": line.rstrip("\r\n")}, COLUMNS, f":{number}")


def _whole(pieces: Iterator[str], options: ReadOptions) -> Iterator[Row]:
    text = ""
    for piece in pieces:
        text += piece
        if len(text) > options.max_length:
            break
    yield Row(1, {"text": text}, COLUMNS, "")
