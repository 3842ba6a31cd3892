"""svmplayground [FILE]"""

import os
from argparse import Namespace

from svmplayground.cli.qt_checks import require_display
from svmplayground.errors import InputError


def run(args: Namespace) -> int:
    source: str | None = args.file
    if (
        source is not None
        and source != "-"
        and not source.startswith(("sample:", "lesson:"))
        and not os.path.lexists(source)
    ):
        raise InputError(f"{source}: No such file or directory.")
    require_display()
    # The window's matrices are small, and BLAS threads that spin after each would take the cores from a drag.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

    from svmplayground.ui.app import run as open_window

    return open_window(source)
