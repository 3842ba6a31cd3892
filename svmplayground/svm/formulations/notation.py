"""The symbols in which a course writes the problem. Files, flags and the solver always use the usual ones."""

import unicodedata
from typing import Literal, NamedTuple

from svmplayground.phrases import number


class Notation(NamedTuple):
    with_half: bool = True  # without the ½ before ‖w‖², C, the multipliers and the objectives all double
    alpha: str = "α"  # the multiplier of a point's margin
    mu: str = "μ"  # and that of ξ ≥ 0
    n: str = "n"  # the number of points
    z: str = "z"  # a kernel's second point
    norm: Literal["‖w‖²", "wᵀw"] = "‖w‖²"
    dual: Literal["matrix", "sums", "minimised"] = "matrix"
    kernels: Literal["gamma", "ab"] = "gamma"  # (γ xᵀz + c₀)ᵖ, or (a + b xᵀz)ᵖ
    with_sigma: bool = False  # the RBF kernel's width is σ, where γ = 1 / 2σ²

    @property
    def factor(self) -> int:
        """What C, the multipliers and the objectives are multiplied by."""
        return 1 if self.with_half else 2

    @property
    def regulariser(self) -> str:
        return f"½{self.norm}" if self.with_half else self.norm

    @property
    def name(self) -> str:
        """Its key in NOTATIONS, or "" for a lesson's own. The choice of σ makes no difference."""
        same = (key for key, own in NOTATIONS.items() if own._replace(with_sigma=self.with_sigma) == self)
        return next(same, "")

    def price(self, C: float) -> str:
        return f"C = {number(self.factor * C)}"

    def parameter(self, setting: str, kernel: str) -> str:
        """Return the letter of a kernel's gamma, coef0 or degree."""
        if self.kernels == "ab" and setting != "degree" and kernel in ("poly", "sigmoid"):
            return "b" if (setting == "gamma") == (kernel == "poly") else "a"
        return {"gamma": "γ", "coef0": "c₀", "degree": "p"}[setting]

    def switched(self, with_half: bool | None = None, with_sigma: bool | None = None) -> "Notation":
        """Return it with these choices. Taking the ½ out or putting it in brings the letters that go with that."""
        letters = self if with_half in (None, self.with_half) else USUAL if with_half else WITHOUT_HALF
        return letters._replace(with_sigma=self.with_sigma if with_sigma is None else with_sigma)


USUAL = Notation()
WITHOUT_HALF = Notation(with_half=False, alpha="λ", dual="minimised")
WITH_MU = Notation(True, "μ", "λ", "l", "y", "wᵀw", "sums", "ab", with_sigma=True)
NOTATIONS = {"usual": USUAL, "margins": WITHOUT_HALF, "kernels": WITH_MU}


def latex_of(letter: str) -> str:
    """Return one Latin or small Greek letter as LaTeX."""
    kind, _, name = unicodedata.name(letter).rpartition(" ")
    return "\\" + name.lower().replace("lamda", "lambda") if kind == "GREEK SMALL LETTER" else letter
