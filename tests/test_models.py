"""Every config keeps the component's promises."""

import pickle
import shutil

import pytest
import spacy
import torch
from helpers import MESSY, SENTENCE
from spacy.tokens import DocBin
from thinc.api import require_cpu, require_gpu
from thinc.compat import has_cupy_gpu
from tiny import GOLDS, NESTED, make_config

from spacy_cner.annotation import LabelledText, Mention
from spacy_cner.attention import draw_attention, read_attention
from spacy_cner.documents.write import make_example
from spacy_cner.training.loop import fit

EXPORTED = ["mrc", "wcgan", "wgan", "cgan", "tbac_trf", "mrc_trf"]
# tests/nn/test_export.py exports each encoder.
CONFIGS = [*EXPORTED, "tbac_listener", "idcnn", "plain_transformer", "concatenation"]
TEXTS = [
    *(gold.text for gold in GOLDS),
    *(case["text"] for case in MESSY),
    "".join(gold.text.replace("。", "") for gold in GOLDS) * 3,
    "",
    " \n",
]


def spans(doc):
    return {(s.start_char, s.end_char, s.label_): s._.cner_score for s in doc.spans["sc"]}


def assert_alike(docs, others, tolerance):
    for doc, other in zip(docs, others, strict=True):
        assert spans(doc) == pytest.approx(spans(other), abs=tolerance), doc.text


@pytest.fixture(scope="module")
def load(tmp_path_factory, tiny_bert):
    """Loads a config's trained pipeline, after the encoder that it came from is gone."""
    folders = {}

    def train_and_load(name):
        if name not in folders:
            folder = folders[name] = tmp_path_factory.mktemp(name)
            encoder = shutil.copytree(tiny_bert, folder / "encoder")
            fit(make_config(name, folder, encoder), folder)
            shutil.rmtree(encoder)
        return spacy.load(folders[name] / "model-best")

    return train_and_load


@pytest.mark.parametrize("name", CONFIGS)
def test_it_learns_and_loads_with_the_same_scores(load, name):
    nlp = load(name)
    scores = nlp.evaluate([make_example(nlp.vocab, gold) for gold in GOLDS])
    assert scores["ents_f"] == pytest.approx(nlp.meta["performance"]["ents_f"])
    assert scores["ents_f"] > 0.9
    copy = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    assert_alike(copy.pipe(TEXTS), nlp.pipe(TEXTS), 0)
    assert_alike(map(nlp, TEXTS), nlp.pipe(TEXTS), 1e-3)


@pytest.mark.parametrize("name", EXPORTED)
def test_the_export_predicts_what_torch_does(load, name, tmp_path):
    nlp = load(name)
    expected = list(nlp.pipe(TEXTS))
    nlp.get_pipe("cner").export()
    nlp.to_disk(tmp_path)
    exported = pickle.loads(pickle.dumps(spacy.load(tmp_path)))
    assert_alike(exported.pipe(TEXTS), expected, 1e-3)
    assert exported.get_pipe("cner").network._runner is None


def test_int8_is_near_and_does_not_depend_on_the_batch(load):
    nlp, texts = load("tbac_trf"), [gold.text for gold in GOLDS]
    expected = list(nlp.pipe(texts))
    nlp.get_pipe("cner").export(int8=True)
    assert b"MatMulInteger" in nlp.get_pipe("cner").network.graph
    assert_alike(nlp.pipe(texts), expected, 0.1)
    assert_alike(map(nlp, TEXTS), nlp.pipe(TEXTS), 0)


def test_evening_out_for_int8_changes_no_result(load):
    from spacy_cner.nn.quantization import EvenColumns, EvenRows, even_out

    nlp = load("tbac_trf")
    expected, component = list(nlp.pipe(TEXTS)), nlp.get_pipe("cner")
    module = component.network.runner.module.eval()
    even_out(module, len(component.featurizer.characters), component.featurizer.n_columns)
    assert {EvenColumns, EvenRows} <= set(map(type, module.modules()))
    assert_alike(nlp.pipe(TEXTS), expected, 1e-4)


@pytest.mark.parametrize("name", ["mrc", "mrc_trf"])
def test_nested_spans_each_keep_their_score(load, name):
    nlp = load(name)
    doc = nlp(NESTED.text)
    assert set(spans(doc)) == set(NESTED.all_mentions)
    assert [ent.text for ent in doc.ents] == ["复旦大学附属中学"]
    assert spans(doc) == {
        found[:3]: found.score
        for found in nlp.get_pipe("cner").predict([nlp.make_doc(doc.text)])[0]
    }
    assert spans(doc)[4, 12, "ORG"] != spans(doc)[4, 12, "LOC"]
    (stored,) = DocBin(docs=[doc], store_user_data=True).get_docs(nlp.vocab)
    assert spans(stored) == spans(doc)


def test_queries_are_encoded_once(load):
    nlp = load("mrc_trf")
    calls = []
    nlp.get_pipe("cner").network.runner.module.embed.register_forward_hook(
        lambda *_: calls.append(1)
    )
    for _ in range(3):
        nlp(SENTENCE)
    assert len(calls) == 3 + 1


def test_mrc_learns_a_label_that_is_added_later(load):
    nlp = load("mrc")
    before = spans(nlp(NESTED.text))
    nlp.get_pipe("cner").add_label("学历")
    assert nlp.get_pipe("cner").cfg["queries"]["学历"] == "学历"
    assert before.items() <= spans(nlp(NESTED.text)).items()
    optimizer = nlp.resume_training()
    for _ in range(30):
        nlp.update(
            [make_example(nlp.vocab, LabelledText("他是博士", [Mention(2, 4, "学历")]))],
            sgd=optimizer,
        )
    assert (2, 4, "学历") in spans(nlp("他是博士"))


def test_the_listener_trains_its_source_and_needs_it(load):
    nlp = load("tbac_listener")
    encoder = nlp.get_pipe("transformer").model.transformer
    nlp.update([make_example(nlp.vocab, gold) for gold in GOLDS], sgd=False)
    assert encoder.embeddings.word_embeddings.weight.grad.any()
    with pytest.raises(ValueError, match="does not export"):
        nlp.get_pipe("cner").export()
    with pytest.raises(ValueError, match="has not run"):
        nlp(SENTENCE, disable=["transformer"])


def test_a_tok2vec_of_its_own_is_trained_and_saved(tmp_path, tiny_bert):
    config = make_config("mrc", tmp_path, tiny_bert, steps=40)
    model = config["components"]["cner"]["model"]
    model["embed"] = {
        "@architectures": "spacy-cner.Tok2VecEmbed.v1",
        "characters": model["embed"],
        "tok2vec": spacy.pipeline.tok2vec.DEFAULT_TOK2VEC_MODEL | {"width": 32, "depth": 1},
    }
    best = fit(config, tmp_path).best
    nlp = spacy.load(tmp_path / "model-best")
    scores = nlp.evaluate([make_example(nlp.vocab, gold) for gold in GOLDS])
    assert scores["spans_sc_f"] == best["score"] > 0.5


def test_a_window_too_long_for_the_encoder_is_refused(load):
    nlp = load("mrc_trf")
    nlp.get_pipe("cner").window_size = 600
    with pytest.raises(ValueError, match="Lower window_size"):
        nlp("文" * 600)


def test_the_encoders_config_is_saved_exactly(load):
    assert load("mrc_trf").get_pipe("cner").cfg["pretrained"]["layer_norm_eps"] == 1e-12


def test_only_the_encoders_upper_layers_learn(load, tiny_bert):
    from transformers import AutoModel

    before = AutoModel.from_pretrained(tiny_bert).encoder.layer
    after = load("mrc_trf").get_pipe("cner").network.runner.module.embed.model.encoder.layer
    weights = [[layer.output.dense.weight for layer in each] for each in (before, after)]
    assert list(map(torch.equal, *weights)) == [True, False]


def test_attention_adds_up_over_a_sentence(load):
    weights = read_attention(load("wcgan").get_pipe("cner"), "访问清华大学\n好")
    assert sum(weights["characters"][:6]) == pytest.approx(1)
    assert weights["words"][0] + weights["words"][2] == pytest.approx(1)
    assert len(set(weights["words"][2:6])) == 1
    assert weights["words"][6:] == pytest.approx([0, 1])


def test_the_heat_map_shows_text_as_text(load, open_page, tmp_path):
    text = "<script>alert(1)</script>在北京"
    draw_attention(load("wcgan").get_pipe("cner"), [text], tmp_path / "map.html")
    page = open_page((tmp_path / "map.html").read_bytes())
    assert page.locator(".text").all_inner_texts() == [text, text]
    assert page.locator(".text span[style='--heat: 1.0']").count() >= 2


@pytest.mark.skipif(not (has_cupy_gpu and torch.cuda.is_available()), reason="There is no GPU")
@pytest.mark.parametrize("name", ["tbac", *CONFIGS])
def test_a_gpu_trains_it_and_predicts_what_the_cpu_does(name, tmp_path, tiny_bert):
    require_gpu(0)
    try:
        assert fit(make_config(name, tmp_path, tiny_bert), tmp_path, gpu_id=0).best["score"] > 0.8
        nlp = spacy.load(tmp_path / "model-best")
        on_gpu = list(nlp.pipe(TEXTS[: len(GOLDS)]))
        assert nlp.get_pipe("cner").network.runner.device.type == "cuda"
    finally:
        require_cpu()
    assert_alike(spacy.load(tmp_path / "model-best").pipe(TEXTS[: len(GOLDS)]), on_gpu, 1e-2)
