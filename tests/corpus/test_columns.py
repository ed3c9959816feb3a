import pytest

from spacy_cner.corpus.columns import read_columns
from spacy_cner.corpus.source import Source

EXPECTED = {"王芳在京沪3天": "王芳:PER 京:LOC 沪:LOC", "好": ""}
BIO = "王 B-PER|芳 I-PER|在 O|京 B-LOC|沪 B-LOC|3 O|天 O||好 O"


def lines(rows):
    return rows.replace("|", "\n")


@pytest.mark.parametrize(
    "rows",
    [
        BIO,
        BIO.lower().replace("per", "PER").replace("loc", "LOC"),
        BIO.replace(" O", " 0"),
        BIO.replace(" ", "   ").replace("|", " |"),
        BIO.replace(" ", "\t", 3),
        BIO.replace(" ", "\t\t", 1).replace(" ", "\t"),
        BIO.replace(" ", " -X- _ "),
        BIO.replace(" ", ", "),
        BIO.replace("好", "\ufeff好"),
        "|王 B-PER|芳 E-PER|在 O|京 S-LOC|沪 S-LOC|3 O|天 O| ||好 O|",
        "王 B_PER|芳 L_PER|在 O|京 U_LOC|沪 U_LOC|3 O|天 O||好 O",
        "王 B-PER|芳 E-PER|在 O|京 B-LOC|沪 B-LOC|3 O|天 O||好 O",
        "王 PER-B|芳 PER-I|在 O|京 LOC-B|沪 LOC-B|3 O|天 O||好 O",
        "王 I-PER|芳 I-PER|在 O|京 I-LOC|沪 B-LOC|3 O|天 O||好 O",
        "B-PER 王芳|O 在|B-LOC 京|B-LOC 沪|O 3天||O 好",
        "王0\tB-PER|芳1\tI-PER|在0\tO|京0\tB-LOC|沪1\tB-LOC|30\tO|天10\tO||好0\tO",
        "zh:" + BIO.replace("|", "|zh:").replace("|zh:|", "||").replace(" ", "\t"),
        "-DOCSTART- -X- -X- O||王芳 NR B-NP B-PER|在 P B-PP O|京 NR B-NP B-LOC|沪 NR I-NP B-LOC|"
        "3天 T O O|-DOCSTART- -X- -X- O|好 V B-VP O",
        "# id = 1|1\t王芳\tB-PER\t-\tme|2\t在\tO|# a comment|3\t京\tB-LOC\t-\t-|4\t沪\tB-LOC\t-\t-|"
        "5\t3天\tO\t-\t-||1\t好\tO\t-\t-",
        "我的标注||word,tag|" + BIO.replace(" ", ",").replace("||", "|,|"),
        "字;标签|" + BIO.replace(" ", ";") + "||合计 8 行",
        '"王"\t"B-PER"|"芳"\t"I-PER"|"在"\t"O"|"京"\t"B-LOC"|"沪"\t"B-LOC"|3\t"O"|"天"\t"O"|""\t""|"好"\t"O"',
    ],
)
def test_layouts_and_schemes(read, show, rows):
    corpus = read(lines(rows))
    assert (corpus.format, show(corpus), corpus.problems) == ("columns", EXPECTED, [])


@pytest.mark.parametrize(
    ("row", "token"),
    [
        *[(row, " ") for row in ("  O", " O", "O", " \tO", "\tO")],
        ("\u3000 O", "\u3000"),
        ("# O", "#"),
        ("#话题# O", "#话题#"),
        ("O O", "O"),
        ('" O', '"'),
        ('""""\tO', '"'),
        ('","\tO', ","),
        ('"好"\tO', '"好"'),
        ("New York\tO", "New York"),
        ("New York O", "New York"),
    ],
)
def test_odd_tokens(read, show, row, token):
    assert show(read(lines(f"京 B-LOC|{row}|沪 B-LOC"))) == {f"京{token}沪": "京:LOC 沪:LOC"}


def test_a_comma_or_a_quote_in_csv(read, show):
    rows = '京,B-LOC|",",O|,,O|"""",O|",O|沪,B-LOC'
    assert show(read(lines(rows))) == {'京,,""沪': "京:LOC 沪:LOC"}


def test_only_latin_words_get_a_space(read, show):
    corpus = read(lines("读 O|Game B-W|Informer I-W|和 O|I B-W|B I-W|M I-W"))
    assert show(corpus) == {"读Game Informer和IBM": "Game Informer:W IBM:W"}


def test_a_comment_gives_the_exact_text(read, show):
    corpus = read(lines("# text = 长 3.3 m 的京|长 O|3.3 B-N|m I-N|的京 O||# text = 别的|好 O"))
    assert show(corpus) == {"长 3.3 m 的京": "3.3 m:N", "好": ""}
    assert [note.line for note in corpus.notes] == [8]


@pytest.mark.parametrize("comment", ['"# text = 3, 京"\t', '"# text = 3, 京"\t""'])
def test_a_comment_that_a_spreadsheet_saved(read, show, comment):
    assert show(read(lines(comment + '|3\tO|","\tO|京\tB-LOC'))) == {"3, 京": "京:LOC"}


def test_a_second_column_of_tags_is_nested(read, show):
    corpus = read(lines("在 O O|北京 B-ORG B-LOC|大学 I-ORG O"))
    assert show(corpus) == {"在北京大学": "北京:LOC 北京大学:ORG"}
    with pytest.raises(ValueError, match="line 1: columns 2 and 3 tag the same entity"):
        read(lines("在 O O|北京 B-LOC B-LOC"))


def test_broken_sequences_are_listed(read, show, tmp_path):
    text = lines("王 B-PER|芳 E-PER|京 M-LOC|城 E-LOC|在 O|北 B-ORG|大 M-ORG|沪 S-LOC")
    corpus = read(text)
    assert show(corpus) == {"王芳京城在北大沪": "王芳:PER 沪:LOC"}
    assert [problem[1:] for problem in corpus.problems] == [
        (3, "LOC '京城': broken tag sequence: no tag begins it"),
        (6, "ORG '北大': broken tag sequence: no tag ends it"),
    ]
    (kept,) = read_columns(Source(tmp_path, text.encode()), keep_broken=True)
    assert kept.mentions == [(0, 2, "PER"), (2, 4, "LOC"), (5, 7, "ORG"), (7, 8, "LOC")]


def test_a_bad_tag_is_listed_and_many_are_refused(read, show):
    corpus = read(lines("王 X-PER|京 B-LOC" + "|好 O" * 30))
    assert show(corpus) == {"王京" + "好" * 30: "京:LOC"}
    assert [problem.line for problem in corpus.problems] == [1]
    with pytest.raises(ValueError, match=r"data, line 2: expected a token and a tag.*X-PER"):
        read(lines("京 B-LOC|王 X-PER|好 O"))


def test_a_label_may_hold_a_space(read):
    (gold,) = read("他 O\n现 O\n任 O\n经 B-Job Title\n理 I-Job Title\n").texts
    assert gold.mentions == [(3, 5, "Job Title")]
