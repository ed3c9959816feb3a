"""What a run tells its user, on standard error."""

import json
import sys
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from time import monotonic

from tqdm import tqdm

from .inputs import Input
from .items import Item
from .journal import Totals
from .outputs import rejects_file

MAX_SHOWN = 10  # of the rejects that also go to a file


class Progress:
    """A bar, if on a terminal, of the inputs' bytes or, for a pipe, of documents."""

    def __init__(self, inputs: Sequence[Input], totals: Totals, output: Path | None) -> None:
        self._starts = [0, *accumulate(each.size for each in inputs)]
        self._is_sized = all(each.is_file for each in inputs)
        self._totals, self._output = totals, output
        self._started, self._characters_before = monotonic(), totals.characters
        self._n_shown = 0
        # Records that go to the terminal too would be mixed up with it.
        self._has_bar = sys.stderr.isatty() and (output is not None or not sys.stdout.isatty())
        self._bar: tqdm | None = None

    def advance(self, item: Item) -> None:
        done = self._starts[item.source] + item.offset if self._is_sized else self._totals.documents
        if self._bar is None:
            self._bar = tqdm(
                total=self._starts[-1] if self._is_sized else None,
                initial=done,
                unit="B" if self._is_sized else " documents",
                unit_scale=True,
                leave=False,
                disable=not self._has_bar,
            )
        if done > self._bar.n:
            self._bar.update(done - self._bar.n)

    def say(self, message: str) -> None:
        # Names and reasons come from the input, which must not drive the terminal.
        tqdm.write("".join(c if c.isprintable() else " " for c in message), file=sys.stderr)

    def show_reject(self, content: bytes) -> None:
        self._n_shown += 1
        if self._output is None or self._n_shown <= MAX_SHOWN:
            self.say("Rejected {file}, line {line}: {reason}".format_map(json.loads(content)))

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def summarize(self) -> None:
        totals, seconds = self._totals, monotonic() - self._started
        speed = (totals.characters - self._characters_before) / max(seconds, 1e-3)
        empty = f" ({totals.empty:,} with no text)" if totals.empty else ""
        self.say(
            f"Documents: {totals.documents:,}{empty}. Characters: {totals.characters:,}. "
            f"Entities: {totals.entities:,}. Time: {seconds:,.1f} s, {speed:,.0f} characters/s."
        )
        if self._output:
            self.say(f"Written to {self._output}")
        if totals.rejects:
            where = f", listed in {rejects_file(self._output)}" if self._output else ""
            self.say(f"Rejected: {totals.rejects:,}{where}")
