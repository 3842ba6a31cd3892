"""Seeded samples of labelled points, smaller or larger than the data, that keep the classes' shares."""

import numpy as np

from svmplayground.arrays import Floats, Ints

_MOST_PARENTS = 1500  # of one class; their distances are held as a square matrix
_NEIGHBOURS = 5


def fair_order(y: Ints) -> Ints:
    """The rows shuffled so that any first few hold each class, in about its share."""
    shuffled = np.random.default_rng(0).permutation(len(y))
    along = np.empty(len(y))
    for label in np.unique(y):
        own = y[shuffled] == label
        along[own] = np.arange(own.sum()) / own.sum()
    return shuffled[np.argsort(along, kind="stable")]


def resized(points: Floats, y: Ints, size: int, between: bool) -> tuple[Floats, Ints]:
    """So many points, and the row that each came from.

    Extra points lie on lines through near neighbours of one class. Keeping them `between` the neighbours
    keeps separable classes so, but draws each class together.
    """
    order = fair_order(y)
    rows = np.resize(order, size)
    sample, random = points[rows], np.random.default_rng(0)
    for label in np.unique(y):
        extra = len(y) + np.flatnonzero(y[rows[len(y) :]] == label)
        parents = points[order[y[order] == label][:_MOST_PARENTS]]
        if len(extra) and len(parents) > 1:
            starts = np.arange(len(extra)) % len(parents)
            nearest = _nearest(parents)
            ends = nearest[starts, random.integers(nearest.shape[1], size=len(extra))]
            along = (random.random if between else random.standard_normal)((len(extra), 1))
            sample[extra] = parents[starts] + along * (parents[ends] - parents[starts])
    return sample, rows


def _nearest(points: Floats) -> Ints:
    centred = points - points.mean(axis=0)
    distance = (centred**2).sum(axis=1) - 2 * centred @ centred.T
    np.fill_diagonal(distance, np.inf)
    count = min(_NEIGHBOURS, len(points) - 1)
    return np.argpartition(distance, count - 1, axis=1)[:, :count]
