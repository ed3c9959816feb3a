"""The table of entities, as CSV or xlsx."""

import csv
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from ..batch.outputs.csv import ENCODING, escape_formula
from .collection import Collection

HEADER = ("entity", "label", "mentions", "documents", "mean_score", "spellings", "document_ids")
WIDTHS = (30, 12, 12, 12, 14, 30, 60)
# Excel takes 32,767 UTF-16 units in a cell, and a character may be two.
MAX_CELL = 16_000
MAX_ROWS = 1_048_576

Row = tuple[str | float | None, ...]


def table_rows(collection: Collection) -> Iterator[Row]:
    """A row an entity. Ids that overflow its cell go on in rows with only its name and label."""
    for entity in collection.ranked():
        names = entity.names
        identity = _fit(names[0]), _fit(entity.label)
        figures: Row = entity.mentions, len(entity.passages), entity.mean_score
        figures += (_fit(" / ".join(names)),)
        for cell in _id_cells(collection.ids_of(entity)):
            yield *identity, *figures, cell
            figures = (None,) * len(figures)


def write_csv(collection: Collection, path: Path) -> None:
    with path.open("w", encoding=ENCODING, newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER)
        for row in table_rows(collection):
            writer.writerow([escape_formula(c) if isinstance(c, str) else c for c in row])


def write_xlsx(collection: Collection, path: Path) -> None:
    """Rows that overflow a sheet go on in another."""
    options = {"constant_memory": True, "use_zip64": True}
    with path.open("wb") as file, Workbook(file, options) as book:
        sheet, number = _add_sheet(book), 0
        for row in table_rows(collection):
            number += 1
            if number == MAX_ROWS:
                sheet, number = _add_sheet(book), 1
            for column, cell in enumerate(row):
                # Plain `write` would make formulas and links of some strings.
                if isinstance(cell, str):
                    sheet.write_string(number, column, cell)
                elif cell is not None:
                    sheet.write_number(number, column, cell)


def _add_sheet(book: Workbook) -> Worksheet:
    count = len(book.worksheets())
    sheet = book.add_worksheet(f"Entities {count + 1}" if count else "Entities")
    for column, width in enumerate(WIDTHS):
        sheet.set_column(column, column, width)
    sheet.write_row(0, 0, HEADER, book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    return sheet


def _id_cells(ids: Iterable[str]) -> Iterator[str]:
    """JSON lists of strings: a spreadsheet rounds no id in them, and an id may hold a comma."""
    cell: list[str] = []
    size = 0
    for quoted in map(_quote, ids):
        if cell and size + len(quoted) + 2 > MAX_CELL:
            yield _fit(f"[{', '.join(cell)}]")
            cell, size = [], 0
        cell.append(quoted)
        size += len(quoted) + 2
    yield _fit(f"[{', '.join(cell)}]")


_quote = json.JSONEncoder(ensure_ascii=False).encode


def _fit(cell: str) -> str:
    return cell if len(cell) <= MAX_CELL else cell[: MAX_CELL - 1] + "…"
