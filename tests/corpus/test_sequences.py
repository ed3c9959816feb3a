import pytest

TEXT, TAGS = "王芳在北京", ["B-PER", "I-PER", "O", "B-LOC", "I-LOC"]
EXPECTED = {TEXT: "王芳:PER 北京:LOC", "好": ""}
SPACED = " ".join(TAGS)


@pytest.mark.parametrize(
    "content",
    [
        f"{' '.join(TEXT)}\t{SPACED}\n好\tO",
        f"{SPACED}\t{TEXT}\n\t\nO\t好",
        "text_a\tlabel\n" + "\2".join(TEXT) + "\t" + "\2".join(TAGS) + "\n好\tO",
        f'id,text,tags,class\n10000,"{TEXT}",{SPACED},0\n1,好,O,0',
        f"{TEXT};{SPACED}\n好;O",
        "王芳 在 北京\tS-PER O S-LOC\n好\tO",
        [
            {"tokens": ["王芳", "在", "北京"], "ner_tags": ["B-PER", "O", "B-LOC"]},
            {"tokens": ["好"], "ner_tags": ["O"]},
        ],
        [{"text": "好", "labels": ["O"]}, {"text": TEXT, "labels": TAGS}],
        [{"Text": list(TEXT), "Label": TAGS}, {"Text": ["好"], "Label": ["O"]}],
    ],
)
def test_layouts(read, show, content):
    corpus = read(content)
    assert (corpus.format, show(corpus), corpus.problems) == ("sequences", EXPECTED, [])


def test_a_text_beside_the_tokens_is_kept_exactly(read, show):
    record = {"text": "3 m 的京", "tokens": ["3", "m", "的京"], "tags": ["B-N", "I-N", "O"]}
    assert show(read([record])) == {"3 m 的京": "3 m:N"}


def test_a_sentence_that_cannot_be_read_is_listed(read):
    corpus = read(f"{TEXT}\t{SPACED}\n好\tO O\n很好\tO ?")
    assert [gold.text for gold in corpus.texts] == [TEXT]
    assert [problem[1:] for problem in corpus.problems] == [
        (2, "'好' has 1 token and 2 tags, and was left out"),
        (3, "'?' is no tag such as O or B-PER, and its sentence was left out"),
    ]


def test_a_sentences_tags_are_never_taken_for_one_label(read):
    with pytest.raises(ValueError, match="has 6 tokens and 5 tags"):
        read(f"{TEXT}。\t{SPACED}")


def test_a_documents_own_tags_are_no_sequence(read):
    records = [{"text": "很好", "tags": ["S-class"]}, {"text": "京", "entities": [[0, 1, "LOC"]]}]
    assert read(records).format == "spans"
