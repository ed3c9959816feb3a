import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_cner.text.windows import group_by_length, make_windows

LENGTHS = st.lists(st.integers(1, 700), max_size=12).map(lambda each: np.array(each, np.int64))


@given(LENGTHS, st.integers(8, 200))
def test_cores_tile_the_rows_and_have_context_wherever_the_sentence_goes_on(lengths, size):
    windows = make_windows(lengths, size)
    cores = list(zip(windows.core_starts, windows.core_ends, strict=True))
    assert [row for core in cores for row in range(*core)] == list(range(lengths.sum()))
    bounds = [0, *lengths.cumsum()]
    for start, end, (core_start, core_end) in zip(windows.starts, windows.ends, cores, strict=True):
        assert end - start <= size
        assert not any(start < bound < end for bound in bounds)
        assert start in bounds or core_start - start == size // 8
        assert end in bounds or end - core_end == size // 8


@given(LENGTHS)
def test_groups_hold_everything_once_within_their_limits(lengths):
    groups = list(group_by_length(lengths, max_size=600, max_padding=50))
    assert sorted(index for group in groups for index in group) == list(range(len(lengths)))
    for group in groups:
        padded = lengths[group].max() * len(group)
        assert len(group) == 1 or padded <= min(600, lengths[group].sum() + 50)
