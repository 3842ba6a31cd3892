"""A model together with the scene that it answers, and what the window says about it."""

from dataclasses import dataclass

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.notes import Note
from svmplayground.pipeline.study import UNSCORED
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import NO_ROWS, Stop
from svmplayground.svm.evaluation.metrics import Estimates
from svmplayground.svm.models.model import Model


@dataclass(frozen=True, eq=False)
class Fit:
    """It can be an edit behind the window's scene, so it is joined to points by id."""

    scene: Scene
    model: Model
    machine_titles: tuple[str, ...]
    running: bool = False  # a glimpse of a solve that goes on
    predicted: Ints | None = None  # each row's class slot; None until scored, or with no classes
    findings: tuple[Note, ...] = ()
    hulls: tuple[tuple[int, Floats], ...] = ()  # class slot and corners, where they show why no line exists
    seconds: float = 0.0
    machines_done: int = 0
    phase: str = ""  # what a running fit is busy with, once its model has converged
    f: Floats | None = None  # in regression and for outliers, in place of `predicted`

    @property
    def is_scored(self) -> bool:
        return self.predicted is not None or self.f is not None

    @property
    def converged(self) -> bool:
        return self.model.stop is Stop.CONVERGED

    @property
    def is_cut_short(self) -> bool:
        """The model has converged, but its scoring or checking was stopped."""
        return any(finding.kind == UNSCORED for finding in self.findings)

    @property
    def has_boundary(self) -> bool:
        return self.model.stop.has_boundary

    def ids_of(self, training_rows: Ints) -> Ints:
        return self.scene.data.ids[self.scene.problem.rows[training_rows]]

    def machine_index(self, wanted: int | None) -> int | None:
        """The machine to show alone: the only one, or the wanted one if there is such."""
        count = len(self.model.machines)
        return 0 if count == 1 else wanted if wanted is not None and wanted < count else None

    def sides(self, machine: int) -> tuple[int, int]:
        """The class slots of its f < 0 and of its f ≥ 0."""
        return self.scene.problem.sides(self.model.machines[machine])

    def support_ids(self, machine: int | None) -> tuple[Ints, Ints]:
        """The free and the bounded support vectors of one machine, or of all: bounded if so in any."""
        model = self.model
        if not model.has_margin:
            return NO_ROWS, NO_ROWS
        role = np.zeros(len(self.scene.problem.rows), dtype=np.int8)
        if machine is None:
            role[model.support], role[model.bounded_rows] = 1, 2
        else:
            for own in model.machines[machine : machine + 1]:
                role[own.support] = 1 + model.at_bound(own)
        return self.ids_of(np.flatnonzero(role == 1)), self.ids_of(np.flatnonzero(role == 2))

    def misclassified_ids(self, machine: int | None = None) -> Ints:
        """By the whole model, or of one machine's own points those on its wrong side."""
        data, scheme = self.scene.data, self.model.scheme
        if machine is not None and self.predicted is not None and not (scheme.is_single or scheme.is_joint):
            subproblem, f = self.model.machines[machine].subproblem, self.model.machines[machine].solution.f
            if subproblem is not None and f is not None:
                return self.ids_of(subproblem.rows[(f >= 0) != (subproblem.sign > 0)])
        return NO_ROWS if self.predicted is None else data.ids[self.predicted != data.y]

    def score(self, held_out: bool) -> tuple[int, int] | None:
        """How many of the training, or test, points are right, and how many there are."""
        data = self.scene.data
        chosen = (data.held_out == held_out) & data.is_counted
        if self.predicted is None or not chosen.any():
            return None
        return int((self.predicted == data.y)[chosen].sum()), int(chosen.sum())

    def outlier_ids(self) -> Ints:
        if self.f is None or self.model.params.task.has_truth:
            return NO_ROWS
        return self.scene.data.ids[self.f < 0]

    def estimates(self, held_out: bool) -> Estimates | None:
        """A regression's answers on the training, or test, points."""
        data, target = self.scene.data, self.scene.target
        chosen = (data.held_out == held_out) & data.is_counted
        if self.f is None or target is None or not chosen.any():
            return None
        return Estimates(data.X[chosen, target], self.f[chosen])
