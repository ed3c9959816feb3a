"""One span in JSON, under the key names and in the orders that tools and corpora use."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .records import lower_keys
from .validation import Claim

OFFSET_KEYS = [
    (f"{start}{suffix}", f"end{suffix}")
    for start in ("start", "begin")
    for suffix in ("", "_idx", "_offset", "_pos", "_index", "_char", "_position", "offset", "pos")
]
PAIR_KEYS = ("char_span", "span", "offset", "offsets", "pos", "position", "entity_index")
LABEL_KEYS = (
    *("label", "labels", "type", "label_type", "entity_type", "entity_label", "entity_group"),
    # `entity` is the label where nothing else is, as in Rasa, and otherwise the mention.
    *("tag", "category", "entity"),
)
QUOTE_KEYS = (
    *("text", "mention", "entity", "entity_name", "entity_text", "mention_text"),
    *("word", "name", "span", "value"),
)
NEAR_CHARACTERS = 100


def list_spans(spans: Any) -> Iterator[Any]:
    """The items of a list, or of CLUENER's `{label: {mention: [[start, end], ...]}}`."""
    if not isinstance(spans, dict):
        yield from spans
        return
    for label, mentions in spans.items():
        quoted = mentions.items() if isinstance(mentions, dict) else [(None, mentions)]
        for quote, places in quoted:
            is_list_of_pairs = isinstance(places, list) and all(isinstance(p, list) for p in places)
            for place in places if is_list_of_pairs else [places]:
                yield {"label": label, "span": place} | ({} if quote is None else {"text": quote})


def read_span(span: Any, text: str) -> list[Claim]:
    """A claim for each of its labels. Nothing if it is no span."""
    if isinstance(span, dict):
        return _read_object(lower_keys(span))
    return _read_list(span, text) if isinstance(span, list) else []


def _read_object(span: dict[str, Any]) -> list[Claim]:
    offsets, in_pieces = _find_offsets(span), False
    indices = span.get("index")  # of each character, as W2NER lists them
    if not offsets and isinstance(indices, list) and {*map(type, indices)} == {int}:
        offsets = min(indices), max(indices) + 1
        in_pieces = len(set(indices)) < offsets[1] - offsets[0]
    label_key = next((key for key in LABEL_KEYS if key in span), None)
    if offsets is None or label_key is None:
        return []
    quotes = (span.get(key) for key in QUOTE_KEYS if key != label_key)
    quote = next((quote for quote in quotes if isinstance(quote, str)), None)
    labels = span[label_key] if isinstance(span[label_key], list) else [span[label_key]]
    return [
        Claim(*offsets, str(label) if isinstance(label, str | int) else "", quote, None, in_pieces)
        for label in labels or [""]
    ]


def _find_offsets(span: Mapping[str, Any]) -> tuple[int, int] | None:
    pairs = [[span[start], span.get(end)] for start, end in OFFSET_KEYS if start in span]
    for pair in pairs or [span[key] for key in PAIR_KEYS if key in span]:
        if isinstance(pair, dict):
            pair = [pair.get("start", pair.get("begin")), pair.get("end")]
        if isinstance(pair, list) and len(pair) == 2:
            start, end = map(_to_offset, pair)
            if start is not None and end is not None:
                return start, end
    return None


def _to_offset(value: Any) -> int | None:
    """Spreadsheets and data frames turn 3 into "3" or 3.0."""
    if isinstance(value, str):
        return int(value) if value.isdecimal() and len(value) < 19 else None
    is_whole = type(value) is int or (type(value) is float and value.is_integer())
    return int(value) if is_whole else None


def _read_list(span: Sequence[Any], text: str) -> list[Claim]:
    """The offsets are two neighbours. An id may come first, as in ["T1", label, 0, 2, mention]."""
    offsets = [_to_offset(item) for item in span]
    pairs = [i for i in range(len(span) - 1) if None not in offsets[i : i + 2]]
    # A mention may be a number too, such as "2008", so offsets that are not strings come first.
    pairs = [i for i in pairs if not any(isinstance(x, str) for x in span[i : i + 2])][-1:] or pairs
    if not pairs:
        return []
    start, end = (int(offset) for offset in span[pairs[0] : pairs[0] + 2])
    match [item for item in (*span[: pairs[0]], *span[pairs[0] + 2 :]) if isinstance(item, str)]:
        case [label]:
            return [Claim(start, end, label)]
        case [first, second] | [_, first, second]:
            ranks = [_rank_as_quote(string, text, start, end) for string in (first, second)]
            quote, label = (first, second) if ranks[0] >= ranks[1] else (second, first)
            return [Claim(start, end, label, quote)]
    return []


def _rank_as_quote(string: str, text: str, start: int, end: int) -> tuple[bool, int]:
    """Whether it is the text at the offsets and, for when those are off, how much is near."""
    is_near = string in text[max(start - NEAR_CHARACTERS, 0) : end + NEAR_CHARACTERS]
    return string in (text[start:end], text[start : end + 1]), len(string) * is_near
