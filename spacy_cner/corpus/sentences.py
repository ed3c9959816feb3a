"""From sentences of tagged tokens, however a file lays them out, to labelled texts."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..annotation import LabelledText, Mention, label_text
from .layout import Row
from .source import Source, quoted
from .tags import Chunk, Scheme, find_chunks
from .words import find_words, join_words


class Sentence(NamedTuple):
    rows: list[Row]  # at least one
    lines: Sequence[int]  # of each row
    text: str | None = None  # if the file gives it too


def label_sentences(
    sentences: Iterable[Sentence],
    source: Source,
    *,
    tag_columns: Sequence[int] = (0,),
    keep_broken: bool = False,
) -> list[LabelledText]:
    """The whole file's tags tell its scheme, and so which sequences are broken."""
    chunked = [_find_mentions(sentence, tag_columns, source) for sentence in sentences]
    scheme = Scheme.of([chunk for _, found in chunked for chunk, _, _ in found])
    texts = []
    for text, found in chunked:
        mentions = []
        for chunk, mention, line_number in found:
            if not keep_broken and (fault := scheme.find_fault(chunk)):
                name = quoted(text[mention.start : mention.end])
                source.lose(line_number, f"{mention.label} {name}: broken tag sequence: {fault}")
            else:
                mentions.append(mention)
        is_flat = len(tag_columns) == 1
        texts.append(LabelledText(text, mentions) if is_flat else label_text(text, mentions))
    return texts


def _find_mentions(
    sentence: Sentence, tag_columns: Sequence[int], source: Source
) -> tuple[str, list[tuple[Chunk, Mention, int]]]:
    """Its text, and each chunk with its place in the text and in the file."""
    words = [row.token for row in sentence.rows]
    joined = None if sentence.text is None else find_words(words, sentence.text)
    if sentence.text is not None and joined is None:
        source.note(sentence.lines[0], "the tokens differ from their text, and were joined")
    text, starts, ends = joined or join_words(words)
    found = [
        (chunk, Mention(starts[chunk.start], ends[chunk.end - 1], chunk.label), line)
        for layer in range(len(tag_columns))
        for chunk in find_chunks([row.tags[layer] for row in sentence.rows])
        for line in [sentence.lines[chunk.start]]
    ]
    if len({mention for _, mention, _ in found}) < len(found):
        columns = " and ".join(str(column + 1) for column in tag_columns)
        raise source.error(
            sentence.lines[0],
            f"columns {columns} tag the same entity, as answers and predictions would. "
            "Delete the column that you do not want.",
        )
    return text, found
