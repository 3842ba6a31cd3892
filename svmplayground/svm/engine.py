"""Whether the compiled loops do the work, or plain numpy. Asking does not import numba."""

import os

_JIT_DISABLED = os.environ.get("NUMBA_DISABLE_JIT", "0").strip() not in ("", "0")


def is_compiled() -> bool:
    """The loops are written for numba's vector types, so they cannot run as plain Python."""
    return not _JIT_DISABLED


class CompilerWatch:
    """`compiled/jit.py` tells it what numba is doing."""

    depth = 0  # of functions being compiled, one inside another
    seconds = 0.0  # that this process has spent on compiling, or on loading compiled code


compiler = CompilerWatch()


def is_compiling() -> bool:
    return compiler.depth > 0
