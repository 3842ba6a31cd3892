"""A kernel's formula as a small tree. Its values, its typeset form and each export are one walk of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Term:
    """An operation on other terms, or with none of those a leaf: a number, a parameter or a measure of x and z.

    Operations are named as numpy names them.
    """

    name: str
    operands: tuple["Term", ...] = ()
    value: float = 0.0  # of a number

    def walk(self, leaf: Callable[["Term"], T], operation: Callable[[str, list[T]], T]) -> T:
        if not self.operands:
            return leaf(self)
        return operation(self.name, [operand.walk(leaf, operation) for operand in self.operands])

    def leaves(self) -> frozenset["Term"]:
        return self.walk(lambda leaf: frozenset([leaf]), lambda _, parts: frozenset().union(*parts))

    def __add__(self, other: "Term | float") -> "Term":
        return _apply("add", self, other)

    def __radd__(self, other: float) -> "Term":
        return _apply("add", other, self)

    def __sub__(self, other: "Term | float") -> "Term":
        return _apply("subtract", self, other)

    def __rsub__(self, other: float) -> "Term":
        return _apply("subtract", other, self)

    def __mul__(self, other: "Term | float") -> "Term":
        return _apply("multiply", self, other)

    def __rmul__(self, other: float) -> "Term":
        return _apply("multiply", other, self)

    def __truediv__(self, other: "Term | float") -> "Term":
        return _apply("divide", self, other)

    def __rtruediv__(self, other: float) -> "Term":
        return _apply("divide", other, self)

    def __pow__(self, other: "Term | float") -> "Term":
        return _apply("power", self, other)

    def __neg__(self) -> "Term":
        return _apply("negative", self)


def exp(term: Term) -> Term:
    return _apply("exp", term)


def tanh(term: Term) -> Term:
    return _apply("tanh", term)


def sqrt(term: Term) -> Term:
    return _apply("sqrt", term)


def _apply(name: str, *operands: Term | float) -> Term:
    return Term(name, tuple(x if isinstance(x, Term) else Term("number", value=float(x)) for x in operands))


# Each measure is a sum over the features: of xz, of (x − z)² and of |x − z|.
DOT, SQUARED_DISTANCE, L1 = MEASURES = Term("dot"), Term("squared_distance"), Term("l1")
DISTANCE = sqrt(SQUARED_DISTANCE)
GAMMA, DEGREE, COEF0 = PARAMETERS = Term("gamma"), Term("degree"), Term("coef0")
SIGMA = Term("sigma")  # for notation only
