"""Files with a character or a word on each line, and its tag."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import chain

from ..annotation import LabelledText, Mention, label_text
from .layout import WHITE_SPACE, Layout, Row, find_layout, split_cells, unquote
from .source import Source, quoted
from .tags import OUTSIDE, Chunk, Scheme, find_chunks
from .words import find_words, join_words

# With more rows than this share that have no tag, the file has been misunderstood.
MAX_UNTAGGED_SHARE = 0.05
EXPECTED = "a token and a tag such as O or B-PER"
_METADATA = re.compile(r"# *([\w .]+?) += (.*)")


@dataclass
class _Block:
    """The lines between two blank ones."""

    rows: list[Row] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    text: str | None = None  # from a `# text = ` comment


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
    sentences = [_read_sentence(block, layout, source) for block in _read_blocks(source, layout)]
    scheme = Scheme.of([chunk for _, found in sentences for chunk, _, _ in found])
    texts = []
    for text, found in sentences:
        mentions = []
        for chunk, mention, line_number in found:
            if not keep_broken and (fault := scheme.find_fault(chunk)):
                name = quoted(text[mention.start : mention.end])
                source.lose(line_number, f"{mention.label} {name}: broken tag sequence: {fault}")
            else:
                mentions.append(mention)
        is_flat = len(layout.tag_columns) == 1
        texts.append(LabelledText(text, mentions) if is_flat else label_text(text, mentions))
    return texts


def _read_sentence(
    block: _Block, layout: Layout, source: Source
) -> tuple[str, list[tuple[Chunk, Mention, int]]]:
    """Its text, and each chunk with its place in the text and in the file."""
    words = [row.token for row in block.rows]
    joined = None if block.text is None else find_words(words, block.text)
    if block.text is not None and joined is None:
        source.note(block.lines[0], "the tokens differ from their '# text', and were joined")
    text, starts, ends = joined or join_words(words)
    found = [
        (chunk, Mention(starts[chunk.start], ends[chunk.end - 1], chunk.label), line)
        for layer in range(len(layout.tag_columns))
        for chunk in find_chunks([row.tags[layer] if row.tags else OUTSIDE for row in block.rows])
        for line in [block.lines[chunk.start]]
    ]
    if len({mention for _, mention, _ in found}) < len(found):
        columns = " and ".join(str(column + 1) for column in layout.tag_columns)
        raise source.error(
            block.lines[0],
            f"columns {columns} tag the same entity, as answers and predictions would. "
            "Delete the column that you do not want.",
        )
    return text, found


def _read_blocks(source: Source, layout: Layout) -> Iterator[_Block]:
    read_line = cache(lambda line: _read_line(line, layout))  # most lines occur many times
    block, n_rows = _Block(), 0
    untagged: list[tuple[int, str]] = []  # within sentences
    pending: list[tuple[int, str]] = []  # in this block
    for number, line in enumerate(chain(source.lines(), [""]), start=1):
        content = read_line(line)
        if isinstance(content, Row):
            if not content.tags:
                pending.append((number, line))
            elif not n_rows and pending:
                _skip(pending, source)  # a title or a header
                block, pending = _Block(text=block.text), []
            n_rows += bool(content.tags)
            block.rows.append(content)
            block.lines.append(number)
        elif content is not None:
            block.text = content or block.text
        elif block.rows:
            if len(pending) == len(block.rows):
                _skip(pending, source)
            else:
                untagged += pending
                yield block
            block, pending = _Block(), []
    if len(untagged) > MAX_UNTAGGED_SHARE * n_rows:
        number, line = untagged[0]
        raise source.error(number, f"expected {EXPECTED}, not {quoted(line)}. Correct the line.")
    for number, line in untagged:
        source.lose(number, f"{quoted(line)} has no tag that can be read, and was taken as O")


def _skip(lines: list[tuple[int, str]], source: Source) -> None:
    for number, line in lines:
        source.note(number, f"skipped {quoted(line)}, which has no tag")


def _read_line(line: str, layout: Layout) -> Row | str | None:
    """A row; or the text that a comment gives, if any; or None, which ends a sentence."""
    cells = split_cells(line, layout.delimiter)
    if not cells or "-DOCSTART-" in cells:
        return None
    if cells[0].startswith("#"):
        whole = line.rstrip("\t") if layout.delimiter == WHITE_SPACE else cells[0]
        if metadata := _METADATA.fullmatch(unquote([whole])[0]):
            return metadata[2] if metadata[1] == "text" else ""
    row = layout.read_row(line)
    is_comment = cells[0].startswith("#") and (not row.tags or row.token.startswith("# "))
    return "" if is_comment else row
