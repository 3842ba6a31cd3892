"""Parquet files."""

import io
from dataclasses import replace
from typing import Any

import numpy as np

from svmplayground.tables.cells.words import LARGEST_EXACT, is_missing
from svmplayground.tables.columns.stored import stored_table
from svmplayground.tables.columns.table import Column, Kind, Progress, ReadOptions, Table
from svmplayground.tables.refusals import check_bytes, check_size, damage_explained


def looks_like_parquet(data: bytes) -> bool:
    """A CSV file can start with the name PAR1, but no control character follows it there."""
    return data.startswith(b"PAR1") and (data[4:5] == b"\x15" or data.endswith(b"\0PAR1"))


def read_parquet(name: str, data: bytes, options: ReadOptions, progress: Progress) -> Table:
    from pyarrow.parquet import ParquetFile

    with damage_explained("Parquet file"):
        file = ParquetFile(io.BytesIO(data))
        about, names = file.metadata, file.schema_arrow.names
        indexed = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        check_size(about.num_rows, len(names))
        check_bytes(sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)))
        texts = [
            own.name for own in file.schema_arrow if "string" in str(own.type) and not own.type.num_fields
        ]
        stored = ParquetFile(io.BytesIO(data), read_dictionary=texts).read(use_threads=False).columns
        arrays = [_cells(own.combine_chunks()) for own in stored]
    # pandas stores a nameless index under a name of its own.
    header = ["index" if column.startswith("__index_level_") else column for column in names]
    table = stored_table(name, "parquet", header, arrays, progress, options.expected_decimal)
    index = [names.index(own) for own in indexed if own in names]
    columns = (
        replace(own, kind=Kind.ID) if at in index and own.kind != Kind.DATE else _with_own_gaps(own)
        for at, own in enumerate(table.columns)
    )
    return replace(table, columns=tuple(columns))


def _cells(array: Any) -> np.ndarray:
    import pyarrow as pa

    from svmplayground.tables.readers.bulk import as_flags, as_numpy

    kind, is_gap = array.type, as_flags(array.is_null()) if len(array) else np.zeros(0, dtype=bool)
    if pa.types.is_dictionary(kind) and len(array.dictionary):
        which = np.where(is_gap, -1, as_numpy(array.indices.cast(pa.int32()), np.int32))
        return np.fromiter([*array.dictionary.to_pylist(), None], object)[which]
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        moments = as_numpy(array.cast(pa.timestamp("us", getattr(kind, "tz", None)), safe=False), "M8[us]")
        return np.where(is_gap, np.datetime64("NaT"), moments)
    if pa.types.is_duration(kind):
        return np.where(is_gap, np.timedelta64("NaT"), as_numpy(array, f"m8[{kind.unit}]"))
    if pa.types.is_integer(kind) or pa.types.is_floating(kind):
        values = np.where(is_gap, np.nan, as_numpy(array.cast(pa.float64(), safe=False), np.float64))
        if pa.types.is_floating(kind) or not (np.abs(values) >= LARGEST_EXACT).any():
            return values
    return np.fromiter(
        (array.cast(pa.time64("us"), safe=False) if pa.types.is_time(kind) else array).to_pylist(), object
    )


def _with_own_gaps(column: Column) -> Column:
    """The format marks its gaps, so among texts NA and null are values."""
    marks = frozenset(word for word in column.words if word and is_missing(word))
    return column if column.numeric or not marks else replace(column, declared=column.declared | marks)
