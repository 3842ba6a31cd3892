"""Any kernel summed over a grid by its formula, with each vector's values worked out once for all machines."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.fields.plane import ScaledPlane
from svmplayground.svm.kernels.arithmetic import between, evaluate, share
from svmplayground.svm.kernels.expression import Term
from svmplayground.svm.kernels.typed import FeatureMap
from svmplayground.svm.models.terms import Terms

_VALUES_AT_ONCE = 30_000  # they then stay in the processor's cache
_VECTORS_AT_ONCE = 64
# A moving frame's grid goes in one piece: in a drag, each numpy call ends in a wait for the UI thread.
_MOST_WORK_IN_ONE_PIECE, _MOST_VALUES_IN_ONE_PIECE = 1.5e8, 2e6  # the work in RBF terms


def add_by_formula(terms: Terms, groups: Ints, plane: ScaledPlane, grids: Floats, pause: Pause) -> None:
    """Vectors of one group go together, so that their coefficients make a small and full matrix."""
    machine_of = np.repeat(np.arange(len(grids)), np.diff(terms.starts))
    group_of = groups[terms.places]
    for group in np.unique(group_of):
        own = np.flatnonzero(group_of == group)
        machines, rows = np.unique(machine_of[own], return_inverse=True)
        places, columns = np.unique(terms.places[own], return_inverse=True)
        weights = np.zeros((len(machines), len(places)))
        np.add.at(weights, (rows, columns), terms.coef[own])
        for first in range(0, len(places), _VECTORS_AT_ONCE):
            some = slice(first, first + _VECTORS_AT_ONCE)
            for band, values in _bands(terms, places[some], plane):
                pause()
                grids[machines, band] += np.tensordot(weights[:, some], values, 1)


def add_by_features(terms: Terms, plane: ScaledPlane, grids: Floats, pause: Pause) -> None:
    """For a feature map: f = wᵀφ(x), whatever the number of support vectors."""
    kernel = terms.kernel
    assert isinstance(kernel, FeatureMap)
    w, height = terms.vectors, max(_VALUES_AT_ONCE // len(plane.xs), 1)
    for top in range(0, len(plane.ys), height):
        band = slice(top, top + height)
        coordinates = cache(lambda leaf, band=band: _coordinate(plane, leaf.index, band))
        for term, weights in zip(kernel.parsed.terms, w.T, strict=True):
            pause()
            grids[:, band] += weights[:, None, None] * evaluate(term, {}, coordinates)


def _bands(terms: Terms, places: Ints, plane: ScaledPlane) -> Iterator[tuple[slice, Floats]]:
    """Kernel values, as vectors × a few of the grid's rows × its columns."""
    kernel, vectors, hidden = terms.kernel, terms.vectors[places], (plane.right + plane.up) == 0

    def along(term: Term, direction: Floats, steps: Floats) -> Floats:
        return share(term, (vectors @ direction)[:, None], steps + plane.origin @ direction)

    @cache
    def tables(term: Term) -> tuple[Floats, Floats]:
        """A measure is a sum over features: a part for the grid's row and the rest, and one for its column."""
        rest = between(term, vectors[:, hidden], plane.origin[None, hidden])
        return along(term, plane.up, plane.ys) + rest, along(term, plane.right, plane.xs)

    def measure(term: Term) -> Floats:
        if term.name == "x":
            return _coordinate(plane, term.index, band)[None]
        if term.name == "z":
            return vectors[:, term.index, None, None]
        down, across = tables(term)
        return down[:, band, None] + across[:, None, :]

    size = len(vectors) * len(plane.xs) * len(plane.ys)
    is_small = size <= _MOST_VALUES_IN_ONE_PIECE and size * kernel.formula_cost <= _MOST_WORK_IN_ONE_PIECE
    height = len(plane.ys) if is_small else max(_VALUES_AT_ONCE * len(plane.ys) // size, 1)
    for top in range(0, len(plane.ys), height):
        band = slice(top, top + height)
        values = evaluate(kernel.formula, kernel.parameters, measure)
        yield band, np.broadcast_to(values, (len(vectors), len(plane.ys[band]), len(plane.xs)))


def _coordinate(plane: ScaledPlane, feature: int, band: slice) -> Floats:
    """Over some rows of the grid; only one row or column of it where the others are the same."""
    values = np.full((1, 1), plane.origin[feature])
    if plane.right[feature]:
        values = values + plane.right[feature] * plane.xs
    return values + plane.up[feature] * plane.ys[band, None] if plane.up[feature] else values
