"""Reading a dictionary file: a name and its label on each line, or a name alone to block it."""

import csv
from pathlib import Path

from ..files import decode, split_lines
from .matching import MAX_NAME_LENGTH

SEPARATORS = "\t,;，|"
NAME_HEADINGS = {
    "name",
    "text",
    "entity",
    "term",
    "word",
    "名称",
    "名字",
    "实体",
    "词",
    "名稱",
    "實體",
}
LABEL_HEADINGS = {
    "label",
    "type",
    "tag",
    "category",
    "标签",
    "类型",
    "类别",
    "標籤",
    "類型",
    "類別",
}
HEADER_WITHIN = 10  # lines

Rows = dict[int, list[str]]  # each line's number and cells


def read_names(path: Path | str, encoding: str | None = None) -> dict[str, str | None]:
    lines = split_lines(decode(Path(path).read_bytes(), str(path), encoding))
    names: dict[str, str | None] = {}
    for number, cells in _drop_header(_split(lines, path)).items():
        name, label, *more = [*cells, ""]
        if not name or len(name) > MAX_NAME_LENGTH or any(more):
            raise ValueError(
                f"{path}, line {number}: expected a name of 1 to {MAX_NAME_LENGTH} characters, "
                "then its label or nothing. For more columns, add a header with name and label."
            )
        if names.setdefault(name, label or None) != (label or None):
            raise ValueError(
                f"{path}, line {number}: {name} is listed above "
                f"{f'as {names[name]}' if names[name] else 'as blocked'}. Keep one of the lines."
            )
    if not names:
        raise ValueError(f"{path} has no names. Put a name and its label on each line.")
    return names


def _split(lines: list[str], path: Path | str) -> Rows:
    """A line without the file's separator is parted at its last space, if a label follows."""
    uses = {each: sum(each in line for line in lines) for each in SEPARATORS}
    separator = max(uses, key=uses.__getitem__)
    if uses[separator] < sum(separator not in line and " " in line.strip() for line in lines):
        separator = "\t"  # it is only punctuation, as in Apple, Inc. ORG
    rows, spaced = {}, {}
    for number, line in enumerate(lines, start=1):
        cells = line.split(separator)
        if '"' in line and len(line) < csv.field_size_limit():
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        if any(cells := [cell.strip() for cell in cells]):
            rows[number] = cells
        if len(cells) == 1 and len(parts := cells[0].rsplit(maxsplit=1)) == 2:
            spaced[number] = parts

    labels = {cells[1] for cells in rows.values() if len(cells) > 1}
    is_separated = any(len(cells) > 1 for cells in rows.values())
    if not is_separated:
        labels |= {
            end for name, end in spaced.values() if end.isupper() or not _is_latin(name, end)
        }
    for number, (name, end) in spaced.items():
        is_label = end in labels or end.lower() in LABEL_HEADINGS
        if is_label or (end.isupper() and not _is_latin(name, end)):
            rows[number] = [name, end]
        elif not is_separated:
            raise ValueError(
                f"{path}, line {number}: is '{end}' a label, or part of a name to block? "
                "Put a tab or a comma after each name."
            )
    return rows


def _is_latin(name: str, end: str) -> bool:
    return (name[-1] + end).isascii()


def _drop_header(rows: Rows) -> Rows:
    """And any title above it. A header may put the columns in any order, among others."""
    for number, cells in list(rows.items())[:HEADER_WITHIN]:
        headings = [cell.lower() for cell in cells]
        columns = [
            next((place for place, heading in enumerate(headings) if heading in known), -1)
            for known in (NAME_HEADINGS, LABEL_HEADINGS)
        ]
        if -1 not in columns:
            return {
                later: [row[place] if place < len(row) else "" for place in columns]
                for later, row in rows.items()
                if later > number
            }
    return rows
