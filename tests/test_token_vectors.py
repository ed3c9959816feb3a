import numpy as np
from thinc.api import Model

from spacy_cner.token_vectors import TokenVectors


def test_a_tok2vec_learns_only_what_tells_its_tokens_apart(nlp):
    received = []

    def forward(model, docs, is_train):
        return [np.ones((len(doc), 2), np.float32) for doc in docs], received.extend

    texts = ["北京", "上海"]
    sentences = nlp.get_pipe("cner").featurizer.split(texts)
    docs = [nlp.make_doc(text) for text in texts]
    tokens = TokenVectors(Model("tok2vec", forward), docs, sentences, is_train=True)
    tokens.add_gradient(np.arange(4), np.array([[5, 4], [5, 0], [5, 0], [5, 0]], np.float32))
    tokens.backprop()
    assert [each.tolist() for each in received] == [[[0, 3], [0, -1]], [[0, -1], [0, -1]]]
