"""From labelled texts to the padded arrays that the network learns from."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..annotation import LabelledText, Mention
from ..arrays import Bools, Ints, ranges
from ..decoding.tags import spans_to_tags
from ..text.folding import SPACE
from ..text.sentences import Sentences
from ..text.windows import group_by_length, make_windows, padded_rows

# A pass of this many characters bounds the memory; this much padding costs about as
# much as one more pass. A pretrained encoder's characters are far dearer.
PASS_SIZE, PASS_PADDING = 8192, 1000
PRETRAINED_PASS_SIZE, PRETRAINED_PASS_PADDING = 4096, 64


class Pass(NamedTuple):
    rows: Ints  # (windows, longest)
    lengths: Ints
    answers: Ints  # each row's tag or, for a head that nests, (window, label, first, last)
    labelled: Bools  # false where nobody has said whether there is an entity


def make_passes(
    golds: Sequence[LabelledText],
    sentences: Sentences,
    labels: Sequence[str],
    *,
    window_size: int,
    nests: bool = False,
    pretrained: bool = False,
) -> Iterator[Pass]:
    """In the windows that inference uses. A window whose edge would cut an entity is
    widened to hold it."""
    n_rows = len(sentences.codes)
    mentions = [gold.all_mentions if nests else gold.mentions for gold in golds]
    firsts, ends, numbers = _to_rows(mentions, sentences, labels)
    tags = None if nests else spans_to_tags(firsts, ends, numbers, n_rows)
    labelled = np.ones(n_rows, bool)
    gap_starts, gap_ends = sentences.to_rows([gold.unlabelled for gold in golds])
    labelled[ranges(gap_starts, gap_ends - gap_starts)] = False

    windows = make_windows(sentences.lengths, window_size)
    is_edge = np.ones(n_rows + 1, bool)
    is_edge[ranges(firsts + 1, ends - firsts - 1)] = False
    edges = is_edge.nonzero()[0]
    starts = edges[edges.searchsorted(windows.starts, side="right") - 1]
    lengths = edges[edges.searchsorted(windows.ends)] - starts
    for group in group_by_length(
        lengths,
        max_size=PRETRAINED_PASS_SIZE if pretrained else PASS_SIZE,
        max_padding=PRETRAINED_PASS_PADDING if pretrained else PASS_PADDING,
    ):
        lefts, rights = starts[group], starts[group] + lengths[group]
        rows = padded_rows(lefts, rights)
        if tags is None:
            nearest = firsts.searchsorted(lefts)
            counts = firsts.searchsorted(rights) - nearest
            held, window = ranges(nearest, counts), np.arange(len(group)).repeat(counts)
            places = firsts[held] - lefts[window], ends[held] - 1 - lefts[window]
            answers = np.stack([window, numbers[held], *places], axis=1)
        else:
            answers = tags[rows]
        yield Pass(rows, lengths[group], answers, labelled[rows])


def _to_rows(
    mentions: Sequence[Sequence[Mention]], sentences: Sentences, labels: Sequence[str]
) -> tuple[Ints, Ints, Ints]:
    """The first rows, in order, the end rows, and the labels' numbers."""
    starts, ends = sentences.to_rows(mentions)
    numbers = np.array([labels.index(m.label) for group in mentions for m in group], np.int64)
    # Decoding never starts or ends an entity on a space.
    is_space = np.append(sentences.codes == SPACE, False)
    starts, ends = starts + is_space[starts], ends - is_space[ends - 1]
    visible = (starts < ends).nonzero()[0]
    order = visible[starts[visible].argsort(kind="stable")]
    return starts[order], ends[order], numbers[order]
