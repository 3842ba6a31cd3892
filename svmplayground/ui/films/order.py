"""What a film is to show."""

import math
from typing import NamedTuple

from svmplayground.errors import InputError
from svmplayground.formats.schema import require_known
from svmplayground.lessons.lesson import SLIDERS, Lesson, Slider
from svmplayground.scene.scene import Scene
from svmplayground.svm.formulations.notation import USUAL, Notation

FILMED_VIEWS = ("stepper", "lift")
LARGEST_SIDE = 2000  # all the frames are in memory at once


class FilmOrder(NamedTuple):
    """It has a sweep, or a view, or a lesson."""

    scene: Scene
    sweep: Slider | None = None
    view: str | None = None
    options: dict[str, object] = {}  # noqa: RUF012 (never changed)
    lesson: Lesson | None = None
    step: int = 0  # counted from 0
    size: tuple[int, int] | None = None
    notation: Notation = USUAL


def swept_settings(scene: Scene) -> list[str]:
    """Return the sliders that act on this scene."""
    return [name for name in SLIDERS if name in scene.params.in_use()]


def checked_sweep(scene: Scene, sweep: Slider) -> Slider:
    require_known(sweep.setting, SLIDERS, "The sweep", "setting")
    if sweep.setting not in (usable := swept_settings(scene)) and sweep.setting != "nu":
        raise InputError(f"{sweep.setting} has no effect with these settings. Sweep {' or '.join(usable)}.")
    if sweep.low == sweep.high or not math.isfinite(sweep.low + sweep.high):
        raise InputError("A sweep needs two different, finite ends.")
    for end in sweep[1:]:
        scene.with_params(**{sweep.setting: int(end) if sweep.setting == "degree" and end % 1 == 0 else end})
    return sweep
