"""Text with a mark at each end of an entity, a document a line: YEDDA's, and Boson's."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..annotation import LabelledText, Mention, label_text
from .source import Source, quoted


class Marks(NamedTuple):
    """Two patterns, of which one has the group `label`."""

    opening: str
    closing: str
    is_padded: bool = False  # as in {{person_name: 王芳}}

    def are_in(self, text: str) -> bool:
        return all(re.search(pattern, text) for pattern in (self.opening, self.closing))


# `[$` opens a span that YEDDA recommended and the annotator let stand. YEDDA exports those too.
YEDDA = Marks(r"\[[@$]", r"#(?P<label>[^#*\[\]\s][^#*\[\]\r\n]*)\*\]")
BOSON = Marks(r"\{\{(?P<label>[\w.-]+)[:：]", r"\}\}", is_padded=True)


def read_marked(marks: Marks, source: Source) -> Iterator[LabelledText]:
    pattern = re.compile(f"(?P<opening>{marks.opening})|{marks.closing}")
    for number, line in source.filled_lines():
        pairs = _pair_marks(pattern.finditer(line), number, source)
        text, places = _remove_marks(line, [mark for pair in pairs for mark in pair])
        mentions = []
        for opening, closing in pairs:
            found = text[places[opening] : places[closing]]
            if name := found.strip() if marks.is_padded else found:
                start, label = (
                    places[opening] + found.index(name),
                    opening["label"] or closing["label"],
                )
                mentions.append(Mention(start, start + len(name), label.strip()))
            else:
                source.lose(number, f"{quoted(opening[0] + found + closing[0])} is empty")
        yield label_text(text, mentions)


def _remove_marks(line: str, marks: list[re.Match]) -> tuple[str, dict[re.Match, int]]:
    """The text, and where in it each mark was."""
    pieces, places, length, cut = [], {}, 0, 0
    for mark in sorted(marks, key=re.Match.start):
        pieces.append(line[cut : mark.start()])
        length, cut = length + len(pieces[-1]), mark.end()
        places[mark] = length
    return "".join(pieces) + line[cut:], places


def _pair_marks(
    marks: Iterator[re.Match], number: int, source: Source
) -> list[tuple[re.Match, re.Match]]:
    """A mark with no partner stays in the text, of which it may well be a part."""
    opened, pairs, single = [], [], []
    for mark in marks:
        if mark["opening"]:
            opened.append(mark)
        elif opened:
            pairs.append((opened.pop(), mark))
        else:
            single.append(mark)
    for mark in [*single, *opened]:
        place = f"{quoted(mark[0])} at column {mark.start() + 1}"
        source.lose(number, f"{place} has no partner on its line, and stays in the text")
    return pairs
