"""Between Arrow's columns and records."""

from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import types

from ..files import MARK_DAMAGE
from .fields import Record

ENTITIES = pa.list_(
    pa.struct(
        {
            "start": pa.int64(),
            "end": pa.int64(),
            "label": pa.string(),
            "text": pa.string(),
            "score": pa.float64(),
        }
    )
)
BATCH_ROWS = 256
BUFFER_BYTES = 1 << 20


def open_parquet(file: IO[bytes]) -> pq.ParquetFile:
    """To be read a few pages at a time, however large its row groups."""
    return pq.ParquetFile(file, buffer_size=BUFFER_BYTES, pre_buffer=False)


def read_rows(parquet: pq.ParquetFile) -> Iterator[Record]:
    for batch in parquet.iter_batches(BATCH_ROWS, use_threads=False):
        for values in zip(*map(_to_values, batch.columns), strict=True):
            yield dict(zip(batch.column_names, values, strict=True))


def _to_values(column: pa.Array) -> list[Any]:
    try:
        return (column.cast(pa.string()) if _is_spelled(column.type) else column).to_pylist()
    except UnicodeDecodeError:  # which should cost only the damaged rows
        raw = column.cast(pa.large_binary()).to_pylist()
        return [None if each is None else each.decode(errors=MARK_DAMAGE) for each in raw]


def from_values(values: list[Any], kind: pa.DataType) -> pa.Array:
    return pa.array(values, pa.string()).cast(kind) if _is_spelled(kind) else pa.array(values, kind)


def survives_json(kind: pa.DataType) -> bool:
    """Whether `from_values` gives back a column of this type that has been through JSON."""
    return _is_spelled(kind) or _is_plain(kind)


def _is_spelled(kind: pa.DataType) -> bool:
    return types.is_timestamp(kind) or types.is_date32(kind) or types.is_decimal(kind)


def _is_plain(kind: pa.DataType) -> bool:
    if types.is_struct(kind) or types.is_list(kind) or types.is_large_list(kind):
        return all(_is_plain(kind.field(index).type) for index in range(kind.num_fields))
    others = (pa.bool_(), pa.float32(), pa.float64(), pa.string(), pa.large_string())
    return types.is_integer(kind) or kind in others
