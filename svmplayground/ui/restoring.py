"""Brings the last work back at launch: a small scene before the window shows, a large one in the background."""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from svmplayground.errors import InputError
from svmplayground.formats.scene_file import read_scene
from svmplayground.scene.scene import Scene
from svmplayground.tables.columns.table import Progress
from svmplayground.ui.dialogs import complain
from svmplayground.ui.files.drafts import ready_to_show
from svmplayground.ui.files.opening import NextStep
from svmplayground.ui.window import Window

QUICK_BYTES = 200_000  # read in less time than it takes to show something else first


def is_quick_to_read(path: Path) -> bool:
    with contextlib.suppress(OSError):  # reading will say what is wrong
        return path.stat().st_size <= QUICK_BYTES
    return True


def restore_last_work(window: Window, then: Callable[[], object] = lambda: None) -> None:
    """`then` follows unless the user cancels, whether or not there was work to restore."""
    store, path = window.store, window.autosave.last_work()

    def read(path: Path, progress: Progress) -> NextStep:
        try:
            return partial(show, path, ready_to_show(read_scene(path, progress)))
        except InputError as error:
            return partial(refuse, str(error))

    def show(path: Path, scene: Scene) -> None:
        window.drafts.close()
        window.player.leave()
        window.autosave.carry_on(path, scene)
        if store.history.undo_name:  # the user did not wait, and keeps that work too
            store.apply(scene, "Recover")
        else:
            store.start_with(scene)
        then()

    def refuse(reason: str) -> None:
        complain(window, f"Your last work could not be restored, and its file was left as it is. {reason}")
        then()

    if path is None:
        then()
    elif is_quick_to_read(path):
        read(path, lambda _: None)()
    else:
        window.opener.start("your last work", partial(read, path))
