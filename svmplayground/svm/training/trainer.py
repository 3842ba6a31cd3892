"""From labelled points to a model."""

from functools import lru_cache
from typing import Any, cast

from svmplayground.arrays import Floats, Ints, Truth
from svmplayground.errors import InputError
from svmplayground.notes import Remedy
from svmplayground.svm.base import engine
from svmplayground.svm.base.engine import with_fallback
from svmplayground.svm.base.outcome import Interrupted, Pause, Solution, Stop
from svmplayground.svm.base.precision import allowed_single_error
from svmplayground.svm.base.sparse import is_sparse
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.encoding.profile import Profile
from svmplayground.svm.formulations.base import Subproblem
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.models.model import Machine, Model, support_among
from svmplayground.svm.models.multiclass import Pair
from svmplayground.svm.models.params import Params
from svmplayground.svm.solvers.kernel_rows import KernelRows
from svmplayground.svm.solvers.mercer import is_indefinite
from svmplayground.svm.solvers.warm_starts import WarmStarts
from svmplayground.svm.training.machines import MachineSolves
from svmplayground.svm.training.spot_check import errors_in_f, held_to_certificate
from svmplayground.svm.training.subproblems import split_into_subproblems

_MOST_WEIGHTS = 300_000_000


class Trainer:
    """Trains one problem after another, each starting from the last where that helps. For one thread."""

    def __init__(self, warm: bool = True, most_steps: int | None = None) -> None:
        """`most_steps` ends each machine's solve after so many steps."""
        self._warm, self._most_steps = warm, most_steps
        self._starts: WarmStarts | None = None
        self._split: tuple[Ints, Floats | None, tuple[Any, ...], dict[Pair, Subproblem]] | None = None
        self._source: tuple[Floats, Encoder, KernelRows] | None = None
        self._kind: tuple[Any, ...] = ()
        self._solves: MachineSolves | None = None

    @with_fallback
    def train(
        self,
        X: Floats,
        y: Truth,
        classes: tuple[str, ...],
        params: Params,
        encoder: Encoder,
        ids: Ints | None = None,
        pause: Pause = lambda: None,
        weights: Floats | None = None,
        **about_columns: Any,
    ) -> Model:
        """X is C-contiguous and finite, y indexes the sorted `classes`, each of which has a point of some
        weight, and `params` are resolved. Increasing `ids` say which points are the same as last time.

        In regression y is the target, and there are no classes. For outliers every point is an inlier.

        `pause` is called every few milliseconds. It may look at `snapshot()`, or raise Interrupted.
        """
        kernel = params.make_kernel()
        kind = (
            type(kernel),
            encoder.width,
            classes,
            params.multiclass,
            params.formulation.name,
            engine.compiler.failure,
        )
        if kind != self._kind:
            self._kind, self._starts = kind, WarmStarts() if self._warm else None
        about_columns.setdefault("feature_names", _positions(X.shape[1]))
        self._params, self._encoder, self._classes, self._about = params, encoder, classes, about_columns
        self._subproblems, self._joint = (
            self._subproblems_for(y, classes, params, weights),
            params.scheme(len(classes)).is_joint,
        )
        rows, self._X = self._rows_for(kernel, X, encoder), X
        try:
            model = self._solved(rows, y, ids, pause, may_round=True)
            if model is None:
                self._starts = WarmStarts() if self._warm else None
                model = self._solved(rows, y, ids, pause, may_round=False)
        except Interrupted as interruption:
            return self.snapshot(interruption.stop)
        return cast(Model, model)

    def _solved(
        self, rows: KernelRows, y: Truth, ids: Ints | None, pause: Pause, may_round: bool
    ) -> Model | None:
        """Return the model, or None where float32 kernel values fail the check in float64."""
        self._solves = solves = MachineSolves(
            rows, list(self._subproblems.values()), self._params, ids, self._starts, self._most_steps
        )
        solves.run(y, self._joint, pause, may_round)
        self._source = (self._X, self._encoder, solves.rows) if solves.rows.gram and self._warm else None
        model = self._model(solves.rows, cast("list[Solution]", solves.solutions))
        if not solves.rows.in_singles:
            return held_to_certificate(model, self._points)
        if model.stop is not Stop.CONVERGED:
            return model
        return (
            model
            if errors_in_f(model, self._points).max() <= allowed_single_error(self._params.tol)
            else None
        )

    @property
    def progress(self) -> tuple[int, int]:
        """Machines finished, and machines in all."""
        solutions = self._solves.solutions if self._solves else []
        return sum(map(bool, solutions)), len(solutions)

    def snapshot(self, stop: Stop = Stop.UNFINISHED) -> Model:
        """The model as it stands in mid-solve."""
        assert self._solves is not None
        return self._model(self._solves.rows, self._solves.snapshot(stop))

    def _subproblems_for(
        self, y: Ints, classes: tuple[str, ...], params: Params, weights: Floats | None
    ) -> dict[Pair, Subproblem]:
        settings, last = (
            (classes, params.C, params.class_weight, params.multiclass, params.formulation.name),
            self._split,
        )
        if not (last and last[0] is y and last[1] is weights and last[2] == settings):
            self._split = last = y, weights, settings, split_into_subproblems(y, classes, params, weights)
        return last[3]

    def _rows_for(self, kernel: Kernel, X: Floats, encoder: Encoder) -> KernelRows:
        """A new C keeps the stored matrix."""
        last, self._source, self._solves = self._source, None, None
        if last and last[0] is X and last[1] is encoder and last[2].kernel == kernel:
            return last[2]
        self._points = points = encoder.apply(X)
        if encoder.is_sparse:
            kernel.check_sparse()
            if kernel.has_weights and len(self._subproblems) * encoder.width > _MOST_WEIGHTS:
                raise InputError(
                    f"{len(self._subproblems):,} machines of {encoder.width:,} columns are over "
                    f"the limit of {_MOST_WEIGHTS:,} weights.",
                    Remedy("Train one machine for each class", {"multiclass": "ovr"}),
                )
        kernel.check(points)
        # The joint machine centres a linear kernel's points, which would change another kernel's bias.
        return KernelRows(*((kernel, points) if self._joint else kernel.as_solved(points)))

    def _model(self, rows: KernelRows, solutions: list[Solution]) -> Model:
        points, machines = self._points, []
        for ((positive, negative), subproblem), solution in zip(
            self._subproblems.items(), solutions, strict=True
        ):
            support = (
                solution.support if len(subproblem.rows) == len(points) else subproblem.rows[solution.support]
            )
            if solution.w is None and rows.kernel.has_weights and is_sparse(points):  # SMO solved it
                solution = solution._replace(w=solution.coef @ points[support] * (solution.norm_squared != 0))
            if solution.price_factor != 1:
                subproblem = subproblem._replace(price=subproblem.price * solution.price_factor)
            machines.append(Machine(positive, negative, support, solution, subproblem))
        return Model(
            self._params,
            self._encoder,
            self._classes,
            tuple(machines),
            *support_among(points, machines),
            indefinite=is_indefinite(rows.kernel, rows.all_points, solutions, self._joint),
            profile=Profile(self._X, self._encoder.levels),
            **self._about,
        )


@lru_cache(maxsize=8)
def _positions(columns: int) -> tuple[str, ...]:
    return tuple(str(k + 1) for k in range(columns))
