"""A record's fields as JSON, which is how they pass from any input to any output."""

import json
from base64 import b64encode
from collections.abc import Container
from typing import Any

Record = dict[str, Any]
OWN_FIELDS = ("id", "text", "ents")
# JSON may hold these raw, but `str.splitlines` and some editors end a line at them.
LINE_SEPARATORS = "\x85\u2028\u2029"


def _spell(value: object) -> str:
    return b64encode(value).decode() if isinstance(value, bytes) else str(value)


_encoder = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_spell)


def to_json(value: Any) -> str:
    """On one line. NaN and infinity, which JSON lacks, become null."""
    try:
        line = _encoder.encode(value)
    except ValueError:
        lenient = json.dumps(value, default=_spell)
        line = _encoder.encode(json.loads(lenient, parse_constant=lambda name: None))
    for separator in LINE_SEPARATORS:
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line


def to_text(value: Any) -> str:
    """For a column that holds only text."""
    return value if isinstance(value, str) else to_json(value)


def free_name(name: str, taken: Container[str]) -> str:
    """Where an input's field goes when the output needs its name."""
    while name in taken:
        name = f"input_{name}"
    return name


def check_text(text: object, max_length: int) -> str:
    """Why the model cannot take this text, or "" if it can."""
    if text is None:
        return "the text is null or missing."
    if not isinstance(text, str):
        return f"the text is of type {type(text).__name__}, not a string."
    if len(text) > max_length:
        return f"a document may have {max_length:,} characters at most. Split it, or use --lines."
    return ""
