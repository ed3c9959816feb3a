"""`doc.spans` as a DocBin holds it.

spaCy packs and unpacks it through srsly, which searches the installed packages for plug-ins at
every call, twice a Doc. On a corpus of sentences that takes longer than all else together.
"""

from collections.abc import Callable, Iterable
from struct import Struct

import msgpack
from spacy.tokens import Doc, Span

from ..annotation import Mention
from ..documents.read import SPANS_KEY

# id, kb_id, label, start, end, start_char and end_char, as in `SpanGroup.to_bytes`.
_SPAN = Struct(">QQQllll")


def pack_group(mentions: Iterable[Mention], find_id: Callable[[str], int]) -> bytes:
    """For a Doc whose tokens are characters."""
    spans = [_SPAN.pack(0, 0, find_id(label), i, j, i, j) for i, j, label in mentions]
    return msgpack.packb(
        {msgpack.packb({"name": SPANS_KEY, "attrs": {}, "spans": spans}): [SPANS_KEY]}
    )


def unpack_groups(packed: bytes, doc: Doc) -> None:
    groups = msgpack.unpackb(packed) if packed else {}
    for packed_group in groups:
        group = msgpack.unpackb(packed_group, strict_map_key=False)
        fields = map(_SPAN.unpack, group["spans"])
        spans = [Span(doc, start, end, label) for _, _, label, start, end, _, _ in fields]
        # In older files the groups are a list, and their names are their keys.
        for key in groups[packed_group] if isinstance(groups, dict) else [group["name"]]:
            doc.spans[key] = spans
