"""How large a scene, a model or a lesson may be. docs/file-formats.md works the figures out."""

import os
from pathlib import Path

from svmplayground.errors import InputError
from svmplayground.formats.tables.limits import MAX_ROWS

MAX_POINTS = 2 * MAX_ROWS + 300_000  # a full table, a full test file, and points added by hand
MAX_BYTES = {"scene": 3_000_000_000, "model": 3_000_000_000, "lesson": 20_000_000}
MAX_STEPS = 1000

_BYTES_AT_ONCE = 1 << 22


def file_bytes(path: Path | str, kind: str) -> bytearray:
    data = bytearray()
    try:
        with Path(path).open("rb") as file:
            check_bytes(os.fstat(file.fileno()).st_size, kind, str(path))
            while piece := file.read(_BYTES_AT_ONCE):
                data += piece
                check_bytes(len(data), kind, str(path))  # a pipe does not tell its size
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    return data


def check_bytes(size: int, kind: str, source: str) -> None:
    if size > (limit := MAX_BYTES[kind]):
        raise InputError(f"{source} is larger than the limit of {limit / 1e6:,g} MB for a {kind}.")
