"""Why a row got its answer: each feature's Shapley share of f, between the row and the typical training row."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, cast

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.outcome import NO_ROWS, Pause, pausing
from svmplayground.svm.base.parallel import for_each
from svmplayground.svm.base.sparse import SparseRows, row_keys
from svmplayground.svm.encoding.profile import Profile
from svmplayground.svm.encoding.sparse_columns import Sparse, SparseColumn, Words
from svmplayground.svm.kernels.standard import RBF
from svmplayground.svm.models.model import Model
from svmplayground.svm.models.terms import Terms

REASONS = 3
_MOST_NODES = 16  # exact up to 32 features that differ, and beyond that to rounding
_ORDERS = 8  # each is taken with its reverse
_CELLS_AT_ONCE = 16_000  # stay in the processor's cache
_TINY = 1e-150


def typical_row(model: Model) -> Floats:
    """A model from before version 3 has only its support vectors to go by."""
    if model.profile:
        return model.profile.typical
    return Profile(model.encoder.undo(model.vectors), model.encoder.levels).typical


def shares_of(model: Model, X: Floats, pause: Pause = lambda: None, is_ranked: bool = False) -> Floats:
    """Return rows × features, which add up to f(x) − f(typical row).

    With several machines f is the predicted class's lead over the runner-up. With `is_ranked`, an outlier model's
    f is that of `f_without_own_terms`.
    """
    columns = np.repeat(np.arange(X.shape[1]), np.diff(model.encoder.starts))  # of each number that is made
    shares = np.zeros(X.shape)
    if model.encoder.is_sparse:
        for row, (parts, values) in enumerate(shares_by_part(model, X, pause, is_ranked)):
            np.add.at(shares[row], columns[parts], values)
        return shares
    points, typical = model.encoded(X), model.encoded(typical_row(model)[None])[0]
    for rows, terms in _questions(model, X, pause):
        if model.kernel.has_weights:
            moved = (points[rows] - typical) * (terms.coef @ terms.vectors)
            np.add.at(shares, (rows[:, None], columns), moved[:, : len(columns)])
        elif len(terms.coef):
            explain = (
                _ByFactors(terms, typical, columns)
                if isinstance(model.kernel, RBF)
                else _ByOrders(terms, typical, columns)
            )

            def work(row: int, own_pause: Pause, explain: _Explainer = explain) -> None:
                own_pause()
                features, values = explain(
                    points[row], _own_term(model, explain.terms, points[row]) if is_ranked else None
                )
                shares[row, features] = values

            for_each(rows.tolist(), work, len(rows) * cost_of_one(model) * model.kernel.is_thread_safe, pause)
    return shares


def shares_by_part(
    model: Model, X: Floats, pause: Pause = lambda: None, is_ranked: bool = False
) -> list[tuple[Ints, Floats]]:
    """Return each row's parts and their shares, for a sparse model. Each word is a part, and so is each other column.

    A part is known by its first place among the encoded numbers.
    """
    encoder, points = model.encoder, cast(SparseRows, model.encoded(X))
    usual = cast(SparseRows, model.encoded(typical_row(model)[None])).row(0)
    part_of = np.arange(encoder.width)
    for column, first in zip(encoder.columns, encoder.starts, strict=False):
        if not isinstance(column, SparseColumn):
            part_of[first : first + column.width] = first
    found: list[tuple[Any, Any]] = [(NO_ROWS, np.empty(0))] * len(X)
    for rows, terms in _questions(model, X, pause):
        w = terms.coef @ terms.vectors if model.kernel.has_weights else None
        for row in pausing(rows.tolist() if len(terms.coef) else [], pause):
            places = np.union1d(points.row(row)[0], usual[0])  # elsewhere both rows are 0
            point, typical = np.zeros((2, len(places) + 1))
            for dense, (own, values) in ((point, points.row(row)), (typical, usual)):
                dense[np.searchsorted(places, own)] = values
            parts, groups = np.unique(part_of[places], return_inverse=True)
            if w is not None:
                found[row] = parts, np.bincount(groups, (point - typical)[:-1] * w[places], len(parts))
                continue
            narrow = terms._replace(vectors=cast(SparseRows, terms.vectors).with_rest(places))
            explainer = _ByFactors if isinstance(model.kernel, RBF) else _ByOrders
            moved, values = explainer(narrow, typical, np.append(groups, len(parts)))(
                point, _own_term(model, narrow, point) if is_ranked else None
            )
            found[row] = parts[moved], values
    return found


def cost_of_one(model: Model) -> float:
    """Return the estimated nanoseconds that one row's shares take."""
    if model.encoder.is_sparse:
        return 3e5 + 100 * model.cost_per_row
    return 3e5 + 10 * len(model.feature_names) * model.terms.cost_per_row * (not model.kernel.has_weights)


def pushes(model: Model, X: Floats, pause: Pause = lambda: None) -> Floats:
    """Return the shares, signed so that those over 0 pushed the row to its answer; or for outliers, outwards."""
    shares = shares_of(model, X, pause, is_ranked=True)
    return shares * _towards_answer(model, X, shares.sum(axis=1), pause)[:, None]


def _towards_answer(model: Model, X: Floats, sums: Floats, pause: Pause) -> Floats:
    if not model.params.task.has_truth:
        return -np.ones(len(X))
    if not model.classes:
        return np.sign(sums)
    return 2.0 * model.predict(X, pause) - 1 if model.scheme.is_single else np.ones(len(X))


def named_pushes(
    model: Model,
    X: Floats,
    spell: Callable[[int, int], str],
    pause: Pause = lambda: None,
    most: int = REASONS,
) -> list[list[tuple[str, str, float]]]:
    """Return the name, the value and the push of each row's strongest parts. `spell` gives a row's cell as text."""
    encoder, found = model.encoder, []
    names = [name if model.named_features else f"column {name}" for name in model.feature_names]
    if encoder.is_sparse:
        by_row = shares_by_part(model, X, pause, is_ranked=True)
        signs = _towards_answer(model, X, np.array([shares.sum() for _, shares in by_row]), pause)
        by_row = [(parts, shares * sign) for (parts, shares), sign in zip(by_row, signs, strict=True)]
    else:
        by_row = [(np.arange(X.shape[1]), own) for own in pushes(model, X, pause)]

    def named(row: int, part: int) -> tuple[str, str]:
        at = bisect_right(encoder.starts, part) - 1 if encoder.is_sparse else part
        column = encoder.columns[at] if encoder.columns else None
        if isinstance(column, Words):
            return names[at] if len(names) > 1 else "word", column.words[part - encoder.starts[at]]
        if isinstance(column, Sparse):
            return model.encoded_names[
                part
            ], f"{column.levels.matrix[int(X[row, at]), part - encoder.starts[at]]:g}"
        return names[at], spell(row, at).strip() or "(blank)"

    for row, (parts, pushed) in enumerate(by_row):
        order = np.argsort(-pushed, kind="stable")[:most]
        order = order[pushed[order] > 1e-9 * np.abs(pushed).sum()]
        found.append([(*named(row, int(parts[at])), float(pushed[at])) for at in order])
    return found


def reasons_for(
    model: Model, X: Floats, spell: Callable[[int, int], str], pause: Pause = lambda: None
) -> list[list[str]]:
    """Return up to three of `name = value` for each row, the strongest first."""
    return [[f"{name} = {value}" for name, value, _ in own] for own in named_pushes(model, X, spell, pause)]


def f_without_own_terms(model: Model, X: Floats, f: Floats) -> Floats:
    """Return f of an outlier model, less what a training row gives itself. An isolated one props itself up."""
    if not model.kernel.is_radial or not len(model.vectors):
        return f
    own, peak = dict[bytes, float](), float(model.kernel.matrix(model.vectors[:1], model.vectors[:1])[0, 0])
    for vector, coef in zip(row_keys(model.vectors), model.machines[0].coef.tolist(), strict=True):
        own[vector] = max(own.get(vector, 0.0), peak * coef)
    return f - np.array([own.get(point, 0.0) for point in row_keys(model.encoded(X))])


def _own_term(model: Model, terms: Terms, point: Floats) -> int | None:
    if model.params.task.has_truth or not model.kernel.is_radial:
        return None
    return next(iter(np.flatnonzero((terms.vectors == point).all(axis=1)).tolist()), None)


def _questions(model: Model, X: Floats, pause: Pause) -> Iterator[tuple[Ints, Terms]]:
    """Yield rows that share one f to explain, and that f as a single sum."""
    terms, count = model.terms, len(model.classes)
    if model.scheme.is_single:
        yield np.arange(len(X)), terms
        return
    predicted, ranking = model.predict_and_rank(X, pause)
    ranking[np.arange(len(X)), predicted] = -np.inf
    pairs = predicted * count + ranking.argmax(axis=1)
    for pair in np.unique(pairs).tolist():
        first, second = divmod(pair, count)
        signs = [
            (own.positive == first and own.negative in (None, second))
            - (own.positive == second and own.negative in (None, first))
            for own in model.machines
        ]
        coef = np.bincount(
            terms.places, terms.coef * np.repeat(signs, np.diff(terms.starts)), len(terms.vectors)
        )
        used = np.flatnonzero(coef)
        starts, places = np.array([0, len(used)]), np.arange(len(used))
        yield (
            np.flatnonzero(pairs == pair),
            Terms(
                terms.kernel, terms.vectors[used], starts, places, coef[used].astype(np.float64), np.zeros(1)
            ),
        )


class _Explainer:
    def __init__(self, terms: Terms, typical: Floats, columns: Ints) -> None:
        self.terms, self.typical, self.columns = terms, typical[: len(columns)], columns

    def __call__(self, point: Floats, left_out: int | None) -> tuple[Ints, Floats]:
        """Return the features in which the point differs from the typical one, and their shares."""
        features = np.unique(self.columns[point[: len(self.columns)] != self.typical])
        coef = (
            self.terms.coef
            if left_out is None
            else np.where(np.arange(len(self.terms.coef)) == left_out, 0.0, self.terms.coef)
        )
        return features, self.shares(point, features, coef) if len(features) else np.empty(0)

    def shares(self, point: Floats, features: Ints, coef: Floats) -> Floats:
        raise NotImplementedError


class _ByFactors(_Explainer):
    """RBF is a product over features, so a vector gives feature j (pⱼ − qⱼ) ∫₀¹ Πₗ≠ⱼ (t·pₗ + (1 − t)·qₗ) dt."""

    def __init__(self, terms: Terms, typical: Floats, columns: Ints) -> None:
        super().__init__(terms, typical, columns)
        self._gamma, self._vectors = terms.kernel.parameters["gamma"], np.ascontiguousarray(terms.vectors.T)
        self._at_typical = np.zeros((int(columns.max(initial=0)) + 1, len(terms.coef)))  # squared distances
        np.add.at(self._at_typical, columns, np.square(self._vectors[: len(columns)] - self.typical[:, None]))
        self._whole = self._at_typical.sum(axis=0)

    def shares(self, point: Floats, features: Ints, coef: Floats) -> Floats:
        moved = np.flatnonzero(point != self.typical)
        before, here, there = self._at_typical[features], point[moved, None], self.typical[moved, None]
        change = (here - there) * (here + there - 2 * self._vectors[moved])
        if len(moved) > len(features):
            change = np.add.reduceat(change, np.searchsorted(self.columns[moved], features))
        q, p = (np.exp(-self._gamma * own).clip(_TINY) for own in (before, before + change))
        coef = coef * np.exp(-self._gamma * (self._whole - before.sum(axis=0)).clip(0))
        nodes, weights = _gauss_legendre(min((len(features) + 1) // 2, _MOST_NODES))
        shares, step = np.zeros(len(features)), _CELLS_AT_ONCE // len(features) + 64
        for first in range(0, len(coef), step):
            some = slice(first, first + step)
            rise = p[:, some] - q[:, some]
            for node, weight in zip(nodes, weights, strict=True):
                factors = rise * node
                factors += q[:, some]
                product = factors.prod(axis=0) * coef[some]
                shares += weight * (np.divide(rise, factors, out=factors) @ product)
        return shares


@cache
def _gauss_legendre(count: int) -> tuple[list[float], list[float]]:
    nodes, weights = np.polynomial.legendre.leggauss(count)
    return ((nodes + 1) / 2).tolist(), (weights / 2).tolist()


class _ByOrders(_Explainer):
    """Any other kernel: the features change one after another, in a few seeded orders."""

    def shares(self, point: Floats, features: Ints, coef: Floats) -> Floats:
        count, random = len(features), np.random.default_rng(0)
        turns = random.permuted(np.tile(np.arange(count), (max(1, min(_ORDERS, 400 // count)), 1)), axis=1)
        turns = np.vstack([turns, count - 1 - turns])  # in which step each feature changes
        place = np.searchsorted(features, self.columns).clip(max=count - 1)
        rows = np.where(turns[:, None, place] < np.arange(count + 1)[:, None], point, self.typical)
        f = self.terms._replace(coef=coef).values(rows.reshape(-1, len(point))).reshape(len(turns), count + 1)
        return np.asarray(np.take_along_axis(np.diff(f), turns, axis=1).mean(axis=0))
