"""Excel workbooks: every sheet that has a text column."""

import warnings
from collections.abc import Iterator
from datetime import datetime, time
from typing import IO, Any
from zipfile import ZipFile

from . import Found, Note, ReadOptions, seekable
from .table import Cells, NoTextColumn, read_table

MAX_UNPACKED = 4_000_000_000  # bytes


def read_xlsx(file: IO[bytes], options: ReadOptions) -> Iterator[Found]:
    from openpyxl import load_workbook

    warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are not read
    with seekable(file) as packed:
        if sum(part.file_size for part in ZipFile(packed).infolist()) > MAX_UNPACKED:
            raise ValueError(f"a workbook may unpack to {MAX_UNPACKED:,} bytes. Save it as CSV.")
        sheets = load_workbook(packed, read_only=True, data_only=True, keep_links=False).worksheets
        without_text, has_rows = [], False
        for sheet in sheets:
            place = f"[{sheet.title}]" if len(sheets) > 1 else ""
            try:
                for found in read_table(_read_cells(sheet), options, sheet=place):
                    has_rows = True
                    yield found
            except NoTextColumn as error:
                without_text.append((sheet.title, error))
    for title, reason in without_text:
        if not has_rows:
            raise reason
        yield Note(f"the sheet '{title}' is left out: it has no text column.")


def _read_cells(sheet: Any) -> Iterator[Cells]:
    from openpyxl.utils.escape import unescape

    def to_value(cell: Any) -> Any:
        if isinstance(cell, datetime) and cell.time() == time():
            return cell.date()
        if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
            return int(cell)
        return "" if cell is None else unescape(cell) if isinstance(cell, str) else cell

    sheet.reset_dimensions()  # some programs write wrong ones, which would hide rows
    for number, cells in enumerate(sheet.iter_rows(values_only=True), start=1):
        yield Cells(number, [to_value(cell) for cell in cells])
