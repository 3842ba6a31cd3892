"""What every kernel answers. A new one needs only its names and its formula."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, ClassVar

from svmplayground.errors import InputError
from svmplayground.notes import Remedy
from svmplayground.svm.kernels.expression import COORDINATES, DOT, PARAMETERS, SQUARED_DISTANCE, Term

if TYPE_CHECKING:
    from svmplayground.arrays import Floats

LADDER = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0)
_CHEAP_STEP = 25.0
_STEP_COSTS = {
    "sqrt": 50.0,
    "exp": 100.0,
    "log": 100.0,
    "tanh": 150.0,
    "power": 150.0,
    "sin": 300.0,
    "cos": 300.0,
}


@dataclass(frozen=True)
class Kernel:
    """A kind of kernel with its parameters. Those that it does not use are 0."""

    gamma: float = 0.0
    coef0: float = 0.0
    degree: int = 0

    name: ClassVar[str]  # in options and files
    title: ClassVar[str]
    summary: ClassVar[str]
    formula: ClassVar[Term]
    sigma_formula: ClassVar[Term | None] = None  # the same with a width σ, where γ = 1 / 2σ²
    ab_formula: ClassVar[Term | None] = None  # as a course writes it whose parameters are a and b
    default_coef0: ClassVar[float] = 0.0
    gamma_multiples: ClassVar[tuple[float, ...]] = LADDER[:9]  # of the variance γ, for a search
    can_be_saved: ClassVar[bool] = True
    is_thread_safe: ClassVar[bool] = True
    has_weights: ClassVar[bool] = False  # φ(x) = x, so that a machine is its w
    map_terms: ClassVar[tuple[Term, ...]] = ()  # φ(x), where it is spelt out
    map_names: ClassVar[tuple[str, ...]] = ()  # of those terms, for a person
    fault: ClassVar[str] = ""  # why f may not be finite at a row, where that need not be an overflow

    # Shortcuts. Without them a kernel is slower, and nothing else.
    compiled_kind: ClassVar[int | None] = None  # its number in `compiled/kernel.py`
    painter: ClassVar[str] = ""  # the name of a quick way to sum it over a grid, in `fields/`
    libsvm_name: ClassVar[str | None] = None  # where LIBSVM and scikit-learn have it built in

    @classmethod
    @lru_cache(maxsize=128)
    def parameter_names(cls) -> tuple[str, ...]:
        return tuple(term.name for term in PARAMETERS if term in cls.formula.leaves())

    @property
    def parameters(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in self.parameter_names()}

    @property
    def is_mercer(self) -> bool:
        """Whether theory, whatever the data, rules out a negative eigenvalue of the Gram matrix."""
        return False

    @property
    def keeps_dual_convex(self) -> bool:
        """The same, for a constant added to K cancels under Σ αy = 0."""
        return self.is_mercer

    @property
    def is_radial(self) -> bool:
        """Whether it depends on x − z alone."""
        return not any(leaf == DOT or leaf.name in COORDINATES for leaf in self.formula.leaves())

    @property
    def polynomial_degree(self) -> int | None:
        """Where its features are the monomials up to a degree."""
        return None

    @property
    def is_homogeneous(self) -> bool:
        """Whether only those of the highest degree are among them."""
        return False

    def feature_count(self, columns: int) -> float:
        """The dimension of its feature space."""
        if (degree := self.polynomial_degree) is None:
            return math.inf
        return math.comb(columns + degree - self.is_homogeneous, degree)

    @property
    def distance_sensitivity(self) -> float:
        """The most that K moves for an error of 1 in ‖x − z‖²."""
        return math.inf

    @property
    def why_not_finite(self) -> str:
        """Follows “Row 3”."""
        if self.fault:
            return f"has no prediction, because {self.fault} there"
        return "lies so far from the training data that f overflows float64 there"

    def matrix(self, X: "Floats", Z: "Floats") -> "Floats":
        """K(xᵢ, zⱼ) in plain numpy, as len(X) × len(Z)."""
        import numpy as np

        from svmplayground.svm.kernels.arithmetic import between, evaluate

        values = evaluate(self.formula, self.parameters, lambda measure: between(measure, X, Z))
        is_whole = values.shape == (len(X), len(Z)) and values.flags.owndata
        return values if is_whole else np.broadcast_to(values, (len(X), len(Z))).copy()

    def training_matrix(self, X: "Floats", Z: "Floats") -> "Floats":
        """The same for a solver. A kernel that can be undefined at some points raises InputError there."""
        return self.matrix(X, Z)

    def as_solved(self, points: "Floats") -> tuple["Kernel", "Floats"]:
        """A kernel and points with the same Gram matrix, on which the solver does best."""
        return self, points

    def check_sparse(self) -> None:
        """Raises InputError unless inner products and distances are all that it needs."""
        is_served = self.can_be_saved and not self.map_terms
        if not (
            is_served
            and all(leaf in (DOT, SQUARED_DISTANCE) for leaf in self.formula.leaves() if leaf.is_of_points)
        ):
            raise InputError(
                "On words and sparse rows, a kernel can use only inner products and distances.",
                Remedy("Use the linear kernel", {"kernel": "linear"}),
            )

    def check_width(self, columns: int) -> None:
        """Raises InputError where it names a feature beyond these."""

    def check(self, points: "Floats") -> None:
        """Raises InputError where it cannot serve these scaled training points."""

    def asymmetry(self, points: "Floats") -> str:
        """An example from a sample, if there is one. SMO need not end where K(x, z) ≠ K(z, x)."""
        step = len(points) // 100 + 1
        gram = self.training_matrix(points[::step], points[::step])
        mismatch = abs(gram - gram.T) - 1e-6 * abs(gram).max()
        if not mismatch.max() > 0:
            return ""
        i, j = divmod(int(mismatch.argmax()), len(gram))
        return (
            f"for rows {i * step + 1} and {j * step + 1} it gives {gram[i, j]:.6g} one way round "
            f"and {gram[j, i]:.6g} the other"
        )

    @property
    def field_cost(self) -> float:
        """Return the cost of one term at one grid point by its painter, as a multiple of the RBF kernel's."""
        return math.inf

    def painting_cost(self, terms: int, machines: int) -> float:
        """Return the cost of one grid point by its painter, in the same unit."""
        return terms * self.field_cost

    @cached_property
    def formula_cost(self) -> float:
        """Return the cost of one value by its formula in numpy, in the same unit."""
        return self.formula.walk(
            lambda leaf: _CHEAP_STEP * leaf.is_of_points,
            lambda name, costs: sum(costs) and sum(costs) + _STEP_COSTS.get(name, _CHEAP_STEP),
        )
