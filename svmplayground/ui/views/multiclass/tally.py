"""What every machine says at one place, and the sentences that sum it up."""

from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.phrases import counted
from svmplayground.ui.text import one_line
from svmplayground.work.fit import Fit

_MOST_NAMED = 4


class Tally(NamedTuple):
    fit: Fit
    decision: Floats  # by machine
    scores: Floats  # by class: votes, or f

    @classmethod
    def at(cls, fit: Fit, point: Floats) -> "Tally | None":
        """None where f is too large for float64."""
        decision = fit.model.decision(point)[0]
        return cls(fit, decision, fit.model.scores(decision)) if np.isfinite(decision).all() else None

    @property
    def winner(self) -> int:
        return int(self.scores.argmax())

    @property
    def claimants(self) -> Ints:
        """The classes with a case: most votes, a machine that says yes, or the joint machine's best."""
        if self.fit.model.scheme.by_claims:
            return np.flatnonzero(self.scores >= 0)
        return np.flatnonzero(self.scores == self.scores.max())

    @property
    def region(self) -> str:
        """clear, tie, several or none."""
        count = len(self.claimants)
        if count == 1:
            return "clear"
        return "tie" if not self.fit.model.scheme.by_claims else "several" if count else "none"

    def verdict(self) -> str:
        model = self.fit.model
        winner = one_line(model.classes[self.winner])
        names = [one_line(model.classes[index]) for index in self.claimants]
        listed = " and ".join([", ".join(names[:-1]), *names[-1:]])
        listed = listed if len(names) <= _MOST_NAMED else f"{len(names)} classes"
        if self.region == "tie":
            return f"{listed} tie. The earliest, {winner}, is predicted."
        if self.region == "several":
            return f"{listed} claim this place. The largest f wins: {winner}."
        if self.region == "none":
            return f"No machine claims this place. The largest f wins: {winner}."
        return model.scheme.clear_win.format(winner=winner, votes=counted(int(self.scores.max()), "vote"))


def about_machines(fit: Fit, index: int | None) -> str:
    """The whole model, or the one machine that is shown alone."""
    model = fit.model
    if index is None:
        return model.scheme.about_machines.format(count=len(model.machines))
    machine, name = model.machines[index], one_line(fit.machine_titles[index])
    assert machine.subproblem is not None
    total, positive = len(machine.subproblem.rows), int((machine.subproblem.sign > 0).sum())
    negative = total - positive
    about = model.scheme.about_machine.format(
        total=total,
        positive=positive,
        negative=negative,
        positives=counted(positive, "point"),
        negatives=counted(negative, "point"),
        vectors=counted(len(machine.support), "support vector"),
    )
    unbalanced = model.scheme.by_claims and max(positive, negative) >= 1.5 * min(positive, negative)
    return f"{name}: {about}" + " Its data is unbalanced." * unbalanced
