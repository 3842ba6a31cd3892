"""Parquet, where the optional library for it is installed."""

import io
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmplayground.errors import InputError
from svmplayground.tables.columns.building import stored_table
from svmplayground.tables.columns.table import Kind, Progress, Table
from svmplayground.tables.refusals import check_bytes, check_size, damage_explained


def looks_like_parquet(data: bytes) -> bool:
    """A CSV file can start with the name PAR1, but no control character follows it there."""
    return data.startswith(b"PAR1") and (data[4:5] == b"\x15" or data.endswith(b"\0PAR1"))


def read_parquet(name: str, data: bytes, progress: Progress) -> Table:
    try:
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise InputError(
            'Reading Parquet needs an optional extra: pip install "svmplayground[parquet]". '
            "Or save the table as CSV."
        ) from None

    with damage_explained("Parquet file"):
        file = ParquetFile(io.BytesIO(data))
        about, names = file.metadata, file.schema_arrow.names
        indexed = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        check_size(about.num_rows, len(names))
        check_bytes(sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)))

    def arrays() -> Iterator[np.ndarray]:
        with damage_explained("Parquet file"):
            for column in file.read(use_threads=False).columns:
                plain = (
                    str(column.type).startswith(("int", "uint", "double", "float")) and not column.null_count
                )
                yield column.to_numpy() if plain else np.fromiter(column.to_pylist(), object)

    # pandas stores a nameless index under a name of its own.
    header = ["index" if column.startswith("__index_level_") else column for column in names]
    table = stored_table(name, "parquet", header, arrays(), progress)
    index = [names.index(own) for own in indexed if own in names]
    columns = (replace(own, kind=Kind.ID) if at in index else own for at, own in enumerate(table.columns))
    return replace(table, columns=tuple(columns))
