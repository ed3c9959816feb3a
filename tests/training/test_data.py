"""From Docs to training batches."""

import random

import pytest
import spacy
from helpers import ROOT, named, sample
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_cner.annotation import LabelledText, Mention, label_text
from spacy_cner.decoding.tags import tags_to_spans
from spacy_cner.documents.read import read_gold
from spacy_cner.documents.write import make_example, make_gold_doc
from spacy_cner.training.augment import MentionSwapper, roughen
from spacy_cner.training.batcher import batch_by_characters, cut
from spacy_cner.training.schedule import rise_and_fall
from spacy_cner.training.scoring import score_characters
from spacy_cner.training.targets import make_passes


@st.composite
def labelled_texts(draw):
    text, mentions = "", []
    for chunk, label in draw(st.lists(st.tuples(st.text("甲乙。", min_size=1), st.booleans()))):
        if label:
            mentions.append(Mention(len(text), len(text) + len(chunk), "X"))
        text += chunk
    return LabelledText(text, mentions)


@st.composite
def nested_texts(draw):
    text = draw(st.text("甲乙丙。", min_size=1, max_size=60))
    spans = st.tuples(st.integers(0, len(text) - 1), st.integers(1, 6), st.sampled_from("XY"))
    mentions = [Mention(i, min(i + n, len(text)), label) for i, n, label in draw(st.lists(spans))]
    return label_text(text, mentions)


def names(gold):
    return [(gold.text[start:end], label) for start, end, label in gold.all_mentions]


def passes(nlp, gold, **settings):
    return make_passes([gold], nlp.get_pipe("cner").featurizer.split([gold.text]), "XY", **settings)


@given(gold=nested_texts())
def test_training_windows_hold_every_nested_entity(nlp, gold):
    seen = {
        (rows[window, first], rows[window, last] + 1, "XY"[label])
        for rows, _, spans, _ in passes(nlp, gold, window_size=8, nests=True)
        for window, label, first, last in spans
    }
    assert seen == set(gold.all_mentions)


@given(nested_texts())
def test_nested_entities_survive_a_doc_and_variation(gold):
    assert read_gold(make_gold_doc(Vocab(), gold)).all_mentions == gold.all_mentions
    assert set(names(MentionSwapper([gold])(gold))) <= set(names(gold))
    assert names(roughen(gold)) == names(gold)


@given(nested_texts(), st.integers(1, 30))
def test_cutting_keeps_all_text_and_every_entity_whole(gold, size):
    pieces = list(cut(gold, size))
    assert "".join(piece.text for piece in pieces) == gold.text
    assert [name for piece in pieces for name in names(piece)] == names(gold)


@given(gold=labelled_texts())
def test_training_windows_hold_only_whole_entities(nlp, gold):
    seen = set()
    for _, lengths, tags, _ in passes(nlp, gold, window_size=8):
        for length, row in zip(lengths, tags, strict=True):
            starts, ends, _ = tags_to_spans(row[:length])
            seen |= {end - start for start, end in zip(starts, ends, strict=True)}
    assert seen == {end - start for start, end, _ in gold.mentions}


def test_spaces_at_an_entitys_edges_and_unlabelled_text(nlp):
    gold = LabelledText("甲 乙丙 丁戊", [Mention(1, 5, "X")], [(6, 7)])
    ((_, _, tags, labelled),) = passes(nlp, gold, window_size=128)
    assert tags.tolist() == [[0, 0, 1, 3, 0, 0, 0]]
    assert labelled.tolist() == [[True] * 6 + [False]]


def test_batches_are_sized_in_characters_and_lose_nothing():
    golds = sample("train")
    golds.append(LabelledText("好" * 5000, [], [(10, 4000)]))
    batches = list(batch_by_characters(200)([make_example(Vocab(), gold) for gold in golds]))
    pieces = [[read_gold(example.reference) for example in batch] for batch in batches]
    assert max(sum(len(gold.text) for gold in batch) for batch in pieces) < 260
    pieces = [gold for batch in pieces for gold in batch]
    assert sorted(n for g in pieces for n in names(g)) == sorted(n for g in golds for n in names(g))
    assert sum(end - start for gold in pieces for start, end in gold.unlabelled) == 3990


def test_annotation_for_other_components_passes_through_the_batcher():
    examples = [make_example(Vocab(), gold) for gold in sample("train")[:3]]
    examples[0].reference.cats = {"news": 1.0}
    examples[1].reference[0].tag_ = "n"
    examples[2].reference.spans["quotes"] = [examples[2].reference[:9]]
    batches = batch_by_characters(4, swap_rate=1.0, roughen_rate=1.0)(examples)
    assert {id(each) for batch in batches for each in batch} == set(map(id, examples))


def test_variations_keep_labels_true():
    random.seed(0)
    golds = sample("train")
    known, swap = {name for gold in golds for name in names(gold)}, MentionSwapper(golds)
    rough, swapped = list(map(roughen, golds)), list(map(swap, golds))
    assert list(map(names, rough)) == list(map(names, golds))
    assert {name for gold in swapped for name in names(gold)} <= known
    for varied in (rough, swapped):
        assert sum(a.text != b.text for a, b in zip(varied, golds, strict=True)) > 50


def test_gold_from_a_span_group():
    doc = Doc(Vocab(), ["复旦", "大学", "好"], [False] * 3)
    doc.spans["sc"] = [Span(doc, 0, 1, "LOC"), Span(doc, 0, 2, "ORG")]
    assert read_gold(doc) == ("复旦大学好", [(0, 4, "ORG")], (), [(0, 2, "LOC")])


def test_a_corrected_prediction_is_read_as_corrected(nlp):
    doc = nlp("他住在北京。")
    doc.ents = []
    assert len(doc.spans["sc"]) == 1
    assert read_gold(doc).mentions == []


def test_scores_are_by_character_not_by_word():
    reference = Doc(Vocab(), ["南京市", "和", "上海", "某地"], [False] * 4)
    reference.set_ents(
        [Span(reference, 0, 1, "LOC"), Span(reference, 2, 3, "LOC")], missing=[reference[3:]]
    )
    found = [Mention(0, 2, "LOC"), Mention(3, 4, "PER"), Mention(4, 6, "LOC"), Mention(6, 8, "LOC")]
    predicted = make_gold_doc(reference.vocab, LabelledText(reference.text, found))
    scores = score_characters([Example(predicted, reference)])
    assert (scores["ents_p"], scores["ents_r"]) == pytest.approx((1 / 3, 1 / 2))


def test_scores_allow_for_the_references_invented_spaces(nlp):
    gold = {"words": ["他", "在", "北京", "工作"], "entities": ["O", "O", "U-LOC", "O"]}
    assert nlp.evaluate([Example.from_dict(nlp.make_doc("他在北京工作"), gold)])["ents_f"] == 1


def test_fine_tuning_learns_names_that_hold_a_sentence_mark(own_nlp, tmp_path):
    text = "他在Yahoo!奇摩工作。"
    examples = [make_example(own_nlp.vocab, LabelledText(text, [Mention(2, 10, "ORG")]))]
    optimizer = own_nlp.resume_training()
    for _ in range(60):
        own_nlp.update(examples, sgd=optimizer)
    own_nlp.to_disk(tmp_path)
    assert named(spacy.load(tmp_path)(text)) == [("Yahoo!奇摩", "ORG")]


def test_initializing_without_examples_still_tells_characters_apart():
    nlp = spacy.blank("zh", config={"initialize": {"components": {"cner": {"lexicon": None}}}})
    nlp.add_pipe("cner").add_label("LOC")
    optimizer = nlp.initialize()
    golds = [LabelledText("北京", [Mention(0, 2, "LOC")]), LabelledText("很好", [])]
    for _ in range(40):
        nlp.update([make_example(nlp.vocab, gold) for gold in golds], sgd=optimizer)
    assert [named(nlp(gold.text)) for gold in golds] == [[("北京", "LOC")], []]


def test_a_hand_written_loop_learns_titles_that_hold_a_sentence_mark():
    config = spacy.util.load_config(
        ROOT / "configs/tbac.cfg", overrides={"paths.char_vectors": None, "paths.lexicon": None}
    )
    spacy.util.fix_random_seed(0)
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    text = "我看了你好！小雨点。很不错。"
    examples = [make_example(nlp.vocab, LabelledText(text, [Mention(3, 9, "FILM")]))]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(40):
        nlp.update(examples, sgd=optimizer)
    assert nlp.get_pipe("cner").featurizer.sentence_marks == "。?;"
    assert named(nlp(text)) == [("你好！小雨点", "FILM")]


def test_data_without_entities_is_refused():
    nlp = spacy.blank("zh")
    nlp.add_pipe("cner")
    with pytest.raises(ValueError, match="no entities"):
        nlp.initialize(lambda: [make_example(nlp.vocab, LabelledText("好", []))])


def test_the_rate_rises_falls_and_is_never_zero():
    rates = [rate for rate, _ in zip(rise_and_fall(1.0, 100), range(200), strict=False)]
    assert [rates[step] for step in (0, 2, 4, 52, 199)] == pytest.approx([0.02, 0.5, 1, 0.5, 0.02])
