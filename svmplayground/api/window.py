"""`show`."""

import os
import subprocess
import sys
import threading
import warnings
from dataclasses import replace
from tempfile import TemporaryFile
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svmplayground.api.examples import Examples, checked_examples
from svmplayground.svm.formulations.regression import default_settings
from svmplayground.svm.models.params import REGRESS, Params


def show(X: ArrayLike, y: ArrayLike | None = None, *, task: str = Params.task) -> None:
    """Open the window on these rows, with text encoded and gaps filled, and return once it is open.

    `task` is as in `fit`. The window is a process of its own, so a notebook goes on working, and closing it ends
    nothing. Raises RuntimeError with the reason if it cannot open, as on a server with no display.
    """
    params = Params(task=task)
    examples = checked_examples(X, y, "encode", "fill", task=task)
    for note in examples.notes:
        warnings.warn(note, stacklevel=2)
    with TemporaryFile() as scene, TemporaryFile() as complaints:
        scene.write(_scene_bytes(examples, params))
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


def _scene_bytes(examples: Examples, params: Params) -> bytes:
    from svmplayground.formats.scene_file import scene_bytes
    from svmplayground.formats.tables.limits import check_size
    from svmplayground.scene.dataset import FIRST_CLASSES, Dataset
    from svmplayground.scene.scene import Scene

    check_size(*examples.X.shape)
    count, about = examples.X.shape[1], examples.about
    names = about.get("feature_names") or [str(at + 1) for at in range(count)]
    levels = examples.levels or (None,) * count
    # A nameless column that is left out holds its place.
    kept = [at for at in range(count) if levels[at] != ()]
    X, names, levels = examples.X[:, kept], [names[at] for at in kept], tuple(levels[at] for at in kept)
    y, classes, label, target = examples.y, examples.classes, about.get("label_name"), None
    if params.task == REGRESS:  # in a scene the target is one of the columns
        name = label or "y"
        while name in names:
            name += "_"
        X, names, levels, target = np.column_stack([X, y]), [*names, name], (*levels, None), len(kept)
        usual: dict[str, Any] = default_settings(y)
        params = replace(params, **usual)
    if not params.classifies:
        y, classes, label = np.zeros(len(X), dtype=np.int64), FIRST_CLASSES, None
    data = Dataset.of(X, y, classes, names, label, "feature_names" in about, levels=levels)
    return scene_bytes(Scene.of(replace(data, target=target), params, notes=examples.notes))
