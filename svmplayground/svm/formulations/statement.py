"""How a formulation is written down: its programs, its KKT conditions and its cases."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from svmplayground.svm.formulations.notation import USUAL, Notation, latex_of


class Letters(NamedTuple):
    """The notation on screen, and the shape of the problem."""

    notation: Notation = USUAL
    own_prices: bool = False
    mapped: bool = False  # x enters as φ(x)
    hard: bool = False

    @property
    def with_half(self) -> bool:
        return self.notation.with_half

    @property
    def alpha(self) -> str:
        return self.notation.alpha

    @property
    def C(self) -> str:
        return "Cᵢ" if self.own_prices else "C"

    @property
    def a(self) -> str:
        """α as LaTeX, like all that follows."""
        return latex_of(self.notation.alpha)

    @property
    def m(self) -> str:
        return latex_of(self.notation.mu)

    @property
    def c(self) -> str:
        return "{C}_i" if self.own_prices else "C"

    @property
    def x(self) -> str:
        return r"\varphi(x_i)" if self.mapped else "x_i"

    @property
    def norm(self) -> str:
        square = r"w^\top w" if self.notation.norm == "wᵀw" else r"\|w\|^2"
        return r"\tfrac{1}{2}" + square if self.with_half else square

    @property
    def half(self) -> str:
        """The factor before the sum that gives w."""
        return "" if self.with_half else r"\tfrac{1}{2}"

    @property
    def sum(self) -> str:
        """The one that gives w."""
        return self.half + SUM

    @property
    def quadratic(self) -> str:
        """The factor of the dual's quadratic term."""
        return r"\tfrac{1}{2}" if self.with_half else r"\tfrac{1}{4}"


class Program(NamedTuple):
    objective: str
    constraints: Sequence[str]


class Statement(NamedTuple):
    # LaTeX.
    primal: Program
    dual: Program
    conditions: Mapping[str, tuple[str, str]]  # by the name of its residual, each with its meaning in words
    letter: str  # of a point's one multiplier
    weight: str  # a point's factor in f
    # Plain text.
    multiplier: str
    term: str  # the weight again
    reading: str  # what the conditions hold each point to
    loss: str  # in terms of the reading
    cases: Sequence[str]  # of the idle, the free and, if there are such, the bounded points
    pulls: Sequence[str]  # by `inspection.Case`, as are the places
    places: Sequence[str]
    penalty: str
    constraint: str  # about the primal's written-out constraints
    reward: str = ""  # the primal's third term
    matrix: str = "K"
    entry: str = "K(xᵢ, xⱼ) for each pair of points"
    bias: tuple[str, str, int] = ("b", "b", 1)  # its name, as LaTeX too, and its sign in f
    level: tuple[str, str] = ("", "")  # the name of where slack begins, if the solver or the user sets it
    slopes: Sequence[str] = ("y − f",)  # of the dual, in each of a point's multipliers
    note: str = ""
    is_minimised: bool = False  # the dual is written as the least of its negative, with its factor inside Q

    @property
    def plus_bias(self) -> str:
        return f"{'+' if self.bias[2] > 0 else '-'} {self.bias[1]}"


class Constraint(NamedTuple):
    """side ≥ floor − ξ, with a problem's own numbers."""

    mark: str  # the index of its multiplier and its slack, as LaTeX
    side: str
    floor: str
    price: float


class Numbers(NamedTuple):
    """The parts of both programs for the points of a sample."""

    constraints: Sequence[Constraint]
    gain: Sequence[str]  # the dual's linear part, in lines
    equalities: Sequence[str]
    reward: str = ""


def capped_pulls(multiplier: str, cap: str) -> list[str]:
    return [f"{multiplier} = 0"] * 2 + ["free"] + [f"{multiplier} = {cap}"] * 3


SUM = r"{\textstyle\sum_i}\,"


def numeral(value: float, digits: int = 4) -> str:
    """Return a number as LaTeX, with a minus that is set as a sign and not as a subtraction."""
    mantissa, _, exponent = f"{abs(value):.{digits}g}".partition("e")
    power = rf"{{\times}}10^{{{int(exponent)}}}" if exponent else ""
    return ("{-}" if value < 0 else "") + mantissa + power


def combination(coefficients: Iterable[float], names: Sequence[str], continued: bool = False) -> str:
    """A `continued` one follows other terms, so it starts with its sign."""
    text = ""
    for value, name in zip(coefficients, names, strict=True):
        if value:
            sign = (" - " if value < 0 else " + ") if text or continued else "{-}" * bool(value < 0)
            text += sign + ("" if abs(value) == 1 else numeral(abs(value))) + name
    return text


def array(alignment: str, lines: Sequence[str]) -> str:
    return rf"\begin{{array}}{{{alignment}}} " + r" \\ ".join(lines) + r" \end{array}"
