"""The BMES tag scheme. Tag 0 is O; label `i` has the four tags from `1 + 4 * i`, so a new
label leaves the others' tags as they were."""

import numpy as np

from ..arrays import Bools, Ints, ranges, starts_of

OUTSIDE = 0
BEGIN, MIDDLE, END, SINGLE = range(4)


def count_tags(n_labels: int) -> int:
    return 1 + 4 * n_labels


def label_of(tags: Ints) -> Ints:
    return (tags - 1) >> 2


def role_of(tags: Ints) -> Ints:
    """BEGIN, MIDDLE, END or SINGLE. O counts as SINGLE: it too stands alone."""
    return (tags - 1) & 3


def continues_left(tags: Ints) -> Bools:
    roles = role_of(tags)
    return (roles == MIDDLE) | (roles == END)


def continues_right(tags: Ints) -> Bools:
    return role_of(tags) <= MIDDLE


def allowed_transitions(n_tags: int) -> Bools:
    """(from, to). A sequence starts and ends as if next to an O."""
    after = np.arange(n_tags)
    before = after[:, None]
    inside = continues_right(before) & continues_left(after)
    between = ~continues_right(before) & ~continues_left(after)
    return between | (inside & (label_of(before) == label_of(after)))


def roles_in(lengths: Ints) -> Ints:
    """The role of each place in runs of these lengths."""
    roles = np.full(lengths.sum(), MIDDLE)
    roles[lengths.cumsum() - 1] = END
    roles[starts_of(lengths)] = np.where(lengths == 1, SINGLE, BEGIN)
    return roles


def spans_to_tags(starts: Ints, ends: Ints, labels: Ints, n_rows: int) -> Ints:
    """The tags of non-empty spans that do not overlap."""
    tags, lengths = np.full(n_rows, OUTSIDE), ends - starts
    tags[ranges(starts, lengths)] = (1 + 4 * labels).repeat(lengths) + roles_in(lengths)
    return tags


def tags_to_spans(tags: Ints) -> tuple[Ints, Ints, Ints]:
    """The starts, ends and labels in a valid tag sequence."""
    inside = tags != OUTSIDE
    starts = (inside & ~continues_left(tags)).nonzero()[0]
    ends = (inside & ~continues_right(tags)).nonzero()[0] + 1
    return starts, ends, label_of(tags[starts])
