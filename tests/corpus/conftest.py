import json

import pytest

from spacy_cner.corpus.read import read_corpus


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Reads a text, bytes, or a list of records as JSONL, from a file whose name tells nothing."""
    path = tmp_path_factory.mktemp("read") / "data"

    def read(content, **options):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_corpus(path, **options)

    return read


@pytest.fixture(scope="session")
def show():
    """A corpus as {text: "mention:label mention:label"}."""
    return lambda corpus: {
        gold.text: " ".join(f"{gold.text[i:j]}:{label}" for i, j, label in gold.all_mentions)
        for gold in corpus.texts
    }
