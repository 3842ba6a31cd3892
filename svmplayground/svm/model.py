"""A trained model: frozen, self-contained, and in the data's own units."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.errors import InputError
from svmplayground.svm.evaluate import kernel_sum
from svmplayground.svm.outcome import NO_ROWS, Pause, Solution, Stop
from svmplayground.svm.params import Params
from svmplayground.svm.scaling import Scaling

_CELLS_AT_ONCE = 2_000_000
_KERNEL_VALUES_AT_ONCE = 200_000_000


class Task(NamedTuple):
    """The training points of one machine."""

    rows: Ints  # of the training set
    sign: Floats
    bound: Floats


class Machine(NamedTuple):
    """f(x) = Σ coefₛ·K(vectorsₛ, x) + bias on scaled features; for the linear kernel, wᵀx + bias."""

    positive: int  # an index into Model.classes
    negative: int | None  # None: the rest
    support: Ints  # rows of the training set
    vectors: Floats  # those rows, scaled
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
    feature_names: tuple[str, ...]  # "1", "2", … where the data had no names
    named_features: bool = False
    label_name: str | None = None
    index_base: int | None = None  # of the LIBSVM file that it was trained on
    indefinite: bool = False  # the Gram matrix was found to have a negative eigenvalue
    stored_warnings: tuple[str, ...] | None = None  # in a model read from a file

    @property
    def mode(self) -> str:
        """binary, ovo, ovr or joint."""
        return "binary" if len(self.classes) == 2 else self.params.multiclass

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

    @cached_property
    def support(self) -> Ints:
        """The training rows that are a support vector of any machine."""
        if len(self.machines) == 1:
            return self.machines[0].support
        return np.unique(np.concatenate([machine.support for machine in self.machines]))

    def shared_vectors(self) -> tuple[Floats, Floats]:
        """Every support vector once (in the order of `support`), and the machines × vectors coefficients."""
        vectors = np.zeros((len(self.support), len(self.feature_names)))
        coef = np.zeros((len(self.machines), len(self.support)))
        for index, machine in enumerate(self.machines):
            places = np.searchsorted(self.support, machine.support)
            vectors[places], coef[index, places] = machine.vectors, machine.coef
        return vectors, coef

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
        if norm is None or norm <= 0 or self.indefinite or self.mode == "joint":
            return None
        return 2 / math.sqrt(norm)

    def at_bound(self, machine: Machine) -> Bools:
        """For each of the machine's support vectors, whether α = C."""
        assert machine.task is not None
        return np.abs(machine.coef) >= machine.task.bound[machine.solution.support] * (1 - 1e-12)

    def decision(self, X: Floats) -> Floats:
        """Each machine's f, as rows × machines, for rows in the data's own units."""
        kernel = self.params.as_kernel()
        values = np.empty((len(X), len(self.machines)))
        with np.errstate(over="ignore", invalid="ignore"):
            scaled = self.scaling.apply(X)
            for index, m in enumerate(self.machines):
                pull = kernel_sum(kernel, scaled, m.vectors, m.coef) if m.w is None else scaled @ m.w
                values[:, index] = pull + m.bias
        return values

    def scores(self, decision: Floats) -> Floats:
        """What each class is ranked by: its votes, or with one machine a class its f."""
        if self.mode in ("ovr", "joint"):
            return decision
        votes = np.zeros((*decision.shape[:-1], len(self.classes)))
        for index, machine in enumerate(self.machines):
            wins = decision[..., index] >= 0
            votes[..., machine.positive] += wins
            votes[..., machine.negative] += ~wins
        return votes

    def winners(self, decision: Floats) -> Ints:
        """An index into `classes` for each row of decision values. Ties go to the earliest class."""
        if self.mode == "binary":
            return (decision[..., 0] >= 0).astype(np.int64)
        return self.scores(decision).argmax(axis=-1)

    def predict(self, X: Floats, pause: Pause = lambda: None) -> Ints:
        work = sum(machine.vectors.size for machine in self.machines if machine.w is None)
        batch = max(16, min(_CELLS_AT_ONCE // len(self.machines), _KERNEL_VALUES_AT_ONCE // (work + 1)))
        predicted = np.empty(len(X), dtype=np.int64)
        for first in range(0, len(X), batch):
            pause()
            values = refuse_overflow(self.decision(X[first : first + batch]), first)
            predicted[first : first + batch] = self.winners(values)
        return predicted


def refuse_overflow(decision: Floats, rows_before: int = 0) -> Floats:
    if not np.isfinite(decision).all():
        row = rows_before + 1 + int(np.isfinite(decision).all(axis=1).argmin())
        raise InputError(f"Row {row:,} lies so far from the training data that f overflows float64 there.")
    return decision
