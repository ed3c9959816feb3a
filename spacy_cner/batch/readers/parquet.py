"""Parquet. A row's number stands for its line."""

from collections.abc import Iterator
from typing import IO

from ..columns import choose_columns
from . import Found, ReadOptions, Row, seekable


def read_parquet(file: IO[bytes], options: ReadOptions) -> Iterator[Found]:
    from ..arrow import open_parquet, read_rows

    with seekable(file) as whole:
        parquet = open_parquet(whole)
        columns = choose_columns(parquet.schema_arrow.names, options.text_column, options.id_column)
        n_rows = parquet.metadata.num_rows
        for number, fields in enumerate(read_rows(parquet), start=1):
            yield Row(number, fields, columns, f":{number}", number / n_rows)
