"""The one problem that the solvers know."""

import math
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from svmplayground.arrays import Floats


class Dual(NamedTuple):
    """In signed multipliers aᵢ = signᵢ·αᵢ, so that no loop branches on a label:

        maximise   Σ aᵢ·linearᵢ − ½ Σᵢ Σⱼ aᵢaⱼK(xᵢ, xⱼ) − ½ Σ ridgeᵢ·aᵢ²
        subject to 0 ≤ αᵢ ≤ boundᵢ and Σ aᵢ = total.

    The machine is f = Σ aᵢK(xᵢ, ·) + b, and a point's slack is max(0, signᵢ·(linearᵢ − f(xᵢ))). Bounds are all
    finite or all infinite, and ridges all 0 or all positive. Each array is C-contiguous float64.
    """

    sign: "Floats"
    bound: "Floats"
    linear: "Floats"
    ridge: "Floats"
    total: float = 0.0  # where it is not 0, every sign is +1

    @property
    def is_unbounded(self) -> bool:
        return math.isinf(self.bound[0])

    @property
    def is_hard(self) -> bool:
        """Whether it allows no slack at all, so that there may be no solution."""
        return self.is_unbounded and not self.ridge[0]

    @property
    def is_hinge(self) -> bool:
        """Whether it is the textbook's C-SVM, the one problem that some accelerators serve."""
        return not self.ridge[0] and self.has_margin

    @property
    def has_margin(self) -> bool:
        """Whether each point asks for y·f ≥ 1."""
        return self.linear is self.sign or bool((self.linear == self.sign).all())

    @property
    def is_solved_by_zero(self) -> bool:
        """Whether b alone leaves no slack, as in a tube that holds every point."""
        rises = self.sign > 0
        highest, lowest = self.linear[rises].max(initial=-math.inf), self.linear[~rises].min(initial=math.inf)
        return not self.total and bool(highest <= lowest)

    def gain(self, a: "Floats") -> float:
        """The objective without its −½‖w‖²."""
        return float(a @ (self.linear - self.ridge * a / 2))

    def penalty(self, slack: "Floats") -> float:
        """The primal's price for these slacks: the most that any multipliers could make of them."""
        slack, bound, ridge = slack[slack > 0], self.bound[slack > 0], self.ridge[slack > 0]
        alpha = (slack / ridge).clip(None, bound) if self.ridge[0] else bound
        return float(alpha @ (slack - ridge * alpha / 2 if self.ridge[0] else slack))
