"""Folding: every spelling of a character becomes one, and lengths never change."""

import sys
import unicodedata
from functools import cache

import numpy as np

from ..arrays import Ints

INVISIBLE = 0
SPACE = ord(" ")
CODE_BITS = 21
ZERO_WIDTH_SPACE = "\u200b"

LINE_BREAKS = "\n\r\v\f\x85\u2028\u2029"
# Corner brackets are the quotation marks of Traditional text; names use many kinds of dot.
PUNCTUATION = dict(zip("「」『』‧・•∙", "“”‘’····", strict=True))
# Forms common in Taiwan and Hong Kong that OpenCC's general table leaves alone.
REGIONAL_FORMS = dict(zip("著瞭甦衞枱敍粧痺簷", "着了苏卫台叙妆痹檐", strict=True))


def to_codes(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le"), dtype="<u4")


def to_text(codes: Ints) -> str:
    return codes.astype("<u4", copy=False).tobytes().decode("utf-32-le")


class Folding:
    """A table of code points. It is saved with the model, so that a newer Unicode or
    OpenCC never changes what the model reads."""

    def __init__(self, pairs: Ints) -> None:
        """pairs: (2, n), the code points that change and what they become."""
        self.pairs = pairs
        self._table = np.arange(sys.maxunicode + 1, dtype=np.uint32)
        self._table[pairs[0]] = pairs[1]

    def __call__(self, text: str) -> Ints:
        return self._table.take(to_codes(text))


@cache
def build_folding() -> Folding:
    """Fold width, case, Traditional characters, white space and invisible characters."""
    from opencc import OpenCC

    table = np.arange(sys.maxunicode + 1, dtype=np.uint32)
    han = []
    for code in range(len(table)):
        character = chr(code)
        category = unicodedata.category(character)
        if category not in ("Cn", "Co", "Cs"):
            table[code] = ord(_plain_form(character, category))
        if is_han(character) and table[code] == code:
            han.append(character)
    # A line each, so that OpenCC's phrase rules cannot apply.
    simplified = OpenCC("t2s").convert("\n".join(han)).split("\n")
    table[to_codes("".join(han))] = [ord(REGIONAL_FORMS.get(form, form)[0]) for form in simplified]
    # Follow chains such as compatibility form -> Traditional -> Simplified.
    table = table[table[table]]
    changed = np.flatnonzero(table != np.arange(len(table)))
    return Folding(np.stack([changed, table[changed]]).astype(np.uint32))


def is_han(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff" or "\U00020000" <= character <= "\U000323af"


def _plain_form(character: str, category: str) -> str:
    if character in LINE_BREAKS:
        return "\n"
    if character.isspace():
        return " "
    if category in ("Cc", "Cf") or (
        category == "Mn" and "VARIATION SELECTOR" in unicodedata.name(character)
    ):
        return chr(INVISIBLE)
    for form in (unicodedata.normalize("NFKC", character).lower(), character.lower()):
        if len(form) == 1:
            return PUNCTUATION.get(form, form)
    return character
