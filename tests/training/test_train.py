"""`spacy-cner train`, and where a new model starts from."""

import numpy as np
import pytest
import spacy
import srsly
import torch
from helpers import ROOT, SENTENCE, SHIPPED, named, python, sample
from tiny import GOLDS
from typer.testing import CliRunner

from spacy_cner.annotation import Mention, label_text
from spacy_cner.cli import app
from spacy_cner.documents.write import make_example
from spacy_cner.training import recipe, train
from spacy_cner.training.encoders import load_encoder
from spacy_cner.training.queries import choose_queries

SAMPLE = ROOT / "scripts/sample/train.txt"


def run(*arguments):
    return CliRunner().invoke(app, ["train", *map(str, arguments)])


def write_jsonl(path, golds):
    records = [{"text": g.text, "ents": [m._asdict() for m in g.all_mentions]} for g in golds]
    srsly.write_jsonl(path, records)
    return path


def test_it_leaves_an_exported_pipeline_and_a_config_that_spacy_reruns(tmp_path):
    output = tmp_path / "mine"
    result = run(SAMPLE, "-o", output, "--steps", 40)
    assert result.exit_code == 0, result.output
    nlp = spacy.load(output)
    assert nlp.get_pipe("cner").network.uses_graph
    assert ("北京", "LOC") in named(nlp(SENTENCE))
    assert sorted(path.name for path in output.iterdir()) == [
        *("cner", "config.cfg", "history.json", "meta.json", "vocab")
    ]
    assert "--force" in run(SAMPLE, "-o", output).output
    assert "no run to resume" in run(SAMPLE, "-o", output, "--resume").output

    python("-m", "spacy", "train", output / "config.cfg", "--training.max_steps", 1)


def test_the_dev_split_is_apart_from_the_training_data():
    config = train.configure(SAMPLE, None).interpolate()
    readers = spacy.util.resolve_dot_names(config, ["corpora.train", "corpora.dev"])
    kept, held_out = ({each.text for each in read(spacy.blank("zh"))} for read in readers)
    assert held_out and not kept & held_out
    assert kept | held_out == {gold.text for gold in sample("train")}


def test_nesting_picks_the_mrc_head_and_a_leak_is_named(tmp_path, capsys):
    nested = write_jsonl(tmp_path / "nested.jsonl", GOLDS)
    head = train.configure(nested, SAMPLE)["components"]["cner"]["model"]["head"]
    assert head["@architectures"] == "spacy-cner.MRC.v1"
    assert "Warning: 11 of the" in capsys.readouterr().err
    assert recipe.choose_preset(sample("train")) == "tbac"


@pytest.mark.parametrize(
    ("preset", "from_scratch", "source"),
    [
        ("tbac", False, "zh_cner_tbac"),
        ("mrc", False, "zh_cner_tbac"),
        ("tbac", True, None),
        ("wcgan", False, None),
    ],
)
def test_what_each_preset_starts_from(preset, from_scratch, source):
    paths = recipe.make_config(preset, GOLDS, from_scratch=from_scratch)["paths"]
    assert paths["start_from"] == source
    assert paths["char_vectors"] == paths["lexicon"] == "zh_cner_tbac"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--preset", "bert"], "Choose from tbac"),
        (["--step", "3"], "--step is no option"),
        (["--training.dropuot", "0.1"], "dropuot"),
        (["--gpu-id", "99"], "GPU" if torch.cuda.is_available() else "gpu"),
    ],
)
def test_mistakes_get_a_message(tmp_path, arguments, message):
    result = run(SAMPLE, "-o", tmp_path, *arguments)
    assert isinstance(result.exception, SystemExit)
    assert message in result.output


def test_wrapped_entities_are_named_and_patience_follows_the_steps(tmp_path, capsys):
    wrapped = [label_text(f"{n}北京\n大学", [Mention(1, 6, "ORG")]) for n in range(10)]
    path = write_jsonl(tmp_path / "a.jsonl", wrapped)
    config = train.configure(path, None, overrides={"training.max_steps": 5000}).interpolate()
    assert config["training"]["patience"] == 2500
    assert "can find 9 entities" in capsys.readouterr().err


def test_a_new_model_reads_text_as_the_one_it_starts_from(own_nlp):
    nlp = spacy.blank("zh")
    new, old = nlp.add_pipe("cner"), own_nlp.get_pipe("cner")
    golds = [*GOLDS, GOLDS[0]._replace(text="㐀㐁" * 20)]  # shifts every id
    examples = [make_example(nlp.vocab, gold) for gold in golds]
    new.initialize(lambda: examples, lexicon=str(SHIPPED), start_from=str(SHIPPED))
    assert len(new.featurizer.bigrams) > len(old.featurizer.bigrams)

    def states(component):
        features = component.featurizer(component.featurizer.split([SENTENCE + "㐀㐁"]))
        inputs = torch.tensor(features)[None], torch.tensor([len(features)])
        return component.network.runner.module.eval().encode(*inputs)

    torch.testing.assert_close(states(new), states(old))


def test_word_vectors_reach_their_words(tmp_path):
    (tmp_path / "words.vec").write_text(
        "3 2\n銀行 1 0\n不是一个词 9 9\n大学 -1 0\n", encoding="utf-8"
    )
    nlp = spacy.blank("zh")
    model = recipe.load_preset("wcgan")["components"]["cner"]["model"]
    component = nlp.add_pipe("cner", config={"model": model})
    examples = [make_example(nlp.vocab, gold) for gold in GOLDS]
    component.initialize(
        lambda: examples, lexicon=str(SHIPPED), word_vectors=str(tmp_path / "words.vec")
    )
    ids = component.featurizer(component.featurizer.split(["银行", "大学"]))[::2, -3]
    table = component.network.runner.module.embed.first.vectors.weight.detach().numpy()
    np.testing.assert_allclose(table[ids, :2], [[2**0.5, 0], [-(2**0.5), 0]], rtol=1e-6)


def test_each_character_is_one_token(tiny_bert):
    encoder = load_encoder(str(tiny_bert))
    ids = encoder.token_ids(np.array([ord(each) for each in "京,😀"]))
    assert encoder.tokenizer.convert_ids_to_tokens(ids) == ["[UNK]", "京", "，", "[UNK]"]
    assert str(tiny_bert) not in str(encoder.config)


@pytest.mark.parametrize(
    "content",
    [
        "PER: 姓名\n\n菜：菜肴, 小吃",
        '{\n "PER": "姓名",\n "菜": "菜肴, 小吃"\n}',
        'PER,姓名\r\n菜,"菜肴, 小吃"',
    ],
)
def test_queries_are_given_or_ours_or_the_labels_name(tmp_path, content):
    (tmp_path / "queries").write_bytes(content.encode())
    queries = choose_queries(["PER", "菜", "dru", "颜色"], str(tmp_path / "queries"))
    assert queries == {"PER": "姓名", "菜": "菜肴, 小吃", "dru": "药物", "颜色": "颜色"}
    with pytest.raises(ValueError, match="queries for 菜"):
        choose_queries(["PER"], str(tmp_path / "queries"))
