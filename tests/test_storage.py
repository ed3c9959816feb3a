import os
import pickle
import shutil

import pytest
import spacy
import srsly
from helpers import ENTITIES, SENTENCE, SHIPPED, named, python, scored
from spacy.training import Example

from spacy_cner import storage


def test_bytes_and_pickle_round_trip(nlp):
    expected = scored(nlp(SENTENCE))
    empty = spacy.util.load_model_from_config(nlp.config)
    assert scored(empty.from_bytes(nlp.to_bytes())(SENTENCE)) == expected
    model = empty.get_pipe("cner").model
    model.from_bytes(model.to_bytes())
    assert scored(empty(SENTENCE)) == expected
    assert scored(pickle.loads(pickle.dumps(nlp))(SENTENCE)) == expected


def test_the_shipped_graph_and_weights_are_one_model(nlp):
    weights_only = spacy.load(SHIPPED)
    weights_only.get_pipe("cner").network.graph = None
    doc = weights_only(SENTENCE)
    assert named(doc) == ENTITIES
    expected = [each[3] for each in scored(nlp(SENTENCE))]
    assert [each[3] for each in scored(doc)] == pytest.approx(expected, abs=1e-5)


def test_saving_over_an_export_leaves_no_stale_graph(own_nlp, tmp_path):
    own_nlp.to_disk(tmp_path)
    example = Example.from_dict(own_nlp.make_doc(SENTENCE), {"entities": [(3, 5, "DATE")]})
    optimizer = own_nlp.resume_training()
    for _ in range(60):
        own_nlp.update([example], sgd=optimizer)
    assert named(own_nlp(SENTENCE)) == [("昨天", "DATE")]
    own_nlp.to_disk(tmp_path)
    assert named(spacy.load(tmp_path)(SENTENCE)) == [("昨天", "DATE")]


def test_a_newer_format_is_refused(tmp_path):
    shutil.copytree(SHIPPED, tmp_path, dirs_exist_ok=True)
    settings = srsly.read_json(tmp_path / "cner/cfg")
    assert settings["format_version"] <= storage.FORMAT_VERSION
    srsly.write_json(tmp_path / "cner/cfg", settings | {"format_version": 99})
    with pytest.raises(ValueError, match=r"format 99.*Upgrade"):
        spacy.load(tmp_path)


@pytest.mark.parametrize("name", [storage.FEATURES, storage.WEIGHTS, storage.GRAPH])
def test_a_file_that_is_cut_short_is_named(tmp_path, name):
    shutil.copytree(SHIPPED, tmp_path, dirs_exist_ok=True)
    os.truncate(tmp_path / "cner" / name, 1000)
    with pytest.raises(OSError, match=name):
        spacy.load(tmp_path)


def test_only_an_export_runs_without_torch(trained, tmp_path):
    script = (
        "import sys; sys.modules.update(torch=None, safetensors=None, opencc=None, onnx=None)\n"
        # spaCy imports every plug-in, and this one imports torch.
        "from unittest.mock import Mock\n"
        "sys.modules['spacy_transformers.pipeline_component'] = Mock()\n"
        "import spacy; spacy.load(sys.argv[1]).to_disk(sys.argv[2])\n"
        f"print(len(spacy.load(sys.argv[2])({SENTENCE!a}).ents))"
    )
    assert python("-c", script, SHIPPED, tmp_path / "a").stdout == "4\n"
    error = python("-c", script, trained, tmp_path / "b", ok=False).stderr
    assert 'pip install ".[train]"' in error


def test_onnx_runtime_is_told_to_send_nothing(monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    script = (
        "import os, sys, spacy_cner.network\n"
        "print(os.environ['ORT_DISABLE_TELEMETRY'], 'onnxruntime' in sys.modules)"
    )
    assert python("-c", script).stdout == "1 False\n"


def test_the_shipped_pipeline_is_small_enough():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*")) < 30_000_000
