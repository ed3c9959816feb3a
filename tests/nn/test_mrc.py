import itertools
import math

import numpy as np
import pytest
import torch
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.testing import assert_close

from spacy_cner.blueprint import Layout
from spacy_cner.decoding.pairs import LEAST_PROBABILITY, PAIR_BIAS, decode_pairs
from spacy_cner.nn.mrc import FIRST_BIAS, MARK_SCALE, MRC

QUERY_LENGTHS = [3, 2]


@pytest.fixture
def head():
    torch.manual_seed(0)
    queries = np.zeros((2, 3, 1), np.int32), np.array(QUERY_LENGTHS)
    head = MRC(5, Layout(0, 0, 2, queries=queries), width=4, pair_width=4).eval()
    for parameter in head.parameters():
        parameter.data.normal_()
    head.query_states = torch.randn(2, 3, 5)
    return head


def span_probability(scores, frequencies, label, i, j):
    """decoding/pairs.py's definition, for two labels and a pair width of 4."""
    start, end, link = (scores[:, 2 * mark + label].tolist() for mark in range(3))
    q, k = scores[i, 6:10].tolist(), scores[j, 10:14].tolist()
    pair = PAIR_BIAS
    for n, frequency in enumerate(frequencies.tolist()):
        cos, sin = math.cos((j - i) * frequency), math.sin((j - i) * frequency)
        pair += q[n] * (cos * k[n] - sin * k[n + 2]) + q[n + 2] * (sin * k[n] + cos * k[n + 2])
    return 1 / (1 + math.exp(-min(start[i], end[j], *link[i:j])) + math.exp(-pair))


@torch.no_grad()
def test_marks_follow_the_equations(head):
    hidden = torch.randn(1, 6, 5)
    scores = head(hidden)[0][0]
    for i, label, mark in itertools.product(range(6), range(2), range(3)):
        o = hidden[0, i] + head.positions[i]
        t = (
            head.project_query(head.query_states[label, : QUERY_LENGTHS[label]])
            + head.labels[label]
        )
        s = (t @ head.project_text(o) / 2).softmax(0) @ t
        expected = s @ head.marks(o).chunk(3)[mark] * MARK_SCALE / 4 + FIRST_BIAS
        assert_close(scores[i, 2 * mark + label], expected, atol=1e-3, rtol=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_decoding_finds_what_brute_force_does(head, seed):
    random = np.random.default_rng(seed)
    scores = random.normal([3] * 6 + [0] * 8, [3] * 6 + [1] * 8, (20, 14)).astype(np.float32)
    frequencies, blank = head.frequencies.numpy(), np.arange(20) == 3
    expected = {
        (i, j + 1, label): span_probability(scores, frequencies, label, i, j)
        for sentence in (range(12), range(12, 20))
        for i, j in itertools.combinations_with_replacement(sentence, 2)
        for label in range(2)
        if not i <= 16 <= j and 3 not in (i, j)
    }
    parts = decode_pairs(scores, frequencies, np.array([12, 8]), taken=np.array([16]), blank=blank)
    found = {span[:3]: span[3] for part in parts for span in zip(*part, strict=True)}
    likely = {span: p for span, p in expected.items() if p >= LEAST_PROBABILITY}
    assert len(likely) > 10
    assert found == pytest.approx(likely, rel=1e-4)


def test_the_loss_is_cross_entropy_over_marks_and_spans(head):
    scores = torch.randn(1, 5, 14)
    gold = {(0, 0, 1), (0, 0, 3), (1, 2, 2)}
    marks = torch.zeros(4, 6)
    for label, i, j in gold:
        marks[i, label] = marks[j, 2 + label] = marks[i:j, 4 + label] = 1
    expected = binary_cross_entropy_with_logits(scores[0, :4, :6], marks, reduction="sum").item()
    for label in range(2):
        for i, j in itertools.combinations_with_replacement(range(4), 2):
            p = span_probability(scores[0], head.frequencies, label, i, j)
            expected -= math.log(p if (label, i, j) in gold else 1 - p)
    spans, mask = torch.tensor([(0, *span) for span in gold]), torch.arange(5)[None] < 4
    loss = head.loss((scores, head.frequencies), mask, spans, mask | True)
    assert loss.item() == pytest.approx(expected, rel=1e-4)
