import pytest
import spacy
from helpers import ROOT, SHIPPED, python, sample
from hypothesis import settings
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_cner.documents.write import make_gold_doc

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
