"""CSV and TSV, whatever the separator."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

from ...files import decode_stream, stream_lines
from . import Found, Problem, ReadOptions
from .table import SAMPLE_ROWS, Cells, find_header, is_headless, read_table

MAX_ROW = 30_000_000  # characters
MAX_READ_AGAIN = 3_000_000  # lines; with no bound, stray quotes could take quadratic time
# The last occurs in no text, so that a lone column may hold any of the others.
SEPARATORS = "\t,;|，\udc00"
LONE_COLUMN = SEPARATORS[-1]


def read_csv(file: IO[bytes], options: ReadOptions) -> Iterator[Found]:
    csv.field_size_limit(max(MAX_ROW, csv.field_size_limit()))
    lines = stream_lines(decode_stream(file, options.encoding), MAX_ROW)
    first_lines = list(islice(lines, SAMPLE_ROWS))
    separator, spaced = _find_dialect(first_lines, options)
    return read_table(_parse(chain(first_lines, lines), separator, spaced), options)


def _find_dialect(lines: list[str], options: ReadOptions) -> tuple[str, bool]:
    """The separator that gives the widest header, and whether a space follows it."""
    samples = {separator: list(_parse(lines, separator, False)) for separator in SEPARATORS}
    headers = {
        separator: header
        for separator, sample in samples.items()
        if not is_headless(options) and (header := find_header(sample, options))
    }
    if not headers:
        return max(SEPARATORS, key=lambda each: _count_even_rows(samples[each])), False
    separator = min(headers, key=lambda each: (-len(headers[each].values), headers[each].line))
    _, *others = headers[separator].values
    if not others:
        return LONE_COLUMN, False
    return separator, all(cell.startswith(" ") for cell in others)


def _count_even_rows(sample: list[Cells | Problem]) -> int:
    lengths = [len(row.values) for row in sample if isinstance(row, Cells)]
    return max((lengths.count(length) for length in lengths if length > 1), default=0)


def _parse(lines: Iterable[str], separator: str, spaced: bool) -> Iterator[Cells | Problem]:
    """A stray quote spoils only its own line: the lines that it swallowed are read again."""
    source, again = iter(lines), deque[str]()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        length = 0
        while line := again.popleft() if again else next(source, ""):
            length = len(line) + (length if taken else 0)
            taken.append(line)
            if length > MAX_ROW:
                raise csv.Error(f"a row may have {MAX_ROW:,} characters at most")
            yield line

    number, width, n_read_again = 1, 0, 0
    while True:
        try:
            for values in csv.reader(
                feed(), delimiter=separator, skipinitialspace=spaced, strict=True
            ):
                if len(taken) > 1 and _are_rows(taken, separator, width):
                    raise csv.Error("a quote is left open")
                yield Cells(number, values)
                number, width = number + len(taken), max(width, len(values))
                taken.clear()
            return
        except csv.Error as error:
            line, *swallowed = taken
            again.extendleft(reversed(swallowed))
            taken.clear()
            n_read_again += len(swallowed)
            if n_read_again > 100 * number + MAX_READ_AGAIN:
                raise ValueError("too many quotes are left open.") from None
            # These are often written with no quoting at all.
            if separator in ("\t", LONE_COLUMN) and len(line) <= MAX_ROW:
                yield Cells(number, line.rstrip("\r\n").split(separator))
            else:
                yield Problem(number, f"broken CSV ({error}).", line)
            number += 1


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether lines of TSV between two quotes are each a whole row."""
    return separator == "\t" and width > 1 and all(x.count("\t") == width - 1 for x in lines)
