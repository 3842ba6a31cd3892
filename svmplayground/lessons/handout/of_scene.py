"""A scene as a lesson, so that it is handed out like one."""

import math
import re

from svmplayground.lessons.lesson import CONTROLS, NOTHING_HIDDEN, Lesson, Performance, Slider, Step
from svmplayground.phrases import counted
from svmplayground.scene.scene import Scene

_ASKS = {
    "C": "C is the cost of a point inside the margin. Change it, and watch the margin.",
    "gamma": "{γ|σ} sets how far one point affects f. Change it, and watch the boundary.",
    "nu": "ν is the largest share of points that may be in error. Change it, and watch the boundary.",
    "epsilon": "Errors up to ε cost nothing. Change it, and watch the support vectors.",
}


def lesson_of_scene(scene: Scene, answers: bool = False) -> Lesson:
    """A figure that hides its solution keeps it hidden, and shows it only among the answers."""
    about = re.sub(r"[${]", r"\\\g<0>", _description(scene))
    is_shown = scene.style.solution and scene.problem.is_solvable
    slider = _main_control(scene) if is_shown else None
    solved = scene.with_style(solution=True) if answers and not scene.style.solution else scene
    step = Step(
        scene=scene,
        text=about,
        ask=_ASKS[slider.setting] if slider else "",
        then="" if solved is scene else "w = {w}. b = {b}. The margin is {margin} wide.",
        done=(),
        choices=(),
        answer=None,
        question=None,
        hide=NOTHING_HIDDEN,
        performance=Performance(solved),
        slider=slider,
        controls=frozenset(CONTROLS),
        view=None,
        view_options={},
        display={},
        about_notation=False,
    )
    return Lesson(scene.title, (step,), scene.title)


def _description(scene: Scene) -> str:
    params, points = scene.params, counted(len(scene.problem.rows), "point")
    classes = f" of {len(scene.problem.classes)} classes" * (
        params.task.has_classes and scene.problem.is_solvable
    )
    return f"A support vector machine on {points}{classes}. Its kernel: {params.kernel_kind.title}."


def _main_control(scene: Scene) -> Slider:
    params = scene.params
    if params.task.has_target:
        epsilon = scene.problem.epsilon or float(scene.problem.y.std()) / 10 or 1.0
        return Slider("epsilon", 0.0, 4 * epsilon)
    if params.nu is not None:
        return Slider("nu", 0.05, 0.85)
    parameters = params.make_kernel().parameters
    if parameters.keys() == {"gamma"}:
        return Slider("gamma", parameters["gamma"] / 30, parameters["gamma"] * 30)
    return Slider("C", 0.01, 100.0) if math.isinf(params.C) else Slider("C", params.C / 100, params.C * 100)
