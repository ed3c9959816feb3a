"""From texts to predictions. The network runs on other threads while Python prepares the
next texts and decodes the last ones."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from .annotation import Prediction, Range
from .arrays import Floats, Ints, ranges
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

    `predict` takes padded rows and their lengths. The windows' cores are joined again, so an
    entity that crosses a window's edge is found once, like any other.
    """

    def __init__(
        self,
        sentences: Sentences,
        predict: Callable[[Ints, Ints], list[Floats]],
        *,
        window_size: int,
        executor: Executor,
        lone_windows: bool = False,
    ) -> None:
        self.sentences, self._predict = sentences, predict
        self._windows = windows = make_windows(sentences.lengths, window_size)
        groups = group_by_length(
            windows.ends - windows.starts,
            max_size=0 if lone_windows else CALL_SIZE,
            max_padding=CALL_PADDING,
        )
        self._calls = [executor.submit(self._score, group) for group in groups]

    def _score(self, group: Ints) -> tuple[Ints, Floats, Floats]:
        windows = self._windows
        starts, ends = windows.starts[group], windows.ends[group]
        rows = padded_rows(starts, ends)
        scores, constant = self._predict(rows, ends - starts)
        core_starts = windows.core_starts[group]
        core_lengths = windows.core_ends[group] - core_starts
        places = np.arange(len(group)) * rows.shape[1] + core_starts - starts
        cores = scores.reshape(rows.size, -1).take(ranges(places, core_lengths), 0)
        return ranges(core_starts, core_lengths), cores, constant

    def result(self) -> tuple[Floats, Floats]:
        """Each row's scores, and the head's constant. There must be a row."""
        _, cores, constant = self._calls[0].result()
        scores = np.empty((len(self.sentences.codes), cores.shape[1]), np.float32)
        while self._calls:
            rows, cores, _ = self._calls.pop().result()
            scores[rows] = cores
        return scores, constant


def find_entities(
    scoring: Scoring,
    taken: Sequence[Sequence[Range]],
    *,
    decode: Callable[..., Iterator[Spans]],
    labels: Sequence[str],
    dictionary: Dictionary | None,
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
        add(spans.outside(blocked) if dictionary else spans, labels)
    return predictions
