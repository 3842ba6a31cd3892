"""How large a table may be."""

from svmplayground.errors import InputError

MAX_ROWS = 1_100_000  # a full spreadsheet fits
MAX_COLUMNS = 50_000
MAX_CELLS = 50_000_000
MAX_BYTES = 1_500_000_000
MAX_LINE_LENGTH = 5_000_000


def check_size(rows: int, columns: int) -> None:
    for size, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if size > limit:
            raise InputError(f"The table has {size:,} {unit} or more, and the limit is {limit:,}.")


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"The data is larger than the limit of {MAX_BYTES / 1e9:g} GB.")
