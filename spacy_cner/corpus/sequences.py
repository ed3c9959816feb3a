"""A sentence's tokens, and then its tags: two cells of a line, or two lists in a JSON record."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ..annotation import LabelledText
from ..wording import count_of
from .layout import Row, split_cells, unquote
from .records import SPANS_KEYS, Record
from .sentences import Sentence, label_sentences
from .source import Source, quoted
from .tags import parse_tag

TAGS_KEYS = ("ner_tags", *SPANS_KEYS)
# With fewer tags, a cell may be one of a file of columns.
TELLING_TAGS = 3
_BETWEEN = re.compile("[ \x02]")  # PaddleNLP parts tokens, and tags, with U+0002
_parse_tag = lru_cache(1000)(parse_tag)


class _Columns(NamedTuple):
    delimiter: str
    tokens: int
    tags: int


def pair_tags(
    tokens: Sequence[str], tags: Sequence[Any], line: int, source: Source, text: str | None = None
) -> Iterator[Sentence]:
    """One sentence, or nothing if it cannot be read."""
    parsed = [_parse_tag(tag) if isinstance(tag, str) else None for tag in tags]
    if len(tokens) != len(tags):
        counts = f"{count_of(len(tokens), 'token')} and {count_of(len(tags), 'tag')}"
        source.lose(line, f"{quoted(''.join(tokens))} has {counts}, and was left out")
    elif None in parsed:
        bad = quoted(tags[parsed.index(None)])
        source.lose(line, f"{bad} is no tag such as O or B-PER, and its sentence was left out")
    elif tokens:
        pairs = zip(tokens, filter(None, parsed), strict=True)
        yield Sentence(
            [Row(token or " ", (tag,)) for token, tag in pairs], [line] * len(tags), text
        )


def find_sequence_columns(lines: Iterable[str]) -> _Columns | None:
    """None unless a third of the lines agree on them."""
    votes = Counter(map(_find_columns, lines))
    columns = max(filter(None, votes), key=votes.__getitem__, default=None)
    return columns if 3 * votes[columns] >= votes.total() else None


def _find_columns(line: str) -> _Columns | None:
    for delimiter in "\t,;":
        cells = dict(enumerate(_split_line(line, delimiter)))
        for column, tags in enumerate(map(_BETWEEN.split, cells.values())):
            if len(cells) > 1 and len(tags) >= TELLING_TAGS and all(map(_parse_tag, tags)):
                del cells[column]
                misfit = {c: abs(len(_split_tokens(cells[c], tags)) - len(tags)) for c in cells}
                # The last of equals, since an id comes first.
                return _Columns(delimiter, min(reversed(misfit), key=misfit.__getitem__), column)
    return None


def _split_line(line: str, delimiter: str) -> list[str]:
    return unquote(line.split("\t")) if delimiter == "\t" else split_cells(line, delimiter)


def _split_tokens(cell: str, tags: Sequence[Any]) -> Sequence[str]:
    """Its characters, unless it is written with something between the tokens."""
    if len(cell) == len(tags) or not _BETWEEN.search(cell):
        return cell
    return cell.split("\x02") if "\x02" in cell else cell.strip(" ").split(" ")


def read_sequence_lines(source: Source) -> list[LabelledText]:
    columns = find_sequence_columns(source.sample)
    if columns is None:
        raise source.error(None, "expected a sentence, a tab, and a tag for each of its tokens.")
    return label_sentences(_read_lines(source, columns), source)


def _read_lines(source: Source, columns: _Columns) -> Iterator[Sentence]:
    for number, line in source.filled_lines():
        cells = dict(enumerate(_split_line(line, columns.delimiter)))
        tags = _BETWEEN.split(cells.get(columns.tags, "").strip())
        if any(map(_parse_tag, tags)):
            tokens = _split_tokens(cells.get(columns.tokens, ""), tags)
            yield from pair_tags(tokens, tags, number, source)
        elif any(cells.values()):
            source.note(number, f"skipped {quoted(line)}, which has no tag")


def find_tags_key(records: Sequence[Record]) -> str | None:
    """Of a list that has a tag, or a number that stands for one, for each token."""
    for record in records:
        for key in TAGS_KEYS:
            match record.fields.get(key):
                case [dict() | list(), *_]:
                    return None
                case [first, *_] as tags if len(tags) == len(_find_tokens(record, tags)):
                    if _parse_tag(first) if isinstance(first, str) else record.tokens:
                        return key
    return None


def _find_tokens(record: Record, tags: Sequence[Any]) -> Sequence[str]:
    return record.tokens or _split_tokens(record.text or "", tags)


def read_sequence_records(records: Sequence[Record], source: Source) -> list[LabelledText]:
    return label_sentences(_read_records(records, find_tags_key(records), source), source)


def _read_records(records: Sequence[Record], key: str | None, source: Source) -> Iterator[Sentence]:
    for record in records:
        match record.fields.get(key or ""):
            case [int(), *_]:
                raise source.error(
                    record.line,
                    f"{record.name}its tags are numbers, whose names are not in the file. "
                    "Export it with names such as O and B-PER.",
                )
            case list(tags):
                text = record.text if record.tokens else None
                yield from pair_tags(_find_tokens(record, tags), tags, record.line, source, text)
            case _:
                source.note(record.line, f"{record.name}skipped, as it has no list of tags")
