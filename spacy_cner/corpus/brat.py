"""brat's standoff format: a `.txt` file, and an `.ann` file of offsets beside it."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from pathlib import Path

from ..annotation import LabelledText
from .source import Source, quoted
from .validation import Claim, Counting, Draft, validate

_SPAN = re.compile(
    r"\s*T\S*\s+(?P<label>\S+)\s+(?P<places>\d{1,18} \d{1,18}(?:;\d{1,18} \d{1,18})*)"
    r"(?:[\t ](?P<quote>.*))?"
)
# Relations, events, attributes, normalisations, notes and equivalences.
_OTHER_ANNOTATION = re.compile(r"\s*([REAMN#]\d\S*|\*)\s+[!-~]")


def is_brat(source: Source) -> bool:
    """YEDDA's files end in `.ann` too, but have the text in them."""
    if source.path.suffix.lower() != ".ann":
        return False
    lines = source.sample[:5]
    return not lines or any(_SPAN.fullmatch(x) or _OTHER_ANNOTATION.match(x) for x in lines)


def _find_text(annotations: Path) -> Path | None:
    candidates = (annotations.with_suffix(suffix) for suffix in (".txt", ".TXT"))
    return next((path for path in candidates if path != annotations and path.is_file()), None)


def read_brat(source: Source) -> Iterator[LabelledText]:
    path = _find_text(source.path)
    if path is None:
        missing = source.path.with_suffix(".txt").name
        raise source.error(None, f"its text, {missing}, is missing. Put the two in one folder.")
    document = Source.open(path, source.encoding)
    claims = []
    for number, line in source.filled_lines():
        if span := _SPAN.fullmatch(line):
            claims.append(_read_span(span, number))
        elif not _OTHER_ANNOTATION.match(line):
            source.lose(number, f"{quoted(line)} is no brat annotation")
    draft = Draft(document.text, claims, None, after_bom=document.data.startswith(BOM_UTF8))
    return validate([draft], source, Counting())


def _read_span(span: re.Match[str], number: int) -> Claim:
    offsets = [int(offset) for offset in re.split("[ ;]", span["places"])]
    in_pieces = len(offsets) > 2
    start, end = (min(offsets), max(offsets)) if in_pieces else offsets
    quote = (span["quote"] or "").strip("\t") or None
    return Claim(start, end, span["label"], quote, number, in_pieces)
