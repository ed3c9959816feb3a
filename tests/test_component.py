import json
import os
import tomllib
from importlib.metadata import distribution

import pytest
import spacy
from helpers import ENTITIES, MESSY, ROOT, SENTENCE, SHIPPED, named, python, sample, scored
from spacy import displacy
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab

from spacy_cner.factory import DEFAULT_MODEL

TEXTS = [case["text"] for case in MESSY] + [gold.text for gold in sample("train")]
TEXTS.append("".join(TEXTS).replace("。", ""))


def test_sets_entities_spans_and_scores(nlp):
    doc = nlp(SENTENCE)
    assert named(doc) == ENTITIES
    assert [span._.cner_score for span in doc.spans["sc"]] == [each[3] for each in scored(doc)]
    assert doc.has_annotation("ENT_IOB", require_complete=True)
    assert "清华大学" in displacy.render(doc, style="ent")
    assert "ORG" in displacy.render(doc, style="span")


def test_scores_survive_a_docbin_and_json(nlp):
    doc = nlp(SENTENCE)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (loaded,) = DocBin().from_bytes(stored).get_docs(Vocab())
    assert scored(loaded) == scored(doc)
    as_json = json.loads(json.dumps(doc.to_json(underscore=["cner_score"])))
    assert scored(Doc(Vocab()).from_json(as_json)) == scored(doc)


@pytest.mark.parametrize(("threads", "batch"), [(1, 1), (3, 100), (0, 32_000)])
def test_batch_and_threads_do_not_matter(nlp, threads, batch):
    settings = {"components.cner.threads": threads, "components.cner.batch_characters": batch}
    docs = list(spacy.load(SHIPPED, config=settings).pipe(reversed(TEXTS)))[::-1]
    for doc, text in zip(docs, TEXTS, strict=True):
        assert_same(doc, nlp(text))


def assert_same(doc, expected):
    assert doc.text == expected.text
    assert [each[:3] for each in scored(doc)] == [each[:3] for each in scored(expected)]
    scores = [each[3] for each in scored(expected)]
    assert [each[3] for each in scored(doc)] == pytest.approx(scores, abs=1e-4)


def test_pipe_reads_its_input_lazily(nlp):
    texts = iter([SENTENCE] * 50_000)
    assert named(next(nlp.pipe(texts))) == ENTITIES
    assert len(list(texts)) > 45_000


def test_a_threshold_only_removes(nlp):
    strict = spacy.load(SHIPPED, config={"components.cner.threshold": 0.95})
    everything = [each for doc in nlp.pipe(TEXTS) for each in scored(doc)]
    kept = [each for doc in strict.pipe(TEXTS) for each in scored(doc)]
    assert kept == [each for each in everything if each[3] >= 0.95]
    assert 0 < len(kept) < len(everything)


@pytest.mark.parametrize("segmenter", ["char", "jieba"])
def test_sourced_into_a_pipeline_with_another_tokenizer(nlp, own_nlp, segmenter):
    other = spacy.blank("zh", config={"nlp": {"tokenizer": {"segmenter": segmenter}}})
    other.add_pipe("cner", source=own_nlp)
    for doc in other.pipe(TEXTS):
        assert_same(doc, nlp(doc.text))


def test_hand_built_docs(nlp):
    for text in filter(None, TEXTS):
        words = [text[start : start + 5] for start in range(0, len(text), 5)]
        doc = Doc(nlp.vocab, words, [False] * len(words))
        assert nlp(doc) is doc
        assert_same(doc, nlp(text))
    spaced = Doc(nlp.vocab, ["王建国", "住在北京"], [True, True])
    assert_same(nlp(spaced), nlp("王建国 住在北京 "))


def test_earlier_entities_are_kept_and_decoded_around(own_nlp):
    ruler = own_nlp.add_pipe("entity_ruler", before="cner")
    ruler.add_patterns([{"label": "SCHOOL", "pattern": "大学", "id": "u"}])
    doc = own_nlp(SENTENCE)
    assert named(doc)[:3] == ENTITIES[:3]
    assert [(e.label_, e.id_, e._.cner_score) for e in doc.ents[-1:]] == [("SCHOOL", "u", None)]
    assert list(doc.spans["sc"]) == list(doc.ents)


def test_an_earlier_entity_on_an_invisible_character_is_kept(nlp):
    doc = nlp.make_doc("他在北\u200b京工作。")
    doc.ents = [Span(doc, 3, 4, "X")]
    assert named(nlp(doc)) == [("\u200b", "X")]


def test_spaces_that_spacy_invents_are_not_read(nlp):
    words = [
        "王",
        "建国",
        "昨天",
        "从",
        "上海",
        "飞往",
        "北京",
        "，",
        "访问了",
        "清华",
        "大学",
        "。",
    ]
    for doc in (Doc(nlp.vocab, words), " ".join(SENTENCE)):
        assert [(text.replace(" ", ""), label) for text, label in named(nlp(doc))] == ENTITIES


def test_adding_labels_changes_no_entity(nlp, own_nlp):
    for label in "ABCDE":
        own_nlp.get_pipe("cner").add_label(label)
    texts = [gold.text for gold in sample("dev")]
    assert list(map(named, own_nlp.pipe(texts))) == list(map(named, nlp.pipe(texts)))


def test_blocked_tokens_and_earlier_spans_are_kept(nlp):
    doc = nlp.make_doc(SENTENCE)
    doc.set_ents([], blocked=[doc[6:8]], default="unmodified")
    doc.spans["sc"] = [Span(doc, 0, 5, "OTHER")]
    nlp(doc)
    assert named(doc) == [each for each in ENTITIES if each[0] != "上海"]
    assert [span.label_ for span in doc.spans["sc"]] == ["OTHER", "PER", "LOC", "ORG"]
    assert doc[6].ent_iob_ == "B"
    assert doc.has_annotation("ENT_IOB", require_complete=True)


def test_a_second_run_changes_nothing(nlp):
    twice = nlp(nlp(SENTENCE))
    assert scored(twice) == scored(nlp(SENTENCE))
    assert len(twice.spans["sc"]) == len(ENTITIES)


PROCESSES = """
import multiprocessing, sys, spacy
from helpers import MESSY, SENTENCE

def describe(docs):
    return [[(e.start_char, e.label_, round(e._.cner_score, 2)) for e in d.ents] for d in docs]

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[2])
    nlp = spacy.load(sys.argv[1])
    texts = [case["text"] for case in MESSY] + [SENTENCE * 200] * 3
    expected = describe(nlp.pipe(texts))
    assert any(expected)
    for used_or_not in (nlp, spacy.load(sys.argv[1])):
        assert describe(used_or_not.pipe(texts, n_process=2, batch_size=4)) == expected
"""


@pytest.mark.parametrize("method", ["fork", "spawn"])
@pytest.mark.parametrize("exported", [True, False])
def test_processes_after_the_parent_used_the_model(
    trained, exported, method, tmp_path, monkeypatch
):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests"), prepend=os.pathsep)
    monkeypatch.setenv("OMP_NUM_THREADS", "2")  # it is a used thread pool that hangs a fork
    (tmp_path / "run.py").write_text(PROCESSES)
    python(tmp_path / "run.py", SHIPPED if exported else trained, method, timeout=120)


def test_an_untrained_component_says_so():
    nlp = spacy.blank("zh")
    component = nlp.add_pipe("cner")
    for use in (lambda: nlp("北京"), lambda: list(nlp.pipe(["北京"])), component.export):
        with pytest.raises(ValueError, match="not trained"):
            use()


@pytest.mark.parametrize("setting", [{"threshold": 50.0}, {"threads": -1}, {"window_size": 0}])
def test_bad_settings_are_refused(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        spacy.blank("zh").add_pipe("cner", config=setting)


def test_every_entry_point_is_registered_under_its_name():
    points = [p for p in distribution("spacy-cner").entry_points if p.name.endswith(".v1")]
    assert len(points) >= 10
    for point in points:
        function = point.load()
        registry = getattr(spacy.registry, point.group.split("_", 1)[1])
        assert registry.get(point.name) is function


def test_the_factorys_model_is_the_configs():
    config = spacy.util.load_config(ROOT / "configs/tbac.cfg")
    assert config["components"]["cner"]["model"] == DEFAULT_MODEL


def test_every_package_is_installed():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = [path.parent.relative_to(ROOT) for path in ROOT.glob("spacy_cner/**/__init__.py")]
    assert {".".join(folder.parts) for folder in folders} <= set(listed)
