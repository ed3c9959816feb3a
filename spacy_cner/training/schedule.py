"""The learning-rate schedule."""

from collections.abc import Iterable
from itertools import count

from thinc.api import registry

WARMUP_SHARE = 0.04
LOWEST_SHARE = 0.02


@registry.schedules("spacy-cner.rise_and_fall.v1")
def rise_and_fall(peak_rate: float, total_steps: int) -> Iterable[float]:
    """A short linear rise to `peak_rate`, then a linear fall until `total_steps`. With 0
    steps, which is spaCy's "no limit", the rate is constant.

    It never reaches 0, as thinc's `warmup_linear` does at step 0: `nlp.update` does not
    advance a schedule, so a hand-written training loop would learn nothing.
    """
    for step in count():
        progress = step / total_steps if total_steps else WARMUP_SHARE
        share = min(progress / WARMUP_SHARE, (1 - progress) / (1 - WARMUP_SHARE))
        yield peak_rate * max(share, LOWEST_SHARE)
