"""What every kernel answers. A new one needs only its names and its formula."""

import math
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, ClassVar

from svmplayground.svm.kernels.expression import DOT, PARAMETERS, Term

if TYPE_CHECKING:
    from svmplayground.arrays import Floats
    from svmplayground.svm.plane import Painter

LADDER = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0)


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
    default_coef0: ClassVar[float] = 0.0
    gamma_multiples: ClassVar[tuple[float, ...]] = LADDER[:9]  # of the variance γ, for a search
    can_be_saved: ClassVar[bool] = True
    is_thread_safe: ClassVar[bool] = True
    has_weights: ClassVar[bool] = False  # φ(x) = x, so that a machine is its w

    # Shortcuts. Without them a kernel is slower, and nothing else.
    compiled_kind: ClassVar[int | None] = None  # its number in `compiled/kernel.py`
    libsvm_name: ClassVar[str | None] = None  # where LIBSVM and scikit-learn have it built in

    @classmethod
    @cache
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
        return DOT not in self.formula.leaves()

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

    def matrix(self, X: "Floats", Z: "Floats") -> "Floats":
        """K(xᵢ, zⱼ) in plain numpy, as len(X) × len(Z)."""
        from svmplayground.svm.kernels.arithmetic import between, evaluate

        return evaluate(self.formula, self.parameters, lambda measure: between(measure, X, Z))

    def fast_field(self) -> "Painter | None":
        """A compiled way to sum it over a grid."""
        return None

    def plain_field(self) -> "Painter | None":
        """A way in numpy that is nearly as quick."""
        return None

    @property
    def field_cost(self) -> float:
        """Of one term at one grid point by its fast field, as a multiple of the RBF kernel's."""
        return math.inf
