"""YEDDA's `[@text#Label*]`, a document a line."""

import re
from collections.abc import Iterator

from ..annotation import LabelledText, Mention, label_text
from .source import Source, quoted

# `[$` opens a span that YEDDA recommended and the annotator let stand. YEDDA exports those too.
OPENING, CLOSING = r"\[[@$]", r"#([^#*\[\]\s][^#*\[\]\r\n]*)\*\]"
_MARK = re.compile(f"{OPENING}|{CLOSING}")


def is_yedda(text: str) -> bool:
    return bool(re.search(OPENING, text) and re.search(CLOSING, text))


def read_yedda(source: Source) -> Iterator[LabelledText]:
    for number, line in source.filled_lines():
        pairs = _pair_marks(line, number, source)
        pieces, places, length, cut = [], {}, 0, 0
        for mark in sorted((mark for pair in pairs for mark in pair), key=re.Match.start):
            pieces.append(line[cut : mark.start()])
            length, cut = length + len(pieces[-1]), mark.end()
            places[mark] = length
        mentions = []
        for opening, closing in pairs:
            if places[opening] < places[closing]:
                mentions.append(Mention(places[opening], places[closing], closing[1].strip()))
            else:
                source.lose(number, f"{quoted(opening[0] + closing[0])} is empty")
        yield label_text("".join(pieces) + line[cut:], mentions)


def _pair_marks(line: str, number: int, source: Source) -> list[tuple[re.Match, re.Match]]:
    """A mark with no partner stays in the text, of which it may well be a part."""
    opened, pairs, single = [], [], []
    for mark in _MARK.finditer(line):
        if mark[1] is None:
            opened.append(mark)
        elif opened:
            pairs.append((opened.pop(), mark))
        else:
            single.append(mark)
    for mark in [*single, *opened]:
        place = f"{quoted(mark[0])} at column {mark.start() + 1}"
        source.lose(number, f"{place} has no partner on its line, and stays in the text")
    return pairs
