"""Keeps a logistic regression in step with an edited scene, as `Solving` does an SVM."""

from collections.abc import Callable

from svmplayground.scene.problem import SceneProblem
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.insight.logistic import LogisticModel, solve_logistic
from svmplayground.svm.models.model import Machine, support_among
from svmplayground.svm.training.subproblems import split_into_subproblems
from svmplayground.work.fit import Fit
from svmplayground.work.runner import Job, Runner
from svmplayground.work.solving import GLIMPSE_SECONDS


def logistic_model(problem: SceneProblem, pause: Pause = lambda: None) -> LogisticModel:
    """With the problem's kernel, weights and machines. Needs a finite C, and machines that are not joint."""
    params, points = problem.params, problem.encoder.apply(problem.X)
    kernel, machines = params.make_kernel(), []
    for pair, subproblem in split_into_subproblems(
        problem.y, problem.classes, params, problem.weights
    ).items():
        solution = solve_logistic(kernel, points[subproblem.rows], subproblem.sign, subproblem.price, pause)
        machines.append(Machine(*pair, subproblem.rows, solution, subproblem))
    names = tuple(problem.data.feature_names[column] for column in problem.columns)
    support, vectors = support_among(points, machines)
    return LogisticModel(params, problem.encoder, problem.classes, tuple(machines), support, vectors, names)


class LogisticSolving:
    def __init__(self, runner: Runner, publish: Callable[[Fit], None]) -> None:
        self._runner, self._publish = runner, publish

    def request(self, scene: Scene) -> None:
        self._runner.submit(lambda job: self._solve(scene, job))

    def _solve(self, scene: Scene, job: Job) -> None:
        problem, pause = scene.problem, job.give_way_after(GLIMPSE_SECONDS, lambda: None)
        if len(problem.classes) > 1:
            model = logistic_model(problem, pause)
            predicted = problem.slots[model.predict(scene.data.X.take(problem.columns, axis=1), pause)]
            self._publish(Fit(scene, model, tuple(map(model.title_of, model.machines)), predicted=predicted))
