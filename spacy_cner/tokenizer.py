"""A tokenizer that makes each code point a token, in linear time."""

from collections.abc import Callable
from functools import partial

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import DummyTokenizer, registry
from spacy.vocab import Vocab

MAX_LENGTH = 10_000_000


class CharTokenizer(DummyTokenizer):
    """White space is a token too, so a token's index is its character offset."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        try:
            text.encode("utf-8")
        except UnicodeEncodeError as error:
            raise ValueError(
                f"The text has a lone surrogate, U+{ord(text[error.start]):04X}, at offset "
                f"{error.start}, which spaCy cannot store. Decode its source again with the right "
                'encoding, or replace it: text.encode("utf-8", "replace").decode("utf-8")'
            ) from None
        return make_char_doc(self.vocab, text)


def make_char_doc(vocab: Vocab, text: str) -> Doc:
    # Doc only iterates over its words, so a string serves, and no list of them is made.
    return Doc(vocab, words=text, spaces=[False] * len(text))  # type: ignore[arg-type]


@registry.tokenizers("spacy-cner.CharTokenizer.v1")
def char_tokenizer(max_length: int = MAX_LENGTH) -> Callable[[Language], CharTokenizer]:
    """`max_length` becomes `nlp.max_length`, which a config cannot otherwise set."""
    return partial(_create, max_length=max_length)


def _create(nlp: Language, *, max_length: int) -> CharTokenizer:
    nlp.max_length = max_length
    return CharTokenizer(nlp.vocab)
