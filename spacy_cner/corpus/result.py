"""What reading gives: the labelled texts, and an account of what did not get into them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from ..annotation import LabelledText
from ..wording import count_of

NOTES_SHOWN = 100


class Problem(NamedTuple):
    file: str
    line: int | None  # None in a file that has no lines
    reason: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{place}: {self.reason}"


@dataclass
class Corpus:
    name: str
    format: str
    texts: list[LabelledText]
    problems: list[Problem] = field(default_factory=list)  # each span that was not kept
    notes: list[Problem] = field(default_factory=list)  # what was repaired or skipped

    def count_labels(self) -> Counter[str]:
        return Counter(mention.label for text in self.texts for mention in text.all_mentions)

    def summary(self) -> str:
        counts = self.count_labels()
        nested = sum(len(text.nested) for text in self.texts)
        lines = [
            f"{self.name} ({self.format}): {count_of(len(self.texts), 'document')}, "
            + count_of(counts.total(), "entity", "entities")
            + (f", {nested:,} of them nested" if nested else "")
        ]
        width = len(f"{max(counts.values(), default=0):,}")
        lines += [f"  {count:>{width},}  {label}" for label, count in counts.most_common()]
        if self.notes:
            lines += [f"{count_of(len(self.notes), 'note')}:"]
            lines += [f"  {note}" for note in self.notes[:NOTES_SHOWN]]
            if len(self.notes) > NOTES_SHOWN:
                lines += [f"  and {len(self.notes) - NOTES_SHOWN:,} more"]
        if self.problems:
            lines += [f"{count_of(len(self.problems), 'span')} not kept:"]
            lines += [f"  {problem}" for problem in self.problems]
        return "\n".join(lines)
