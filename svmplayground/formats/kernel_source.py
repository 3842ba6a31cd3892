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
_EXPANDED = [
    "# About this centre, expanding the square loses no digit that matters.",
    "centre = A.mean(axis=0)",
    "a, b = A - centre, B - centre",
    "squared_distance = np.maximum((a * a).sum(axis=1)[:, None] - 2 * (a @ b.T) + (b * b).sum(axis=1), 0)",
]


def kernel_source(kernel: Kernel, name: str, expand_squares: bool = False) -> str:
    """A function of two sets of rows, and the constants that it uses. Squares expand about the first's mean."""
    used = kernel.formula.leaves()
    measures = _MEASURES | ({SQUARED_DISTANCE: _EXPANDED} if expand_squares else {})
    body = [line for measure, lines in measures.items() if measure in used for line in lines]
    body.append(f"return {python_source(kernel.formula)}")
    constants = "".join(f"\n{key.upper()} = {value!r}" for key, value in kernel.parameters.items())
    return "\n    ".join([f"def {name}(A, B):", *body]) + ("\n\n" + constants if constants else "")
