"""What the model needs from a Doc, by character offset."""

from collections.abc import Iterable

from spacy.attrs import ENT_IOB, IDX, LENGTH, ORTH, SPACY
from spacy.tokens import Doc, Span

from ..annotation import LabelledText, Mention, Range, label_text, split_flat
from ..arrays import Bools, runs
from ..text.folding import ZERO_WIDTH_SPACE

SPANS_KEY = "sc"
# Values of ENT_IOB.
IOB_UNSET, IOB_INSIDE, IOB_OUTSIDE, IOB_BEGIN = range(4)


def count_characters(doc: Doc) -> int:
    """Without the last token's trailing space."""
    return doc[-1].idx + len(doc[-1]) if len(doc) else 0


def read_text(doc: Doc) -> str:
    """`doc.text`, without making a Token for each token.

    A Doc made from words alone gets a space after each. Except between Latin words, those
    are read as zero-width: the offsets hold, and the model sees the text as it was written.
    """
    orths, spaces = doc.to_array([ORTH, SPACY]).reshape(-1, 2).T
    strings = doc.vocab.strings
    words: list[str] = [strings[orth] for orth in orths.tolist()]
    for index in spaces.nonzero()[0].tolist():
        invented = doc.has_unknown_spaces and not _are_latin_words(words[index : index + 2])
        words[index] += ZERO_WIDTH_SPACE if invented else " "
    return "".join(words)


def _are_latin_words(words: list[str]) -> bool:
    joined = "".join(words)
    return len(joined) > len(words) and joined.isascii() and joined.isalnum()


def read_taken(doc: Doc) -> list[Range]:
    """What an earlier component has made an entity, or has blocked from being one."""
    if not doc.has_annotation("ENT_IOB"):
        return []
    iob = doc.to_array(ENT_IOB)
    return _character_runs(doc, (iob == IOB_INSIDE) | (iob == IOB_BEGIN))


def read_gold(doc: Doc) -> LabelledText:
    """`doc.spans["sc"]` if `doc.ents` was never set or is its flat subset, or else `doc.ents`.
    Someone who corrects our predictions sets `doc.ents`, and leaves the group stale."""
    text, group = read_text(doc), to_mentions(doc.spans.get(SPANS_KEY, ()))
    unset = doc.to_array(ENT_IOB) == IOB_UNSET
    if unset.all() and SPANS_KEY in doc.spans:
        return label_text(text, group)
    ents = to_mentions(doc.ents)
    others = set(group).difference(ents)
    agrees = bool(others) and set(ents) <= set(group) and split_flat([*ents, *others])[0] == ents
    return LabelledText(text, ents, _character_runs(doc, unset), sorted(others) if agrees else ())


def to_mentions(spans: Iterable[Span]) -> list[Mention]:
    return [Mention(span.start_char, span.end_char, span.label_) for span in spans]


def _character_runs(doc: Doc, chosen: Bools) -> list[Range]:
    """The characters of each run of chosen tokens."""
    if not chosen.any():
        return []
    firsts, ends = runs(chosen).T
    starts, lengths = doc.to_array([IDX, LENGTH]).reshape(-1, 2).T
    return list(zip(starts[firsts].tolist(), (starts + lengths)[ends - 1].tolist(), strict=True))
