"""Each format is written here as its own tool writes it, saved in some way, and read back."""

import json
from contextlib import suppress
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_cner.annotation import Mention, label_text
from spacy_cner.corpus.docbin import write_docbin
from spacy_cner.corpus.read import read_corpus
from spacy_cner.documents.write import make_gold_doc

LETTERS = "王芳北京大学在的𠮷😀，。OBX30"
AWKWARD = LETTERS + ' \u3000#"/,;-\\'
ANY = AWKWARD + "\n\r\t\u2028[]{}|\0"
LABELS = st.sampled_from(["PER", "LOC.NAM", "Time-Implicit", "has_part"])
# Enough Chinese for its encoding to be recognised, in both scripts.
OPENING = label_text("我在北京的大学工作了三年，然后回到了上海。" * 2, [Mention(2, 4, "LOC")])


@st.composite
def labelled_texts(draw, alphabet, nested):
    text = "他" + draw(st.text(alphabet, max_size=12)) + "了"
    places = st.integers(0, len(text))
    spans = draw(st.lists(st.tuples(places, places, LABELS), max_size=4))
    gold = label_text(
        text, [Mention(min(i, j), max(i, j), label) for i, j, label in spans if i != j]
    )
    return gold if nested else gold._replace(nested=[])


def to_tags(gold, roles="BIIB", joint="-"):
    begin, inside, end, single = roles
    tags = ["O"] * len(gold.text)
    for i, j, label in gold.mentions:
        marks = single if j - i == 1 else begin + inside * (j - i - 2) + end
        tags[i:j] = [mark + joint + label for mark in marks]
    return tags


def columns(golds, roles, separator, joint="-", row="{0}{1}{2}"):
    lines = []
    for gold in golds:
        pairs = enumerate(zip(gold.text, to_tags(gold, roles, joint), strict=True))
        lines += [*(row.format(char, separator, tag, index) for index, (char, tag) in pairs), ""]
    return "\n".join(lines)


def paddle(golds):
    return "\n".join("\2".join(gold.text) + "\t" + "\2".join(to_tags(gold)) for gold in golds)


def token_lists(golds):
    made = [{"tokens": list(gold.text), "ner_tags": to_tags(gold)} for gold in golds]
    return json.dumps(made, ensure_ascii=False)


def msra(golds):
    def write(gold):
        cut, chunks = 0, []
        for i, j, label in gold.mentions:
            chunks, cut = [*chunks, (gold.text[cut:i], "o"), (gold.text[i:j], label)], j
        chunks.append((gold.text[cut:], "o"))
        return "".join(f"{chunk}/{tag} " for chunk, tag in chunks if chunk)

    return "\n".join(map(write, golds))


def marked(mark, golds):
    def write(gold):
        text = gold.text
        for i, j, label in reversed(gold.mentions):
            text = text[:i] + mark.format(text[i:j], label) + text[j:]
        return text

    return "\n".join(map(write, golds))


def piped(golds):
    return "\n".join(
        gold.text + "|||" + "".join(f"{i}    {j - 1}    {x}|||" for i, j, x in gold.all_mentions)
        for gold in golds
    )


def records(make_record, make_span, indent=None):
    def write(golds):
        made = [
            make_record(gold.text, [make_span(gold.text, *each) for each in gold.all_mentions])
            for gold in golds
        ]
        if indent:
            return json.dumps(made, ensure_ascii=False, indent=indent)
        return "\n".join(json.dumps(record, ensure_ascii=False) for record in made)

    return write


def cluener(text, spans):
    labels = {}
    for i, j, label in spans:
        labels.setdefault(label, {}).setdefault(text[i:j], []).append([i, j - 1])
    return {"text": text, "label": labels}


def units(text):
    return len(text.encode("utf-16-le")) // 2


def region(text, i, j, label):
    return {"start": i, "end": j, "text": text[i:j], "labels": [label]}


def offsets(text, i, j, label):
    return {"start": i, "end": j, "label": label}


FLAT = [
    ("columns", AWKWARD, partial(columns, roles="BIIB", separator=" ")),
    ("columns", AWKWARD, partial(columns, roles="BMES", separator="\t", joint="_")),
    ("columns", AWKWARD, partial(columns, roles="BILU", separator=" ", row="{3} {0} n {2} -")),
    ("columns", AWKWARD, partial(columns, roles="BIES", separator="\t", row="{3}\t{0}\t{2}\t-")),
    ("columns", LETTERS + "#", partial(columns, roles="BIIB", separator="\t", row="{0}{3}\t{2}")),
    ("inline", LETTERS + '#"/[', msra),
    ("sequences", AWKWARD, paddle),
    ("sequences", ANY, token_lists),
    ("yedda", AWKWARD, partial(marked, "[@{}#{}*]")),
    ("boson", LETTERS + '#"/,:', partial(marked, "{{{{{1}:{0}}}}}")),
]
NESTED = [
    ("cmeee", AWKWARD, piped),
    ("jsonl", ANY, records(lambda text, spans: {"text": text, "ents": spans}, offsets)),
    ("cluener", ANY, records(cluener, lambda text, *span: span)),
    (
        "cmeee",
        ANY,
        records(
            lambda text, spans: {"text": text, "entities": spans},
            lambda text, i, j, x: {
                "start_idx": i,
                "end_idx": j - 1,
                "type": x,
                "entity": text[i:j],
            },
            indent=2,
        ),
    ),
    (
        "spans",
        ANY,
        records(
            lambda text, spans: {"sentence": text, "entity": spans},
            lambda text, i, j, label: [i, j, text[i:j], label],
        ),
    ),
    (
        "doccano",
        ANY,
        records(
            lambda text, spans: {"data": text, "label": spans},
            lambda text, i, j, label: [units(text[:i]), units(text[:j]), label],
        ),
    ),
    (
        "prodigy",
        ANY,
        records(lambda text, spans: {"text": text, "spans": spans, "answer": "accept"}, offsets),
    ),
    (
        "label-studio",
        ANY,
        records(
            lambda text, spans: {"data": {"text": text}, "annotations": [{"result": spans}]},
            lambda *span: {"value": region(*span)},
            indent=1,
        ),
    ),
    ("label-studio", ANY, records(lambda text, spans: {"text": text, "ner": spans}, region, 1)),
]


def plain(golds):
    return [(gold.text, gold.all_mentions) for gold in golds]


@pytest.mark.parametrize("case", FLAT + NESTED, ids=lambda case: case[0])
@settings(max_examples=40)
@given(data=st.data())
def test_text_formats(read, case, data):
    format, alphabet, write = case
    golds = [OPENING, *data.draw(st.lists(labelled_texts(alphabet, case in NESTED), max_size=3))]
    line_end = data.draw(st.sampled_from(["\n", "\r\n", "\r"]))
    encoding = data.draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gb18030"]))
    text = (write(golds) + "\n" * data.draw(st.integers(0, 2))).replace("\n", line_end)
    corpus = read(text.encode(encoding), encoding=encoding if encoding == "gb18030" else None)
    assert (corpus.format, plain(corpus.texts), corpus.problems) == (format, plain(golds), [])


@pytest.mark.parametrize("case", FLAT + NESTED, ids=lambda case: case[0])
@pytest.mark.parametrize("encoding", ["gb18030", "cp950"])
def test_legacy_encodings_are_recognised(read, case, encoding):
    text = "我在北京的大學工作了三年，然後回到了上海，現在是一家公司的經理。"
    golds = [label_text(text, [Mention(2, 4, "LOC")])] * 3
    assert plain(read(case[2](golds).encode(encoding)).texts) == plain(golds)


@settings(max_examples=30)
@given(golds=st.lists(labelled_texts(LETTERS + " ", nested=True), min_size=1, max_size=3))
def test_brat(tmp_path_factory, golds):
    folder, golds = tmp_path_factory.mktemp("brat"), [OPENING, *golds]
    for name, gold in enumerate(golds):
        spans = enumerate(gold.all_mentions)
        lines = [f"T{n}\t{label} {i} {j}\t{gold.text[i:j]}\n" for n, (i, j, label) in spans]
        (folder / f"{name}.ann").write_text("".join(lines), encoding="utf-8")
        (folder / f"{name}.txt").write_text(gold.text, encoding="utf-8")
    assert plain(read_corpus(folder).texts) == plain(golds)


@settings(max_examples=30)
@given(golds=st.lists(labelled_texts(ANY, nested=True), max_size=3))
def test_docbins_are_as_spacy_writes_them(tmp_path_factory, golds):
    partly = label_text("京沪", [Mention(0, 1, "ORG")])._replace(unlabelled=[(1, 2)])
    folder, golds = tmp_path_factory.mktemp("docbin"), [label_text("", []), partly, *golds]
    docs = [make_gold_doc(Vocab(), gold) for gold in golds]
    write_docbin(golds, folder / "ours.spacy")
    DocBin(docs=docs).to_disk(folder / "theirs.spacy")

    def describe(doc):
        groups = {key: [(s.text, s.start, s.label_) for s in doc.spans[key]] for key in doc.spans}
        return doc.text, [(token.ent_iob_, token.ent_type_) for token in doc], groups

    ours = DocBin().from_disk(folder / "ours.spacy").get_docs(Vocab())
    assert list(map(describe, ours)) == list(map(describe, docs))
    assert plain(read_corpus(folder).texts) == plain(golds) * 2


@pytest.mark.parametrize("case", FLAT + NESTED, ids=lambda case: case[0])
@settings(max_examples=40)
@given(data=st.data())
def test_damage_is_an_error_or_gives_sound_spans(read, case, data):
    text = case[2]([label_text("王芳在京", [Mention(0, 2, "PER"), Mention(3, 4, "LOC")])] * 2)
    start = data.draw(st.integers(0, len(text)))
    patch = data.draw(st.text(ANY, max_size=2) | st.sampled_from(["null", "[]", "{}", "1e999"]))
    texts = []
    with suppress(ValueError):
        texts = read(text[:start] + patch + text[start + data.draw(st.integers(0, 9)) :]).texts
    assert all(0 <= i < j <= len(t.text) and x for t in texts for i, j, x in t.all_mentions)
