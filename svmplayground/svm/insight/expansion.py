"""One machine's f as a textbook writes it: multiplied out, in the data's own units."""

import math
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.kernels.arithmetic import evaluate
from svmplayground.svm.kernels.expression import DOT, SQUARED_DISTANCE, Term, coordinate
from svmplayground.svm.models.model import Machine, Model

_HIGHEST_DEGREE, _MOST_TERMS, _MOST_DIGITS = 4, 21, 12
_MOST_VALUES = 20_000  # of the support vectors' coordinates, since this runs between two frames

# The features that are multiplied, such as (0, 0, 1) for x₁²x₂, and a coefficient or one for each support vector.
_Polynomial = dict[tuple[int, ...], Any]


class Expansion(NamedTuple):
    terms: list[tuple[float, Term | None]]  # a coefficient, and what it multiplies; None for the constant
    digits: int  # with fewer, terms that nearly cancel would give another f


class _NoShortPolynomial(Exception):
    pass


def multiplied_out(model: Model, machine: Machine) -> Expansion | None:
    """None where it would not be short. Terms that add less than the solver's tolerance are left out."""
    if not model.encoder.keeps_columns or model.kernel.has_weights or not len(machine.coef):
        return None
    if len(machine.coef) * model.vectors.shape[1] > _MOST_VALUES:
        return None
    try:
        with np.errstate(all="ignore"):
            terms = _terms(model, machine)
    except _NoShortPolynomial:
        return None
    rows = model.encoder.undo(model.vectors_of(machine))
    sizes = [
        abs(c)
        * (1.0 if term is None else float(np.abs(evaluate(term, {}, lambda x: rows[:, x.index])).max()))
        for c, term in terms
    ]
    if not 0 < sum(sizes) < math.inf:
        return None
    least = min(model.params.tol, 1e-3) * min(1.0, max(sizes))
    digits = max(4, math.ceil(math.log10(max(sizes))) + 3)
    kept = [term for term, size in zip(terms, sizes, strict=True) if size > max(least, 1e-12 * max(sizes))]
    return Expansion(kept, digits) if digits <= _MOST_DIGITS and len(kept) <= _MOST_TERMS else None


def _terms(model: Model, machine: Machine) -> list[tuple[float, Term | None]]:
    kernel, vectors = model.kernel, model.vectors_of(machine)
    total: _Polynomial = {(): machine.bias}
    others: list[tuple[float, Term | None]] = []
    if kernel.map_terms:
        for w, term in zip(model.weights_of(machine).tolist(), kernel.map_terms, strict=True):
            try:
                total = _sum(total, _product({(): w}, _expanded(term, model, vectors)))
            except _NoShortPolynomial:
                others.append((w, _in_own_units(term, model)))
    elif kernel.can_be_saved:  # a Python function has no formula
        each = _expanded(kernel.formula, model, vectors)
        total = _sum(total, {factors: np.sum(machine.coef * c) for factors, c in each.items()})
    else:
        raise _NoShortPolynomial
    *powers, constant = sorted(total, key=lambda factors: (-len(factors), factors))
    return [*((float(total[key]), _monomial(key)) for key in powers), *others, (float(total[constant]), None)]


def _expanded(formula: Term, model: Model, vectors: Floats) -> _Polynomial:
    """As a polynomial in the unscaled x, with each of the vectors for z."""
    shift, spread = model.encoder.shift, model.encoder.spread

    def leaf(term: Term) -> _Polynomial:
        if term.name == "x":
            k = term.index
            return {(k,): 1 / spread[k]} | ({(): -shift[k] / spread[k]} if shift[k] else {})
        if term.name == "z":
            return {(): vectors[:, term.index]}
        if not term.is_of_points:
            return {(): float(model.kernel.parameters.get(term.name, term.value))}
        if term not in (DOT, SQUARED_DISTANCE) or len(shift) > _MOST_TERMS:
            raise _NoShortPolynomial
        pairs = ((coordinate("x", k), coordinate("z", k)) for k in range(len(shift)))
        return reduce(_sum, ((x * z if term == DOT else (x - z) ** 2).walk(leaf, _applied) for x, z in pairs))

    return formula.walk(leaf, _applied)


def _applied(name: str, operands: list[_Polynomial]) -> _Polynomial:
    first, last = operands[0], operands[-1]
    if all(operand.keys() == {()} for operand in operands):
        return {(): getattr(np, name)(*(operand[()] for operand in operands))}
    match name:
        case "add":
            return _sum(first, last)
        case "subtract":
            return _sum(first, _product({(): -1.0}, last))
        case "negative":
            return _product({(): -1.0}, first)
        case "multiply":
            return _product(first, last)
        case "divide" if last.keys() == {()}:
            return _product(first, {(): np.divide(1.0, last[()])})
        case "power" if (
            last.keys() == {()} and not np.ndim(p := last[()]) and p in range(_HIGHEST_DEGREE + 1)
        ):
            return reduce(_product, [first] * int(p), {(): 1.0})
    raise _NoShortPolynomial


def _sum(one: _Polynomial, other: _Polynomial) -> _Polynomial:
    return {factors: one.get(factors, 0.0) + other.get(factors, 0.0) for factors in one | other}


def _product(one: _Polynomial, other: _Polynomial) -> _Polynomial:
    product: _Polynomial = {}
    for these, a in one.items():
        for those, b in other.items():
            factors = tuple(sorted(these + those))
            product[factors] = product.get(factors, 0.0) + a * b
            if len(factors) > _HIGHEST_DEGREE or len(product) > 2 * _MOST_TERMS:
                raise _NoShortPolynomial
    return product


def _monomial(factors: tuple[int, ...]) -> Term:
    counts = {coordinate("x", k): factors.count(k) for k in factors}
    return reduce(Term.__mul__, (x if count == 1 else x**count for x, count in counts.items()))


def _in_own_units(term: Term, model: Model) -> Term:
    def leaf(own: Term) -> Term:
        if own.name != "x" or model.encoder.scale == "none":
            return own
        shift, spread = model.encoder.shift[own.index], model.encoder.spread[own.index]
        digits = 5 + max(0, math.ceil(math.log10(abs(shift) / spread + 1e-300)))
        offset = float(f"{abs(shift):.{digits}g}")
        return (own - offset if shift > 0 else own + offset) / float(f"{spread:.5g}")

    return term.walk(leaf, lambda name, operands: Term(name, tuple(operands)))
