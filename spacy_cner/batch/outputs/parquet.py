"""Parquet: a row a document."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..arrow import ENTITIES, from_values, open_parquet, read_rows, survives_json
from ..fields import OWN_FIELDS, Record, to_text
from . import jsonl as jsonl_format

ROW_GROUP_BYTES = 4_000_000
# The first entry that has all the kinds of value in a field gives its type.
SCALAR_TYPES = [
    ({"str"}, pa.string()),
    ({"bool"}, pa.bool_()),
    ({"int", "long"}, pa.int64()),
    ({"int", "float"}, pa.float64()),
]
TYPES = SCALAR_TYPES + [
    ({"list", *(f"list of {kind}" for kind in kinds)}, pa.list_(item))
    for kinds, item in SCALAR_TYPES
]


def write(jsonl: Path, path: Path, sources: Sequence[Path]) -> None:
    """`sources` are the inputs if they are all Parquet files. Their columns keep their types."""
    kinds: dict[str, set[str]] = {"id": set(), "text": set()}
    for record in jsonl_format.read(jsonl):
        del record["ents"]
        for name, value in record.items():
            kinds.setdefault(name, set()).update(_kinds(value))
    types = {name: _choose_type(found) for name, found in kinds.items()}
    types |= {name: kept for name, kept in _shared_types(sources).items() if name in types}
    schema = pa.schema(types | {"ents": ENTITIES})
    with pq.ParquetWriter(path, schema, compression="zstd") as writer:
        for records in jsonl_format.read_batches(jsonl, ROW_GROUP_BYTES):
            columns = [
                _column([each.get(field.name) for each in records], field) for field in schema
            ]
            writer.write_table(pa.table(columns, schema=schema))


def _kinds(value: Any) -> set[str]:
    if isinstance(value, list):
        return {"list", *(f"list of {kind}" for item in value for kind in _kinds(item))}
    if type(value) is int and abs(value) > 2**53:  # more than a float holds exactly
        return {"long" if abs(value) < 2**63 else "huge"}
    return set() if value is None else {type(value).__name__}


def _choose_type(kinds: set[str]) -> pa.DataType:
    return next((chosen for held, chosen in TYPES if kinds <= held), pa.string())


def _shared_types(sources: Sequence[Path]) -> dict[str, pa.DataType]:
    found: dict[str, set[pa.DataType]] = {}
    for source in sources:
        try:
            schema = pq.read_schema(source)
        except (OSError, ValueError):  # it is gzipped, or it was rejected
            return {}
        for field in schema:
            found.setdefault(field.name, set()).add(field.type)
    return {
        name: only
        for name, (only, *others) in found.items()
        # These fields need not come from the columns of the same name.
        if not others
        and survives_json(only)
        and name.rpartition("input_")[2].lower() not in OWN_FIELDS
    }


def _column(values: list[Any], field: pa.Field) -> pa.Array:
    if field.type == pa.string():
        values = [None if value is None else to_text(value) for value in values]
    return from_values(values, field.type)


def read(path: Path) -> Iterator[Record]:
    with path.open("rb") as file:
        for row in read_rows(open_parquet(file)):
            yield row | {"id": row["id"], "ents": row["ents"] or []}
