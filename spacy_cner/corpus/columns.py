"""Files with a character and its BIO or BMES tag on each line."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from ..annotation import LabelledText, Mention


def read_columns(lines: Iterable[str], name: str) -> Iterator[LabelledText]:
    """A blank line ends a sentence. Digits after a character, Weibo's position in the
    word, are dropped. An I, M or E that continues nothing starts an entity, as in conlleval."""
    numbered = enumerate(lines, start=1)
    for is_blank, rows in groupby(numbered, key=lambda row: not row[1].strip()):
        if is_blank:
            continue
        text, mentions, open_label = "", list[Mention](), None
        for number, line in rows:
            fields = line.split()
            role, _, label = fields[-1].partition("-")
            if len(fields) != 2 or not (fields[1] == "O" or (label and role in tuple("BIMES"))):
                raise ValueError(
                    f"{name}, line {number}: expected a character and a tag such as O or B-PER, "
                    f"not {line[:40]!r}."
                )
            start = len(text)
            text += fields[0][0] + fields[0][1:].rstrip("0123456789")
            if role in "IME" and label == open_label:
                start = mentions.pop().start
            if label:
                mentions.append(Mention(start, len(text), label))
            open_label = label if role in "BIM" else None
        yield LabelledText(text, mentions)
