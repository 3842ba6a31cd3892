"""The settings of a fit, each declared once with its default, its check and its words.

The commands' options, `fit`'s keywords, the files and the window's Other Settings all follow from this list.
"""

import math
from collections import ChainMap
from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass, fields
from functools import lru_cache
from typing import Any

from svmplayground.errors import InputError
from svmplayground.svm.formulations import LOSSES
from svmplayground.svm.formulations.base import Formulation
from svmplayground.svm.kernels import KERNELS, Kernel
from svmplayground.svm.kernels.typed import TYPED
from svmplayground.svm.models.class_weights import PRESETS, NamedWeights, checked_class_weight
from svmplayground.svm.models.multiclass import SCHEMES, Scheme
from svmplayground.svm.models.settings import Amount, OneOf, Setting, Switch, Written, setting
from svmplayground.svm.models.tasks import CLASSIFY, TASKS, Task

SCALES = ("auto", "none", "standard", "minmax")
MAX_DEGREE = 100
_ALWAYS_STATED = ("kernel", "C", "multiclass", "scale", "class_weight", "tol")


@dataclass(frozen=True)
class Params:
    # fmt: off
    kernel: Any = setting("rbf", OneOf("how the likeness of two rows is measured", ChainMap[str, Any](TYPED, KERNELS)))
    C: float = setting(1.0, Amount(
        "the price of a margin violation, or inf for a hard margin", "a positive number, or inf for a hard margin",
        at_most=math.inf, usual="1, or in regression the target's deviation"))
    _: KW_ONLY
    task: Task = setting(CLASSIFY, OneOf("what to learn", TASKS, usual="what the label calls for"))
    formula: str | None = setting(None, Setting("your own kernel K(x, z), such as 'exp(-gamma*dist)'"))
    map: str | None = setting(None, Setting("your own features, such as 'x1, x2, x1*x2'"))
    nu: float | None = setting(None, Amount(
        "in place of C, the largest share of margin errors or outliers", "over 0 and at most 1",
        at_most=1.0, usual="0.1 for outliers"))
    epsilon: float | None = setting(None, Amount(
        "the error that costs nothing in regression, in the target's units", "a finite number, 0 or more",
        above=-5e-324, usual="a tenth of its deviation"))
    loss: str = setting("hinge", OneOf("how a violation is priced", LOSSES))
    gamma: float | str = setting("variance", Amount(
        "or variance: 1 / the sum of the scaled columns' variances", "a positive number, or variance",
        word="variance"))
    degree: int = setting(3, Amount(
        "of the poly kernel, or in a formula", f"a whole number from 1 to {MAX_DEGREE}",
        at_most=MAX_DEGREE, is_whole=True))
    coef0: float | None = setting(None, Amount(
        "the kernel's constant term", "a finite number", above=-math.inf, usual="0 for sigmoid, else 1"))
    multiclass: str = setting("ovo", OneOf("how machines share three classes or more", SCHEMES))
    scale: str = setting("auto", OneOf("how columns are put on one scale", SCALES))
    class_weight: str | NamedWeights = setting("none", Written(
        f"{', '.join(PRESETS)}, or by name as in yes=5,no=1", checked_class_weight))
    tol: float = setting(1e-3, Amount("the largest KKT violation to accept"))
    text: str = setting("encode", OneOf("whether text columns are features", ("encode", "drop")))
    missing: str = setting("fill", OneOf("whether gaps are filled, or their rows left out", ("fill", "drop")))
    threshold: float = setting(0.0, Amount(
        "of two classes, predict the later where f is at least this, or its probability, as in 17%",
        "a finite number", above=-math.inf))
    probability: bool = setting(False, Switch("also fit probabilities"))
    # fmt: on

    def __post_init__(self) -> None:
        values = self.__dict__  # frozen, so the checked values go in through the back door
        for name, default in DEFAULTS.items():
            value = values[name]
            if not (value is default or isinstance(value, Task) or (name == "kernel" and callable(value))):
                values[name] = SETTINGS[name].checked(name, value)
        values["task"] = task = TASKS.get(values["task"], values["task"])
        values["nu"] = task.default_nu if self.nu is None else self.nu
        for name, kind_of in TYPED.items():
            if values[name] is not None:
                kind_of(values[name])
            elif self.kernel == name:
                raise InputError(f"{name} must be the text of a {name}, not None.")
        if task.has_target and math.isinf(self.C):
            raise InputError("C must be finite in regression: with no slack there may be no solution.")
        if task.has_classes and self.nu is not None and self.multiclass == "joint":
            raise InputError("nu needs machines with a margin each: use multiclass ovo or ovr.")

    @property
    def wants_probabilities(self) -> bool:
        return self.probability and self.task.has_classes

    @property
    def hard_margin(self) -> bool:
        return math.isinf(self.C) and self.nu is None

    def gives_own_prices(self, has_row_weights: bool) -> bool:
        """Whether weights give each point a Cᵢ of its own."""
        return not self.hard_margin and (
            has_row_weights or (self.class_weight != "none" and self.task.has_classes)
        )

    @property
    def kernel_kind(self) -> type[Kernel]:
        if isinstance(self.kernel, str):
            return KERNELS.get(self.kernel) or TYPED[self.kernel](getattr(self, self.kernel))
        from svmplayground.svm.kernels.function import FunctionKernel

        return FunctionKernel

    @property
    def offset(self) -> float:
        """coef0, or the kernel's default for it."""
        return self.kernel_kind.default_coef0 if self.coef0 is None else self.coef0

    def make_kernel(self) -> Kernel:
        """Return the kernel. It needs γ resolved to a number, if the kernel has one."""
        if isinstance(self.kernel, str):
            kind: Any = self.kernel_kind
            return _kernel_of(kind, self.gamma, self.degree, self.coef0)
        return self.kernel_kind(function=self.kernel)  # type: ignore[call-arg]

    @property
    def formulation(self) -> Formulation:
        return self.task.formulation(self.loss, self.nu, self.epsilon)

    def scheme(self, classes: int) -> Scheme:
        return self.task.scheme(classes, self.multiclass)

    def resolved(self, gamma: float, scale: str) -> "Params":
        """Return a copy with these two worked out from data. Nothing needs checking again."""
        twin = object.__new__(Params)
        twin.__dict__.update(self.__dict__, gamma=gamma, scale=scale)
        return twin

    def idle(self) -> frozenset[str]:
        """Return the settings that this task, or ν, has no use for. A scene remembers them."""
        return self.task.idle if self.formulation.has_C else self.task.idle | {"C", "loss"}

    def refuse_idle(self, given: Collection[str]) -> None:
        """Raise InputError for a setting that a caller gave, and that would only seem to have an effect."""
        for name in sorted(self.idle().intersection(given)):
            if name == "C" or getattr(self, name) != DEFAULTS[name]:
                rival = f"the task {self.task.name}" if name in self.task.idle or self.task.verdicts else "nu"
                raise InputError(f"{name} has no use with {rival}.")

    def as_json(self) -> dict[str, Any]:
        """Return the settings as strict JSON values, without the optional ones that have their defaults."""
        spelt = {
            "task": self.task.name,
            "kernel": self.kernel_kind.name,
            "C": "inf" if math.isinf(self.C) else self.C,
            "class_weight": self.class_weight
            if isinstance(self.class_weight, str)
            else dict(self.class_weight),
        }
        stated = (*_ALWAYS_STATED, "gamma", "degree", "coef0")
        return {
            name: spelt.get(name, getattr(self, name))
            for name, default in DEFAULTS.items()
            if name in stated or getattr(self, name) != default
        }

    def plain_values(self) -> dict[str, Any]:
        """Return every setting that has a value, as text, a number or a dictionary."""
        spelt = self.as_json() | {"C": self.C, "task": self.task.name}
        return {
            name: spelt.get(name, getattr(self, name)) for name in DEFAULTS if getattr(self, name) is not None
        }

    def in_use(self) -> dict[str, Any]:
        """Return those of `as_json` that bear on the model. `Params(**in_use())` reads them back."""
        of_kernel = self.make_kernel().parameters
        unused = self.idle() | ({"gamma", "degree", "coef0", *TYPED} - {*of_kernel, self.kernel_kind.name})
        return {
            name: of_kernel.get(name, value) for name, value in self.as_json().items() if name not in unused
        }


SETTINGS: dict[str, Setting] = {own.name: own.metadata["setting"] for own in fields(Params)}
DEFAULTS: dict[str, Any] = {own.name: own.default for own in fields(Params)}


def with_typed_kernel(given: dict[str, Any]) -> dict[str, Any]:
    """Among the settings that a caller gave, a formula or a map chooses the kernel."""
    typed = [name for name in TYPED if given.get(name) is not None]
    if len(typed) > 1 or (typed and given.get("kernel", typed[0]) != typed[0]):
        first, second = [*typed, "kernel"][:2]
        raise InputError(f"Give a {first} or a {second}, not both.")
    return given | {"kernel": typed[0]} if typed else given


@lru_cache(maxsize=32)
def _kernel_of(kind: type[Kernel], gamma: Any, degree: int, coef0: float | None) -> Kernel:
    own = {"gamma": gamma, "degree": degree, "coef0": kind.default_coef0 if coef0 is None else coef0}
    return kind(**{key: own[key] for key in kind.parameter_names()})
