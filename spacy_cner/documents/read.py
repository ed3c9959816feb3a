"""What the model needs from a Doc, by character offset."""

from spacy.attrs import ENT_IOB, IDX, LENGTH, ORTH, SPACY
from spacy.tokens import Doc
from spacy.util import filter_spans

from ..annotation import LabelledText, Mention, Range
from ..arrays import Bools, runs

SPANS_KEY = "sc"
# Values of ENT_IOB.
UNSET, INSIDE, OUTSIDE, BEGIN = range(4)


def read_text(doc: Doc) -> str:
    """`doc.text`, without making a Token for each token."""
    orths, spaces = doc.to_array([ORTH, SPACY]).reshape(-1, 2).T
    strings = doc.vocab.strings
    words: list[str] = [strings[orth] for orth in orths.tolist()]
    for index in spaces.nonzero()[0].tolist():
        words[index] += " "
    return "".join(words)


def read_taken(doc: Doc) -> list[Range]:
    """What an earlier component has made an entity, or has blocked from being one."""
    if not doc.has_annotation("ENT_IOB"):
        return []
    iob = doc.to_array(ENT_IOB)
    return _character_runs(doc, (iob == INSIDE) | (iob == BEGIN))


def read_gold(doc: Doc) -> LabelledText:
    """`doc.ents` or, if those were never set, the outermost spans of `doc.spans["sc"]`."""
    unset = doc.to_array(ENT_IOB) == UNSET
    if unset.all() and SPANS_KEY in doc.spans:
        spans, unlabelled = filter_spans(doc.spans[SPANS_KEY]), []
    else:
        spans, unlabelled = list(doc.ents), _character_runs(doc, unset)
    mentions = [Mention(span.start_char, span.end_char, span.label_) for span in spans]
    return LabelledText(read_text(doc), mentions, unlabelled)


def _character_runs(doc: Doc, chosen: Bools) -> list[Range]:
    """The characters of each run of chosen tokens."""
    if not chosen.any():
        return []
    firsts, ends = runs(chosen).T
    starts, lengths = doc.to_array([IDX, LENGTH]).reshape(-1, 2).T
    return list(zip(starts[firsts].tolist(), (starts + lengths)[ends - 1].tolist(), strict=True))
