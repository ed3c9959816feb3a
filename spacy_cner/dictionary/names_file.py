"""Reading a dictionary file: a name and its label on each line, or a name alone to block it."""

import csv
import re
from pathlib import Path

from ..files import decode, split_lines
from .matching import MAX_NAME_LENGTH

SEPARATORS = "\t,;，；|：:"
LAST_WORD = re.compile(rf"(.*[^\s{SEPARATORS}])[\s{SEPARATORS}]+([^\s{SEPARATORS}]+)")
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
    text = decode(Path(path).read_bytes(), str(path), encoding)
    if re.match(r'\s*[{\[]\s*["{\[]', text):
        raise ValueError(f"{path} is JSON. Put a name, a tab and its label on each line.")
    lines = split_lines(text)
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
    """A line without the file's separator may still have a label, after a space or another one."""
    uses = {each: sum(each in line for line in lines) for each in SEPARATORS}
    separator = max(uses, key=uses.__getitem__)
    if uses[separator] < sum(separator not in line and " " in line.strip() for line in lines):
        separator = "\t"  # it is only punctuation, as in Apple, Inc. ORG
    rows, doubtful = {}, {}
    for number, line in enumerate(lines, start=1):
        cells = line.split(separator)
        if '"' in line and len(line) < csv.field_size_limit():
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        if any(cells := [cell.strip() for cell in cells]):
            rows[number] = cells
        if len(cells) == 1 and (parts := LAST_WORD.fullmatch(cells[0][-2 * MAX_NAME_LENGTH :])):
            doubtful[number] = parts.groups()

    if header := _find_header(rows):
        doubtful = {number: parts for number, parts in doubtful.items() if number > header[0]}
    labels = {cells[1] for cells in rows.values() if len(cells) > 1}
    is_separated = bool(labels)
    labels |= {end for name, end in doubtful.values() if _is_label(name, end, is_separated)}
    for number, (name, end) in doubtful.items():
        if end in labels or end.lower() in LABEL_HEADINGS:
            rows[number] = [name, end]
        # Among separated lines, one such as New York is plainly a name.
        elif not is_separated or end.isupper() or not (name[-1] + end).isascii():
            raise ValueError(
                f"{path}, line {number}: is '{end}' a label, or part of a name to block? "
                "Put a tab or a comma after each name."
            )
    return rows


def _is_label(name: str, end: str, is_separated: bool) -> bool:
    is_latin = (name[-1] + end).isascii()
    return (end.isupper() and not is_latin) if is_separated else (end.isupper() or not is_latin)


def _find_header(rows: Rows) -> tuple[int, list[int]] | None:
    """Its line, and the columns of names and labels, which may be in any order, among others."""
    for number, cells in list(rows.items())[:HEADER_WITHIN]:
        headings = [cell.lower() for cell in cells]
        columns = [
            next((place for place, heading in enumerate(headings) if heading in known), -1)
            for known in (NAME_HEADINGS, LABEL_HEADINGS)
        ]
        if -1 not in columns:
            return number, columns
    return None


def _drop_header(rows: Rows) -> Rows:
    """And any title above it."""
    header, columns = _find_header(rows) or (0, [])
    return {
        number: [row[place] if place < len(row) else "" for place in columns] or row
        for number, row in rows.items()
        if number > header
    }
