"""The formats: their names, how each is recognised, and its reader."""

from collections.abc import Callable, Iterable
from functools import partial

from ..annotation import LabelledText
from .brat import is_brat, read_brat
from .columns import read_columns
from .docbin import ZLIB_HEADER, read_docbin
from .inline import is_inline, read_inline
from .label_studio import is_label_studio, read_label_studio
from .marks import BOSON, YEDDA, read_marked
from .piped import is_piped, read_piped
from .records import Record, is_json, read_records
from .sequences import (
    find_sequence_columns,
    find_tags_key,
    read_sequence_lines,
    read_sequence_records,
)
from .source import Source
from .span_records import read_span_records, recognise_records

READERS: dict[str, Callable[[Source], Iterable[LabelledText]]] = {
    "columns": read_columns,
    "inline": read_inline,
    "sequences": read_sequence_lines,
    "yedda": partial(read_marked, YEDDA),
    "boson": partial(read_marked, BOSON),
    "brat": read_brat,
    "spacy": read_docbin,
    "cmeee": read_piped,
}
JSON_FORMATS = (
    "jsonl",
    "cluener",
    "cmeee",
    "doccano",
    "prodigy",
    "label-studio",
    "spans",
    "sequences",
)
FORMATS = sorted({*READERS, *JSON_FORMATS})
ARCHIVE_HEADERS = (
    b"PAR1\x15",
    b"PK\x03\x04",
    b"\x1f\x8b",
    b"\xd0\xcf\x11\xe0",
    b"Rar!",
    b"7z\xbc\xaf",
)


def read_source(source: Source, format: str | None) -> tuple[str, list[LabelledText]]:
    """The format, recognised from the content if none is given, and the texts."""
    if source.data.startswith(ARCHIVE_HEADERS):
        raise source.error(
            None, "an archive, a workbook or Parquet. Unpack it, or save it as text."
        )
    format = format or _recognise(source)
    if format in READERS and not (format in JSON_FORMATS and is_json(source.text)):
        return format, list(READERS[format](source))
    records = read_records(source)
    format = format or _recognise_json(records)
    if format == "label-studio":
        return format, list(read_label_studio(records, source))
    if format == "sequences":
        return format, read_sequence_records(records, source)
    return format, read_span_records(records, source, format)


def _recognise(source: Source) -> str | None:
    """None for JSON, whose records tell the format."""
    if source.data.startswith(ZLIB_HEADER) or source.path.suffix.lower() == ".spacy":
        return "spacy"
    sample = source.sample
    # JSON under a title or a code fence is refused as JSON, which names the line to delete.
    if any(is_json("\n".join(sample[start : start + 3])) for start in range(3)):
        return None
    if is_brat(source):
        return "brat"
    if YEDDA.are_in(source.text):
        return "yedda"
    if is_piped(source.text):
        return "cmeee"
    if is_inline(sample):
        return "inline"
    if find_sequence_columns(sample):
        return "sequences"
    return "boson" if BOSON.are_in("\n".join(sample)) else "columns"


def _recognise_json(records: list[Record]) -> str:
    # Ours first: it keeps its input's fields, which may be another tool's.
    if all("ents" in record.fields for record in records):
        return "jsonl"
    if is_label_studio(records):
        return "label-studio"
    return "sequences" if find_tags_key(records) else recognise_records(records)
