import shlex

import numpy as np
import pytest
import spacy
from helpers import SENTENCE
from hypothesis import given
from hypothesis import strategies as st
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_cner.annotation import LabelledText, Mention, label_text
from spacy_cner.corpus.labels import parse_labels, parse_renames
from spacy_cner.documents.write import make_gold_doc
from spacy_cner.evaluation.evaluate import evaluate, judge
from spacy_cner.evaluation.nesting import count_disjoint, find_inner
from spacy_cner.evaluation.predictions import Predictions
from spacy_cner.evaluation.summary import summarize

TEXT = "北京大学在海淀"
UNIVERSITY, CITY, DISTRICT = Mention(0, 4, "ORG"), Mention(0, 2, "LOC"), Mention(5, 7, "LOC")
NESTED = [label_text(TEXT, [UNIVERSITY, CITY, DISTRICT])]
FLAT = [label_text(TEXT, [UNIVERSITY, DISTRICT])]

mention_sets = st.sets(
    st.builds(
        lambda start, length, label: Mention(start, start + length, label),
        st.integers(0, 8),
        st.integers(1, 4),
        st.sampled_from("AB"),
    ),
    max_size=7,
)


def judged(found, golds, **options):
    found = [each if isinstance(each, dict) else dict.fromkeys(each) for each in found]
    return judge(Predictions("a list", found), golds, **options)


def counts(evaluation):
    return tuple(evaluation.scores["overall"][name] for name in ("right", "found", "gold"))


def with_rulers(**patterns):
    """A pipeline with a ruler for doc.ents, or for each span group, by keyword."""
    nlp = spacy.blank("zh")
    for key, names in patterns.items():
        if key == "ents":
            ruler = nlp.add_pipe("entity_ruler")
        else:
            ruler = nlp.add_pipe("span_ruler", key, config={"spans_key": key})
        ruler.add_patterns([{"label": label, "pattern": name} for name, label in names.items()])
    return nlp


@given(st.lists(st.tuples(mention_sets.filter(bool), mention_sets), min_size=1, max_size=4))
def test_scores_and_errors_account_for_every_span(pairs):
    golds = [label_text("字" * 12, gold) for gold, _ in pairs]
    evaluation = judged([found for _, found in pairs], golds)
    gold, found = ({(i, m) for i, pair in enumerate(pairs) for m in pair[side]} for side in (0, 1))
    assert counts(evaluation) == (len(gold & found), len(found), len(gold))
    f1 = 2 * len(gold & found) / (len(gold) + len(found))
    assert evaluation.scores["overall"]["f"] == pytest.approx(f1)
    errors = evaluation.errors
    assert sorted((i, error.gold) for i, error in errors if error.gold) == sorted(gold - found)
    assert sorted((i, error.found) for i, error in errors if error.found) == sorted(found - gold)


@given(mention_sets)
def test_nesting_agrees_with_brute_force(mentions):
    places = {mention: set(range(mention.start, mention.end)) for mention in mentions}
    assert find_inner(mentions) == {a for a in mentions for b in mentions if places[a] < places[b]}
    subsets = [[]]
    for each in places.values():
        subsets += [[*chosen, each] for chosen in subsets if not each & set().union(*chosen)]
    assert count_disjoint(mentions) == max(map(len, subsets))


def test_errors_are_sorted_into_kinds():
    gold = [Mention(0, 4, "ORG"), Mention(0, 2, "LOC"), Mention(5, 7, "LOC"), Mention(8, 9, "PER")]
    found = [Mention(0, 3, "ORG"), Mention(5, 7, "PER"), Mention(9, 11, "PER")]
    errors = judged([found], [label_text("字" * 12, gold)]).errors
    assert [(error.kind, *error) for _, error in errors] == [
        ("missed", gold[1], None),
        ("boundary", gold[0], found[0]),
        ("label", gold[2], found[1]),
        ("missed", gold[3], None),
        ("spurious", None, found[2]),
    ]


def test_a_flat_model_is_scored_on_all_nested_gold_and_told_its_ceiling():
    evaluation = evaluate(with_rulers(ents={"北京": "LOC", "海淀": "LOC"}), NESTED)
    assert counts(evaluation) == (2, 2, 3)
    assert evaluation.scores["nested"] == {"r": 1, "gold": 1, "right": 1}
    assert "doc.ents with every gold entity, nested ones too" in evaluation.compared[0]
    assert "cannot pass 66.67" in evaluation.compared[1]


def test_outermost_spans_are_kept_before_labels_are_selected():
    found = [[UNIVERSITY, CITY, DISTRICT]]
    assert counts(judged(found, NESTED, outermost=True)) == (2, 2, 2)
    assert counts(judged(found, NESTED, outermost=True, labels=["LOC"])) == (1, 1, 1)
    assert judged(found, NESTED, labels=["LOC"]).scores["nested"]["gold"] == 1


def test_where_the_predictions_are_read():
    flat = {"北京大学": "ORG", "海淀": "LOC"}
    both = with_rulers(ents=flat, sc=flat | {"北京": "LOC"})
    assert counts(evaluate(both, NESTED)) == (3, 3, 3)
    assert counts(evaluate(both, FLAT)) == (2, 2, 2)
    assert counts(evaluate(both, NESTED, spans="ents")) == (2, 2, 3)
    assert counts(evaluate(with_rulers(mine=flat), FLAT)) == (2, 2, 2)
    with pytest.raises(ValueError, match="--spans one of: a, b"):
        evaluate(with_rulers(a=flat, b=flat), FLAT)
    with pytest.raises(ValueError, match=r"neither doc\.ents nor doc\.spans"):
        evaluate(spacy.blank("zh"), FLAT)


def test_a_real_spancat_is_scored_as_spacy_scores_it():
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("zh")
    suggester = {"@misc": "spacy.ngram_suggester.v1", "sizes": [2, 4]}
    nlp.add_pipe("spancat", config={"threshold": 0.0, "suggester": suggester})
    examples = [Example(nlp.make_doc(TEXT), make_gold_doc(nlp.vocab, NESTED[0]))]
    nlp.initialize(lambda: examples)
    scores = evaluate(nlp, NESTED).scores
    assert scores["overall"]["found"] == (6 + 4) * 2
    assert scores["overall"]["f"] == pytest.approx(nlp.evaluate(examples)["spans_sc_f"])
    assert scores["thresholds"][0]["r"] == 1


def test_our_pipeline_gives_its_scores_to_the_thresholds(nlp):
    ents = nlp(SENTENCE).ents
    gold = label_text(SENTENCE, [Mention(e.start_char, e.end_char, e.label_) for e in ents])
    for point in evaluate(nlp, [gold]).scores["thresholds"]:
        kept = sum(ent._.cner_score >= point["threshold"] for ent in ents)
        assert point["r"] == pytest.approx(kept / len(ents))


def test_an_entity_with_no_score_passes_every_threshold():
    found = {UNIVERSITY: None, DISTRICT: 0.8, Mention(4, 5, "LOC"): 0.3}
    points = {p["threshold"]: (p["p"], p["r"]) for p in judged([found], FLAT).scores["thresholds"]}
    assert [points[at] for at in (0.3, 0.8, 0.81)] == [(2 / 3, 1), (1, 1), (1, 0.5)]
    assert judged([[UNIVERSITY]], FLAT).scores["thresholds"] == []


def test_a_tokenizer_that_drops_white_space_shifts_nothing():
    nlp = with_rulers(ents={"海淀": "LOC"})
    nlp.tokenizer = lambda text: Doc(nlp.vocab, [*"".join(text.split())], [False] * 3)
    assert counts(evaluate(nlp, [label_text("在 \n海淀", [Mention(3, 5, "LOC")])])) == (1, 1, 1)


def test_a_pipeline_that_rewrites_the_text_is_refused():
    nlp = with_rulers(ents={"海淀": "LOC"})
    Language.component("drop_first", func=lambda doc: doc[1:].as_doc())
    nlp.add_pipe("drop_first")
    with pytest.raises(ValueError, match="changed the text"):
        evaluate(nlp, FLAT)


def test_predictions_on_unlabelled_text_count_neither_way():
    gold = LabelledText(TEXT, [UNIVERSITY], unlabelled=[(4, 7)])
    assert counts(judged([[UNIVERSITY, DISTRICT]], [gold])) == (1, 1, 1)


def test_the_interval_resamples_documents():
    """Recall over 400 documents, each wholly found or wholly missed, is binomial."""
    found = [[UNIVERSITY, DISTRICT]] * 300 + [[]] * 100
    scores = judged(found, FLAT * 400).scores
    margin = 1.96 * np.sqrt(0.75 * 0.25 / 400)
    for figures in (scores["overall"], scores["labels"]["LOC"]):
        assert figures["intervals"]["r"] == pytest.approx([0.75 - margin, 0.75 + margin], abs=0.005)
        assert figures["intervals"]["p"] == [1, 1]
    assert scores == judged(found, FLAT * 400).scores
    assert judged(found[:9], FLAT * 9).scores["overall"]["intervals"]["f"] is None


@pytest.mark.parametrize("given_rename", [{}, {"GPE": "place"}])
def test_following_the_hint_makes_the_labels_match(given_rename):
    names = {"北京大学": "org", "海淀": "GPE", "在": "DATE"}
    nlp = with_rulers(ents=names)
    hints = evaluate(nlp, FLAT, rename=given_rename).hints
    assert "DATE" in hints[0] and hints[1].endswith("LOC, ORG.")
    _, rename, _, labels = shlex.split(hints[2].split(": ")[1])
    followed = evaluate(nlp, FLAT, rename=parse_renames(rename), labels=parse_labels(labels))
    assert (counts(followed), followed.hints) == ((2, 2, 2), [])


def test_a_label_that_the_model_has_but_did_not_predict_needs_no_hint():
    assert evaluate(with_rulers(ents={"海淀": "LOC", "银行": "ORG"}), FLAT).hints == []


def test_what_cannot_be_scored_is_refused():
    nlp = with_rulers(ents={"海淀": "LOC", "李四": "PER"})
    for golds, options, message in [
        (FLAT, {"labels": ["loc"]}, "The labels are LOC, ORG, PER"),
        (FLAT, {"rename": {"GPE": "LOC"}}, "label GPE"),
        (FLAT, {"labels": ["PER"]}, "No gold entity is left"),
        ([label_text(TEXT, [])], {}, "no entities"),
        ([label_text("字" * 1_000_001, [CITY])], {}, "Document 1 has 1,000,001 characters"),
    ]:
        with pytest.raises(ValueError, match=message):
            evaluate(nlp, golds, **options)


def test_the_table_lines_up_under_chinese_labels():
    lines = summarize(judged([[UNIVERSITY]], FLAT, rename={"ORG": "机构"}).scores).split("\n")
    table = [line for line in lines if line.startswith(("Label", "LOC", "机构", "Overall"))]
    assert len(table) == 4 and len({len(line.encode("gbk")) for line in table}) == 1
    assert table[-1].split() == ["Overall", "100.00", "50.00", "66.67", "-", "2", "1", "1"]
