import pytest

from spacy_cner.corpus.columns import read_columns
from spacy_cner.corpus.inline import read_inline

EXPECTED = [
    ("王芳在京沪3天", [(0, 2, "PER"), (3, 4, "LOC"), (4, 5, "LOC")], (), ()),
    ("好", [], (), ()),
]


@pytest.mark.parametrize(
    "rows",
    [
        "王\tB-PER|芳\tI-PER|在\tO|京\tB-LOC|沪\tB-LOC|3\tO|天\tO||好\tO",
        "|王 B-PER|芳 E-PER|在 O|京 S-LOC|沪 S-LOC|3 O|天 O| ||好 O|",
        "王0\tB-PER|芳1\tI-PER|在0\tO|京0\tI-LOC|沪1\tB-LOC|30\tO|天10\tO||好0\tO",
    ],
)
def test_columns(rows):
    assert list(read_columns(rows.split("|"), "name")) == EXPECTED


def test_inline():
    lines = ["王芳/nr 在/o 京/ns 沪/NS 3天/o ", "", "好/o"]
    assert list(read_inline(lines, "name")) == EXPECTED


@pytest.mark.parametrize(
    ("reader", "lines"), [(read_columns, ["好 O", "王 X-PER"]), (read_inline, ["好/o", "王芳"])]
)
def test_a_bad_line_is_named(reader, lines):
    with pytest.raises(ValueError, match="name, line 2"):
        list(reader(lines, "name"))
