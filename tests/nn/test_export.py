import numpy as np
import pytest
import torch
from helpers import ROOT

from spacy_cner import architectures as make
from spacy_cner.blueprint import Layout
from spacy_cner.text.features import N_FEATURES

TRANSFORMER = make.adapted_transformer(width=16, depth=2, n_heads=2, hidden_width=20)
BILSTM = make.bilstm(width=16, depth=2)


@pytest.mark.parametrize(
    ("embed", "encoder"),
    [
        (make.char_embed(16, 8, 4, 4), make.gated_fusion(TRANSFORMER, BILSTM, hidden_width=8)),
        (
            make.char_embed(12, 8, 0, 0),
            make.concatenation(make.plain_transformer(8, 1, 2, 8), make.idcnn(8, [1, 2], 2)),
        ),
    ],
)
def test_graph_matches_torch_at_unseen_shapes(embed, encoder):
    torch.manual_seed(0)
    network = make.tagger(embed, encoder, make.crf()).shims[0]
    network.reset(Layout(30, 30, n_labels=2))
    for parameter in network.runner.module.parameters():
        parameter.data += torch.randn_like(parameter) * 0.1
    network.export(N_FEATURES)
    assert network.uses_graph
    assert str(ROOT).encode() not in network.graph

    random = np.random.default_rng(0)
    for lengths in map(np.array, ([1], [50], [2, 2], [300, 17, 1, 128, 299])):
        features = random.integers(0, 30, (len(lengths), lengths.max(), N_FEATURES), np.int32)
        emissions, transitions = network.predictor()(features, lengths)
        for item, length in enumerate(lengths):
            alone = network.runner.predict(features[None, item, :length], lengths[None, item])
            np.testing.assert_allclose(emissions[item, :length], alone[0][0], atol=2e-4)
            np.testing.assert_array_equal(transitions, alone[1])
