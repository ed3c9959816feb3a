"""spaCy's own commands, run for real."""

import shutil

import pytest
import spacy
import srsly
from helpers import ROOT, SENTENCE, SHIPPED, named, python, sample
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_cner.annotation import LabelledText, Mention
from spacy_cner.documents.write import make_gold_doc


def test_train_fits_the_data_and_evaluate_agrees(trained, corpus, tmp_path):
    python("-m", "spacy", "evaluate", trained, corpus, "--output", tmp_path / "scores.json")
    scores = srsly.read_json(tmp_path / "scores.json")
    assert scores["ents_f"] == srsly.read_json(trained / "meta.json")["performance"]["ents_f"]
    assert scores["ents_f"] > 0.95
    assert set(scores["ents_per_type"]) == {"PER", "LOC", "ORG"}


@pytest.mark.parametrize(("config", "source"), [("tbac", "char_vectors"), ("finetune", "pipeline")])
def test_debug_data(config, source, corpus, tmp_path):
    # spaCy fails a corpus of under 100 documents.
    for name in ("first", "second"):
        shutil.copy(corpus, tmp_path / f"{name}.spacy")
    result = python(
        *("-m", "spacy", "debug", "data", ROOT / f"configs/{config}.cfg"),
        *("--paths.train", tmp_path, "--paths.dev", corpus, f"--paths.{source}", SHIPPED),
    )
    assert "Pipeline can be initialized with data" in result.stdout


def test_package(trained, tmp_path):
    python("-m", "spacy", "package", trained, tmp_path, "--name", "mine", "--build", "none")
    meta = srsly.read_json(tmp_path / "zh_mine-0.0.0/meta.json")
    assert any(requirement.startswith("spacy-cner") for requirement in meta["requirements"])


def test_fine_tuning_learns_a_new_label_from_one_long_document(tmp_path):
    text, mentions = "", []
    for index, gold in enumerate(sample("train")):
        day = ["昨天", "今天", "上周"][index % 3]
        mentions.append(Mention(len(text), len(text) + 2, "DATE"))
        text += day
        mentions += [Mention(s + len(text), e + len(text), label) for s, e, label in gold.mentions]
        text += gold.text
    corpus = tmp_path / "long.spacy"
    DocBin(docs=[make_gold_doc(Vocab(), LabelledText(text, mentions))]).to_disk(corpus)
    python(
        *("-m", "spacy", "train", ROOT / "configs/finetune.cfg", "--output", tmp_path),
        *("--paths.train", corpus, "--paths.dev", corpus, "--paths.pipeline", SHIPPED),
        *("--training.max_steps", 80, "--training.eval_frequency", 80),
        *("--training.batcher.size", 400),
    )
    found = named(spacy.load(tmp_path / "model-best")("今天" + SENTENCE))
    assert {("今天", "DATE"), ("上海", "LOC"), ("清华大学", "ORG")} <= set(found)
