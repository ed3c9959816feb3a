import os

import pytest
import spacy
from helpers import ROOT, SHIPPED, python, sample
from hypothesis import settings
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_cner.documents.write import make_gold_doc

# Two processes run the tests, and torch's threads would spin against each other.
os.environ.setdefault("OMP_NUM_THREADS", "1")
pytest_plugins = ["browser"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def nlp():
    """The shipped pipeline, for tests that do not change it."""
    return spacy.load(SHIPPED)


@pytest.fixture
def own_nlp():
    return spacy.load(SHIPPED)


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    path = tmp_path_factory.mktemp("corpus") / "train.spacy"
    vocab = Vocab()
    DocBin(docs=[make_gold_doc(vocab, gold) for gold in sample("train")]).to_disk(path)
    return path


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """The folder of a random BERT that knows the sample's characters."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("bert")
    characters = sorted({character for gold in sample("train") for character in gold.text})
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters]
    BertTokenizer(vocab={token: n for n, token in enumerate(tokens)}).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    torch.manual_seed(0)
    BertModel(BertConfig(vocab_size=len(tokens), num_hidden_layers=2, **sizes)).save_pretrained(
        folder
    )
    return folder


@pytest.fixture(scope="session")
def trained(tmp_path_factory, corpus):
    """The folder of a pipeline that `spacy train` has fitted to the sample, from nothing."""
    output = tmp_path_factory.mktemp("trained")
    python(
        *("-m", "spacy", "train", ROOT / "configs/tbac.cfg", "--output", output),
        *("--paths.train", corpus, "--paths.dev", corpus, "--paths.char_vectors", "null"),
        *("--training.max_steps", 240, "--training.eval_frequency", 120),
        *("--training.batcher.size", 400),
    )
    return output / "model-best"
