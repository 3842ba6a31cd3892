"""The settings of a fit: validated once, then frozen. The defaults here are the only ones."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

from svmplayground.errors import InputError
from svmplayground.svm.kernels import KERNELS, PARAMETERS, Kernel

MULTICLASS_MODES = ("ovo", "ovr", "joint")
SCALES = ("auto", "none", "standard", "minmax")
CLASS_WEIGHTS = ("none", "balanced")
MAX_DEGREE = 100

_CHOICES = {"kernel": KERNELS, "multiclass": MULTICLASS_MODES, "scale": SCALES, "class_weight": CLASS_WEIGHTS}


@dataclass(frozen=True)
class Params:
    kernel: str = "rbf"
    C: float = 1.0
    gamma: float | str = "variance"
    degree: int = 3
    coef0: float | None = None  # None: 1 for poly, 0 for sigmoid
    multiclass: str = "ovo"
    scale: str = "auto"
    class_weight: str = "none"
    tol: float = 1e-3

    def __post_init__(self) -> None:
        values = self.__dict__  # frozen, so numbers are put in their one type through the back door
        for name, choices in _CHOICES.items():
            if not isinstance(values[name], str) or values[name] not in choices:
                raise InputError(f"{name} must be one of {', '.join(choices)}, not {values[name]!r}.")
        values["C"] = _number("C", self.C, "a positive number, or inf for a hard margin", 0.0, math.inf)
        values["tol"] = _number("tol", self.tol, "a positive number", 0.0)
        if not (isinstance(self.gamma, str) and self.gamma == "variance"):
            values["gamma"] = _number("gamma", self.gamma, "a positive number, or variance", 0.0)
        if self.coef0 is not None:
            values["coef0"] = _number("coef0", self.coef0, "a finite number", -math.inf)
        whole = f"a whole number from 1 to {MAX_DEGREE}"
        degree = _number("degree", self.degree, whole, 0.0, MAX_DEGREE)
        if not degree.is_integer():
            raise InputError(f"degree must be {whole}, not {self.degree!r}.")
        values["degree"] = int(degree)

    @property
    def hard_margin(self) -> bool:
        return math.isinf(self.C)

    @property
    def offset(self) -> float:
        """coef0, or the kernel's default for it."""
        return float(self.kernel == "poly") if self.coef0 is None else self.coef0

    def resolved(self, gamma: float, scale: str) -> "Params":
        """With these two worked out from data. Nothing needs checking again."""
        if (gamma, scale) == (self.gamma, self.scale):
            return self
        twin = object.__new__(Params)
        twin.__dict__.update(self.__dict__, gamma=gamma, scale=scale)
        return twin

    def as_kernel(self) -> Kernel:
        """Needs γ resolved to a number."""
        used = PARAMETERS[self.kernel]
        return Kernel(
            KERNELS.index(self.kernel),
            float(self.gamma) if "gamma" in used else 0.0,
            self.offset if "coef0" in used else 0.0,
            self.degree if "degree" in used else 0,
        )

    def in_use(self) -> dict[str, Any]:
        """The settings that bear on the model, as strict JSON values. `Params(**in_use())` reads them back."""
        own = {"gamma": self.gamma, "degree": self.degree, "coef0": self.offset}
        return {
            "kernel": self.kernel,
            "C": "inf" if self.hard_margin else self.C,
            **{name: own[name] for name in PARAMETERS[self.kernel]},
            "multiclass": self.multiclass,
            "scale": self.scale,
            "class_weight": self.class_weight,
            "tol": self.tol,
        }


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
