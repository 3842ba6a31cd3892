"""Cold fits of regression, outliers and ν, through the public `fit`: `python -m benchmarks.family`."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sklearn.svm import SVR, NuSVC, OneClassSVM

from benchmarks.common import TOL, geometric_mean, one_thread, points, print_table, race
from svmplayground import fit

SIZES = (2000, 6000, 20_000)
# Both stop at TOL, so f differs a little. This is a share of its range.
AGREEMENT = 0.01


class Case(NamedTuple):
    X: Any
    y: Any
    settings: dict[str, Any]
    peer: Any
    peer_f: str = "decision_function"


def _regression(features: int, size: int) -> Case:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(size, features))
    y = np.sin(2 * X[:, 0]) + X[:, -1] ** 2 / 3 + rng.normal(0, 0.3, size)
    return Case(X, y, {"task": "regress"}, SVR(C=y.std(), epsilon=y.std() / 10, tol=TOL * y.std()), "predict")


def _outliers(shape: str, size: int) -> Case:
    return Case(points(shape, size)[0], None, {"task": "outliers"}, OneClassSVM(nu=0.1, tol=TOL))


def _nu(shape: str, nu: float, size: int) -> Case:
    return Case(*points(shape, size), {"nu": nu}, NuSVC(nu=nu, tol=TOL))


CASES: dict[str, dict[str, Callable[[int], Case]]] = {
    "Regression": {"one feature": partial(_regression, 1), "two features": partial(_regression, 2)},
    "Outliers, ν = 0.1": {shape: partial(_outliers, shape) for shape in ("moons", "blobs")},
    "ν": {"moons, 0.3": partial(_nu, "moons", 0.3), "circles, 0.5": partial(_nu, "circles", 0.5)},
}


def _measured(case: Case) -> tuple[float, float, float]:
    """The ratio, our seconds, and the largest difference in f as a share of its range."""
    X, y, gamma = case.X, case.y, 1 / case.X.shape[1]
    ours = partial(fit, X, y, gamma=gamma, scale="none", tol=TOL, **case.settings)
    times = race({"ours": ours, "peer": partial(case.peer.set_params(gamma=gamma).fit, X, y)})
    (seconds, model), (peer_seconds, peer) = times["ours"], times["peer"]
    expected = getattr(peer, case.peer_f)(X[:1000])
    difference = np.abs(model.decision_function(X[:1000]) - expected).max() / np.ptp(expected)
    return peer_seconds / seconds, seconds, float(difference) if model.status == "converged" else np.inf


def _rows(disagreements: list[str]) -> Iterator[list[str]]:
    for task, cases in CASES.items():
        ratios = []
        for name, case in cases.items():
            own, times, differences = zip(*(_measured(case(size)) for size in SIZES), strict=True)
            ratios += own
            if not (worst := np.max(differences)) <= AGREEMENT:
                disagreements.append(f"{task}: {name}")
            cells = [f"{ratio:.1f}× ({took * 1e3:,.0f} ms)" for ratio, took in zip(own, times, strict=True)]
            yield [f"{task}: {name}", *cells, f"{worst:.0e}"]
        yield [f"Geometric mean: {geometric_mean(ratios):.1f}×", *[""] * (len(SIZES) + 1)]


def run() -> None:
    disagreements: list[str] = []
    header = ["Task", *(f"n = {size:,}" for size in SIZES), "Difference in f, of its range"]
    with one_thread():
        _measured(_nu("moons", 0.5, 2000))  # loads compiled code
        print_table("RBF against scikit-learn, one thread each", header, _rows(disagreements))
    if disagreements:
        sys.exit(f"Our f is not scikit-learn's in: {'; '.join(disagreements)}.")


if __name__ == "__main__":
    run()
