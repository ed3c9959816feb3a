"""The learning-rate schedule."""

from collections.abc import Iterable
from itertools import count, repeat

from thinc.api import registry

WARMUP_SHARE = 0.04
LOWEST_SHARE = 0.02
STEADY_SHARE = 0.2


@registry.schedules("spacy-cner.rise_and_fall.v1")
def rise_and_fall(peak_rate: float, total_steps: int | str) -> Iterable[float]:
    """A short linear rise to `peak_rate`, then a linear fall until `total_steps`.

    When the run has no known end, the rate is steady. That is so for 0 steps, spaCy's "no
    limit", and in a hand-written loop: `nlp.initialize` and `nlp.resume_training` pass
    `${training.max_steps}` on as a string, and `nlp.update` never advances a schedule.
    """
    if isinstance(total_steps, str) or not total_steps:
        return repeat(peak_rate * STEADY_SHARE)
    return (peak_rate * _share(step / total_steps) for step in count())


def _share(progress: float) -> float:
    return max(min(progress / WARMUP_SHARE, (1 - progress) / (1 - WARMUP_SHARE)), LOWEST_SHARE)
