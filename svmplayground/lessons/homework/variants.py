"""Gives each student a problem of their own, as easy by hand as the lesson's. `variant.js` does the same."""

import hashlib
import json
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError
from svmplayground.lessons.lesson import Lesson, Step
from svmplayground.lessons.questions import Question
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.scene import Scene

_WORD = 2**32
_MOST_COLUMNS = 10


def plain_id(student: str) -> str:
    """Return an id without the case and spacing that two typings of it may differ in."""
    return "".join(unicodedata.normalize("NFKC", student).lower().split())


class Variant(NamedTuple):
    swaps_axes: bool
    signs: tuple[int, int]
    shift: tuple[int, int]
    scale: int
    order: tuple[int, ...]  # the lesson's point at each place

    @classmethod
    def of(cls, student: str, count: int) -> "Variant":
        draws = _draws(student)

        def below(end: int) -> int:
            return next(draws) * end // _WORD

        swaps, signs = bool(below(2)), (2 * below(2) - 1, 2 * below(2) - 1)
        shift, scale, order = (below(5) - 2, below(5) - 2), 1 + below(2), list(range(count))
        for last in range(count - 1, 0, -1):
            other = below(last + 1)
            order[last], order[other] = order[other], order[last]
        return cls(swaps, signs, shift, scale, tuple(order))

    def moved(self, places: Floats, moves: list[str]) -> Floats:
        if "reflect" in moves:
            places = (places[:, ::-1] if self.swaps_axes else places) * self.signs
        places = places * self.scale if "scale" in moves else places
        return (places + self.shift if "shift" in moves else places) + 0.0


def allowed_moves(scene: Scene) -> list[str]:
    """Return the changes under which the problem keeps its support vectors and its simple numbers."""
    params = scene.params
    if len(scene.columns) != 2 or scene.problem.encoder.scale != "none":
        return []
    straight = ["reflect", "shift", "scale"] if params.hard_margin else ["reflect", "shift"]
    of_kernel = {"linear": straight, "rbf": ["reflect", "shift"], "poly": ["reflect"], "sigmoid": ["reflect"]}
    return of_kernel.get(params.kernel, [])


def varied(step: Step, student: str) -> tuple[Question, Scene]:
    """Return the step's question and scene as this student sees them."""
    assert step.question
    problem, moves = step.scene.problem, allowed_moves(step.scene)
    variant = Variant.of(student, len(problem.rows))
    order, weights = list(variant.order), weights_of(step.scene)
    data = Dataset.of(
        variant.moved(problem.X[order], moves),
        classes_of(step.scene)[order],
        problem.classes,
        column_names(step.scene),
        weights=None if weights is None else weights[order],
    )
    at = variant.moved(np.array([step.question.at]), moves)[0].tolist() if step.question.at else ()
    return step.question._replace(at=tuple(at)), Scene.of(
        data, replace(problem.params, scale=problem.encoder.scale)
    )


def classes_of(scene: Scene) -> Ints:
    """Return 1 for each training point with y = +1, and 0 for the others."""
    return (scene.data.y[scene.problem.rows] == scene.problem.slots[1]).astype(np.int64)


def weights_of(scene: Scene) -> Floats | None:
    return None if scene.data.weights is None else scene.data.weights[scene.problem.rows]


def column_names(scene: Scene) -> list[str]:
    return [scene.data.feature_names[column] for column in scene.columns]


def graded_steps(lesson: Lesson) -> dict[int, Step]:
    """Return the steps that have an answer, by their numbers. Raises InputError if it cannot be graded."""
    steps = {number: step for number, step in enumerate(lesson.steps, 1) if step.wants_an_answer}
    if not steps:
        raise InputError(
            f"{lesson.source or lesson.title} has no question and no prediction, so nothing can be marked."
        )
    for number, step in steps.items():
        if step.question and (step.scene.data.levels or len(step.scene.columns) > _MOST_COLUMNS):
            raise InputError(
                f"{lesson.source or lesson.title}: step {number}: a graded question takes up to "
                f"{_MOST_COLUMNS} columns of numbers."
            )
    return steps


def fingerprint(lesson: Lesson) -> str:
    """Return a code for what is asked. The words around it, and the right choices, may change."""

    def asked(step: Step) -> Any:
        if step.question is None:
            return step.choices
        problem = step.scene.problem
        settings = (
            problem.params.kernel,
            problem.params.C,
            problem.params.loss,
            problem.params.make_kernel().parameters,
        )
        return step.question, problem.X.round(9).tolist(), classes_of(step.scene).tolist(), settings

    questions = {number: asked(step) for number, step in graded_steps(lesson).items()}
    return hashlib.sha256(json.dumps(questions).encode()).hexdigest()[:16]


def _draws(student: str) -> Iterator[int]:
    """FNV-1a of the id seeds a linear congruential generator."""
    state = 2166136261
    for byte in plain_id(student).encode(errors="replace"):
        state = (state ^ byte) * 16777619 % _WORD
    while True:
        state = (state * 1664525 + 1013904223) % _WORD
        yield state
