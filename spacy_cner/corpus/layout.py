"""Working out which column of a file holds the tokens, and which the tags."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from .source import SAMPLE_LINES
from .tags import OUTSIDE, Tag, parse_tag

WHITE_SPACE = "\t"  # as a delimiter: tabs or, in a line that has none, spaces
DELIMITERS = (",", ";", "|", WHITE_SPACE)  # white space last, as it also fits "王, B-PER"
NEARLY_ALL = 0.9
MAX_ROW_CHARACTERS = 10_000
PHRASE_LABELS = {"NP", "VP"}  # of CoNLL's column of syntactic chunks
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_WITH_POSITION = re.compile(r".[0-9]+")
_LANGUAGE = re.compile("[a-z][a-z-]+:")
_HAN = re.compile("[\u3400-\u9fff]")

Rows = list[tuple[list[str], int]]  # the cells of each different line, and how often it occurs


class Row(NamedTuple):
    token: str
    tags: tuple[Tag, ...]  # none if they are missing or unreadable


class Layout(NamedTuple):
    delimiter: str
    width: int
    token_column: int
    tag_columns: list[int]
    has_positions: bool  # Weibo writes each character's position in its word after it
    prefix: str  # WikiANN writes its language before each token

    def read_row(self, line: str) -> Row:
        cells = split_cells(line, self.delimiter)
        lacks_token = len(cells) == 1 or line.startswith(" ") or "  " in line
        if len(cells) == self.width - 1 and self.delimiter not in line and lacks_token:
            filled = [*cells[: self.token_column], " ", *cells[self.token_column :]]
            cells = filled if self._read_tags(filled, 0) else cells
        if self._has_spaced_label(cells, line):
            cells[self.width - 1 :] = [" ".join(cells[self.width - 1 :])]
        surplus = len(cells) - self.width
        tags = self._read_tags(cells, 0)
        token = "".join(cells[self.token_column : self.token_column + 1])
        if not tags and (tags := self._read_tags(cells, surplus)) and surplus > 0:
            # The token has the delimiter in it, or is the delimiter.
            pieces = cells[self.token_column : self.token_column + surplus + 1]
            if token or not any(pieces):
                joint = self.delimiter if self.delimiter in line else " "
                token = joint.join(filter(None, pieces) if token else pieces)
        token = token.removeprefix("\ufeff") or token  # where two files were joined
        token = token.removeprefix(self.prefix)
        if self.has_positions:
            token = token[:1] + token[1:].rstrip("0123456789")
        return Row(token or " ", tags)

    def _has_spaced_label(self, cells: list[str], line: str) -> bool:
        """As in `总 B-Job Title`, when spaces part the columns too."""
        last = self.width - 1
        if len(cells) <= self.width or self.delimiter in line or self.tag_columns[-1] != last:
            return False
        return parse_tag(cells[last]) not in (None, OUTSIDE) and not parse_tag(cells[-1])

    def _read_tags(self, cells: list[str], shift: int) -> tuple[Tag, ...]:
        places = [column + shift for column in self.tag_columns]
        if self.token_column in places or min(places) < 0 or max(places) >= len(cells):
            return ()
        tags = tuple(filter(None, (parse_tag(cells[place]) for place in places)))
        return tags if len(tags) == len(places) else ()


def split_cells(line: str, delimiter: str) -> list[str]:
    """Without the empty cells at the end. Only ASCII spaces are padding: U+3000 is a token."""
    if len(line) > MAX_ROW_CHARACTERS:
        return [line]
    if delimiter != WHITE_SPACE:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        cells = cells if len(cells) > 1 else line.split(delimiter)  # a bare quote is a token
    elif "\t" in (line := line.rstrip("\t ")):
        cells = unquote(line.split("\t"))
    else:
        cells = unquote([cell for cell in unquote([line])[0].split(" ") if cell])
    cells = [cell.strip(" ") for cell in cells]
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def unquote(cells: list[str]) -> list[str]:
    """Undoes what a spreadsheet does: it quotes commas and quotes, or else every cell."""
    matches = [_QUOTED.fullmatch(cell) for cell in cells]
    every = len(cells) > 1 and all(
        match or not cell or cell.isdigit() for cell, match in zip(cells, matches, strict=True)
    )
    return [
        match[1].replace('""', '"') if match and (every or {'"', ","} & set(match[1])) else cell
        for cell, match in zip(cells, matches, strict=True)
    ]


def find_layout(lines: Iterable[str]) -> Layout | None:
    """None if too few of the lines have a token and a tag."""
    counts = Counter(lines)
    sample = counts.most_common(SAMPLE_LINES)
    fits = {each: _count_tagged(_split_rows(sample, each)) for each in DELIMITERS}
    delimiter = next(each for each in DELIMITERS if fits[each] >= NEARLY_ALL * max(fits.values()))
    rows = _split_rows(counts.items(), delimiter)
    tagged = [(cells, count) for cells, count in rows if _has_tag(cells)]
    n_rows = sum(count for cells, count in rows if not cells[0].startswith("#"))
    if not tagged or 3 * _count_tagged(tagged) < n_rows:
        return None
    widths: Counter[int] = Counter()
    for cells, count in tagged:
        widths[len(cells)] += count
    width = max(widths, key=widths.__getitem__)
    columns: list[Counter[str]] = [Counter() for _ in range(width)]
    for cells, count in tagged:
        if len(cells) == width:
            for column, cell in zip(columns, cells, strict=True):
                column[cell] += count
    tag_columns = _find_tag_columns(columns)
    others = [index for index in range(width) if index not in tag_columns]
    if not tag_columns or not others:
        return None
    token_column = max(others, key=lambda index: _rank_as_tokens(columns[index]))
    tokens = columns[token_column]
    has_positions = _share(tokens, filter(_WITH_POSITION.fullmatch, tokens)) > NEARLY_ALL
    languages = {token.partition(":")[0] + ":" for token in tokens}
    prefix = languages.pop() if len(languages) == 1 and _LANGUAGE.match(min(tokens)) else ""
    return Layout(delimiter, width, token_column, tag_columns, has_positions, prefix)


def _split_rows(counts: Iterable[tuple[str, int]], delimiter: str) -> Rows:
    rows = ((split_cells(line, delimiter), count) for line, count in counts)
    return [(cells, count) for cells, count in rows if cells and "-DOCSTART-" not in cells]


def _has_tag(cells: list[str]) -> bool:
    return len(cells) > 1 and any(map(parse_tag, reversed(cells)))


def _count_tagged(rows: Rows) -> int:
    return sum(count for cells, count in rows if _has_tag(cells))


def _share(column: Counter[str], cells: Iterable[str]) -> float:
    return sum(column[cell] for cell in cells) / column.total()


def _find_tag_columns(columns: list[Counter[str]]) -> list[int]:
    """Those of entities, if that tells them from parts of speech and chunks, or else the last."""
    found = {
        index: set(filter(None, map(parse_tag, column)))
        for index, column in enumerate(columns)
        if _share(column, filter(parse_tag, column)) > 0.5
    }
    labelled = [index for index, tags in found.items() if tags != {OUTSIDE}]
    of_entities = [
        index
        for index in labelled
        if OUTSIDE in found[index] and PHRASE_LABELS.isdisjoint(tag.label for tag in found[index])
    ]
    return of_entities or labelled[-1:] or list(found)[-1:]


def _rank_as_tokens(column: Counter[str]) -> tuple[bool, bool]:
    """The first column with Chinese in it, or else the first that is not all numbers."""
    return any(map(_HAN.search, column)), not all(cell.isdigit() for cell in column)
