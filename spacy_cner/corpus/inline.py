"""MSRA's inline format: a sentence a line, as `chunk/tag` parted by spaces."""

from collections.abc import Iterable, Iterator

from ..annotation import LabelledText, Mention

LABELS = {"nr": "PER", "ns": "LOC", "nt": "ORG", "o": None}


def read_inline(lines: Iterable[str], name: str) -> Iterator[LabelledText]:
    for number, line in enumerate(lines, start=1):
        text, mentions = "", []
        for field in line.split():
            chunk, _, tag = field.rpartition("/")
            if not chunk or tag.lower() not in LABELS:
                raise ValueError(
                    f"{name}, line {number}: expected text that ends in /nr, /ns, /nt or /o, "
                    f"not {field[-40:]!r}."
                )
            if label := LABELS[tag.lower()]:
                mentions.append(Mention(len(text), len(text) + len(chunk), label))
            text += chunk
        if text:
            yield LabelledText(text, mentions)
