"""One measurement, in a process of its own: `measure.py NAME ARGUMENTS` prints JSON.
The texts come as a JSON list on standard input."""

import json
import resource
import statistics
import sys
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from time import perf_counter
from typing import Any

from tools import OURS, PEERS


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    start = perf_counter()
    work(*arguments)
    return perf_counter() - start


def _peak_megabytes() -> float:
    # On Linux, getrusage would count the parent's peak too.
    status = Path("/proc/self/status")
    if status.exists():
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def speed(texts: list[str], model: str, tool: str) -> float:
    """Characters a second, after loading and a warm-up, with every entity read out."""
    tag = (OURS | PEERS)[tool](model)
    tag(texts[: min(20, len(texts) // 10 + 1)])
    return sum(map(len, texts)) / _seconds(tag, texts)


def entities(texts: list[str], model: str, tool: str) -> list:
    return (OURS | PEERS)[tool](model)(texts)


def load(texts: list[str], model: str) -> float:
    """Seconds to load and tag a first sentence, which opens the ONNX session."""
    import spacy

    return _seconds(lambda: spacy.load(model)(texts[0]))


def latency(texts: list[str], model: str) -> list[float]:
    """The median and 95th percentile of `nlp(text)`, in milliseconds."""
    import spacy

    nlp = spacy.load(model)
    nlp(texts[0])
    times = [1000 * _seconds(nlp, text) for text in texts]
    return [statistics.median(times), statistics.quantiles(times, n=20)[-1]]


def long_document(texts: list[str], model: str) -> list[float]:
    """Seconds, and peak megabytes."""
    import spacy

    nlp = spacy.load(model)
    nlp(texts[0][:50])
    return [_seconds(nlp, texts[0]), _peak_megabytes()]


def stream(texts: list[str], model: str, count: str) -> list[float]:
    """Peak megabytes after each fifth of `count` texts, no two alike."""
    import spacy

    distinct = (f"{number}{text}" for number, text in enumerate(islice(cycle(texts), int(count))))
    docs = enumerate(spacy.load(model).pipe(distinct), start=1)
    return [_peak_megabytes() for number, _ in docs if number % (int(count) // 5) == 0]


def training(_: list[str], corpus: str, factory: str) -> float:
    """Characters a second through `nlp.update`, for a component with its default model."""
    import spacy
    from spacy.training import Corpus

    from spacy_cner.training.batcher import batch_by_characters

    nlp = spacy.blank("zh")
    nlp.add_pipe(factory)
    examples = list(Corpus(corpus)(nlp))
    optimizer = nlp.initialize(lambda: examples)

    def epoch() -> None:
        for batch in batch_by_characters(2000)(examples):
            nlp.update(batch, drop=0.1, sgd=optimizer)

    return sum(map(len, examples)) / _seconds(epoch)


MEASURES: list[Callable[..., Any]] = [
    speed,
    entities,
    load,
    latency,
    long_document,
    stream,
    training,
]

if __name__ == "__main__":
    measure = {each.__name__: each for each in MEASURES}[sys.argv[1]]
    print(json.dumps(measure(json.load(sys.stdin), *sys.argv[2:])))
