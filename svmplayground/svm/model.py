"""A trained model: frozen, self-contained, and in the data's own units."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.errors import InputError
from svmplayground.svm.kernel_values import kernel_sum
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.multiclass import Scheme
from svmplayground.svm.outcome import NO_ROWS, Pause, Solution, Stop
from svmplayground.svm.outputs import Output
from svmplayground.svm.params import Params
from svmplayground.svm.scaling import Scaling
from svmplayground.svm.tasks import Task

_CELLS_AT_ONCE = 2_000_000
_KERNEL_VALUES_AT_ONCE = 100_000_000


class Machine(NamedTuple):
    """f(x) = Σ coefₛ·K(xₛ, x) + bias on scaled features; for the linear kernel, wᵀx + bias."""

    positive: int  # an index into Model.classes
    negative: int | None  # None: the rest
    support: Ints  # rows of the training set
    solution: Solution
    task: Task | None = None  # None in a model read from a file

    @property
    def coef(self) -> Floats:
        return self.solution.coef

    @property
    def bias(self) -> float:
        return self.solution.bias

    @property
    def w(self) -> Floats | None:
        return self.solution.w


@dataclass(frozen=True, eq=False)
class Model:
    params: Params  # with gamma and scale resolved
    scaling: Scaling
    classes: tuple[str, ...]  # sorted
    machines: tuple[Machine, ...]
    support: Ints  # the training rows that are a support vector of any machine, increasing
    vectors: Floats  # those rows, scaled
    feature_names: tuple[str, ...]  # "1", "2", … where the data had no names
    named_features: bool = False
    label_name: str | None = None
    index_base: int | None = None  # of the LIBSVM file that it was trained on
    weight_name: str | None = None  # of the row weights, where there were any
    indefinite: bool = False  # the Gram matrix was found to have a negative eigenvalue
    stored_warnings: tuple[str, ...] | None = None  # in a model read from a file

    @cached_property
    def kernel(self) -> Kernel:
        return self.params.make_kernel()

    @property
    def scheme(self) -> Scheme:
        return self.params.scheme(len(self.classes))

    @cached_property
    def output(self) -> Output:
        return self.scheme.output(len(self.classes))

    def settings(self) -> dict[str, Any]:
        """All that it was trained with, as strict JSON values."""
        return self.params.in_use() | ({} if self.weight_name is None else {"weights": self.weight_name})

    def title_of(self, machine: Machine) -> str:
        return self.scheme.machine_title(self.classes, machine.positive, machine.negative)

    @cached_property
    def stop(self) -> Stop:
        """The worst of the machines' endings."""
        stops = [machine.solution.stop for machine in self.machines]
        return max(
            stops, key=lambda s: (s is Stop.NOT_SEPARABLE, not s.has_boundary, s is not Stop.CONVERGED)
        )

    @property
    def status(self) -> str:
        return self.stop.status

    def places_of(self, machine: Machine) -> Ints:
        """Where the machine's support vectors are among `vectors`."""
        return np.searchsorted(self.support, machine.support)

    def vectors_of(self, machine: Machine) -> Floats:
        everyone = len(machine.support) == len(self.support)
        return self.vectors if everyone else self.vectors.take(self.places_of(machine), 0)

    def renumbered(self, rows: Ints) -> "Model":
        """With these numbers, which must increase, for its support vectors' training rows."""
        machines = tuple(machine._replace(support=rows[machine.support]) for machine in self.machines)
        return replace(self, machines=machines, support=rows[self.support])

    def offenders(self) -> Ints:
        """Training rows that stand in a hard margin's way."""
        found = [m.task.rows[m.solution.offenders] for m in self.machines if m.task]
        return np.unique(np.concatenate([NO_ROWS, *found]))

    def is_flat(self, machine: Machine) -> bool:
        """Whether w = 0, so that f is the same everywhere."""
        return machine.solution.norm_squared == 0

    def margin(self, machine: Machine) -> float | None:
        """The width 2/‖w‖, where it has a meaning."""
        norm = machine.solution.norm_squared
        if norm is None or norm <= 0 or self.indefinite or self.scheme.is_joint:
            return None
        return 2 / math.sqrt(norm)

    def at_bound(self, machine: Machine) -> Bools:
        """For each of the machine's support vectors, whether α is at its upper bound."""
        assert machine.task is not None
        own = machine.solution.support
        bound = self.params.formulation.dual(machine.task.sign[own], machine.task.price[own]).bound
        return np.abs(machine.coef) >= bound * (1 - 1e-12)

    def decision(self, X: Floats) -> Floats:
        """Each machine's f, as rows × machines, for rows in the data's own units."""
        values = np.empty((len(X), len(self.machines)))
        with np.errstate(over="ignore", invalid="ignore"):
            scaled = self.scaling.apply(X)
            for index, m in enumerate(self.machines):
                sums = (
                    kernel_sum(self.kernel, scaled, self.vectors_of(m), m.coef)
                    if m.w is None
                    else scaled @ m.w
                )
                values[:, index] = sums + m.bias
        return values

    def scores(self, decision: Floats) -> Floats:
        """What each class is ranked by: its votes, or with one machine a class its f."""
        return self.output.scores(decision)

    def winners(self, decision: Floats) -> Ints:
        """An index into `classes` for each row of decision values. Ties go to the earliest class."""
        return self.output.winners(decision)

    @cached_property
    def rows_per_pause(self) -> int:
        work = self.vectors.shape[1] * sum(
            len(machine.coef) for machine in self.machines if machine.w is None
        )
        return max(16, min(_CELLS_AT_ONCE // len(self.machines), _KERNEL_VALUES_AT_ONCE // (work + 1)))

    def predict(self, X: Floats, pause: Pause = lambda: None) -> Ints:
        batch = self.rows_per_pause
        predicted = np.empty(len(X), dtype=np.int64)
        for first in range(0, len(X), batch):
            pause()
            values = refuse_overflow(self.decision(X[first : first + batch]), first)
            predicted[first : first + batch] = self.winners(values)
        return predicted


def support_among(points: Floats, machines: Sequence[Machine]) -> tuple[Ints, Floats]:
    """A model's `support` and `vectors`."""
    support = machines[0].support
    if len(machines) > 1:
        support = np.flatnonzero(np.bincount(np.concatenate([machine.support for machine in machines])))
    return support, points.take(support, 0)


def refuse_overflow(decision: Floats, rows_before: int = 0) -> Floats:
    if not np.isfinite(decision).all():
        row = rows_before + 1 + int(np.isfinite(decision).all(axis=1).argmin())
        raise InputError(f"Row {row:,} lies so far from the training data that f overflows float64 there.")
    return decision
