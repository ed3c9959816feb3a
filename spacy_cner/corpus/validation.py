"""Checking the offsets that a file gives against its text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from ..annotation import LabelledText, Mention, label_text
from ..wording import count_of
from .source import Source, quoted

# With no quotes to go by, this many spans, and this share of all, must call for the other ends.
UNQUOTED_EVIDENCE, UNQUOTED_SHARE = 5, 0.02
_SURROGATE = re.compile("[\ud800-\udfff]")
_BEYOND_16_BITS = re.compile("[\U00010000-\U0010ffff]")


class Claim(NamedTuple):
    """A span as the file gives it."""

    start: int
    end: int
    label: str
    quote: str | None = None
    line: int | None = None  # if not its document's
    in_pieces: bool = False  # as brat gives a span with a gap, and also one with a line end in it


class Draft(NamedTuple):
    """A document whose spans have not been checked."""

    text: str
    claims: Sequence[Claim]
    line: int | None
    name: str = ""  # put before each message, where the line does not tell the document
    after_bom: bool = False  # whether the offsets may count a byte-order mark before the text


class Counting(NamedTuple):
    """What a file's offsets mean."""

    inclusive: bool = False
    utf16: bool = False
    line_end: int | None = None  # the width of LF and of CRLF, if not their length
    origin: int = 0


Outcome = Mention | str  # where a claim lies, or why it lies nowhere


def validate(drafts: Iterable[Draft], source: Source, usual: Counting) -> Iterator[LabelledText]:
    """Offsets are counted as is `usual` in the format, unless the spans show otherwise."""
    drafts = list(drafts)
    outcomes = [_place_claims(draft, usual) for draft in drafts]
    if failures := sum(map(_count_failures, outcomes)):
        other = usual._replace(inclusive=not usual.inclusive)
        retried = [_place_claims(draft, other) for draft in drafts]
        if failures - sum(map(_count_failures, retried)) >= _evidence_needed(drafts):
            outcomes = retried
            ends = "inclusive" if other.inclusive else "exclusive"
            source.note(None, f"ends were read as {ends}, which is how the spans fit the text")
    for draft, placed in zip(drafts, outcomes, strict=True):
        yield _keep_placed(draft, placed, source)


def depends_on_units(draft: Draft) -> bool:
    """Whether UTF-16 units and code points give different spans, with no quote to choose."""
    wide = _BEYOND_16_BITS.search(draft.text)
    return bool(wide and any(c.quote is None and c.end > wide.start() for c in draft.claims))


def _evidence_needed(drafts: list[Draft]) -> float:
    claims = [claim for draft in drafts for claim in draft.claims]
    if all(claim.quote is not None for claim in claims):
        return 1
    return max(UNQUOTED_EVIDENCE, UNQUOTED_SHARE * len(claims))


def _count_failures(outcomes: list[Outcome]) -> int:
    return sum(isinstance(outcome, str) for outcome in outcomes)


def _place_claims(draft: Draft, usual: Counting) -> list[Outcome]:
    """Tools differ on emoji, and line ends change after annotation. Quotes tell what happened."""
    best = _place_all(draft, usual)
    if not _count_failures(best) or any(claim.quote is None for claim in draft.claims):
        return best
    units = (False, True) if _BEYOND_16_BITS.search(draft.text) else (False,)
    line_ends = (None, 1, 2) if "\n" in draft.text else (None,)
    origins = (0, 1) if draft.after_bom else (0,)
    others = [Counting(usual.inclusive, *way) for way in product(units, line_ends, origins)]
    return min([best, *(_place_all(draft, other) for other in others)], key=_count_failures)


def _place_all(draft: Draft, counting: Counting) -> list[Outcome]:
    places = _find_places(draft.text, counting)
    return [_place(claim, draft.text, places, counting) for claim in draft.claims]


def _find_places(text: str, counting: Counting) -> Sequence[int | None]:
    """For each offset, its index in the text. None in the middle of a character."""
    if counting.line_end is None and not (counting.utf16 and _BEYOND_16_BITS.search(text)):
        return range(len(text) + 1)
    places: list[int | None] = []
    for unit in re.finditer(r"\r\n|." if counting.line_end else ".", text, re.DOTALL):
        places.append(unit.start())
        if (counting.line_end == 2 and unit[0][-1] == "\n") or (
            counting.utf16 and unit[0] > "\uffff"
        ):
            places.append(None)
    return [*places, len(text)]


def _place(claim: Claim, text: str, places: Sequence[int | None], counting: Counting) -> Outcome:
    first, last = claim.start - counting.origin, claim.end - counting.origin + counting.inclusive
    if first < 0 or max(first, last) >= len(places):
        return f"out of range: the text has {count_of(len(text), 'character')}"
    if first >= last:
        return "empty, or ends before it starts"
    start, end = places[first], places[last]
    if start is None or end is None:
        return "starts or ends in the middle of a character"
    found = text[start:end]
    if claim.in_pieces and _letters(claim.quote or "") != _letters(found):
        return "discontinuous"
    if claim.quote is not None and claim.quote != found:
        if _letters(claim.quote) != _letters(found):
            return f"wrong quote: the text there is {quoted(found)}"
        start, end = end - len(found.lstrip()), start + len(found.rstrip())
    if start >= end:
        return "only white space"
    label = claim.label.strip()
    return Mention(start, end, label) if label and not _SURROGATE.search(label) else "no label"


def _letters(quote: str) -> str:
    """Tools trim quotes, and write a line end in one as a space or as a backslash and an n."""
    return "".join(quote.replace("\\n", "").split())


def _keep_placed(draft: Draft, outcomes: list[Outcome], source: Source) -> LabelledText:
    mentions: set[Mention] = set()
    for claim, outcome in zip(draft.claims, outcomes, strict=True):
        line = claim.line or draft.line
        if isinstance(outcome, str):
            source.lose(line, f"{draft.name}{_describe(claim)}: {outcome}")
            continue
        if outcome in mentions:
            source.note(line, f"{draft.name}{_describe(claim)}: given twice, and kept once")
        elif claim.in_pieces:
            source.note(line, f"{_describe(claim)}: only white space parts its pieces; joined")
        mentions.add(outcome)
    text, replaced = _SURROGATE.subn("\ufffd", draft.text)
    if replaced:
        source.note(draft.line, "half of a UTF-16 pair, which spaCy cannot store, became U+FFFD")
    return label_text(text, mentions)


def _describe(claim: Claim) -> str:
    quote = "" if claim.quote is None else f" {quoted(claim.quote)}"
    return f"{quoted(claim.label)[1:-1]} {claim.start}-{claim.end}{quote}".lstrip()
