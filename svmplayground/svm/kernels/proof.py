"""Proves a formula to be a Mercer kernel, where it is built from known ones by the usual rules.

Sums, products, whole powers and exp of kernels are kernels. So are exp(−d) and d⁻ᵖ for a d of negative type, such
as a distance (Schoenberg 1938). Where no rule applies nothing is proved either way.
"""

import math
from enum import Enum, auto

from svmplayground.svm.kernels.expression import COORDINATES, DOT, MEASURES, Term


class Shape(Enum):
    MERCER = auto()
    DISTANCE = auto()  # of negative type, and 0 or more
    MINUS_DISTANCE = auto()  # with Σ αy = 0 it serves as well as a Mercer kernel
    GAP = auto()  # a multiple of xₖ − zₖ
    SINE = auto()  # of a gap
    UNKNOWN = auto()


MERCER, DISTANCE, MINUS_DISTANCE, GAP, SINE, UNKNOWN = Shape
_Known = Shape | float | Term  # a Term is a coordinate

_NEGATED = {DISTANCE: MINUS_DISTANCE, MINUS_DISTANCE: DISTANCE, GAP: GAP, SINE: SINE}
_FUNCTIONS = {
    ("exp", MERCER): MERCER,
    ("exp", MINUS_DISTANCE): MERCER,
    ("sqrt", DISTANCE): DISTANCE,
    ("abs", GAP): DISTANCE,
    ("sin", GAP): SINE,
    ("cos", GAP): MERCER,
}


def shape_of(formula: Term, parameters: dict[str, float]) -> Shape:
    def leaf(term: Term) -> _Known:
        if term in MEASURES:
            return MERCER if term == DOT else DISTANCE
        return term if term.name in COORDINATES else float(parameters.get(term.name, term.value))

    found = formula.walk(leaf, _combined)
    return found if isinstance(found, Shape) else UNKNOWN


def _combined(name: str, operands: list[_Known]) -> _Known:
    if all(isinstance(operand, float) for operand in operands):
        import numpy as np

        with np.errstate(all="ignore"):
            value = float(getattr(np, name)(*operands))
        return value if math.isfinite(value) else UNKNOWN
    match name, *operands:
        case "multiply" | "subtract", Term() as a, Term() as b if a.value == b.value and a.name != b.name:
            return MERCER if name == "multiply" else GAP
        case "negative", Shape() as shape:
            return _NEGATED.get(shape, UNKNOWN)
        case "subtract", _, _:
            return _combined("add", [operands[0], _combined("negative", operands[1:])])
        case ("multiply", float(c), Shape() as shape) | ("multiply" | "divide", Shape() as shape, float(c)):
            return shape if c >= 0 else _NEGATED.get(shape, UNKNOWN)
        case ("add", float(c), Shape() as shape) | ("add", Shape() as shape, float(c)):
            keeps = c <= 0 if shape is MINUS_DISTANCE else c >= 0 and shape in (MERCER, DISTANCE)
            return shape if keeps else UNKNOWN
        case "add", Shape.MERCER | Shape.DISTANCE | Shape.MINUS_DISTANCE as shape, other if other is shape:
            return shape
        case "multiply", Shape.MERCER, Shape.MERCER:
            return MERCER
        case "divide", float(c), Shape.DISTANCE if c >= 0:
            return MERCER
        case "power", Shape.MERCER, float(p) if p >= 0 and p.is_integer():
            return MERCER
        case "power", Shape.DISTANCE, float(p) if p <= 1:
            return MERCER if p <= 0 else DISTANCE
        case "power", Shape.GAP | Shape.SINE, 2.0:
            return DISTANCE
        case str(), Shape() as shape:
            return _FUNCTIONS.get((name, shape), UNKNOWN)
    return UNKNOWN
