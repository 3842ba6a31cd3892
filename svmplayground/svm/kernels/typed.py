"""Kernels that the user types, as a formula K(x, z) or a feature map φ(x). Each text is a kind of its own."""

import math
import operator
from collections.abc import Callable
from functools import cached_property, lru_cache, reduce
from typing import TYPE_CHECKING, Any, ClassVar

from svmplayground.svm.kernels import KERNELS
from svmplayground.svm.kernels.base import Kernel
from svmplayground.svm.kernels.expression import Term
from svmplayground.svm.kernels.parsing import FormulaError, Parsed, parse_kernel, parse_map
from svmplayground.svm.kernels.proof import Shape, shape_of

if TYPE_CHECKING:
    from svmplayground.arrays import Floats


class Typed(Kernel):
    text: ClassVar[str]
    parsed: ClassVar[Parsed]
    libsvm_name = None

    def check(self, points: "Floats") -> None:
        self.check_width(points.shape[1])

    def check_width(self, columns: int) -> None:
        if (named := self.parsed.features) > columns:
            have = "only x1" if columns == 1 else f"x1 to x{columns}"
            reason = f"the data has no feature {named}. It has {have}."
            raise FormulaError(reason, *self.parsed.features_span, self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (self.name, self.text, self.parameters)


class Formula(Typed):
    name, title = "formula", "Formula"
    summary = "Your own kernel K(x, z)."
    fault = "the formula is undefined or infinite"
    default_coef0 = 1.0

    @cached_property
    def _shape(self) -> Shape:
        return shape_of(self.formula, self.parameters)

    @property
    def is_mercer(self) -> bool:
        return self._shape is Shape.MERCER

    @property
    def keeps_dual_convex(self) -> bool:
        return self._shape in (Shape.MERCER, Shape.MINUS_DISTANCE)

    def check(self, points: "Floats") -> None:
        super().check(points)
        if asymmetry := self.asymmetry(points):
            raise FormulaError(f"K(x, z) must equal K(z, x), but {asymmetry}.")

    def training_matrix(self, X: "Floats", Z: "Floats") -> "Floats":
        values = self.matrix(X, Z)
        if place := _first_not_finite(values):
            x, z = _spelt(X[place[0]]), _spelt(Z[place[1]])
            reason = f"K is {_value(values[place])} at x = {x} and z = {z}, and must be finite."
            raise FormulaError(reason, *self._part_at_fault(X[place[0], None], Z[place[1], None]))
        return values

    def _part_at_fault(self, x: "Floats", z: "Floats") -> tuple[int, int]:
        """The span of the innermost part that is not finite for this pair."""
        from svmplayground.svm.kernels.arithmetic import between, evaluate

        for part, start, end in self.parsed.parts:
            if not abs(evaluate(part, self.parameters, lambda measure: between(measure, x, z))) < math.inf:
                return start, end
        return 0, 0


class FeatureMap(Typed):
    name, title = "map", "Feature map"
    summary = "Your own features φ(x). The kernel is φ(x)ᵀφ(z)."
    fault = "a term of the map is undefined or infinite"
    is_mercer = True
    painter = "features"

    def features(self, X: "Floats") -> "Floats":
        """φ of each row, as rows × terms."""
        import numpy as np

        from svmplayground.svm.kernels.arithmetic import evaluate

        values = np.empty((len(X), len(self.parsed.terms)))
        for at, term in enumerate(self.parsed.terms):
            values[:, at] = evaluate(term, {}, lambda leaf: X[:, leaf.index])
        return values

    def matrix(self, X: "Floats", Z: "Floats") -> "Floats":
        return self.features(X) @ self.features(Z).T

    def feature_count(self, columns: int) -> float:
        return len(self.parsed.terms)

    def painting_cost(self, terms: int, machines: int) -> float:
        """The support vectors add up to one w before the grid is touched."""
        return self.formula_cost / 2 + machines * len(self.parsed.terms)

    def as_solved(self, points: "Floats") -> tuple[Kernel, "Floats"]:
        return KERNELS["linear"](), self.features(points)

    def check(self, points: "Floats") -> None:
        super().check(points)
        if place := _first_not_finite(values := self.features(points)):
            reason = (
                f"this term is {_value(values[place])} at x = {_spelt(points[place[0]])}, and must be finite."
            )
            raise FormulaError(reason, *self.parsed.spans[place[1]], self.name)


@lru_cache(maxsize=64)
def formula_kind(text: str) -> type[Kernel]:
    """The formula of a built-in kernel gets all its shortcuts."""
    parsed = parse_kernel(text)
    own = {"text": text, "parsed": parsed, "formula": parsed.terms[0]}
    for kind in KERNELS.values():
        if kind.formula == parsed.terms[0]:
            return type("Formula", (Typed, kind), own | {"name": Formula.name, "title": Formula.title})
    return type("Formula", (Formula,), own)


@lru_cache(maxsize=64)
def map_kind(text: str) -> type[Kernel]:
    parsed = parse_map(text)
    products = [term * term.of_z() for term in parsed.terms]
    formula: Term = reduce(operator.add, products)
    names = tuple(" ".join(text[start:end].split()) for start, end in parsed.spans)
    own = {"text": text, "parsed": parsed, "formula": formula, "map_terms": parsed.terms, "map_names": names}
    return type("FeatureMap", (FeatureMap,), own)


TYPED: dict[str, Callable[[str], type[Kernel]]] = {Formula.name: formula_kind, FeatureMap.name: map_kind}


def _rebuilt(name: str, text: str, parameters: dict[str, Any]) -> Kernel:
    return TYPED[name](text)(**parameters)


def _first_not_finite(values: "Floats") -> tuple[int, int] | None:
    finite = abs(values) < float("inf")
    return None if finite.all() else divmod(int(finite.argmin()), values.shape[1])


def _value(value: float) -> str:
    return "undefined" if value != value else "infinite"


def _spelt(point: "Floats") -> str:
    return "(" + ", ".join([f"{value:.3g}" for value in point[:4]] + ["…"] * (len(point) > 4)) + ")"


def example_formulas(features: int) -> dict[str, str]:
    waves = " + ".join(f"sin(x{k} - z{k})^2" for k in range(1, min(features, 2) + 1))
    return {
        "Laplacian": "exp(-gamma*dist)",
        "Rational quadratic": "1/(1 + gamma*dist^2)",
        "A sum of kernels": "dot + exp(-gamma*dist^2)",
        "A product of kernels": "(dot + coef0) * exp(-gamma*dist^2)",
        "Periodic": f"exp(-gamma*({waves}))",
        "Cut-off bump": "max(0, 1 - gamma*dist^2)",
    }


def example_maps(features: int) -> dict[str, str]:
    if features < 2:
        return {"Parabola": "x1, x1^2", "Cubic": "x1, x1^2, x1^3", "Circle": "cos(x1), sin(x1)"}
    return {
        "Saddle": "x1, x2, x1*x2",
        "Bowl": "x1, x2, x1^2 + x2^2",
        "Squares": "x1^2, sqrt(2)*x1*x2, x2^2",
        "Every conic": "x1, x2, x1^2, x1*x2, x2^2",
        "Waves": "x1, x2, sin(x1)",
    }


def usual_terms(features: int) -> tuple[str, ...]:
    if features < 2:
        return "x1", "x1^2", "x1^3", "sin(x1)", "cos(x1)"
    return "x1", "x2", "x1^2", "x1*x2", "x2^2", "x1^3", "x2^3"
