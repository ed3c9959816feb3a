"""Putting entities on a Doc."""

from collections.abc import Sequence

from spacy.attrs import ENT_IOB
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.vocab import Vocab

from ..annotation import LabelledText, Prediction
from ..arrays import runs
from ..tokenizer import make_char_doc
from .read import IOB_UNSET, SPANS_KEY, count_characters
from .retokenize import split_tokens
from .scores import store_scores


def write_predictions(
    doc: Doc, flat: Sequence[Prediction], nested: Sequence[Prediction] = ()
) -> None:
    """Add the `flat` entities beside the Doc's own. All of both, and the `nested` ones, go
    to its span group."""
    predictions = [*flat, *nested]
    if count_characters(doc) == len(doc):  # a token is a character
        made = [Span(doc, start, end, label) for start, end, label, _ in predictions]
    else:
        split_tokens(doc, [offset for found in predictions for offset in found[:2]])
        made = [_char_span(doc, found) for found in predictions]
    store_scores(doc, flat, nested)

    spans = made[: len(flat)]
    if doc.has_annotation("ENT_IOB"):
        # Decoding avoids earlier entities, but cannot see one made of invisible characters.
        spans = [span for span in spans if all(t.ent_iob_ in ("", "O") for t in span)]
        doc.set_ents(spans, outside=_unset_runs(doc, spans), default="unmodified")
        spans = list(doc.ents)
    else:
        doc.set_ents(spans)
    if nested:
        spans = sorted(spans + made[len(flat) :], key=lambda span: (span.start, -span.end))

    if SPANS_KEY in doc.spans:
        group = doc.spans[SPANS_KEY]
        present = {(span.start, span.end, span.label) for span in group}
        group.extend([span for span in spans if (span.start, span.end, span.label) not in present])
    else:
        doc.spans[SPANS_KEY] = spans


def _char_span(doc: Doc, found: Prediction) -> Span:
    span = doc.char_span(found.start, found.end, found.label)
    assert span is not None
    return span


def _unset_runs(doc: Doc, spans: Sequence[Span]) -> list[Span]:
    """The tokens that neither an earlier component nor `spans` says anything about."""
    unset = doc.to_array(ENT_IOB) == IOB_UNSET
    for span in spans:
        unset[span.start : span.end] = False
    return [doc[start:end] for start, end in runs(unset).tolist()]


def make_gold_doc(vocab: Vocab, gold: LabelledText) -> Doc:
    doc = make_char_doc(vocab, gold.text)
    spans = [Span(doc, *mention) for mention in gold.mentions]
    doc.set_ents(spans, missing=[doc[start:end] for start, end in gold.unlabelled])
    if gold.nested or not gold.unlabelled:
        doc.spans[SPANS_KEY] = [Span(doc, *mention) for mention in gold.all_mentions]
    return doc


def make_example(vocab: Vocab, gold: LabelledText) -> Example:
    return Example(make_char_doc(vocab, gold.text), make_gold_doc(vocab, gold))
