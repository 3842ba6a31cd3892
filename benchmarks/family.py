"""Cold fits of regression, outliers and ν: `python -m benchmarks.family`. RBF, with the default settings."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from sklearn.svm import SVR, NuSVC, OneClassSVM

from benchmarks.common import TOL, geometric_mean, one_thread, points, print_table, race
from svmplayground.svm.encoder import Encoder
from svmplayground.svm.params import Params
from svmplayground.svm.train import Trainer

SIZES = (2000, 6000, 20_000)
Case = tuple[Any, Any, dict[str, Any], Any]  # X, y, our settings and the peer


def fit(X, y, **s):
    c = {"regress": (), "outliers": ("o", "i")}.get(s.get("task"), ("a", "b"))
    return Trainer(False).train(X, np.ones(len(X), int) if y is None else y, c, Params(**s), Encoder.none(X.shape[1]))


def _regression(features: int, size: int) -> Case:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(size, features))
    y = np.sin(2 * X[:, 0]) + X[:, -1] ** 2 / 3 + rng.normal(0, 0.3, size)
    settings = {"C": y.std(), "epsilon": y.std() / 10}
    return X, y, {"task": "regress", **settings}, SVR(tol=TOL * y.std(), **settings)


def _outliers(shape: str, size: int) -> Case:
    return points(shape, size)[0], None, {"task": "outliers", "nu": 0.1}, OneClassSVM(nu=0.1, tol=TOL)


def _nu(shape: str, nu: float, size: int) -> Case:
    return *points(shape, size), {"nu": nu}, NuSVC(nu=nu, tol=TOL)


CASES: dict[str, dict[str, Callable[[int], Case]]] = {
    "Regression": {"one feature": lambda n: _regression(1, n), "two": lambda n: _regression(2, n)},
    "Outliers, ν = 0.1": {"moons": lambda n: _outliers("moons", n), "blobs": lambda n: _outliers("blobs", n)},
    "ν": {"moons, 0.3": lambda n: _nu("moons", 0.3, n), "circles, 0.5": lambda n: _nu("circles", 0.5, n)},
}


def _ratio(case: Case) -> tuple[float, float]:
    X, y, settings, peer = case
    peer.set_params(gamma=1 / X.shape[1])
    times = race({"ours": lambda: fit(X, y, gamma=peer.gamma, scale="none", **settings), "peer": lambda: peer.fit(X, y)})
    return times["peer"][0] / times["ours"][0], times["ours"][0]


def _rows() -> Iterator[list[str]]:
    for task, cases in CASES.items():
        ratios = []
        for name, case in cases.items():
            found = [_ratio(case(size)) for size in SIZES]
            ratios += [ratio for ratio, _ in found]
            yield [f"{task}: {name}", *(f"{ratio:.1f}× ({seconds * 1e3:,.0f} ms)" for ratio, seconds in found)]
        yield [f"{task}: geometric mean", f"{geometric_mean(ratios):.1f}×", "", ""]


def run() -> None:
    with one_thread():
        _ratio(_nu("moons", 0.5, 2000))  # loads compiled code
        print_table("Against scikit-learn, one thread each", ["Task", *(f"n = {n:,}" for n in SIZES)], _rows())


if __name__ == "__main__":
    run()
