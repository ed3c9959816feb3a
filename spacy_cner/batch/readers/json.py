"""JSON: a record a line, an array of records, or records one after another."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any, NamedTuple, cast

from ...files import decode_stream, stream_lines
from ..columns import Columns, choose_columns, list_names, text_candidates
from . import Found, Note, Problem, ReadOptions, Row

MAX_RECORD = 100_000_000  # characters; the longest text fits even when written as \u escapes
MAX_DEPTH = 100
SAMPLE_RECORDS = 100
TOO_LONG = f"a record may have {MAX_RECORD:,} characters of JSON at most."
TOO_DEEP = f"a record may be nested {MAX_DEPTH} deep at most."
# An array of records, or an object whose opening brace is alone on its line.
SPANS_LINES = re.compile(r"\s*(\[\s*[{\"]|\[\s*\]\s*\Z|\{[ \t]*[\r\n]\s*\")")
ARRAY_ON_A_LINE = re.compile(r"\s*\[.*\][ \t\r]*\n\s*[\[{]")  # and more lines after it
OPENING, BETWEEN = re.compile(r"\s*\[?"), re.compile(r"[\s,\]]*")
# An error this near the end of what has been read may be only for want of the rest.
LONGEST_TOKEN = 16

_decoder = json.JSONDecoder(strict=False)  # which lets a string hold a raw tab


class Value(NamedTuple):
    line: int
    number: int  # the line, or the place in an array
    value: Any


def read_json(file: IO[bytes], options: ReadOptions) -> Iterator[Found]:
    pieces = decode_stream(file, options.encoding)
    first = next(pieces, "")
    spans_lines = SPANS_LINES.match(first) and not ARRAY_ON_A_LINE.match(first)
    parse = _parse_sequence if spans_lines else _parse_lines
    values = parse(chain([first], pieces))
    head = list(islice(values, 2))
    if len(head) == 1 and (key := _find_wrapped(head[0], options)):
        yield Note(f"the records are those under {list_names([key])}; any other key is left out.")
        line, _, wrapper = cast(Value, head[0])
        head = [Value(line, number, each) for number, each in enumerate(wrapper[key], start=1)]
    values = chain(head, values)
    sample, columns = _find_columns(values, options)
    for found in chain(sample, values):
        if isinstance(found, Problem):
            yield found
        elif not isinstance(found.value, dict | str):
            yield Problem(found.line, "a record is a JSON object, or a string.")
        elif _is_too_deep(found.value):
            yield Problem(found.line, TOO_DEEP)
        else:
            fields = found.value if isinstance(found.value, dict) else {columns.text: found.value}
            yield Row(found.line, fields, columns, f":{found.number}")


def _find_wrapped(only: Value | Problem, options: ReadOptions) -> str | None:
    """The key of the records in a file such as `{"total": 2, "data": [...]}`."""
    fields = only.value if isinstance(only, Value) and isinstance(only.value, dict) else {}
    lists = [key for key, value in fields.items() if isinstance(value, list) and value]
    others = [key for key in fields if key not in lists]
    keys = [key for key in lists if isinstance(fields[key][0], dict)]
    return keys[0] if len(keys) == 1 and not text_candidates(others, options.text_column) else None


def _find_columns(
    values: Iterator[Value | Problem], options: ReadOptions
) -> tuple[list[Value | Problem], Columns]:
    """The values that had to be read, and the columns of the first that has a text."""
    sample, names = [], []
    for found in islice(values, SAMPLE_RECORDS):
        sample.append(found)
        if isinstance(found, Value) and isinstance(found.value, dict):
            names = list(found.value)
            if text_candidates(names, options.text_column):
                break
    if not names:
        return sample, Columns(options.text_column or "text", options.id_column or "id")
    return sample, choose_columns(names, options.text_column, options.id_column)


def _is_too_deep(value: Any) -> bool:
    level = [] if isinstance(value, str) else [value]
    for _ in range(MAX_DEPTH):
        members = (each.values() if isinstance(each, dict) else each for each in level)
        level = [each for each in chain.from_iterable(members) if isinstance(each, dict | list)]
        if not level:
            return False
    return True


def _explain(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return TOO_DEEP
    return f"broken JSON ({getattr(error, 'msg', error)})."


def _parse_lines(pieces: Iterator[str]) -> Iterator[Value | Problem]:
    for number, line in enumerate(stream_lines(pieces, MAX_RECORD), start=1):
        if len(line) > MAX_RECORD:
            yield Problem(number, TOO_LONG, line)
        elif content := line.strip().removeprefix("\ufeff").removesuffix(","):
            try:
                yield Value(number, number, _decoder.decode(content))
            except (ValueError, RecursionError) as error:
                yield Problem(number, _explain(error), line)


def _parse_sequence(pieces: Iterator[str]) -> Iterator[Value | Problem]:
    window, number = _Window(pieces), 0
    is_array = window.skip(OPENING).endswith("[")
    while True:
        gap = window.skip(BETWEEN)
        if window.at_end():
            if is_array and "]" not in gap:
                yield Problem(window.line, "the array does not end, so the file is cut short.")
            return
        line, number = window.line, number + 1
        try:
            yield Value(line, number, window.take_value())
        except (ValueError, RecursionError) as error:
            reason, excerpt = _explain(error), window.ahead()
            # The next record is the next to start a line with the same indentation.
            _, starts_line, indentation = gap.rpartition("\n")
            if starts_line and window.find(f"\n{indentation}{{"):
                yield Problem(line, f"{reason} Reading goes on at line {window.line + 1}.", excerpt)
            else:
                yield Problem(line, f"{reason} Nothing is read from record {number} on.", excerpt)
                return


class _Window:
    """A place in a stream of text, with as much of what follows as is needed."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces, self._text, self._place = pieces, "", 0
        self.line = 1

    def at_end(self) -> bool:
        return self._place == len(self._text)

    def ahead(self) -> str:
        return self._text[self._place : self._place + 1000]

    def skip(self, pattern: re.Pattern) -> str:
        while (end := pattern.match(self._text, self._place).end()) == len(self._text):  # type: ignore[union-attr]
            if not self._grow():
                break
        return self._move(end)

    def find(self, mark: str) -> bool:
        while (end := self._text.find(mark, self._place)) < 0:
            self._move(max(self._place, len(self._text) - len(mark)))
            if not self._grow():
                return False
        self._move(end)
        return True

    def take_value(self) -> Any:
        while True:
            try:
                value, end = _decoder.raw_decode(self._text, self._place)
            except json.JSONDecodeError as error:
                near_end = len(self._text) - error.pos < LONGEST_TOKEN
                if not ((near_end or error.msg.startswith("Unterminated")) and self._grow()):
                    raise
            else:
                if end < len(self._text) or not self._grow():  # a number may go on
                    self._move(end)
                    return value

    def _move(self, end: int) -> str:
        passed, self._place = self._text[self._place : end], end
        self.line += passed.count("\n")
        return passed

    def _grow(self) -> bool:
        """Double what lies ahead, so that a long record is parsed only a few times."""
        wanted, more = len(self._text) - self._place, ""
        if wanted > MAX_RECORD:
            raise ValueError(TOO_LONG)
        for piece in self._pieces:
            more += piece
            if len(more) > wanted:
                break
        if more:
            self._text, self._place = self._text[self._place :] + more, 0
        return bool(more)
