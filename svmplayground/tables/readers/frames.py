"""A Python caller's data frame or mixed rows as a table. No data frame library is imported."""

from dataclasses import replace
from typing import Any

from svmplayground.errors import InputError
from svmplayground.tables.cells.reading import column_names, columns_of
from svmplayground.tables.columns.kinds import as_told
from svmplayground.tables.columns.stored import stored_table
from svmplayground.tables.columns.table import Kind, ReadOptions, Table
from svmplayground.tables.refusals import check_size

_CATEGORY_TYPES = ("category", "Categorical", "Enum")  # as pandas and polars call them


def read_frame(X: Any, options: ReadOptions, source: str = "X") -> Table:
    """Type its columns as a file's are. Its rows are numbered from 1."""
    if hasattr(X, "toarray"):
        raise InputError(f"{source} is a sparse matrix, and a table is needed here. Pass {source}.toarray().")
    try:
        arrays = columns_of(X)
    except ValueError as error:
        raise InputError(str(error)) from None
    if any(array.dtype.kind == "c" for array in arrays):
        raise InputError(f"{source} must hold real numbers, not complex ones.")
    if not len(arrays[0]):
        raise InputError(f"{source} has no rows.")
    check_size(len(arrays[0]), len(arrays))
    table = stored_table(source, "frame", column_names(X), arrays, lambda _: None, options.expected_decimal)
    declared = {
        at
        for at, kind in enumerate(getattr(X, "dtypes", ()) if hasattr(X, "columns") else ())
        if str(kind).startswith(_CATEGORY_TYPES)
    }
    columns = (
        replace(own, kind=Kind.TEXT, numeric=False, is_category=True)
        if at in declared and own.kind != Kind.DATE
        else own
        for at, own in enumerate(table.columns)
    )
    return as_told(replace(table, columns=tuple(columns)), options)
