"""The live values that a lesson can show and test."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from svmplayground.arrays import Bools, Ints
from svmplayground.errors import InputError
from svmplayground.lessons.wording import Value
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Pause, Stop, time_limit
from svmplayground.svm.formulations import LOSSES
from svmplayground.svm.insight.inspection import shares
from svmplayground.svm.kernels import KERNELS
from svmplayground.svm.kernels.typed import TYPED
from svmplayground.svm.models.model import Machine, Model
from svmplayground.svm.models.multiclass import SCHEMES
from svmplayground.svm.models.tasks import TASKS
from svmplayground.svm.training.trainer import Trainer
from svmplayground.work.assessment import finished_fit
from svmplayground.work.fit import Fit

_START_SECONDS = 1.0


class Start:
    """The scene with which a step began."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    @cached_property
    def model(self) -> Model | None:
        if not self.scene.problem.is_solvable:
            return None
        try:
            model = self.scene.problem.solve(Trainer(warm=False), time_limit(_START_SECONDS))
        except InputError:  # a typed kernel that does not suit the points
            return None
        return model if model.status == "converged" else None


class Situation:
    """A finished fit, seen from a step. Values are in the ½ form unless `with_half` is off."""

    def __init__(
        self,
        start: Start,
        scene: Scene,
        fit: Fit | None,
        selection: Ints,
        machine: int | None,
        with_half: bool,
    ) -> None:
        self.start, self.scene, self.selection = start, scene, selection
        self.stop = fit.model.stop if fit else None
        self.fit = fit if fit and fit.converged else None
        self.index = self.fit.machine_index(machine) if self.fit else None
        self.factor = 1 if with_half else 2

    @classmethod
    def solved(
        cls,
        start: Scene,
        scene: Scene,
        selection: Sequence[int] = (),
        with_half: bool = True,
        pause: Pause = lambda: None,
    ) -> "Situation":
        """Without a window."""
        problem = scene.problem
        fit = finished_fit(scene, problem.solve(Trainer(warm=False), pause)) if problem.is_solvable else None
        return cls(Start(start), scene, fit, np.array(selection, dtype=np.int64), None, with_half)

    def read(self, names: Iterable[str]) -> dict[str, Value]:
        """A view's own facts are left out."""
        return {name: FACTS[name](self) for name in names if name in FACTS}

    def changes(self) -> tuple[int, int, int]:
        """How many points were added, deleted, and moved or relabelled."""
        deleted, moved = self._fates()
        return len(self.scene.data) - int((~deleted).sum()), int(deleted.sum()), int(moved.sum())

    def support_changed(self) -> int | None:
        if (before := self.start.model) is None:
            return None
        support = np.unique(np.concatenate([machine.support for machine in before.machines]))
        return int(np.logical_or(*self._fates())[self.start.scene.problem.rows[support]].sum())

    def _fates(self) -> tuple[Bools, Bools]:
        """For each of the step's first points, whether it was deleted, and whether moved or relabelled."""
        before, now = self.start.scene.data, self.scene.data
        moved = np.zeros(len(before), dtype=bool)
        if self.scene.document is not self.start.scene.document:
            return ~moved, moved
        rows = now.rows_of(before.ids)
        kept = rows >= 0
        in_place = np.isclose(now.X[rows[kept]], before.X[kept], 0, 0, equal_nan=True).all(axis=1)
        moved[kept] = ~in_place | (now.y[rows[kept]] != before.y[kept])
        return ~kept, moved

    def boundary_change(self, fit: Fit) -> float | None:
        before, X = self.start.model, self.start.scene.problem.X
        if not before or (before.classes, before.scheme) != (fit.model.classes, fit.model.scheme):
            return None
        same_columns = before.feature_names == fit.model.feature_names
        if not same_columns:
            return None
        change = float(np.abs(fit.model.decision(X) - before.decision(X)).max())
        return round(change, 12) if np.isfinite(change) else None  # 0, and not 2×10⁻¹⁶

    def selected(self, fit: Fit, machine: Machine) -> dict[str, Value]:
        subproblem, f = machine.subproblem, machine.solution.f
        if len(self.selection) != 1 or subproblem is None or f is None or fit.model.scheme.is_joint:
            return {}
        places = np.flatnonzero(fit.ids_of(subproblem.rows) == self.selection[0])
        if not len(places):
            return {}
        place = places[0]
        alpha = float(np.abs(machine.coef[machine.solution.support == place]).sum())
        case = (
            "outside"
            if alpha == 0
            else "bounded"
            if fit.model.at_bound(machine)[machine.solution.support == place].any()
            else "free"
        )
        formulation = fit.model.params.formulation
        agreement = formulation.agreement(subproblem, f)[[place]].round(6)
        slack = float(formulation.shortfall(agreement, formulation.level(subproblem)).clip(0.0)[0])
        own: dict[str, Value] = {
            "alpha": alpha * self.factor,
            "f": float(f[place]),
            "slack": slack,
            "case": case,
        }
        return own | ({"yf": float(agreement[0])} if fit.model.params.task.has_classes else {})


Reading = Callable[[Situation], Value]


def _of_fit(read: Callable[[Situation, Fit], Value]) -> Reading:
    return lambda now: read(now, now.fit) if now.fit else None


def _of_machine(read: Callable[[Situation, Fit, Machine], Value]) -> Reading:
    return _of_fit(
        lambda now, fit: None if now.index is None else read(now, fit, fit.model.machines[now.index])
    )


def _objective(name: str) -> Reading:
    def read(now: Situation, fit: Fit, machine: Machine) -> Value:
        value = getattr(machine.solution, name)
        return None if value is None or (fit.model.indefinite and name == "primal") else value * now.factor

    return _of_machine(read)


def _of_selected(name: str) -> Reading:
    return _of_machine(lambda now, fit, machine: now.selected(fit, machine).get(name))


def _norm(_: Situation, fit: Fit, machine: Machine) -> Value:
    margin = fit.model.margin(machine)
    return 2 / margin if margin else None


def _of_nu(name: str) -> Reading:
    def read(now: Situation, fit: Fit, machine: Machine) -> Value:
        if fit.model.params.formulation.has_C:
            return None
        return round(float(getattr(shares(fit.model, [machine]), name)), 9)

    return _of_machine(read)


def _same_C(now: Situation, fit: Fit, machine: Machine) -> Value:
    params = fit.model.params
    return now.factor * machine.solution.price_factor if params.task.has_classes and params.nu else None


def _of_estimates(name: str) -> Reading:
    return _of_fit(lambda _, fit: getattr(fit.estimates(held_out=False), name, None))


FACTS: dict[str, Reading] = {
    "kernel": lambda now: now.scene.params.kernel,
    "proved": lambda now: now.scene.params.make_kernel().is_mercer,
    "terms": lambda now: now.scene.params.make_kernel().feature_count(now.scene.problem.encoder.width),
    "C": lambda now: now.scene.params.C * now.factor,
    "task": lambda now: now.scene.params.task.name,
    "nu": lambda now: now.scene.params.nu,
    "epsilon": lambda now: now.scene.problem.epsilon if now.scene.params.task.has_target else None,
    "loss": lambda now: now.scene.params.loss,
    "gamma": lambda now: float(now.scene.params.gamma),
    "sigma": lambda now: (2 * float(now.scene.params.gamma)) ** -0.5,
    "degree": lambda now: now.scene.params.degree,
    "coef0": lambda now: now.scene.params.offset,
    "multiclass": lambda now: now.scene.params.multiclass,
    "with_half": lambda now: now.factor == 1,
    "points": lambda now: len(now.scene.data),
    "classes": lambda now: len(now.scene.problem.classes) if now.scene.params.task.has_classes else 0,
    "points_added": lambda now: now.changes()[0],
    "points_deleted": lambda now: now.changes()[1],
    "points_moved": lambda now: now.changes()[2],
    "support_changed": Situation.support_changed,
    "status": lambda now: now.stop.status if now.stop else None,
    "ending": lambda now: now.stop.value if now.stop else None,
    "boundary_change": _of_fit(Situation.boundary_change),
    "errors": _of_fit(
        lambda _, fit: len(fit.misclassified_ids()) if fit.model.params.task.has_classes else None
    ),
    "outliers": _of_fit(lambda _, fit: len(fit.outlier_ids())),
    "margin_errors": _of_nu("errors"),
    "nu_n": _of_nu("nu_n"),
    "same_C": _of_machine(_same_C),
    "r2": _of_estimates("r2"),
    "rmse": _of_estimates("rmse"),
    "indefinite": _of_fit(lambda _, fit: fit.model.indefinite),
    "machines": _of_fit(lambda _, fit: len(fit.model.machines)),
    "machine": _of_machine(lambda now, fit, _: fit.machine_titles[now.index or 0]),
    "support_vectors": _of_fit(lambda now, fit: sum(map(len, fit.support_ids(now.index)))),
    "free_vectors": _of_fit(lambda now, fit: len(fit.support_ids(now.index)[0])),
    "bounded_vectors": _of_fit(lambda now, fit: len(fit.support_ids(now.index)[1])),
    "margin": _of_machine(lambda _, fit, machine: fit.model.margin(machine)),
    "norm_w": _of_machine(_norm),
    "w": _of_machine(lambda _, __, machine: None if machine.w is None else tuple(machine.w.tolist())),
    "b": _of_machine(lambda _, __, machine: round(machine.bias, 10)),
    "primal": _objective("primal"),
    "dual": _objective("dual"),
    "selected_alpha": _of_selected("alpha"),
    "selected_yf": _of_selected("yf"),
    "selected_f": _of_selected("f"),
    "selected_slack": _of_selected("slack"),
    "selected_case": _of_selected("case"),
}
# The facts that are words, and where there are only a few, which.
WORDS: dict[str, tuple[str, ...]] = {
    "kernel": (*KERNELS, *TYPED),
    "task": tuple(TASKS),
    "ending": tuple(stop.value for stop in Stop),
    "loss": tuple(LOSSES),
    "multiclass": tuple(SCHEMES),
    "status": ("converged", "not_separable", "not_converged"),
    "selected_case": ("outside", "free", "bounded"),
    "machine": (),
}

# Those that <svm-playground> works out too.
PAGE_FACTS = frozenset(
    """task kernel C nu epsilon gamma sigma degree coef0 multiclass with_half points classes points_added points_deleted
    points_moved support_changed status ending boundary_change errors outliers nu_n r2 rmse machines support_vectors
    free_vectors bounded_vectors margin norm_w w b""".split()  # noqa: SIM905
)
