"""Keeps a logistic regression in step with an edited scene, as `Solving` does an SVM."""

from collections.abc import Callable

from svmplayground.scene.scene import Scene
from svmplayground.svm.insight.logistic import logistic_model
from svmplayground.work.fit import Fit
from svmplayground.work.runner import Job, Runner
from svmplayground.work.solving import GLIMPSE_SECONDS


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
