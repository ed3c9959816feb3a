import itertools
import math

import pytest
import torch
from torch import nn
from torch.testing import assert_close

from spacy_cner import architectures
from spacy_cner.nn.bilstm import BiLSTM
from spacy_cner.nn.dropout import Dropout
from spacy_cner.nn.transformer import RelativeAttention

LENGTHS = torch.tensor([7, 3, 1])
MASK = torch.arange(7) < LENGTHS[:, None]


@pytest.fixture
def hidden():
    torch.manual_seed(0)
    return torch.randn(3, 7, 12)


@torch.no_grad()
def test_attention_is_the_papers(hidden):
    attention = RelativeAttention(12, n_heads=2)
    attention.u.normal_()
    attention.v.normal_()

    def relative(distance):
        angles = [distance / 10_000 ** (2 * i / 6) for i in range(3)]
        return torch.tensor([*map(math.sin, angles), *map(math.cos, angles)])

    found = attention(hidden, MASK)
    for (item, length), head in itertools.product(enumerate(LENGTHS.tolist()), range(2)):
        own, h = slice(6 * head, 6 * head + 6), hidden[item, :length]
        q, k = (h @ attention.query.weight.T)[:, own], h[:, own]
        values = (h @ attention.value.weight.T)[:, own]
        u, v = attention.u[head, 0], attention.v[head, 0]
        a = torch.empty(length, length)
        for t, j in itertools.product(range(length), repeat=2):
            a[t, j] = q[t] @ k[j] + q[t] @ relative(t - j) + u @ k[j] + v @ relative(t - j)
        assert_close(found[item, :length, own], a.softmax(1) @ values)


@torch.no_grad()
def test_gate_is_the_papers(hidden):
    transformer = architectures.adapted_transformer(width=8, depth=2, n_heads=2, hidden_width=9)
    blueprint = architectures.gated_fusion(transformer, architectures.bilstm(8, 1), hidden_width=5)
    fusion = blueprint.build(12).eval()
    x_t, x_b = fusion.first(hidden, MASK), fusion.second(hidden, MASK)
    w1, w2, w3 = fusion.w1.weight, fusion.w2.weight, fusion.w3.weight
    z = torch.sigmoid(torch.tanh(x_t @ w1.T + x_b @ w2.T) @ w3.T)
    assert z.shape == x_t.shape
    assert_close(fusion(hidden, MASK), z * x_t + (1 - z) * x_b)


def test_fusion_refuses_unequal_widths():
    blueprint = architectures.gated_fusion(
        architectures.bilstm(8, 1), architectures.bilstm(6, 1), 4
    )
    with pytest.raises(ValueError, match="8 and 6"):
        blueprint.build(12)


@torch.no_grad()
def test_bilstm_matches_torchs_on_unpadded_input(hidden):
    ours = BiLSTM(12, width=10, depth=2).eval()
    theirs = nn.LSTM(12, 5, num_layers=2, bidirectional=True)
    for layers, suffix in ((ours.rightward, ""), (ours.leftward, "_reverse")):
        for depth, layer in enumerate(layers):
            for name, parameter in layer.named_parameters():
                getattr(theirs, f"{name[:-1]}{depth}{suffix}").copy_(parameter)
    found = ours(hidden, MASK)
    for item, length in enumerate(LENGTHS):
        assert_close(found[item, :length], theirs(hidden[item, :length])[0])


def test_dropout_has_its_rate_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout(0.25)(torch.ones(50_001, 8))
    assert_close((dropped == 0).float().mean(0), torch.full([8], 0.25), atol=0.01, rtol=0)
    assert dropped.mean() == pytest.approx(1, abs=0.01)
