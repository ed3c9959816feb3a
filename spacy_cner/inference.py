"""From texts to predictions. The network runs on other threads while Python prepares the
next texts and decodes the last ones."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from .annotation import Prediction, Range
from .arrays import Floats, Ints, ranges
from .decoding.calibration import Calibration
from .decoding.spans import Spans
from .dictionary import Dictionary
from .text.folding import SPACE
from .text.sentences import Sentences
from .text.windows import group_by_length, make_windows, padded_rows

# A call of this many characters stays in the CPU's cache; this much padding costs about
# as much as one more call.
CALL_SIZE = 1024
CALL_PADDING = 48


class InlineExecutor(Executor):
    """Runs a task at once, on the caller's thread."""

    def submit(self, task: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(task(*args, **kwargs))
        return future


def make_executor(threads: int) -> Executor:
    """0 threads means one for each core that this process may use."""
    if not threads:
        has_affinity = hasattr(os, "sched_getaffinity")
        threads = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    return ThreadPoolExecutor(threads, "cner") if threads > 1 else InlineExecutor()


class Scoring:
    """Sentences on their way through the network, a window at a time.

    `gather` gives the network's inputs for padded rows and their lengths. The other threads
    only `run` it: each numpy call there would wait its turn for the GIL. The windows' cores
    are joined again, so an entity that crosses a window's edge is found once, like any other.
    """

    def __init__(
        self,
        sentences: Sentences,
        gather: Callable[[Ints, Ints], Sequence[Ints | Floats]],
        run: Callable[..., list[Floats]],
        *,
        window_size: int,
        executor: Executor,
        lone_windows: bool = False,
    ) -> None:
        self.sentences = sentences
        self._windows = windows = make_windows(sentences.lengths, window_size)
        lengths = windows.ends - windows.starts
        self._calls = []
        for group in group_by_length(
            lengths, max_size=0 if lone_windows else CALL_SIZE, max_padding=CALL_PADDING
        ):
            inputs = gather(padded_rows(windows.starts[group], windows.ends[group]), lengths[group])
            self._calls.append((group, executor.submit(run, *inputs)))

    def result(self) -> tuple[Floats, Floats]:
        """Each row's scores, and the head's constant. There must be a row."""
        windows, (first, constant) = self._windows, self._calls[0][1].result()
        scores = np.empty((len(self.sentences.codes), first.shape[2]), np.float32)
        while self._calls:
            group, call = self._calls.pop()
            padded, starts = call.result()[0], windows.core_starts[group]
            lengths = windows.core_ends[group] - starts
            places = np.arange(len(group)) * padded.shape[1] + starts - windows.starts[group]
            cores = padded.reshape(-1, scores.shape[1]).take(ranges(places, lengths), 0)
            scores[ranges(starts, lengths)] = cores
        return scores, constant


def find_entities(
    scoring: Scoring,
    taken: Sequence[Sequence[Range]],
    *,
    decode: Callable[..., Iterator[Spans]],
    labels: Sequence[str],
    dictionary: Dictionary | None,
    calibration: Calibration | None,
) -> list[list[Prediction]]:
    """Each text's entities. None covers a range in `taken`."""
    predictions: list[list[Prediction]] = [[] for _ in taken]
    sentences = scoring.sentences
    if not len(sentences.codes):
        return predictions

    def add(spans: Spans, names: Sequence[str]) -> None:
        columns = (
            *sentences.to_characters(spans.starts, spans.ends),
            spans.labels,
            spans.probabilities.round(6),
        )
        for text, start, end, label, score in zip(*(c.tolist() for c in columns), strict=True):
            predictions[text].append(Prediction(start, end, names[label], score))

    starts, ends = sentences.to_rows(taken)
    taken_rows = ranges(starts, ends - starts)
    if dictionary:
        named, blocked = dictionary.match(sentences, taken_rows)
        add(named, dictionary.labels)
        taken_rows = np.concatenate([taken_rows, ranges(named.starts, named.ends - named.starts)])
    blank = sentences.codes == SPACE
    for spans in decode(*scoring.result(), sentences.lengths, taken=taken_rows, blank=blank):
        if calibration:
            spans = spans._replace(probabilities=calibration(spans.probabilities))
        add(spans.outside(blocked) if dictionary else spans, labels)
    return predictions
