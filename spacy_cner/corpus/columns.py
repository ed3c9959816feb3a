"""Files with a character or a word on each line, and its tag."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple, cast

from ..annotation import LabelledText
from .layout import WHITE_SPACE, Layout, Row, find_layout, split_cells, unquote
from .sentences import Sentence, label_sentences
from .source import Source, quoted
from .tags import OUTSIDE

# With more rows than this share that have no tag, the file has been misunderstood.
MAX_UNTAGGED_SHARE = 0.05
EXPECTED = "a token and a tag such as O or B-PER"
_METADATA = re.compile(r"# ?([\w.]+(?: [\w.]+)?) = (.*)")
_MISTYPED_TAG = re.compile(r"\W[A-Za-z][-_]\w+\W*$")


class _Comment(NamedTuple):
    text: str | None  # the sentence, if this is a `# text = ` comment


class _Untagged(NamedTuple):
    row: Row  # tagged O
    line: str


_Content = Row | _Comment | _Untagged | None  # None ends a sentence


def read_columns(source: Source, *, keep_broken: bool = False) -> list[LabelledText]:
    """`keep_broken` makes entities of broken tag sequences, as conlleval does, so that scores
    compare with published ones."""
    layout = find_layout(source.lines())
    if layout is None:
        for number, line in source.filled_lines():
            raise source.error(
                number,
                f"expected {EXPECTED} on each line, not {quoted(line)}. "
                "If the file is in another format, name its --format.",
            )
        raise source.error(None, "the file is empty. Export or copy it again.")
    return label_sentences(
        _read_sentences(source, layout),
        source,
        tag_columns=layout.tag_columns,
        keep_broken=keep_broken,
    )


def _read_sentences(source: Source, layout: Layout) -> Iterator[Sentence]:
    """The rows between each two blank lines."""
    read_line = cache(partial(_read_line, layout))  # most lines occur many times
    untagged: list[tuple[int, str]] = []
    start, n_rows = 1, 0
    for is_block, group in groupby(map(read_line, source.lines()), key=bool):
        contents = list(group)
        numbers, start = range(start, start + len(contents)), start + len(contents)
        if not is_block:
            continue
        if set(map(type, contents)) == {Row}:
            block = Sentence(cast(list[Row], contents), numbers, None)
        else:
            block = _sort_out(zip(numbers, contents, strict=True), not n_rows, untagged, source)
        if block.rows:
            n_rows += len(block.rows)
            yield block
    _report_untagged(untagged, n_rows, source)


def _sort_out(
    contents: Iterable[tuple[int, _Content]],
    is_first: bool,
    untagged: list[tuple[int, str]],
    source: Source,
) -> Sentence:
    """A block with more than rows in it. A line with no tag is a title or a header if it opens
    the file or has no row for company. Otherwise it is a token, and is added to `untagged`."""
    contents = list(contents)
    has_rows = any(isinstance(content, Row) for _, content in contents)
    rows: list[Row] = []
    numbers, text = [], None
    for number, content in contents:
        if isinstance(content, _Comment):
            text = content.text or text
            continue
        if isinstance(content, _Untagged):
            is_header = is_first and not rows and not _MISTYPED_TAG.search(content.line)
            if is_header or not has_rows:
                source.note(number, f"skipped {quoted(content.line)}, which has no tag")
                continue
            untagged.append((number, content.line))
            content = content.row
        if content:
            rows.append(content)
            numbers.append(number)
    return Sentence(rows, numbers, text)


def _report_untagged(untagged: list[tuple[int, str]], n_rows: int, source: Source) -> None:
    if len(untagged) > MAX_UNTAGGED_SHARE * n_rows:
        number, line = untagged[0]
        raise source.error(number, f"expected {EXPECTED}, not {quoted(line)}. Correct the line.")
    for number, line in untagged:
        source.lose(number, f"{quoted(line)} has no tag that can be read, and was taken as O")


def _read_line(layout: Layout, line: str) -> _Content:
    cells = split_cells(line, layout.delimiter)
    if not cells or "-DOCSTART-" in cells:
        return None
    row = layout.read_row(line)
    if cells[0].startswith("#"):
        whole = line.rstrip("\t")
        is_cut_at_spaces = layout.delimiter == WHITE_SPACE and "\t" not in whole
        metadata = _METADATA.fullmatch(unquote([whole])[0] if is_cut_at_spaces else cells[0])
        if metadata or not row.tags or row.token.startswith("# "):
            return _Comment(metadata[2] if metadata and metadata[1] == "text" else None)
    return (
        row if row.tags else _Untagged(Row(row.token, (OUTSIDE,) * len(layout.tag_columns)), line)
    )
