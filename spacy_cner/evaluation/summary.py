"""An evaluation's scores as lines of text, and as the cells of a table."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from unicodedata import east_asian_width

HEADER = ["Label", "Precision", "Recall", "F1", "95% interval", "Gold", "Found", "Right"]


def summarize(scores: Mapping[str, Any]) -> str:
    lines = [*scores["compared"], "", *_align([HEADER, *score_rows(scores)]), ""]
    if nested := scores["nested"]:
        lines.append(
            f"Recall on nested entities: {percent(nested['r'])} "
            f"({nested['right']:,} of {nested['gold']:,})"
        )
    lines.append("Errors: " + ", ".join(f"{n:,} {kind}" for kind, n in scores["errors"].items()))
    if (error := scores["calibration_error"]) is not None:
        lines.append(f"Calibration error of the scores: {error:.3f}")
    if scores["hints"]:
        lines += ["", *scores["hints"]]
    return "\n".join(lines)


def score_rows(scores: Mapping[str, Any]) -> list[list[str]]:
    """Under `HEADER`: each label, then all together."""
    return [
        [
            label,
            percent(figures["p"]) if figures["found"] else "-",
            percent(figures["r"]) if figures["gold"] else "-",
            percent(figures["f"]),
            " to ".join(map(percent, figures["intervals"]["f"] or ())) or "-",
            *(f"{figures[name]:,}" for name in ("gold", "found", "right")),
        ]
        for label, figures in [*scores["labels"].items(), ("Overall", scores["overall"])]
    ]


def percent(share: float) -> str:
    return f"{100 * share:.2f}"


def _align(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    label_width, *widths = (max(map(_width, column)) for column in zip(*rows, strict=True))
    for label, *cells in rows:
        padding = " " * (label_width - _width(label))
        yield "   ".join([label + padding, *map(str.rjust, cells, widths)])


def _width(text: str) -> int:
    """A Chinese character takes two columns of a terminal."""
    return len(text) + sum(east_asian_width(character) in "WF" for character in text)
