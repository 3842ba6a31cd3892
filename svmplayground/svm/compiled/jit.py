"""The one way in which functions here are compiled."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

F = TypeVar("F", bound=Callable[..., Any])

# numba notices only edits to a function's own file. With every file's checksum in the cache key,
# compiled functions may call each other across files.
_CHECKSUM = zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


def _compile(function: F, **options: bool) -> F:
    function.__qualname__ += f"_{_CHECKSUM:08x}"
    # No fastmath: it makes fresh and cached builds differ in their last bits.
    options |= {"nogil": True, "no_cfunc_wrapper": True}
    try:
        return cast(F, njit(cache=True, error_model="numpy", **options)(function))
    except RuntimeError:  # no folder for the cache is writable
        return cast(F, njit(error_model="numpy", **options)(function))


def compiled(function: F) -> F:
    """For functions that Python calls."""
    return _compile(function)


def internal(function: F) -> F:
    """For functions that only compiled code calls; leaving out the Python wrapper shortens the build."""
    return _compile(function, no_cpython_wrapper=True)


def inlined(function: F) -> F:
    """For the bodies of inner loops."""
    return _compile(function, no_cpython_wrapper=True, forceinline=True)
