"""CSV for spreadsheets: a row an entity, and one for a document that has none."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from ..fields import OWN_FIELDS, Record, free_name, to_text
from ..readers import Problem, ReadOptions, Row
from ..readers.csv import read_csv
from . import jsonl as jsonl_format

ENCODING = "utf-8-sig"  # without the byte-order mark, Excel garbles Chinese
ENTITY_COLUMNS = {"entity": "text"} | {key: key for key in ("label", "start", "end", "score")}
OWN_COLUMNS = ("document", "id", *ENTITY_COLUMNS)
# A longer value is written only in its document's first row, or the file would grow with
# the square of a document's length.
MAX_REPEATED = 200
# Apostrophes count, so that escaping can be undone. A negative number is no formula.
FORMULA = re.compile(r"(?!-[0-9]+(\.[0-9]+)?\Z)'*([\t\r]|\s*[-=+@－＝＋＠])")


def escape_formula(cell: str) -> str:
    """The cell, after an apostrophe if a spreadsheet would take it for a formula."""
    return f"'{cell}" if FORMULA.match(cell) else cell


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell, 1) else cell


def write(jsonl: Path, path: Path, sources: Sequence[Path]) -> None:
    found = dict.fromkeys(chain.from_iterable(jsonl_format.read(jsonl)))
    fields = [name for name in found if name not in OWN_FIELDS] + ["text"]
    taken = {*OWN_COLUMNS, *fields}
    names = [free_name(name, taken) if name in OWN_COLUMNS else name for name in fields]
    with path.open("w", encoding=ENCODING, newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_cell, [*OWN_COLUMNS, *names]))
        for number, record in enumerate(jsonl_format.read(jsonl), start=1):
            identity = number, _cell(record["id"])
            cells = [_cell(record.get(name)) for name in fields]
            repeated = [cell if len(cell) <= MAX_REPEATED else "" for cell in cells]
            for entity in record["ents"] or [{}]:
                text, label, *numbers = map(entity.get, ENTITY_COLUMNS.values())
                writer.writerow([*identity, _cell(text), _cell(label), *numbers, *cells])
                cells = repeated


def _cell(value: Any) -> str:
    return "" if value is None else escape_formula(to_text(value))


def read(path: Path) -> Iterator[Record]:
    """Also once a spreadsheet has saved it again."""
    seen = set()
    for (number, _), group in groupby(_read_rows(path), itemgetter("document", "id")):
        if number in seen:
            raise ValueError(f"document {number}'s rows lie apart. Sort it by document again.")
        seen.add(number)
        rows = list(group)
        fields = {
            unescape_formula(name): unescape_formula(cell)
            for name, cell in rows[0].items()
            if name == "id" or name not in OWN_COLUMNS
        }
        fields["text"] = unescape_formula(max((row["text"] for row in rows), key=len))
        yield fields | {"ents": [_entity(row) for row in rows if row["start"]]}


def _read_rows(path: Path) -> Iterator[dict[str, str]]:
    own = {*OWN_COLUMNS, "text"}
    with path.open("rb") as file:
        for found in read_csv(file, ReadOptions(text_column="text", id_column="id")):
            if isinstance(found, Problem):
                raise ValueError(f"line {found.line}: {found.reason}")
            if isinstance(found, Row):
                row = found.fields
                recased = {n: n.lower() for n in row if n.lower() in own and n.lower() not in row}
                yield {recased.get(name, name): cell for name, cell in row.items()}


def _entity(row: dict[str, str]) -> Record:
    return {
        "start": int(row["start"]),
        "end": int(row["end"]),
        "label": unescape_formula(row["label"]),
        "text": unescape_formula(row["entity"]),
        "score": float(row["score"]) if row["score"] else None,
    }
