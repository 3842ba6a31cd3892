"""The settings of a fit: validated once, then frozen. The defaults here are the only ones."""

import math
import reprlib
from collections import ChainMap
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from numbers import Real
from typing import Any

from svmplayground.errors import InputError
from svmplayground.svm.formulations import LOSSES, Formulation
from svmplayground.svm.kernels import KERNELS, Kernel
from svmplayground.svm.kernels.typed import TYPED
from svmplayground.svm.models.class_weights import NamedWeights, checked_class_weight
from svmplayground.svm.models.multiclass import BINARY, SCHEMES, VALUE, Scheme

SCALES = ("auto", "none", "standard", "minmax")
TEXT_CHOICES, MISSING_CHOICES = ("drop", "encode"), ("drop", "fill")
METRICS = ("accuracy", "balanced", "f1", "auc", "r2")
TASKS = CLASSIFY, REGRESS, OUTLIERS = ("classify", "regress", "outliers")
OUTLIER_NU = 0.1
MAX_DEGREE = 100

_CHOICES: dict[str, Collection[str]] = {
    "kernel": ChainMap[str, Any](TYPED, KERNELS),
    "multiclass": SCHEMES,
    "scale": SCALES,
    "loss": LOSSES,
    "text": TEXT_CHOICES,
    "missing": MISSING_CHOICES,
    "task": TASKS,
}


@dataclass(frozen=True)
class Params:
    kernel: Any = "rbf"  # a name or, from Python, a function
    C: float = 1.0
    gamma: float | str = "variance"
    degree: int = 3
    coef0: float | None = None  # None: the kernel's default
    multiclass: str = "ovo"
    scale: str = "auto"
    class_weight: str | NamedWeights = "none"
    tol: float = 1e-3
    loss: str = "hinge"
    text: str = "drop"
    missing: str = "drop"
    threshold: float = 0.0  # with two classes, the later is predicted where f is at least this
    probability: bool = False
    formula: str | None = None  # the texts of the typed kernels, each under its kernel's name
    map: str | None = None
    task: str = CLASSIFY
    nu: float | None = None  # in classification it replaces C
    epsilon: float | None = None  # None: a tenth of the target's deviation

    def __post_init__(self) -> None:
        values = self.__dict__  # frozen, so numbers are put in their one type through the back door
        for name, choices in _CHOICES.items():
            if name == "kernel" and callable(self.kernel):
                continue
            if not isinstance(values[name], str) or values[name] not in choices:
                raise InputError(
                    f"{name} must be one of {', '.join(choices)}, not {reprlib.repr(values[name])}."
                )
        for name, kind_of in TYPED.items():
            if isinstance(values[name], str):
                kind_of(values[name])
            elif values[name] is not None or self.kernel == name:
                raise InputError(f"{name} must be the text of a {name}, not {reprlib.repr(values[name])}.")
        values["class_weight"] = checked_class_weight(self.class_weight)
        values["C"] = _number("C", self.C, "a positive number, or inf for a hard margin", 0.0, math.inf)
        values["tol"] = _number("tol", self.tol, "a positive number", 0.0)
        if not (isinstance(self.gamma, str) and self.gamma == "variance"):
            values["gamma"] = _number("gamma", self.gamma, "a positive number, or variance", 0.0)
        if self.coef0 is not None:
            values["coef0"] = _number("coef0", self.coef0, "a finite number", -math.inf)
        values["threshold"] = _number("threshold", self.threshold, "a finite number", -math.inf)
        if str(self.probability) not in ("False", "True"):  # numpy's pair will do too
            raise InputError(f"probability must be True or False, not {reprlib.repr(self.probability)}.")
        values["probability"] = str(self.probability) == "True"
        whole = f"a whole number from 1 to {MAX_DEGREE}"
        degree = _number("degree", self.degree, whole, 0.0, MAX_DEGREE)
        if not degree.is_integer():
            raise InputError(f"degree must be {whole}, not {self.degree!r}.")
        values["degree"] = int(degree)
        if self.nu is not None or self.task == OUTLIERS:
            values["nu"] = _number(
                "nu", OUTLIER_NU if self.nu is None else self.nu, "over 0 and at most 1", 0.0, 1.0
            )
        if self.epsilon is not None:
            values["epsilon"] = _number("epsilon", self.epsilon, "a finite number, 0 or more", -5e-324) + 0.0
        if self.task == REGRESS and math.isinf(self.C):
            raise InputError("C must be finite in regression: with no slack there may be no solution.")
        if self.classifies and self.nu is not None and self.multiclass == "joint":
            raise InputError("nu needs machines with a margin each: use multiclass ovo or ovr.")

    @property
    def classifies(self) -> bool:
        return self.task == CLASSIFY

    @property
    def has_truth(self) -> bool:
        """Whether there is a label or a target to score against."""
        return self.task != OUTLIERS

    @property
    def wants_probabilities(self) -> bool:
        return self.probability and self.classifies

    @property
    def hard_margin(self) -> bool:
        return math.isinf(self.C) and self.nu is None

    def gives_own_prices(self, has_row_weights: bool) -> bool:
        """Whether weights give each point a Cᵢ of its own."""
        return not self.hard_margin and (has_row_weights or (self.class_weight != "none" and self.classifies))

    @property
    def kernel_kind(self) -> type[Kernel]:
        if isinstance(self.kernel, str):
            return KERNELS.get(self.kernel) or TYPED[self.kernel](getattr(self, self.kernel))
        from svmplayground.svm.kernels.function import FunctionKernel

        return FunctionKernel

    @property
    def formulation(self) -> Formulation:
        if self.task == CLASSIFY and self.nu is None:
            return LOSSES[self.loss]
        return _formulation_of(self.task, self.nu, self.epsilon)

    def scheme(self, classes: int) -> Scheme:
        return VALUE if self.task == REGRESS else BINARY if classes <= 2 else SCHEMES[self.multiclass]

    @property
    def offset(self) -> float:
        """coef0, or the kernel's default for it."""
        return self.kernel_kind.default_coef0 if self.coef0 is None else self.coef0

    def resolved(self, gamma: float, scale: str) -> "Params":
        """With these two worked out from data. Nothing needs checking again."""
        if (gamma, scale) == (self.gamma, self.scale):
            return self
        twin = object.__new__(Params)
        twin.__dict__.update(self.__dict__, gamma=gamma, scale=scale)
        return twin

    def make_kernel(self) -> Kernel:
        """Needs γ resolved to a number, if the kernel has one."""
        if isinstance(self.kernel, str):
            kind: Any = self.kernel_kind
            return _kernel_of(kind, self.gamma, self.degree, self.coef0)
        return self.kernel_kind(function=self.kernel)  # type: ignore[call-arg]

    def idle(self) -> set[str]:
        """The settings that this task, or ν, has no use for. A scene remembers them."""
        idle = (
            set() if self.classifies else {"multiclass", "class_weight", "threshold", "probability", "loss"}
        )
        if self.task == REGRESS:
            return idle | {"nu"}
        return idle | {"epsilon"} | (set() if self.nu is None else {"C", "loss"})

    def first_idle(self, given: Collection[str]) -> str | None:
        """Of the settings that a caller gave, one that would pass for having changed something."""
        idle = sorted(self.idle().intersection(given))
        return next((name for name in idle if name == "C" or self.not_default(name)), None)

    def in_use(self) -> dict[str, Any]:
        """The settings that bear on the model, as strict JSON values. `Params(**in_use())` reads them back."""
        settings = {
            **self.not_default("task"),
            "kernel": self.kernel_kind.name,
            **self.not_default(*(name for name in TYPED if name == self.kernel)),
            "C": "inf" if math.isinf(self.C) else self.C,
            **self.not_default("nu", "epsilon", "loss"),
            **self.make_kernel().parameters,
            "multiclass": self.multiclass,
            "scale": self.scale,
            "class_weight": self.class_weight
            if isinstance(self.class_weight, str)
            else dict(self.class_weight),
            "tol": self.tol,
            **self.not_default("text", "missing", "threshold", "probability"),
        }
        idle = self.idle()
        return {name: value for name, value in settings.items() if name not in idle}

    def not_default(self, *names: str) -> dict[str, Any]:
        return {name: own for name in names if (own := getattr(self, name)) != getattr(Params, name)}


def with_typed_kernel(given: dict[str, Any]) -> dict[str, Any]:
    """Among the settings that a caller gave, a formula or a map chooses the kernel."""
    typed = [name for name in TYPED if given.get(name) is not None]
    if len(typed) > 1 or (typed and given.get("kernel", typed[0]) != typed[0]):
        first, second = [*typed, "kernel"][:2]
        raise InputError(f"Give a {first} or a {second}, not both.")
    return given | {"kernel": typed[0]} if typed else given


@lru_cache(maxsize=8)
def _formulation_of(task: str, nu: Any, epsilon: float | None) -> Formulation:
    from svmplayground.svm.formulations.nu import Nu
    from svmplayground.svm.formulations.one_class import OneClass
    from svmplayground.svm.formulations.regression import Regression

    return Regression(epsilon) if task == REGRESS else OneClass(nu) if task == OUTLIERS else Nu(nu)


@lru_cache(maxsize=32)
def _kernel_of(kind: type[Kernel], gamma: Any, degree: int, coef0: float | None) -> Kernel:
    own = {"gamma": gamma, "degree": degree, "coef0": kind.default_coef0 if coef0 is None else coef0}
    return kind(**{key: own[key] for key in kind.parameter_names()})


def _number(name: str, value: Any, expected: str, above: float, at_most: float = 1.7e308) -> float:
    number = math.nan
    if type(value) is float or (type(value) is int and abs(value) < 2**53):
        number = float(value)
    elif isinstance(value, str | Real) and not isinstance(value, bool):
        try:
            number = float(value)
        except (ValueError, OverflowError):
            number = math.nan
    if not above < number <= at_most:
        raise InputError(f"{name} must be {expected}, not {value!r}.")
    return number
