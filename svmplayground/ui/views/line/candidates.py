"""The user's lines: where they are, and how they fare on one machine's points."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject

from svmplayground.arrays import Floats, Ints
from svmplayground.scene.scene import Scene
from svmplayground.svm.insight.lines import Hyperplane, LineScore, score_line
from svmplayground.ui.background import Background
from svmplayground.ui.store import Store
from svmplayground.ui.theme import Theme
from svmplayground.ui.views.one_machine import to_places, to_scaled
from svmplayground.work.fit import Fit

MOST_LINES = 3
FIRST_ANGLES = (90.0, 150.0, 60.0)
_COLOUR_SLOTS = (7, 2, 3, 8, 9, 5, 6, 4)  # the pale ones, which the shading swallows, come late

Place = tuple[float, float]
_MOST_MARKED = 100


class UserLine(NamedTuple):
    """By its two handles, in the picture's units, so that it stays put when the scaling changes."""

    start: Place
    end: Place

    @classmethod
    def through(cls, places: Floats) -> "UserLine":
        (a, b), (c, d) = places.tolist()
        return cls((a, b), (c, d))


class LineCoordinates(NamedTuple):
    """Gives a line as an angle and a shift from the middle of the points, on the model's scaled features."""

    scene: Scene
    middle: Floats
    radius: float

    @classmethod
    def of(cls, scene: Scene) -> "LineCoordinates":
        problem = scene.problem
        sample = problem.encoder.apply(problem.X[:: len(problem.X) // 1000 + 1])
        low, high = sample.min(axis=0), sample.max(axis=0)
        middle = low / 2 + high / 2
        return cls(scene, middle, max(math.hypot(*(high - middle)), 1e-9 * np.abs(middle).max()) or 1.0)

    def line(self, degrees: float, shift: float) -> UserLine:
        along = np.array([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))])
        centre = self.middle + shift * np.array([along[1], -along[0]])
        return UserLine.through(to_places(self.scene, centre + np.outer((-0.45, 0.45), along) * self.radius))

    def bearings(self, line: UserLine) -> tuple[float, float]:
        start, end = to_scaled(self.scene, line)
        angle = math.atan2(*(end - start)[::-1])
        shift = float((start - self.middle) @ (math.sin(angle), -math.cos(angle)))
        return round(math.degrees(angle), 9) % 360, 0.0 if abs(shift) < 1e-9 * self.radius else shift


@dataclass(frozen=True, eq=False)
class Contest:
    """The lines and the optimum, all judged on the same scene."""

    scene: Scene
    lines: tuple[UserLine, ...]
    verdicts: tuple[LineScore, ...]
    optimum: LineScore | None  # None until the solver has answered this very scene
    wrong: tuple[Ints, ...]  # for each line, the ids of the first points on its wrong side

    @classmethod
    def of(cls, scene: Scene, machine: int, lines: tuple[UserLine, ...], fit: Fit | None) -> "Contest":
        problem = scene.problem
        rows, sign, price, _ = problem.subproblems()[machine]
        points = problem.encoder.apply(problem.X.take(rows, axis=0))
        ends = [to_scaled(scene, line) for line in lines]
        verdicts = tuple(
            score_line(start, end, points, sign, price, problem.params.formulation) for start, end in ends
        )
        ids = scene.data.ids[problem.rows[rows]]
        wrong = tuple(ids[sign * own.plane.distance(points) < 0][:_MOST_MARKED] for own in verdicts)
        return cls(scene, lines, verdicts, _optimum(fit, machine, sign) if fit else None, wrong)

    def share(self, verdict: LineScore) -> float | None:
        """Its margin over the optimum's, or with a finite C the optimum's objective over its own."""
        if self.optimum is None:
            return None
        ratio = self.optimum.objective / verdict.objective
        # The solver stops within its tolerance, so a perfect guess can be a hair ahead of it.
        return min(1.0, math.sqrt(ratio) if self.scene.params.hard_margin else ratio)


def _optimum(fit: Fit, index: int, sign: Floats) -> LineScore:
    machine = fit.model.machines[index]
    w, f, primal = machine.w, machine.solution.f, machine.solution.primal
    assert w is not None
    assert f is not None
    assert primal is not None
    errors = int(np.count_nonzero((f >= 0) != (sign > 0)))
    flat = fit.model.is_flat(machine) or not w.any()
    return LineScore(
        Hyperplane(np.zeros(2), math.nan, 0.0) if flat else Hyperplane.of(w, machine.bias), errors, primal
    )


def line_colours(theme: Theme, scene: Scene) -> list[str]:
    """Those that no class has come first."""
    slots = sorted(_COLOUR_SLOTS, key=lambda slot: slot < len(scene.data.class_names))
    return [theme.classes[slot] for slot in slots[:MOST_LINES]]


class LineScorer:
    def __init__(self, store: Store, parent: QObject, deliver: Callable[[Contest], object]) -> None:
        self._store, self._deliver = store, deliver
        self._asked: object = None
        self._background = Background("lines", parent)
        self._background.failed.connect(store.notice)

    def ask(self, lines: tuple[UserLine, ...], revealed: bool) -> None:
        store = self._store
        scene, fit, machine = store.scene, store.current_fit, store.display.machine or 0
        # In a drag, score on the scene that the solver has answered, so the SVM's column does not blink.
        if fit is None and revealed and (behind := self._fit_of_a_moment_ago()):
            scene, fit = behind.scene, behind
        if (asked := (scene.data, scene.params, scene.encoder, machine, lines, fit)) != self._asked:
            self._asked = asked
            self._background.run(lambda _: Contest.of(scene, machine, lines, fit), self._deliver, False)

    def stop(self) -> None:
        self._asked = None
        self._background.cancel()

    def _fit_of_a_moment_ago(self) -> Fit | None:
        store, fit = self._store, self._store.fit
        usable = fit and fit.converged and not store.late and _only_points_differ(fit.scene, store.scene)
        return fit if usable else None


def _only_points_differ(one: Scene, other: Scene) -> bool:
    same_settings = one.params == other.params and one.encoder is other.encoder
    return same_settings and one.view.axes == other.view.axes and one.problem.classes == other.problem.classes
