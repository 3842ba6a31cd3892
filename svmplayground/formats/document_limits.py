"""How large a scene, a model or a lesson may be. docs/file-formats.md works the figures out."""

import os
from collections.abc import Callable
from pathlib import Path

from svmplayground.errors import InputError

Progress = Callable[[float], object]  # gets the fraction done, and may raise to end the work

MAX_POINTS = 5_000_000  # a full table, three full test files, and points added by hand
MAX_CELLS = 220_000_000
MAX_BYTES = {"hand-in": 1_000_000, "scene": 6_000_000_000, "model": 6_000_000_000, "lesson": 20_000_000}
MAX_STEPS = 1000

_BYTES_AT_ONCE = 1 << 22


class TooLargeError(InputError):
    """Past a limit, which is not damage."""


def file_bytes(path: Path | str, kind: str, progress: Progress | None = None) -> bytearray:
    data = bytearray()
    try:
        with Path(path).open("rb") as file:
            check_bytes(os.fstat(file.fileno()).st_size, kind, str(path))
            while piece := file.read(_BYTES_AT_ONCE):
                data += piece
                check_bytes(len(data), kind, str(path))  # a pipe does not tell its size
                if progress:
                    progress(0.0)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error
    return data


def check_bytes(size: int, kind: str, source: str) -> None:
    if size > (limit := MAX_BYTES[kind]):
        raise TooLargeError(f"{source} is larger than the limit of {limit / 1e6:,g} MB for a {kind}.")


def check_points(points: int, cells: int, source: str) -> None:
    for size, limit, unit in ((points, MAX_POINTS, "points"), (cells, MAX_CELLS, "cells")):
        if size > limit:
            raise TooLargeError(f"{source} has more than the limit of {limit:,} {unit} for a scene.")
