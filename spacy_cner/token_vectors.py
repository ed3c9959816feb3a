"""A spaCy tok2vec's output by character, and the way back for its gradient."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy.attrs import IDX
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy

from .arrays import Floats, Ints
from .text.folding import to_text
from .text.sentences import Sentences


def initialize_tok2vec(tok2vec: Model, examples: Sequence[Example], vocab: Vocab) -> int:
    """Gives the width of its vectors."""
    docs = [example.predicted for example in examples[:10] if len(example)]
    docs = docs or [Doc(vocab, ["文"])]
    tok2vec.initialize(X=docs)
    return tok2vec.predict(docs)[0].shape[1]


class TokenVectors:
    """The vector of the token that holds each row of `sentences`. Without a tok2vec, or
    without text, it has nothing to give and does nothing."""

    def __init__(
        self, tok2vec: Model | None, docs: Sequence[Doc], sentences: Sentences, *, is_train: bool
    ) -> None:
        self._tok2vec = tok2vec if len(sentences.codes) else None
        if self._tok2vec is None:
            return
        vectors, self._backprop = self._tok2vec(list(docs), is_train=is_train)
        self._table = np.concatenate([to_numpy(each) for each in vectors if len(each)])
        self._gradient = np.zeros_like(self._table)
        self._doc_ends = np.cumsum([len(doc) for doc in docs])
        # A listener whose source has not run gives zeros, and says nothing.
        if not self._table.any() and any(map(str.isalnum, to_text(sentences.codes))):
            raise ValueError(
                "cner listens to a component that has not run. Put the transformer or tok2vec "
                "before it in the pipeline, and do not disable it."
            )
        token_starts = [
            doc.to_array(IDX).astype(np.int64) + start
            for doc, start in zip(docs, sentences.text_starts[:-1], strict=True)
        ]
        self._tokens = np.concatenate(token_starts).searchsorted(sentences.offsets, "right") - 1

    def inputs(self, rows: Ints) -> list[Floats]:
        """What the network takes beside features and lengths."""
        return [self._table[self._tokens[rows]]] if self._tok2vec else []

    def add_gradient(self, rows: Ints, gradient: Floats | None) -> None:
        if gradient is not None:
            np.add.at(self._gradient, self._tokens[rows], gradient)

    def backprop(self) -> None:
        """What all tokens would learn alike is left to the next layer's bias. A pretrained
        encoder that follows that push comes to give every token the same vector."""
        if self._tok2vec:
            gradient = self._gradient - self._gradient.mean(0)
            by_doc: list[Any] = np.split(gradient, self._doc_ends[:-1])
            self._backprop([self._tok2vec.ops.asarray(each) for each in by_doc])
