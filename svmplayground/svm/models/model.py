"""A trained model: frozen, self-contained, and in the data's own units."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints, Truth
from svmplayground.errors import InputError
from svmplayground.svm.base.outcome import NO_ROWS, WORK_PER_PAUSE, Pause, Solution, Stop
from svmplayground.svm.base.parallel import for_each
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.encoding.preparation import Levels
from svmplayground.svm.encoding.profile import Profile
from svmplayground.svm.encoding.readings import PLAIN, Reading, Readings
from svmplayground.svm.encoding.sparse_columns import Words
from svmplayground.svm.formulations.base import Subproblem
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.models.multiclass import Scheme
from svmplayground.svm.models.outputs import Output
from svmplayground.svm.models.params import Params
from svmplayground.svm.models.probability import Sigmoids
from svmplayground.svm.models.rough_terms import RoughTerms
from svmplayground.svm.models.terms import Terms

_CELLS_AT_ONCE = 500_000
_LANES = 32  # rows that the compiled loops take together
_FEWEST_FOR_FLOAT32 = 100
_LEAST_WORK_IN_FLOAT32 = 50_000  # estimated nanoseconds


class Machine(NamedTuple):
    """f(x) = Σ coefₛ·K(xₛ, x) + bias on scaled features; for the linear kernel or a map, wᵀφ(x) + bias."""

    positive: int  # an index into Model.classes
    negative: int | None  # None: the rest
    support: Ints  # rows of the training set
    solution: Solution
    subproblem: Subproblem | None = None  # None in a model read from a file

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
    encoder: Encoder
    classes: tuple[str, ...]  # sorted; none in regression, and for outliers `OUTLIERS.verdicts`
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
    sigmoids: Sigmoids | None = None  # where probabilities were fitted
    profile: Profile | None = None  # None in a file from before there was one
    readings: Readings = ()
    has_margin: ClassVar[bool] = True  # and support vectors; logistic regression has neither

    @cached_property
    def kernel(self) -> Kernel:
        return self.params.make_kernel()

    @property
    def scheme(self) -> Scheme:
        return self.params.scheme(len(self.classes))

    @cached_property
    def output(self) -> Output:
        return self.scheme.output(len(self.classes), self.params.threshold * self.params.task.has_classes)

    def settings(self) -> dict[str, Any]:
        """All that it was trained with, as strict JSON values."""
        return self.own_params.in_use() | ({} if self.weight_name is None else {"weights": self.weight_name})

    @property
    def own_params(self) -> Params:
        """Without what was asked for and does not hold: a threshold among many classes, probabilities not fitted."""
        return replace(self.params, threshold=self.output.threshold, probability=self.sigmoids is not None)

    def title_of(self, machine: Machine) -> str:
        return self.scheme.machine_title(self.classes, machine.positive, machine.negative)

    @property
    def stop(self) -> Stop:
        """The worst of the machines' endings."""
        return self.machines[0].solution.stop if len(self.machines) == 1 else self._worst_stop

    @cached_property
    def _worst_stop(self) -> Stop:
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

    def filled(self, X: Floats) -> Floats:
        """Return new rows with the gaps filled that the encoder, having met none in training, would not fill."""
        if self.encoder.columns or self.params.missing != "fill" or not self.profile or not np.isnan(X).any():
            return X
        return np.where(np.isnan(X), self.profile.typical, X)

    def reading(self, levels: Levels) -> "Model":
        """Return the model for rows whose words, or sparse rows, are positions among these levels."""
        encoder = self.encoder.reading(levels)
        if encoder is self.encoder:
            return self
        model = replace(self, encoder=encoder)
        model.__dict__["terms"] = self.terms
        return model

    @property
    def cost_per_row(self) -> float:
        """Estimated nanoseconds to encode a row and work out its f."""
        if not self.encoder.is_sparse:
            return self.terms.cost_per_row + 20 * self.encoder.width * (not self.encoder.keeps_columns)
        return 1000 + (100 * len(self.machines) if self.kernel.has_weights else self.terms.cost_per_row)

    @cached_property
    def encoded_names(self) -> list[str]:
        """The names of the numbers that the kernel sees. The one column of words needs no name before each."""
        encoder, names = self.encoder, self.encoder.names(self.feature_names)
        for at, column in enumerate(encoder.columns):
            own = self.reading_of(at).parts[: column.width]
            if isinstance(column, Words) and len(encoder.columns) == 1:
                own = column.words
            names[encoder.starts[at] : encoder.starts[at] + len(own)] = own
        return names

    def reading_of(self, column: int) -> Reading:
        return self.readings[column] if self.readings else PLAIN

    @cached_property
    def has_gap_marks(self) -> bool:
        return any(own.gaps for own in self.readings)

    @cached_property
    def limits(self) -> tuple[Floats, Floats] | None:
        return date_limits(self.kernel, self.readings, self.profile) if self.profile else None

    def encoded(self, X: Floats) -> Floats:
        """Return the numbers that the kernel sees for new rows."""
        return self.encoder.apply(X.clip(*self.limits) if self.readings and self.limits else X)

    def weights_of(self, machine: Machine) -> Floats:
        """Return w of a linear machine, or of a map's terms. The solver's own has digits that α cannot give."""
        if machine.w is not None:
            return machine.w
        return machine.coef @ self.kernel.as_solved(self.vectors_of(machine))[1]

    def alone(self, machine: int) -> "Model":
        """Return a model for one machine's f. Its output is still the whole model's."""
        return self if len(self.machines) == 1 else replace(self, machines=(self.machines[machine],))

    def renumbered(self, rows: Ints) -> "Model":
        """Return a copy with these numbers, which must increase, for its support vectors' training rows."""
        machines = tuple(machine._replace(support=rows[machine.support]) for machine in self.machines)
        return replace(self, machines=machines, support=rows[self.support])

    def offenders(self) -> Ints:
        """Training rows that stand in a hard margin's way."""
        found = [m.subproblem.rows[m.solution.offenders] for m in self.machines if m.subproblem]
        return np.unique(np.concatenate([NO_ROWS, *found]))

    def is_flat(self, machine: Machine) -> bool:
        """Whether w = 0, so that f is the same everywhere."""
        return machine.solution.norm_squared == 0

    def margin(self, machine: Machine) -> float | None:
        """The width 2/‖w‖, where it has a meaning."""
        norm = machine.solution.norm_squared
        if (
            norm is None
            or norm <= 0
            or self.indefinite
            or self.scheme.is_joint
            or not self.params.task.has_classes
        ):
            return None
        return 2 / math.sqrt(norm)

    def at_bound(self, machine: Machine) -> Bools:
        """For each of the machine's support vectors, whether α is at its upper bound."""
        assert machine.subproblem is not None
        capped = self.params.formulation.caps_alpha
        return capped & (
            np.abs(machine.coef) >= machine.subproblem.price[machine.solution.support] * (1 - 1e-12)
        )

    @cached_property
    def bounded_rows(self) -> Ints:
        """Each machine's training rows whose α is at its bound. It is kept, since every painting asks."""
        return np.concatenate([own.support[self.at_bound(own)] for own in self.machines])

    @cached_property
    def terms(self) -> Terms:
        """The sums that give each machine's f. A linear machine, or one of a map, has the one term w."""
        machines, bias = (
            self.machines,
            np.array([machine.bias for machine in self.machines], dtype=np.float64),
        )
        if self.kernel.has_weights or self.kernel.map_terms:
            count, weights = len(machines), np.array([*map(self.weights_of, machines)])
            return Terms(self.kernel, weights, np.arange(count + 1), np.arange(count), np.ones(count), bias)
        starts = np.cumsum([0, *(len(machine.support) for machine in machines)])
        places = _places_among(self.support, np.concatenate([machine.support for machine in machines]))
        vectors, coef = self.vectors, np.concatenate([machine.coef for machine in machines])
        if len(places) < len(vectors):  # some of its machines have been taken out
            used, places = np.unique(places, return_inverse=True)
            vectors = vectors[used]
        if not self.encoder.is_sparse:
            vectors = np.require(vectors, np.float64, ("C", "A", "W"))
        return Terms(self.kernel, vectors, starts, places, coef, bias)

    def decision(self, X: Floats, pause: Pause = lambda: None) -> Floats:
        """Each machine's f, as rows × machines, for rows in the data's own units."""
        values = np.empty((len(X), len(self.machines)))
        self._in_batches(X, values.__setitem__, pause)
        return values

    def scores(self, decision: Floats) -> Floats:
        """What each class is ranked by: its votes, or with one machine a class its f."""
        return self.output.scores(decision)

    def winners(self, decision: Floats) -> Ints:
        """An index into `classes` for each row of decision values. Ties go to the earliest class."""
        return self.output.winners(decision)

    def predict(self, X: Floats, pause: Pause = lambda: None) -> Truth:
        """An index into `classes` for each row; in regression, f."""
        predicted: Truth = np.empty(len(X), dtype=self.output.dtype)
        is_long = len(X) >= _FEWEST_FOR_FLOAT32 and len(X) * self.terms.cost_per_row > _LEAST_WORK_IN_FLOAT32
        if is_long and self._rough_terms and self._settle_labels(X, predicted, pause):
            return predicted
        self._fill(X, pause, (predicted, self.winners))
        return predicted

    @cached_property
    def _rough_terms(self) -> RoughTerms | None:
        return RoughTerms.of(self.terms) if self.classes else None

    def _settle_labels(self, X: Floats, predicted: Ints, pause: Pause) -> bool:
        """Find the labels in float32, and again in float64 for rows near a boundary. False where f overflows."""
        rough, is_settled = self._rough_terms, np.empty(len(X), bool)
        assert rough is not None

        def take(rows: slice, decision: Floats) -> None:
            predicted[rows] = self.winners(decision)
            is_settled[rows] = self.output.is_settled(decision, predicted[rows], rough.error)

        self._in_batches(X, take, pause, rough.values)
        doubtful = np.flatnonzero(~is_settled)
        for first in range(0, len(doubtful), 8 * self.rows_per_pause):
            rows = doubtful[first : first + 8 * self.rows_per_pause]
            if not np.isfinite(decision := self.decision(X[rows], pause)).all():
                return False
            predicted[rows] = self.winners(decision)
        return True

    def predict_and_rank(self, X: Floats, pause: Pause = lambda: None) -> tuple[Ints, Floats]:
        predicted, ranking = np.empty(len(X), dtype=np.int64), np.empty((len(X), len(self.classes)))
        self._fill(X, pause, (predicted, self.winners), (ranking, self.output.ranking))
        return predicted, ranking

    def probabilities(self, X: Floats, pause: Pause = lambda: None) -> Floats:
        """Rows × classes. Needs `sigmoids`."""
        shares = np.empty((len(X), len(self.classes)))
        self._fill(X, pause, (shares, self.probabilities_at))
        return shares

    def probabilities_at(self, decision: Floats) -> Floats:
        """Return the classes' probabilities for rows × machines of f."""
        assert self.sigmoids is not None
        return self.output.probabilities(self.sigmoids.of(decision))

    def _fill(self, X: Floats, pause: Pause, *wanted: tuple[np.ndarray, Callable[[Floats], Any]]) -> None:
        """Fills each array with its function of the decision values, which are never all held at once."""
        overflows: list[int] = []

        def take(rows: slice, decision: Floats) -> None:
            if not math.isfinite(decision.sum()) and not (finite := np.isfinite(decision).all(axis=1)).all():
                overflows.append(rows.start + int(finite.argmin()))
                return
            for array, function in wanted:
                array[rows] = function(decision)

        self._in_batches(X, take, pause)
        if overflows:
            raise _not_finite_at(min(overflows), self.kernel)

    @cached_property
    def rows_per_pause(self) -> int:
        rows = min(WORK_PER_PAUSE / self.cost_per_row, _CELLS_AT_ONCE / len(self.machines))
        return _LANES * (int(rows) // _LANES + 1)

    def _in_batches(
        self,
        X: Floats,
        take: Callable[[slice, Floats], None],
        pause: Pause,
        values: Callable[[Floats], Floats] | None = None,
    ) -> None:
        terms, step = self.terms, self.rows_per_pause
        cost = len(X) * self.cost_per_row if len(X) > _LANES else 0.0
        if cost > WORK_PER_PAUSE / 5:  # enough batches to share out evenly
            step = min(step, _LANES * (len(X) // (8 * _LANES) + 1))

        def work(first: int, _: Pause) -> None:
            with np.errstate(over="ignore", invalid="ignore"):
                take(
                    slice(first, first + step),
                    (values or terms.values)(self.encoded(X[first : first + step])).T,
                )

        pause()
        for_each(range(0, len(X), step), work, cost if self.kernel.is_thread_safe else 0, pause)


def date_limits(kernel: Kernel, readings: Readings, profile: Profile) -> tuple[Floats, Floats] | None:
    """Return the range that each column is held to. Only a linear f can follow a date past those that it has seen."""
    is_held = np.array([own.kind == "date" for own in readings])
    if kernel.has_weights or not is_held.any():
        return None
    return np.where(is_held, profile.low, -np.inf), np.where(is_held, profile.high, np.inf)


def support_among(points: Floats, machines: Sequence[Machine]) -> tuple[Ints, Floats]:
    """A model's `support` and `vectors`."""
    support = machines[0].support
    if len(machines) > 1:
        support = np.flatnonzero(np.bincount(np.concatenate([machine.support for machine in machines])))
    return support, points.take(support, 0)


def _places_among(support: Ints, rows: Ints) -> Ints:
    """Return where each row stands in `support`. With many machines, a table is far faster than a search."""
    if not len(support) or len(rows) < support[-1]:
        return np.searchsorted(support, rows)
    places = np.empty(support[-1] + 1, np.int64)
    places[support] = np.arange(len(support))
    return places[rows]


def refuse_overflow(decision: Floats, kernel: Kernel) -> Floats:
    if not np.isfinite(decision).all():
        raise _not_finite_at(int(np.isfinite(decision).all(axis=1).argmin()), kernel)
    return decision


def _not_finite_at(row: int, kernel: Kernel) -> InputError:
    return InputError(f"Row {row + 1:,} {kernel.why_not_finite}.")
