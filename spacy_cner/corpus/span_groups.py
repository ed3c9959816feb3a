"""Packing `doc.spans` for a DocBin, and unpacking it, at speed."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from struct import Struct
from unittest.mock import patch

import msgpack
from srsly.msgpack import msgpack_decoders, msgpack_encoders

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


@contextmanager
def fast_msgpack() -> Iterator[None]:
    """srsly searches all entry points each time that it packs or unpacks, which is three times
    a Doc. On short texts that takes longer than the model does."""
    with (
        patch.object(msgpack_encoders, "get_all", cache(msgpack_encoders.get_all)),
        patch.object(msgpack_decoders, "get_all", cache(msgpack_decoders.get_all)),
    ):
        yield
