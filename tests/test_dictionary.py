import pytest
import spacy
from helpers import ENTITIES, SENTENCE, named
from hypothesis import given
from hypothesis import strategies as st

from spacy_cner.dictionary import Dictionary, read_names

NAMES = {"星河一号": "PRODUCT", "Blue Heron": "ORG", "小米粥": None}


@given(
    text=st.text("甲乙丙", max_size=30),
    names=st.dictionaries(
        st.text("甲乙丙", min_size=1, max_size=4), st.sampled_from(["A", "B", None])
    ),
)
def test_the_longest_name_wins_and_then_the_earliest(nlp, text, names):
    expected, used = [], set()
    for length in range(4, 0, -1):
        for start in range(len(text) - length + 1):
            places = set(range(start, start + length))
            if text[start : start + length] in names and not places & used:
                used |= places
                expected.append((start, start + length, names[text[start : start + length]]))
    featurizer = nlp.get_pipe("cner").featurizer
    dictionary = Dictionary(names, featurizer)
    labelled, blocked = dictionary.match(featurizer.split([text]), [])
    found = [(i, j, dictionary.labels[label]) for i, j, label, _ in zip(*labelled, strict=True)]
    found += [(i, j, None) for i, j, *_ in zip(*blocked, strict=True)]
    assert set(found) == set(expected)


@pytest.mark.parametrize(
    ("names", "text", "expected"),
    [
        ({"上海": "CITY", "北京": None}, SENTENCE, [ENTITIES[0], ("上海", "CITY"), ENTITIES[3]]),
        ({"清华": None}, SENTENCE, ENTITIES),
        ({"雲飛號": "SHIP"}, "云飞号和雲飛號", [("云飞号", "SHIP"), ("雲飛號", "SHIP")]),
        ({"ai": "X"}, "用ＡＩ写mail", [("ＡＩ", "X")]),
        ({"你好！明天": "FILM"}, "看了你好！明天", [("你好！明天", "FILM")]),
        ({"很好": "X"}, "很\n好", []),
    ],
)
def test_names_win_over_the_model(own_nlp, names, text, expected):
    own_nlp.get_pipe("cner").add_names(names)
    assert named(own_nlp(text)) == expected


def test_a_name_stays_within_its_document(own_nlp):
    own_nlp.get_pipe("cner").add_names({"好。的": "X"})
    assert [named(doc) for doc in own_nlp.pipe(["好。", "的", ""])] == [[], [], []]


def test_it_is_saved_with_the_pipeline(own_nlp, tmp_path):
    own_nlp.get_pipe("cner").add_names(NAMES)
    own_nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    assert nlp.get_pipe("cner").names == NAMES
    (ent,) = nlp("这是星河一号").ents
    assert (ent.label_, ent._.cner_score) == ("PRODUCT", 1.0)
    nlp.get_pipe("cner").names = {}
    nlp.to_disk(tmp_path)
    assert not spacy.load(tmp_path).get_pipe("cner").names


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize(
    "content",
    [
        "星河一号\tPRODUCT\nBlue Heron\tORG\n小米粥",
        "星河一号 PRODUCT\r\n\r\nBlue Heron  ORG\r\n小米粥\r\n",
        '"星河一号", "PRODUCT"\nBlue Heron,ORG\n,\n小米粥,\n',
        "我们的词表;;\n备注;Label;Name\n新;PRODUCT;星河一号\n;ORG;Blue Heron\n;;小米粥\n",
        "星河一号 PRODUCT\nBlue Heron\tORG\n小米粥\t\n",
        "星河一号:PRODUCT\nBlue Heron: ORG\n小米粥",
        "词表 第二版\nname,label\n星河一号，PRODUCT\nBlue Heron,ORG\n小米粥,",
    ],
)
def test_files_as_people_save_them(tmp_path, content, encoding):
    (tmp_path / "names").write_bytes(content.encode(encoding))
    assert read_names(tmp_path / "names") == NAMES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("北京 LOC\nNew York", "line 2: is 'York' a label"),
        ("北京\tLOC\n北京\tORG", "line 2: 北京 is listed above as LOC"),
        ("北京,LOC,3", "line 1: expected a name"),
        ("\n", "has no names"),
        ("北京\tLOC\n苹果 公司", "line 2: is '公司' a label"),
        ('{\n"北京": "LOC"}', "is JSON"),
    ],
)
def test_doubtful_files_are_refused(tmp_path, content, message):
    (tmp_path / "names").write_text(content, encoding="utf-8")
    with pytest.raises(ValueError, match=message):
        read_names(tmp_path / "names")
