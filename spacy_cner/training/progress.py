"""What a training run shows, on standard error."""

import sys
import time
from datetime import timedelta
from typing import Any


class Meter:
    """A line for each evaluation and, on a terminal, a line that follows the steps."""

    def __init__(self, last_step: int, first_step: int) -> None:
        self._last_step, self._first_step = last_step, first_step
        self._started = time.monotonic()

    def show(self, step: int) -> None:
        if sys.stderr.isatty():
            print(f"\r{self._describe(step)}\033[K", end="", file=sys.stderr)

    def report(self, entry: dict[str, Any]) -> None:
        scores = f"loss {entry['loss']:,.0f}, dev score {100 * entry['score']:.2f}"
        start = "\r" if sys.stderr.isatty() else ""
        print(f"{start}{self._describe(entry['step'])}: {scores}", file=sys.stderr, flush=True)

    def _describe(self, step: int) -> str:
        if not self._last_step:
            return f"Step {step:,}"
        pace = (time.monotonic() - self._started) / max(step + 1 - self._first_step, 1)
        left = timedelta(seconds=round(pace * (self._last_step - step)))
        return f"Step {step:,} of {self._last_step:,}, {left} left"
