"""From texts to predictions. The network runs on other threads while Python prepares the
next texts and decodes the last ones."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from .annotation import Prediction, Range
from .arrays import Floats, Ints, ranges
from .decoding.spans import decode
from .decoding.tags import count_tags
from .text.features import Featurizer
from .text.folding import SPACE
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


class Job:
    """Texts on their way through the network. No entity will cover a range in `taken`."""

    def __init__(
        self,
        texts: Sequence[str],
        taken: Sequence[Sequence[Range]],
        *,
        featurizer: Featurizer,
        predict: Callable[[Ints, Ints], list[Floats]],
        labels: Sequence[str],
        window_size: int,
        executor: Executor,
    ) -> None:
        self._taken, self._predict, self._labels = taken, predict, labels
        self._sentences = featurizer.split(texts)
        self._features = featurizer(self._sentences)
        self._windows = windows = make_windows(self._sentences.lengths, window_size)
        self._emissions = np.empty((len(self._features), count_tags(len(labels))), np.float32)
        groups = group_by_length(
            windows.ends - windows.starts, max_size=CALL_SIZE, max_padding=CALL_PADDING
        )
        self._calls = [executor.submit(self._score, group) for group in groups]

    def _score(self, group: Ints) -> Floats:
        """Fill in the emissions of these windows' cores, and give the transitions.

        Whole sentences are decoded from the joined cores, so an entity that crosses a
        window's edge is found once, like any other.
        """
        windows = self._windows
        starts, ends = windows.starts[group], windows.ends[group]
        rows = padded_rows(starts, ends)
        emissions, transitions = self._predict(self._features.take(rows, 0), ends - starts)
        core_starts = windows.core_starts[group]
        core_lengths = windows.core_ends[group] - core_starts
        places = np.arange(len(group)) * rows.shape[1] + core_starts - starts
        cores = emissions.reshape(rows.size, -1).take(ranges(places, core_lengths), 0)
        self._emissions[ranges(core_starts, core_lengths)] = cores
        return transitions

    def result(self) -> list[list[Prediction]]:
        """Each text's entities, in order."""
        predictions: list[list[Prediction]] = [[] for _ in self._taken]
        if not self._calls:
            return predictions
        transitions, *_ = [call.result() for call in self._calls]
        sentences = self._sentences
        starts, ends = sentences.to_rows(self._taken)
        for spans in decode(
            self._emissions,
            transitions,
            sentences.lengths,
            taken=ranges(starts, ends - starts),
            blank=sentences.codes == SPACE,
        ):
            columns = (
                *sentences.to_characters(spans.starts, spans.ends),
                spans.labels,
                spans.probabilities.round(6),
            )
            for text, start, end, label, score in zip(*(c.tolist() for c in columns), strict=True):
                predictions[text].append(Prediction(start, end, self._labels[label], score))
        return predictions
