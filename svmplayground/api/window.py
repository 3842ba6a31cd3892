"""`show`."""

import os
import subprocess
import sys
import threading
from dataclasses import replace
from tempfile import TemporaryFile

from numpy.typing import ArrayLike

from svmplayground.api.wording import in_keywords, warn_of
from svmplayground.errors import InputError
from svmplayground.pipeline.recipe import Recipe


def show(X: ArrayLike, y: ArrayLike | None = None, *, task: str | None = None) -> None:
    """Open the window on these rows, as `fit` prepares them, and return once it is open.

    `task` is as in `fit`. The window is a process of its own, so a notebook goes on working, and closing it ends
    nothing. Raises RuntimeError with the reason if it cannot open, as on a server with no display.
    """
    from svmplayground.api.tables import table_and_recipe
    from svmplayground.formats.scene_file import scene_bytes
    from svmplayground.pipeline.preparing import prepare

    try:
        study = prepare(*table_and_recipe(X, y, None, Recipe.of({"task": task})))
    except InputError as error:
        raise in_keywords(error) from None
    warn_of(study.on_data)
    with TemporaryFile() as scene, TemporaryFile() as complaints:
        scene.write(scene_bytes(replace(study.shown, title="Untitled")))
        scene.seek(0)
        window = subprocess.Popen(
            [sys.executable, "-m", "svmplayground", "-"],
            stdin=scene,
            stdout=subprocess.PIPE,
            stderr=complaints,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            start_new_session=True,  # interrupting or restarting a kernel signals its whole group
        )
        assert window.stdout is not None
        with window.stdout:
            is_open = any(line.startswith(b"Opened") for line in window.stdout)
        if not is_open:
            status = window.wait()
            complaints.seek(0)
            reason = complaints.read().decode(errors="replace").strip().removeprefix("error: ")
            raise RuntimeError(reason or f"The window ended with status {status} before it opened.")
    threading.Thread(target=window.wait, daemon=True).start()
