"""Solves the scene to many digits and marks what was typed, off the UI thread."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from svmplayground.arrays import Ints
from svmplayground.errors import InputError
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Pause, time_limit
from svmplayground.svm.formulations.notation import Notation
from svmplayground.svm.insight.answers import AnswerError
from svmplayground.svm.insight.checking import Verdict, check, read_answer
from svmplayground.svm.insight.exercise import TOL, Exercise
from svmplayground.svm.training.trainer import Trainer

_SOLVE_SECONDS = 5.0


class Question(NamedTuple):
    scene: Scene
    machine: int
    texts: dict[str, str]  # by the parts of an answer
    notation: Notation

    def has_the_problem_of(self, other: "Question") -> bool:
        return self.machine == other.machine and self.scene.asks_the_same(other.scene)

    def is_like(self, other: "Question") -> bool:
        return self.has_the_problem_of(other) and self[2:] == other[2:]


class Mistake(NamedTuple):
    sentence: str
    part: str = ""  # where one entry of it is at fault


@dataclass(frozen=True, eq=False)
class Marking:
    question: Question
    exercise: Exercise
    ids: Ints  # of the exercise's points
    verdict: Verdict | None = None
    mistake: Mistake | None = None

    @classmethod
    def of(cls, question: Question, last: "Marking | None", pause: Pause) -> "Marking":
        if last and last.question.has_the_problem_of(question):
            blank = cls(question, last.exercise, last.ids)
        else:
            exercise = _exercise(question, pause)
            blank = cls(question, exercise, question.scene.data.ids[exercise.numbers - 1])
        exercise, texts, notation = blank.exercise, question.texts, question.notation
        for part, text in texts.items():
            try:
                read_answer(exercise, **{part: text}, notation=notation)
            except AnswerError as error:
                return replace(blank, mistake=Mistake(str(error), part if error.end else ""))
        if not any(text.strip() for text in texts.values()):
            return blank
        try:
            answer = read_answer(exercise, **texts, notation=notation)
            return replace(blank, verdict=check(exercise, answer, notation))
        except InputError as error:
            return replace(blank, mistake=Mistake(str(error)))


def _exercise(question: Question, pause: Pause) -> Exercise:
    problem, limit = question.scene.problem, time_limit(_SOLVE_SECONDS)

    def within_the_limit() -> None:
        pause()
        limit()

    exact = replace(problem, params=replace(problem.params, tol=TOL))
    model = exact.solve(Trainer(warm=False), within_the_limit)
    return Exercise.of(model, problem.X, question.machine, problem.rows + 1)
