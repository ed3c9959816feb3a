"""Between Arrow's columns and records."""

from collections.abc import Iterator
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import types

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


def read_rows(file: IO[bytes]) -> Iterator[Record]:
    """A Parquet file's rows, a few pages in memory at a time, however large its row groups."""
    parquet = pq.ParquetFile(file, buffer_size=BUFFER_BYTES, pre_buffer=False)
    for batch in parquet.iter_batches(BATCH_ROWS, use_threads=False):
        for values in zip(*map(_to_values, batch.columns), strict=True):
            yield dict(zip(batch.column_names, values, strict=True))


def _to_values(column: pa.Array) -> list[Any]:
    return (column.cast(pa.string()) if _is_spelled(column.type) else column).to_pylist()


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
