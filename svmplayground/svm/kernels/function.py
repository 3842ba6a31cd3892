"""A Python function as the kernel."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.svm.kernels.base import Kernel
from svmplayground.svm.kernels.expression import Term


@dataclass(frozen=True)
class FunctionKernel(Kernel):
    function: Callable[[Floats, Floats], Any] = field(kw_only=True)

    name, title = "function", "Function"
    summary = "A Python function from two sets of rows to their kernel matrix."
    formula = Term("function")
    can_be_saved = is_thread_safe = is_radial = False

    def matrix(self, X: Floats, Z: Floats) -> Floats:
        if not len(X) or not len(Z):
            return np.zeros((len(X), len(Z)))
        try:
            answer = self.function(X.copy(), Z.copy())  # it may write into what it is given
        except Exception as error:
            error.add_note(
                f"The kernel function was given two sets of rows, of shapes {X.shape} and {Z.shape}, and should "
                "return the matrix of all their pairs, as A @ B.T does."
            )
            raise
        try:
            values = np.asarray(answer).astype(np.float64, order="C", casting="same_kind")
        except (TypeError, ValueError):
            raise InputError(
                f"The kernel function must return a matrix of real numbers, not {type(answer).__name__} "
                f"{str(answer)[:40]!r}."
            ) from None
        if values.shape != (len(X), len(Z)):
            raise InputError(
                f"Given {len(X)} and {len(Z)} rows, the kernel function must return a {len(X)} × {len(Z)} "
                f"matrix, but its answer has the shape {values.shape}."
            )
        if not np.isfinite(values).all():
            raise InputError("The kernel function returned a value that is NaN or infinite.")
        return values

    def check(self, points: Floats) -> None:
        if asymmetry := self.asymmetry(points):
            raise InputError(f"The kernel function is not symmetric: {asymmetry}.")
