import numpy as np
import torch
from torch.testing import assert_close

from spacy_cner.blueprint import Layout
from spacy_cner.decoding.tags import roles_in
from spacy_cner.nn.convolution import Convolution
from spacy_cner.nn.indrnn import IndRNN
from spacy_cner.nn.inputs import Inputs
from spacy_cner.nn.wcgan import WordBranch
from spacy_cner.text.features import WORD, WORD_ROLE


@torch.no_grad()
def test_indrnn_is_a_relu_rnn_with_a_diagonal_matrix():
    ours, theirs = IndRNN(3, 4), torch.nn.RNN(3, 4, nonlinearity="relu")
    values = ours.linear.weight, ours.u.diag(), ours.linear.bias, torch.zeros(4)
    for parameter, value in zip(theirs.parameters(), values, strict=True):
        parameter.copy_(value)
    inputs = torch.randn(6, 2, 3)
    assert_close(ours(inputs)[0], theirs(inputs)[0])


@torch.no_grad()
def test_convolution_is_torchs_on_unpadded_input():
    ours, hidden = Convolution(3, 4, dilation=2), torch.randn(1, 8, 3)
    weight = ours.linear.weight.unflatten(1, (3, 3)).mT
    expected = torch.conv1d(hidden[:, :5].mT, weight, ours.linear.bias, padding=2, dilation=2)
    assert_close(ours(hidden, torch.arange(8)[None] < 5)[:, :5], expected.mT)


@torch.no_grad()
def test_each_character_gets_the_state_of_its_word():
    branch = WordBranch(Layout(0, 0, 0, n_words=9), width=6, word_width=4).eval()
    words, lengths = torch.tensor([5, 2, 7]), torch.tensor([2, 1, 3])
    features = torch.zeros(1, 8, WORD_ROLE + 1, dtype=torch.int32)
    features[0, :6, WORD] = words.repeat_interleave(lengths)
    features[0, :6, WORD_ROLE] = roles = torch.tensor(roles_in(np.array(lengths.tolist())))

    vectors = branch.vectors.weight[words] + branch.classes.weight[0]
    attention = branch.attention
    h = attention.norm(branch.bilstm(vectors[None], torch.ones(1, 3, dtype=torch.bool))[0])
    a = (attention.w_s1(h).tanh() @ attention.w_s2.weight[0]).softmax(0)
    expected = ((1 + a[:, None]) * h + a @ h).repeat_interleave(lengths, 0)
    found = branch(Inputs(features, torch.arange(8)[None] < 6))
    assert_close(found[0, :6], expected + branch.roles.weight[roles])
