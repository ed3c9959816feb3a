import math
from itertools import pairwise

import pytest
import torch
import torchcrf
from reference import path_probabilities, valid_paths

from spacy_cner.blueprint import Layout
from spacy_cner.nn.crf import CRF

UNLABELLED = -1
TAGS = torch.tensor([[1, 2, 3, 0], [8, 4, 4, 4]])
MASK = torch.tensor([[True] * 4, [True, True, False, False]])


@pytest.fixture
def head_and_scores():
    torch.manual_seed(0)
    head = CRF(6, Layout(0, 0, n_labels=2), rate_factor=1).eval()
    head.transitions.data.normal_()
    head.emit.weight.data.normal_(std=0.3)
    return head, head(torch.randn(2, 4, 6) * 3)


def test_loss_and_gradient_match_pytorch_crf(head_and_scores):
    head, scores = head_and_scores
    legal = {move for path in valid_paths(4) for move in pairwise(path)}
    theirs = torchcrf.CRF(9, batch_first=True)
    theirs.transitions.data.fill_(-1e4)
    for move in legal:
        theirs.transitions.data[move] = head.transitions.data[move]
    theirs.start_transitions.data = theirs.transitions.data[0].clone()
    theirs.end_transitions.data = theirs.transitions.data[:, 0].clone()
    expected, loss = (
        -theirs(scores[0].detach(), TAGS, MASK),
        head.loss(scores, MASK, TAGS, MASK | True),
    )
    torch.testing.assert_close(loss, expected)

    (loss + expected).backward()
    gradient = theirs.transitions.grad
    gradient[0] += theirs.start_transitions.grad
    gradient[:, 0] += theirs.end_transitions.grad
    torch.testing.assert_close(head.transitions.grad, gradient)


@pytest.mark.parametrize("first", [[1, 2, 3, 0], [UNLABELLED, UNLABELLED, 4, UNLABELLED]])
def test_loss_is_over_valid_sequences_that_agree_with_the_labels(head_and_scores, first):
    head, scores = head_and_scores
    tags = torch.tensor([first, TAGS[1].tolist()])
    emissions, transitions = (score.detach().numpy() for score in scores)
    expected = 0
    for item, length in enumerate([4, 2]):
        agreeing = [
            probability
            for path, probability in path_probabilities(
                emissions[item, :length], transitions
            ).items()
            if all(tags[item, row] in (tag, UNLABELLED) for row, tag in enumerate(path))
        ]
        expected -= math.log(sum(agreeing))
    assert head.loss(scores, MASK, tags, tags != UNLABELLED).item() == pytest.approx(
        expected, rel=1e-4
    )
