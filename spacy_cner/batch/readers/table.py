"""What CSV files and worksheets share: a header, perhaps below a title, and rows under it."""

from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile, islice, zip_longest
from statistics import median_high
from typing import Any, NamedTuple

from ..columns import choose_columns, list_names, text_candidates
from ..fields import Record, free_name
from . import Found, Note, Problem, ReadOptions, Row

SAMPLE_ROWS = 30


class NoTextColumn(ValueError):
    pass


class Cells(NamedTuple):
    line: int
    values: Sequence[Any]  # "" for an empty cell

    @property
    def names(self) -> list[str]:
        return [str(value).strip() for value in self.values]

    @property
    def width(self) -> int:
        """Up to the last cell that is not empty."""
        return max((number for number, name in enumerate(self.names, 1) if name), default=0)


def find_header(sample: Sequence[Cells | Problem], options: ReadOptions) -> Cells | None:
    """The first row that names a text column and is neither a title nor data."""
    rows = [row for row in sample if isinstance(row, Cells) and row.width]
    fitting = [
        row
        for row in rows
        if (found := text_candidates(row.names, options.text_column))
        and (row is rows[0] or not _looks_like_data(row, found[0], rows))
    ]
    # A title, or a row of details such as `内容,新闻`, is narrower than most rows.
    usual = median_high([row.width for row in rows] or [0])
    return max(fitting, key=lambda row: min(row.width, usual), default=None)


def _looks_like_data(row: Cells, name: str, rows: Sequence[Cells]) -> bool:
    """Whether the name is only a value, as `text` may be in a column of types."""
    if any(cell.replace(".", "").isdigit() and len(cell) != 4 for cell in row.names):  # not years
        return True
    column = row.names.index(name)
    below = [other.names for other in rows if other.line > row.line and other.names != row.names]
    return any(names[column : column + 1] == [name] for names in below)


def is_headless(options: ReadOptions) -> bool:
    return (options.text_column or "").isdecimal()


def read_table(
    rows: Iterator[Cells | Problem], options: ReadOptions, *, sheet: str | None = None
) -> Iterator[Found]:
    """`sheet` is given for a worksheet, and goes in the ids of rows that have none."""
    rows = (row for row in rows if isinstance(row, Problem) or row.width)
    sample = list(islice(rows, SAMPLE_ROWS))
    if not any(isinstance(row, Cells) for row in sample):
        yield from (row for row in sample if isinstance(row, Problem))
        if next(rows, None):
            raise ValueError("this is no table.")
        return
    header = _choose_header(sample, options)
    # Two columns of one name are two candidates.
    columns = choose_columns(header.names, options.text_column, options.id_column)
    headings = _make_unique(header.names)
    if header.line > sample[0].line:
        yield Note(f"the header is row {header.line}{sheet or ''}; what is above it is left out.")
    for row in dropwhile(lambda row: row.line <= header.line, chain(sample, rows)):
        if isinstance(row, Problem):
            yield row
        elif sheet is None and any(map(str.strip, row.values[len(headings) :])):
            reason = f"{len(row.values)} cells under a header of {len(headings)}. Quote the text."
            yield Problem(row.line, reason, str(row.values))
        elif len(headings) == 1 or row.values != header.values:  # joined files repeat it
            fields = _to_fields(row, headings)
            if columns.text in fields or sheet is not None:
                # A sheet omits the empty cells at a row's end, and makes a number of 666.
                fields[columns.text] = str(fields.get(columns.text, ""))
            yield Row(row.line, fields, columns, f"{sheet or ''}:{row.line}")


def _choose_header(sample: Sequence[Cells | Problem], options: ReadOptions) -> Cells:
    widest = max((row for row in sample if isinstance(row, Cells)), key=lambda row: row.width)
    if is_headless(options):
        return Cells(0, [str(number + 1) for number in range(len(widest.values))])
    if header := find_header(sample, options):
        return header
    raise NoTextColumn(
        f"the text column is none of {list_names(widest.names)}. Name it with --text-column, "
        "or give its number if there is no header."
    )


def _make_unique(names: Sequence[str]) -> list[str]:
    unique: list[str] = []
    taken: set[str] = set()
    for name in names:
        unique.append(name and free_name(name, taken))
        taken.add(unique[-1])
    return unique


def _to_fields(row: Cells, headings: Sequence[str]) -> Record:
    fields = {}
    for number, (heading, value) in enumerate(zip_longest(headings, row.values, fillvalue=""), 1):
        if heading and number <= len(row.values):
            fields[heading] = value
        elif value != "":
            fields[free_name(f"column_{number}", headings)] = value
    return fields
