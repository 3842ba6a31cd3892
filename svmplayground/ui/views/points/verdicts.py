"""What the model says about every point, worked out off the UI thread."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.insight.margin_values import decisions
from svmplayground.svm.insight.reasons import f_without_own_terms
from svmplayground.work.fit import Fit

SIDES = ("outlier", "boundary", "inlier")


@dataclass(frozen=True, eq=False)
class Verdicts:
    fit: Fit
    values: Floats  # for each row of the fit's data
    title: str
    about: str

    @cached_property
    def residuals(self) -> Floats:
        """In regression."""
        return self.fit.scene.data.X[:, self.fit.scene.target] - self.values

    @cached_property
    def order(self) -> Floats:
        """What rows are sorted by. An isolated row props up its own f, and must still be the first outlier."""
        model, scene = self.fit.model, self.fit.scene
        if model.params.task.has_truth:
            return self.values
        return f_without_own_terms(model, scene.data.X.take(scene.columns, axis=1), self.values)

    @cached_property
    def tolerance(self) -> float:
        """Of f."""
        params, task = self.fit.model.params, self.fit.model.machines[0].subproblem
        assert task is not None
        return params.tol * params.formulation.f_unit(task)

    @cached_property
    def sides(self) -> Ints:
        """For outliers, an index into SIDES. Only a training point can lie on the boundary."""
        band = np.where(self.fit.scene.data.held_out, 0.0, self.tolerance)
        return np.select([self.values < 0, self.values < band], [0, 1], 2)


def verdicts(fit: Fit, machine: int | None, pause: Pause) -> Verdicts:
    model, scene = fit.model, fit.scene
    values = np.empty(len(scene.data))
    for rows, f in decisions(model, scene.data.X.take(scene.columns, axis=1), pause):
        values[rows] = model.scores(f).max(axis=1) if machine is None else f[:, machine]
    if not model.params.task.has_classes:
        about = (
            "The prediction."
            if model.params.task.has_target
            else "Below 0 is an outlier; the lower, the stranger. Sorting leaves out what a row adds to its own f."
        )
        return Verdicts(fit, values, "f(x)", about)
    if machine is not None:
        return Verdicts(fit, values, "f(x)", f"The value of the machine “{fit.machine_titles[machine]}”.")
    if model.scheme.by_votes:
        return Verdicts(
            fit, values, "Votes", "The duels that the predicted class wins. Show one machine to see its f."
        )
    return Verdicts(
        fit, values, "Top f(x)", "The largest of the machines' values, which gives the prediction."
    )
