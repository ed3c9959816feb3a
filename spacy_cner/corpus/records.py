"""The records of a JSON file, whether it has one a line, an array of them, or both."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from .source import Source, quoted

TEXT_KEYS = ("text", "data", "sentence", "originaltext", "content", "context", "raw_text", "sent")
TOKENS_KEYS = ("tokens", "words", *TEXT_KEYS)
SPANS_KEYS = (
    *("ents", "spans", "entities", "entity", "entity_list", "entity_mentions", "mentions"),
    *("label", "labels", "annotations", "annotation", "ner", "tags"),
)
_START = re.compile(r"""\s*(\{\s*["'}]|\[\s*(\{\s*["'}]|\[\s*"|\]\s*\Z)|\["[^\n]*",\s*\{)""")
_BETWEEN = re.compile(r"[\s,\ufeff]*")  # files joined end to end keep their byte-order marks
_ARRAY = re.compile(r"\[\s*[{\[\]]")
_LINE_END = re.compile(r"\r\n?|\n")


class Record(NamedTuple):
    fields: dict[str, Any]  # by their names in lower case
    line: int
    name: str  # "record 7: " if it shares its line, to put before a message

    @property
    def text(self) -> str | None:
        return next((x for x in map(self.fields.get, TEXT_KEYS) if isinstance(x, str)), None)

    @property
    def tokens(self) -> list[str] | None:
        lists = (x for x in map(self.fields.get, TOKENS_KEYS) if isinstance(x, list))
        return next((x for x in lists if all(isinstance(token, str) for token in x)), None)


def is_json(text: str) -> bool:
    return bool(_START.match(text))


def read_records(source: Source) -> list[Record]:
    values = list(_read_values(source))
    if len(values) == 1 and (wrapped := _unwrap(values[0][0])):
        values = [(value, values[0][1]) for value in wrapped]
    share_lines = len({line for _, line in values}) < len(values)
    records = []
    for number, (value, line) in enumerate(values, start=1):
        name = f"record {number}: " if share_lines else ""
        match value:
            case dict():
                records.append(Record(lower_keys(value), line, name))
            case [str(text), dict(fields)]:  # as spaCy's examples are written
                records.append(Record(lower_keys(fields) | {"text": text}, line, name))
            case None:  # as NER Annotator writes a text that was skipped
                source.note(line, f"{name}skipped, as it is null")
            case _:
                raise source.error(line, f"{name}expected a JSON object, not {quoted(value)}.")
    return records


def lower_keys(fields: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in fields.items()}


def _unwrap(value: Any) -> list[Any] | None:
    """The records of a file such as `{"version": 1, "data": [...]}`."""
    if not isinstance(value, dict):
        return None
    fields = lower_keys(value)
    if Record(fields, 0, "").tokens or any(
        isinstance(fields.get(k), str | dict) for k in TEXT_KEYS
    ):
        return None
    lists = [each for each in value.values() if isinstance(each, list) and each]
    lists = [each for each in lists if isinstance(each[0], dict | list)]
    is_document = "annotation_id" in value
    return lists[0] if len(lists) == 1 and not is_document else None


def _read_values(source: Source) -> Iterator[tuple[Any, int]]:
    """Each value, or each item of an array, and the line on which it starts."""
    text, decoder = source.text, json.JSONDecoder(strict=False)
    place, counted, line, in_array = 0, 0, 1, False
    while (place := _skip_between(text, place)) < len(text):
        line, counted = line + len(_LINE_END.findall(text, counted, place)), place
        if text[place] == "]" if in_array else _ARRAY.match(text, place):
            place, in_array = place + 1, not in_array
            continue
        try:
            value, place = decoder.raw_decode(text, place)
        except json.JSONDecodeError as error:
            raise source.error(
                line,
                f"this record is not valid JSON: {error.msg.removesuffix(' at')} at line "
                f"{error.lineno}, column {error.colno}. Correct it, or export the file again.",
            ) from None
        except ValueError:
            raise source.error(line, "a number in this record is too long. Quote it.") from None
        yield value, line
    if in_array:
        raise source.error(line, "the file ends before its array does. Export or copy it again.")


def _skip_between(text: str, place: int) -> int:
    between = _BETWEEN.match(text, place)
    return between.end() if between else place
