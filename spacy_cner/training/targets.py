"""From labelled texts to the padded arrays that the network learns from."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..annotation import LabelledText
from ..arrays import Ints, ranges
from ..decoding.tags import continues_left, spans_to_tags
from ..text.features import Featurizer
from ..text.folding import SPACE
from ..text.sentences import Sentences
from ..text.windows import group_by_length, make_windows, padded_rows

UNLABELLED = -1
# A pass of this many characters bounds the memory; this much padding costs about as
# much as one more pass.
PASS_SIZE = 8192
PASS_PADDING = 1000


def make_training_batches(
    golds: Sequence[LabelledText], featurizer: Featurizer, labels: Sequence[str], window_size: int
) -> Iterator[tuple[Ints, Ints, Ints]]:
    """Features, lengths and tags, in the windows that inference uses. A window whose edge
    would cut an entity is widened to hold it."""
    sentences = featurizer.split([gold.text for gold in golds])
    features = featurizer(sentences)
    tags = _gold_tags(golds, sentences, labels)

    windows = make_windows(sentences.lengths, window_size)
    edges = np.append((~continues_left(tags)).nonzero()[0], len(tags))
    starts = edges[edges.searchsorted(windows.starts, side="right") - 1]
    ends = edges[edges.searchsorted(windows.ends)]

    unlabelled_starts, unlabelled_ends = sentences.to_rows([gold.unlabelled for gold in golds])
    tags[ranges(unlabelled_starts, unlabelled_ends - unlabelled_starts)] = UNLABELLED
    lengths = ends - starts
    for group in group_by_length(lengths, max_size=PASS_SIZE, max_padding=PASS_PADDING):
        rows = padded_rows(starts[group], ends[group])
        yield features[rows], lengths[group], tags[rows]


def _gold_tags(golds: Sequence[LabelledText], sentences: Sentences, labels: Sequence[str]) -> Ints:
    starts, ends = sentences.to_rows([gold.mentions for gold in golds])
    numbers = np.array([labels.index(m.label) for gold in golds for m in gold.mentions], np.int64)
    # Decoding never starts or ends an entity on a space.
    is_space = np.append(sentences.codes == SPACE, False)
    starts, ends = starts + is_space[starts], ends - is_space[ends - 1]
    visible = starts < ends
    return spans_to_tags(starts[visible], ends[visible], numbers[visible], len(sentences.codes))
