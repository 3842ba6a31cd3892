"""A kernel's formula as a small tree. Its values, its typeset form and each export are one walk of it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Term:
    """An operation on other terms, or with none of those a leaf.

    A leaf is a number, a parameter, a measure of x and z, or one coordinate of either.
    Operations are named as numpy names them.
    """

    name: str
    operands: tuple["Term", ...] = ()
    value: float = 0.0  # of a number; of a coordinate, its place from 0

    def walk(self, leaf: Callable[["Term"], T], operation: Callable[[str, list[T]], T]) -> T:
        if not self.operands:
            return leaf(self)
        operands = []
        for operand in self.operands:  # a comprehension would double the depth of the stack
            operands.append(operand.walk(leaf, operation))
        return operation(self.name, operands)

    def leaves(self) -> frozenset["Term"]:
        return self.walk(lambda leaf: frozenset([leaf]), lambda _, parts: frozenset().union(*parts))

    @property
    def index(self) -> int:
        return int(self.value)

    @property
    def is_of_points(self) -> bool:
        """Whether this leaf is a measure or a coordinate."""
        return self.name in COORDINATES or self in MEASURES

    @property
    def depends_on_points(self) -> bool:
        return any(leaf.is_of_points for leaf in self.leaves())

    @property
    def depends_on_both_points(self) -> bool:
        leaves = self.leaves()
        return not leaves.isdisjoint(MEASURES) or {leaf.name for leaf in leaves}.issuperset(COORDINATES)

    def of_z(self) -> "Term":
        """The same function of z as this is of x."""
        return self.walk(
            lambda leaf: coordinate("z", leaf.index) if leaf.name == "x" else leaf,
            lambda name, operands: Term(name, tuple(operands)),
        )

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
        if self == DISTANCE and other in (2, number(2)):  # exactly, and as the RBF kernel has it
            return SQUARED_DISTANCE
        return _apply("power", self, other)

    def __neg__(self) -> "Term":
        return _apply("negative", self)


def number(value: float) -> Term:
    return Term("number", value=float(value))


def coordinate(point: str, index: int) -> Term:
    return Term(point, value=float(index))


def exp(term: Term) -> Term:
    return _apply("exp", term)


def tanh(term: Term) -> Term:
    return _apply("tanh", term)


def sqrt(term: Term) -> Term:
    return _apply("sqrt", term)


def _apply(name: str, *operands: Term | float) -> Term:
    return Term(name, tuple(x if isinstance(x, Term) else number(x) for x in operands))


# Each measure is a sum over the features: of xz, of (x − z)² and of |x − z|.
DOT, SQUARED_DISTANCE, L1 = MEASURES = Term("dot"), Term("squared_distance"), Term("l1")
DISTANCE = sqrt(SQUARED_DISTANCE)
GAMMA, DEGREE, COEF0 = PARAMETERS = Term("gamma"), Term("degree"), Term("coef0")
SIGMA = Term("sigma")  # for notation only
PI = Term("pi", value=math.pi)
COORDINATES = ("x", "z")
