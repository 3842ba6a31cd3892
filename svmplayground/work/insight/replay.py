"""One machine of a scene, recorded step by step, and each step as a Fit that the canvas can show."""

from dataclasses import dataclass, replace
from functools import partial

from svmplayground.arrays import Ints
from svmplayground.svm.base.outcome import NO_ROWS, Pause
from svmplayground.svm.formulations import Formulation, Posed
from svmplayground.svm.formulations.base import Subproblem
from svmplayground.svm.insight.stepping import Recording, record
from svmplayground.svm.models.model import Machine
from svmplayground.svm.solvers.kernel_rows import KernelRows
from svmplayground.work.assessment import glimpse
from svmplayground.work.fit import Fit


def machine_problem(fit: Fit, index: int) -> tuple[KernelRows, Subproblem, Formulation, float]:
    """What this machine was solved with. Under ν the prices are those of the C that was found."""
    problem, subproblem = fit.scene.problem, fit.model.machines[index].subproblem
    assert subproblem is not None
    rows = KernelRows(fit.model.kernel, problem.encoder.apply(problem.X)[subproblem.rows])
    return rows, subproblem, problem.params.formulation, problem.params.tol


@dataclass(frozen=True, eq=False)
class Replay:
    fit: Fit  # the ordinary one, which the steps lead to
    index: int  # of the machine
    posed: Posed
    as_posed: Recording
    recording: Recording  # in the units of f
    by_pairs: Recording  # with a working set of two, to compare with

    @classmethod
    def of(cls, fit: Fit, index: int, pause: Pause = lambda: None, size: int = 2) -> "Replay":
        rows, subproblem, formulation, tol = machine_problem(fit, index)
        posed = formulation.pose(subproblem, tol)
        recorded = partial(
            record, rows.stored_if_needed(pause).repeated(posed.copies), posed.dual, posed.tol, pause
        )
        by_pairs = recorded()
        steps = by_pairs if size == 2 else recorded(size)
        return cls(fit, index, posed, steps, steps.times(posed.unit), by_pairs)

    @property
    def machine(self) -> Machine:
        return self.fit.model.machines[self.index]

    def ids_of(self, multipliers: Ints) -> Ints:
        return self.fit.ids_of(self._training_rows(multipliers // self.posed.copies))

    def fit_at(self, step: int, onward: float = 0.0) -> Fit:
        """The other machines keep their places, as they stand at α = 0."""
        solution, start = map(
            self.posed.read, (self.as_posed.solution(step, onward), self.as_posed.solution(0))
        )
        support, vectors = (
            self._training_rows(solution.support),
            self.recording.points[solution.support * self.posed.copies],
        )
        machines = [other._replace(support=NO_ROWS, solution=start) for other in self.fit.model.machines]
        machines[self.index] = self.machine._replace(support=support, solution=solution)
        model = replace(self.fit.model, machines=tuple(machines), support=support, vectors=vectors)
        return glimpse(self.fit.scene, model)

    def _training_rows(self, own_rows: Ints) -> Ints:
        assert self.machine.subproblem is not None
        return self.machine.subproblem.rows[own_rows]
