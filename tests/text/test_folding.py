import numpy as np
import pytest

from spacy_cner.text.folding import build_folding, to_text


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("臺灣廣州張偉", "台湾广州张伟"),
        ("衞生署跟著", "卫生署跟着"),
        ("ＩＢＭ１２，IBM", "ibm12,ibm"),
        ("㈱…ﬁ½İ", "㈱…ﬁ½İ"),
        ("\t\u3000\xa0\r\u2028", "   \n\n"),
        ("\ufeff\u200b\ufe0f\x00\x07", "\0" * 5),
        ("「甲‧乙」", "“甲·乙”"),
        ("\uf90a⼤", "金大"),
    ],
)
def test_folds(text, folded):
    assert to_text(build_folding()(text)) == folded


def test_folding_twice_changes_nothing_more():
    sources, targets = build_folding().pairs
    assert len(np.intersect1d(sources, targets)) == 0
