"""What the model says about every point, worked out off the UI thread."""

from dataclasses import dataclass

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.insight.margin_values import decisions
from svmplayground.svm.outcome import Pause
from svmplayground.work.fit import Fit


@dataclass(frozen=True, eq=False)
class Verdicts:
    fit: Fit
    values: Floats  # for each row of the fit's data
    title: str
    about: str


def verdicts(fit: Fit, machine: int | None, pause: Pause) -> Verdicts:
    model, scene = fit.model, fit.scene
    values = np.empty(len(scene.data))
    for rows, f in decisions(model, scene.data.X.take(scene.columns, axis=1), pause):
        values[rows] = model.scores(f).max(axis=1) if machine is None else f[:, machine]
    if machine is not None:
        return Verdicts(fit, values, "f(x)", f"The value of the machine “{fit.machine_titles[machine]}”.")
    if model.scheme.by_votes:
        return Verdicts(
            fit, values, "Votes", "The duels that the predicted class wins. Show one machine to see its f."
        )
    return Verdicts(
        fit, values, "Top f(x)", "The largest of the machines' values, which gives the prediction."
    )
