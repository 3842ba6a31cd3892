"""Marks the answer to a step's question by the maths. A hint says what is wrong, and keeps the answer back.

marker = Marker.of(step.question, step.scene)
marker.mark({"w": "1/2, 1/2", "b": "-2"}).is_right
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Bools, Floats
from svmplayground.errors import InputError
from svmplayground.lessons.questions import Question
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.formulations.notation import USUAL, Notation
from svmplayground.svm.insight.answers import Answer, Given, read_numbers
from svmplayground.svm.insight.checking import check
from svmplayground.svm.insight.conditions import spelt, spelt_vector, work_through
from svmplayground.svm.insight.exercise import CLOSE, TOL, Exercise
from svmplayground.svm.training.trainer import Trainer

_ROUND_UNITS = (1.0, 0.5, 0.25, 0.1, 0.01)
_NEARLY = 0.11  # as a share of its size, so that 0.3 is nearly 1/3


class Mark(NamedTuple):
    is_right: bool
    hint: str = ""  # for a right answer, a remark if there is one
    points: tuple[int, ...] = ()  # the numbers of those at fault


@dataclass(frozen=True, eq=False)
class Marker:
    question: Question
    exercise: Exercise

    @classmethod
    def of(cls, question: Question, scene: Scene, pause: Pause = lambda: None) -> "Marker":
        """Solves the scene. Raises InputError if the question has no answer."""
        problem = replace(scene.problem, params=replace(scene.params, tol=TOL))
        model = problem.solve(Trainer(warm=False), pause)
        exercise = Exercise.of(model, problem.X, 0, problem.rows + 1)
        if not exercise.is_solved:
            raise InputError("This question has no answer, since its points and settings have no solution.")
        if "margin" in question.find and model.margin(exercise.machine) is None:
            raise InputError("This question has no answer, since its model has no margin.")
        return cls(question, exercise)

    @cached_property
    def alpha(self) -> Floats:
        """Optimal multipliers. Where there are many, round ones are preferred to the solver's."""
        found = self.exercise.alpha
        rounded = (np.round(found / unit) * unit for unit in _ROUND_UNITS)
        fitting = (own for own in rounded if self.exercise.alpha_near(Given.exactly(own)) is not None)
        return next(fitting, found)

    def solution(self, notation: Notation = USUAL) -> dict[str, Floats]:
        """The solver's value of each unknown. Its b, α and f may be one answer of many."""
        exercise, machine = self.exercise, self.exercise.machine
        values = {
            "w": lambda: machine.w,
            "b": lambda: machine.bias,
            "alpha": lambda: self.alpha * notation.factor,
            "margin": lambda: exercise.model.margin(machine),
            "f": lambda: exercise.model.decision(np.array([self.question.at]))[0, 0],
        }
        exact = {name: np.atleast_1d(np.asarray(values[name](), float)) for name in self.question.find}
        return {name: np.where(np.abs(own) < TOL, 0.0, own) for name, own in exact.items()}

    def solution_texts(self, notation: Notation = USUAL) -> dict[str, str]:
        """As they would be typed."""
        return {name: ", ".join(map(spelt, own.tolist())) for name, own in self.solution(notation).items()}

    def solution_points(self) -> tuple[int, ...]:
        """The numbers of the points to pick."""
        wanted = self.exercise.alpha > 0 if self.question.pick == "support" else self._candidates()[0]
        return tuple(self.exercise.numbers[wanted].tolist())

    def mark(self, texts: Mapping[str, str], notation: Notation = USUAL) -> Mark:
        """Raises InputError for text that is missing or cannot be read."""
        given = {}
        for name, label in self.question.labels(notation).items():
            features = list(range(1, self.exercise.points.shape[1] + 1))
            entries = {"w": features, "alpha": self.exercise.numbers.tolist()}.get(name, [1])
            if (numbers := read_numbers(texts.get(name, ""), label, entries)) is None:
                raise InputError(f"Give {label} too." if any(texts.values()) else f"Type {label} first.")
            given[name] = numbers
        marks = [self._solution_mark(given, notation)]
        marks += [self._margin_mark(given["margin"])] if "margin" in given else []
        marks += [self._f_mark(given["f"])] if "f" in given else []
        return next((mark for mark in marks if not mark.is_right), marks[0])

    def mark_typed(self, texts: Mapping[str, str], notation: Notation = USUAL) -> Mark:
        """As `mark`, but points to pick are typed too, as their numbers under "pick"."""
        if not self.question.pick:
            return self.mark(texts, notation)
        if re.search(r"[^0-9\s,;{}()\[\]]", text := texts.get("pick", "")):
            raise InputError("Write only the points' numbers, with commas between them.")
        return self.mark_picked([int(own[:9]) for own in re.findall("[0-9]+", text)])

    def mark_picked(self, numbers: Collection[int]) -> Mark:
        exercise, pick = self.exercise, self.question.pick
        picked, (must, may) = np.isin(exercise.numbers, list(numbers)), self._candidates()
        if strangers := set(numbers).difference(exercise.numbers.tolist()):
            return Mark(False, f"Point {min(strangers)} is not trained on.", (min(strangers),))
        if (extra := np.flatnonzero(picked & ~may)).size:
            number, yf = (
                int(exercise.numbers[extra[0]]),
                spelt(self._agreement(exercise.machine.bias)[extra[0]]),
            )
            so = {
                "support": "is outside the margin",
                "slack": "needs no slack",
                "errors": "is on its own side",
            }
            return Mark(False, f"Point {number} has y·f = {yf}, so it {so[pick or '']}.", (number,))
        if pick != "support":
            lacking, limit = int((must & ~picked).sum()), 1 if pick == "slack" else 0
            count = "One more point has" if lacking == 1 else f"{lacking:,} more points have"
            return Mark(not lacking, f"{count} y·f < {limit}." * bool(lacking))
        # Where α is not unique, any points that can hold the optimum up are right.
        reach = picked * (exercise.alpha.sum() + 1)
        if (picked == may).all() or exercise.alpha_near(Given(exercise.alpha * picked, reach)) is not None:
            return Mark(True)
        if len(set(exercise.dual.sign[picked])) < 2:
            return Mark(False, "Each of the two classes has at least one support vector.")
        return Mark(False, "These points alone give another boundary, so at least one is missing.")

    def _agreement(self, bias: float) -> Floats:
        machine = self.exercise.machine
        assert machine.solution.f is not None
        return self.exercise.dual.sign * (machine.solution.f - machine.bias + bias)

    def _candidates(self) -> tuple[Bools, Bools]:
        """The points that are to be picked at every optimal b, and those that are at some."""
        limit = {"support": 1 + CLOSE, "slack": 1 - CLOSE, "errors": -CLOSE}[self.question.pick or ""]
        low, high = (self._agreement(bias) < limit for bias in self.exercise.biases)
        return low & high, low | high

    def _solution_mark(self, given: dict[str, Given], notation: Notation) -> Mark:
        exercise = self.exercise
        w, b, alpha = map(given.get, ("w", "b", "alpha"))
        if w and b and not (mark := self._line_mark(w, b, notation)).is_right:
            return mark
        if w and not b and 1.0 not in (scales := exercise.scales_of(w, None)):
            if not scales:
                return Mark(False, "This w is not at a right angle to the best boundary.")
            if scales[0] < 0:
                return Mark(False, "This w faces the wrong way: it must point to where y = +1.")
            size = "long" if scales[0] > 1 else "short"
            return Mark(False, f"The direction is right, but w is too {size} to put the margin at y·f = 1.")
        if b and exercise.bias_near(b) is None:
            return self._at_the_margin("With this b", self._agreement(float(b.values[0])))
        return self._alpha_mark(Answer(w, b, alpha), notation) if alpha else Mark(True)

    def _at_the_margin(self, opening: str, agreement: Floats) -> Mark:
        """Return a hint that names the point which lies nearest to the best margin."""
        at = int(np.abs(self._agreement(self.exercise.machine.bias) - 1).round(6).argmin())
        number = int(self.exercise.numbers[at])
        has = f"point {number} has y·f = {spelt(agreement[at])}"
        return Mark(False, f"{opening}, {has}. A point on the margin must have y·f = 1.", (number,))

    def _line_mark(self, w: Given, b: Given, notation: Notation) -> Mark:
        """Its hints need no multipliers, which a lesson may not have reached."""
        exercise, best = self.exercise, self.exercise.machine.w
        assert best is not None
        scales = exercise.scales_of(w, b)
        scale = next((own for own in scales if exercise.bias_near(b, own) is not None), None)
        if scale == 1:
            return Mark(True)
        if scale is not None and scale < 0:
            return Mark(
                False, "This line faces the wrong way: f must be positive where y = +1. Change every sign."
            )
        bias, size = float(np.clip(b.values[0], *exercise.biases)), np.abs(best).max()
        is_near = abs(b.values[0] - bias) <= _NEARLY * max(abs(bias), size)
        if is_near and np.abs(w.values - best).max() <= _NEARLY * size:
            return Mark(False, "This is close, but not exact. Give more digits, or use fractions.")
        working = work_through(exercise, w.values, float(b.values[0]), None)
        if scale is not None:
            return self._at_the_margin(
                "This is the right line, at the wrong scale. With your w and b", working.agreement
            )
        if 1.0 in scales:
            return self._at_the_margin("w is right, and b is not. With your b", working.agreement)
        if working.primal is None:
            at = int(working.agreement.argmin())
            number = int(exercise.numbers[at])
            has = f"point {number} has y·f = {spelt(working.agreement[at])}"
            return Mark(False, f"With your w and b, {has}. Every point must have y·f ≥ 1.", (number,))
        if not exercise.dual.is_hard:
            cost = spelt(working.primal * notation.factor)
            return Mark(False, f"With your w and b, the objective is {cost}. Another line makes it smaller.")
        width = spelt(2 / float(np.linalg.norm(w.values)))
        return Mark(
            False,
            f"Every point has y·f ≥ 1, but your margin is only 2/‖w‖ = {width}. Another line has a wider one.",
        )

    def _alpha_mark(self, answer: Answer, notation: Notation) -> Mark:
        verdict = check(self.exercise, answer, notation)
        if verdict.is_right:
            return Mark(True)
        # Multipliers that are not allowed are the cause of every other fault.
        broken = [each for each in verdict.conditions if each.fault]
        first = min(broken, key=lambda each: each.name not in ("box", "balance"))
        sentences = [*verdict.remarks[:1], first.complaint]
        if not answer.w and verdict.working.w is not None:
            sentences.insert(0, f"Your {notation.alpha} give w = {spelt_vector(verdict.working.w)}.")
        return Mark(False, " ".join(sentences), tuple(self.exercise.numbers[first.places].tolist()))

    def _margin_mark(self, given: Given) -> Mark:
        width = float(self.solution()["margin"][0])
        if _rounds_to(given, width, width):
            return Mark(True)
        if _rounds_to(given, width / 2, width / 2):
            return Mark(False, "That is 1/‖w‖, from the boundary to one side. The margin is the whole width.")
        if given.values[0] <= 0:
            return Mark(False, "The margin is a width, so it is positive.")
        size = "short" if given.values[0] > width else "long"
        return Mark(
            False,
            f"The margin is 2/‖w‖. Yours needs ‖w‖ = {spelt(2 / given.values[0])}, which is too {size}.",
        )

    def _f_mark(self, given: Given) -> Mark:
        exercise, f = self.exercise, float(self.solution()["f"][0])
        without_b = f - exercise.machine.bias
        low, high = (without_b + bias for bias in exercise.biases)
        if _rounds_to(given, low, high):
            return Mark(True)
        if _rounds_to(given, without_b, without_b):
            return Mark(False, "That is f without its b.")
        width = exercise.model.margin(exercise.machine)
        if width and _rounds_to(given, f * width / 2, f * width / 2):
            return Mark(False, "That is the distance from the boundary, f/‖w‖, and not f.")
        if given.values[0] * f < 0:
            return Mark(False, "That sign puts the place on the other side of the boundary.")
        side = "far from" if abs(given.values[0]) > abs(f) else "near"
        return Mark(
            False, f"That puts the place too {side} the boundary. f is 0 there, and ±1 on the margin."
        )


def _rounds_to(given: Given, low: float, high: float) -> bool:
    room = given.leeway[0] + CLOSE * max(1.0, abs(low), abs(high))
    return bool(low - room <= given.values[0] <= high + room)
