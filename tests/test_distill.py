"""`spacy-cner distill`, and its parts."""

import json
import random
from itertools import cycle

import numpy as np
import pytest
import spacy
from helpers import ROOT, SENTENCE, SHIPPED, named, sample
from hypothesis import given
from hypothesis import strategies as st
from tiny import NESTED
from typer.testing import CliRunner

from spacy_cner.annotation import LabelledText, Mention
from spacy_cner.cli import app
from spacy_cner.decoding.calibration import calibration_error, fit_calibration
from spacy_cner.distillation.labelling import label_passages
from spacy_cner.distillation.lessons import prepare_lessons
from spacy_cner.distillation.overlap import drop_overlap
from spacy_cner.distillation.passages import split_passages
from spacy_cner.distillation.selection import choose_passages
from spacy_cner.documents.write import make_example

TEXTS = [gold.text for gold in sample("train")]


def run(*arguments):
    return CliRunner().invoke(app, ["distill", *map(str, arguments)])


@pytest.fixture
def text(tmp_path):
    (tmp_path / "text.txt").write_text("\n".join(TEXTS), encoding="gb18030")
    return tmp_path / "text.txt"


def save_ruler(folder, factory, patterns, **config):
    nlp = spacy.blank("zh")
    ruler = nlp.add_pipe(factory, config=config)
    ruler.add_patterns([{"label": label, "pattern": name} for name, label in patterns])
    nlp.to_disk(folder)
    return spacy.load(folder)


def test_a_student_learns_what_only_its_teacher_knows(tmp_path, text):
    save_ruler(tmp_path / "teacher", "entity_ruler", [("的", "PARTICLE"), ("了", "PARTICLE")])
    output = tmp_path / "student"
    result = run(tmp_path / "teacher", text, "-o", output, "--steps", 60, "--training.dropout", 0)
    assert result.exit_code == 0, result.output
    student = spacy.load(output)
    assert named(student("他买了我的书。")) == [("了", "PARTICLE"), ("的", "PARTICLE")]
    assert student.get_pipe("cner").network.uses_graph
    assert student.config["training"]["dropout"] == 0
    rows = {line.split()[0]: line.split()[1:] for line in result.stdout.splitlines()}
    assert float(rows["Teacher"][0]) == 100
    assert float(rows["Student"][0]) > 80
    assert "agreement" in result.stdout
    assert "--force" in run(tmp_path / "teacher", text, "-o", output).output

    component = student.get_pipe("cner")
    assert "calibration" in component.cfg
    component.update([make_example(student.vocab, sample("train")[0])])
    assert "calibration" not in component.cfg


def test_nested_spans_give_an_mrc_student(tmp_path):
    patterns = [("复旦大学", "ORG"), ("复旦大学附属中学", "ORG")]
    save_ruler(tmp_path / "teacher", "span_ruler", patterns, spans_key="sc")
    lines = [f"{each[:6]}，他毕业于复旦大学附属中学。" for each in TEXTS]
    (tmp_path / "a.jsonl").write_text("\n".join(json.dumps({"text": each}) for each in lines))
    result = run(tmp_path / "teacher", tmp_path / "a.jsonl", "-o", tmp_path / "out", "--steps", 100)
    assert result.exit_code == 0, result.output
    student = spacy.load(tmp_path / "out")
    doc = student(NESTED.text)
    assert {span.text for span in doc.spans["sc"]} == set(dict(patterns))
    (taught,) = label_passages(spacy.load(tmp_path / "teacher"), [NESTED.text], tmp_path)
    assert taught.mentions == [(4, 12, "ORG")]
    assert choose_passages(["他毕业于复旦大学附属中学。", " "], 1, student.get_pipe("cner"))


def test_labels_are_cached_for_each_teacher_and_survive_a_kill(nlp, tmp_path, capsys):
    whole = label_passages(nlp, TEXTS, tmp_path)
    assert [each.mentions for each in whole] == [
        [(e.start_char, e.end_char, e.label_) for e in doc.ents] for doc in nlp.pipe(TEXTS)
    ]
    (path,) = tmp_path.glob("*.jsonl")
    records = path.read_bytes()
    path.write_bytes(records[:-20])
    assert label_passages(nlp, TEXTS, tmp_path) == whole
    assert f"Labelling {len(TEXTS[-1])} characters" in capsys.readouterr().err
    assert path.read_bytes() == records

    other = save_ruler(tmp_path / "other", "entity_ruler", [("的", "X")])
    assert {m.label for each in label_passages(other, TEXTS, tmp_path) for m in each.mentions} == {
        "X"
    }
    path.write_bytes(b"{}\n" + records)
    with pytest.raises(ValueError, match="line 1 is damaged"):
        label_passages(nlp, TEXTS, tmp_path)


def test_the_teacher_labels_neither_the_gold_nor_the_dev_data(nlp, tmp_path):
    golds = sample("train")
    lessons = prepare_lessons(
        nlp, ["".join(TEXTS)], gold=golds[:30], dev=golds[30:40], cache=tmp_path
    )
    taught = "".join(each.text for each in lessons.taught)
    assert TEXTS[50] in taught
    assert not any(text in taught for text in TEXTS[:40])


@pytest.mark.parametrize(
    "copy",
    [
        "新华社电，王强，住在合肥市。",
        "王強 住在合肥市",
        "下雨了！王强,住在合肥市的东边",
        "第二句话很长所以只要有一段相同就算",
    ],
)
def test_a_held_out_sentence_is_known_in_any_company(copy):
    held_out = ["王强，住在合肥市。好。这里的第二句话很长，所以只要有一段相同就算是重复了。"]
    others = ["王强，住在", "", "合肥市。好。"]
    assert drop_overlap([copy, *others, copy], held_out) == others
    assert drop_overlap([copy], []) == [copy]


def test_a_damaged_line_costs_only_itself(tmp_path):
    (tmp_path / "a.txt").write_bytes(
        "\n".join(TEXTS * 20).encode() + b"\n\xff\n" + SENTENCE.encode()
    )
    result = run(SHIPPED, tmp_path / "a.txt", "-o", tmp_path / "out", "--steps", 1)
    assert f"line {20 * len(TEXTS) + 1}" in result.output
    assert SENTENCE in next(tmp_path.glob("out.cache/*.jsonl")).read_text(encoding="utf-8")


@given(st.text("北京。，！”） \n\r\u2028a", max_size=200))
def test_passages_hold_all_the_text_once(text):
    passages = split_passages([text, text])
    assert len(set(passages)) == len(passages)
    assert all(each in " ".join(text.split()) for each in passages)
    assert set("".join(passages)) - {" "} == set("".join(text.split()))


def test_text_with_no_punctuation_is_cut_and_kept_whole():
    text = "".join(random.Random(0).choices("北京上海", k=5500))
    assert [*map(len, split_passages([text]))] == [1000] * 5 + [500]


def test_a_scout_chooses_what_it_doubts(nlp):
    easy = [f"今天的天气很好，我们走了{n}步。" for n in range(50)]
    hard = "岚梧和祁朔去了汐澜溟屿。"
    chosen = choose_passages([*easy[:25], hard, *easy[25:]], 5, nlp.get_pipe("cner"))
    assert chosen == [hard]
    few, more = (choose_passages(easy, size, None) for size in (100, 300))
    assert 100 <= sum(map(len, few)) < 120
    assert more[: len(few)] == few


def test_calibration_recovers_a_known_distortion():
    generator = np.random.default_rng(0)
    log_odds = generator.normal(1, 3, 20_000)
    scores = 1 / (1 + np.exp(-log_odds))
    right = generator.random(len(scores)) < 1 / (1 + np.exp(-(0.5 * log_odds - 1)))
    calibration = fit_calibration(scores, right)
    assert calibration == pytest.approx((0.5, -1), abs=0.05)
    assert calibration_error(calibration(scores), right) < 0.015
    assert calibration_error(scores, right) > 0.15
    blind = generator.random(len(scores)) < 0.8
    assert calibration_error(fit_calibration(scores, blind)(scores), blind) < 0.05
    assert fit_calibration(np.zeros(0), np.zeros(0, bool)) == (1, 0)


def test_calibration_error_weighs_each_bin_by_its_size():
    scores, right = np.array([1.0, 0.9, 0.92, 0.25]), np.array([True, False, True, True])
    assert calibration_error(scores, right) == pytest.approx((0.82 + 0.75) / 4)


def test_a_calibration_changes_scores_and_not_entities(own_nlp):
    component = own_nlp.get_pipe("cner")
    component.cfg.pop("calibration", None)
    before = own_nlp(SENTENCE)
    component.cfg["calibration"] = [1.0, -3.0]
    after = own_nlp(SENTENCE)
    assert named(after) == named(before)
    odds = np.exp(-3) / (1 / np.array([e._.cner_score for e in before.ents]).clip(max=1 - 1e-6) - 1)
    assert [e._.cner_score for e in after.ents] == pytest.approx(odds / (1 + odds), abs=1e-3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--preset", "wcgan"], "tbac or mrc"),
        (["--scout", SHIPPED], "--characters"),
        (["--step", "3"], "--step is no option"),
        (["--training.dropuot", "0.1"], "dropuot"),
        (["--gold", ROOT / "scripts/sample/train.txt"], "no text to label"),
        (["--gold", ROOT / "scripts/sample/dev.txt", "--paths.queries", "q.txt"], "no 'queries'"),
        (["--characters", "30000001"], "Lower --characters"),
        (["nowhere.txt"], "nowhere.txt does not exist"),
    ],
)
def test_mistakes_get_a_message_before_any_labelling(tmp_path, text, arguments, message):
    result = run(SHIPPED, text, "-o", tmp_path / "out", *arguments)
    assert isinstance(result.exception, SystemExit)
    assert message in result.output
    assert not list(tmp_path.glob("out*"))


@pytest.mark.parametrize(("characters", "remedy"), [(0, "--characters"), (50, "Give less")])
def test_too_much_text_is_refused_as_it_is_read(nlp, tmp_path, monkeypatch, characters, remedy):
    monkeypatch.setattr("spacy_cner.distillation.lessons.MAX_TAUGHT", 100)
    monkeypatch.setattr("spacy_cner.distillation.lessons.MAX_READ", 1000)
    with pytest.raises(ValueError, match=remedy):
        prepare_lessons(nlp, cycle(TEXTS), gold=(), dev=(), cache=tmp_path, characters=characters)


def test_gold_labels_that_the_teacher_lacks_are_refused(nlp, tmp_path):
    gold = [LabelledText(f"吃了{n}片药", [Mention(2, 3, "DOSE")]) for n in range(10)]
    with pytest.raises(ValueError, match="DOSE"):
        prepare_lessons(nlp, TEXTS, gold=(), dev=gold, cache=tmp_path)
