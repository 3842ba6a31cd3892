"""A kernel as generated Python that needs only numpy."""

from svmplayground.svm.kernels import Kernel
from svmplayground.svm.kernels.expression import DOT, L1, SQUARED_DISTANCE
from svmplayground.svm.kernels.typesetting import python_source

_BY_FEATURE = "for a, b in zip(A.T, B.T))"
_MEASURES = {
    DOT: ["dot = A @ B.T"],
    SQUARED_DISTANCE: [
        "# Differences are taken first, since expanding the square would lose digits.",
        f"squared_distance = sum(np.subtract.outer(a, b) ** 2 {_BY_FEATURE}",
    ],
    L1: [f"l1 = sum(np.abs(np.subtract.outer(a, b)) {_BY_FEATURE}"],
}


def kernel_source(kernel: Kernel, name: str) -> str:
    """A function of two sets of rows, and the constants that it uses."""
    used = kernel.formula.leaves()
    body = [line for measure, lines in _MEASURES.items() if measure in used for line in lines]
    body.append(f"return {python_source(kernel.formula)}")
    constants = "".join(f"\n{key.upper()} = {value!r}" for key, value in kernel.parameters.items())
    return "\n    ".join([f"def {name}(A, B):", *body]) + ("\n\n" + constants if constants else "")
