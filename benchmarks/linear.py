"""Linear machines against LIBLINEAR and ReHLine: `python -m benchmarks.linear`."""

from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import Any

import numpy as np
from sklearn.svm import LinearSVC

from benchmarks.common import TOL, geometric_mean, one_thread, print_table, race, table
from svmplayground import fit
from svmplayground.arrays import Floats

SHAPES = [
    (5000, 50, 1.0),
    (50_000, 50, 1.0),
    (200_000, 50, 1.0),
    (400_000, 50, 1.0),
    (10_000, 500, 1.0),
    (3000, 5000, 1.0),
    (20_000, 200, 0.01),
    (1_000_000, 30, 1.0),
]
POWERS = {"hinge": 1, "squared": 2}
PEER_LOSSES = {"hinge": "hinge", "squared": "squared_hinge"}


def primal(X: Any, sign: Floats, w: Floats, b: float, C: float, loss: str) -> float:
    return float(w @ w / 2 + C * (np.maximum(1 - sign * (X @ w + b), 0) ** POWERS[loss]).sum())


def certified(model: Any, X: Any, sign: Floats, C: float, loss: str) -> float:
    """Return our primal, once numpy has checked the KKT conditions from the multipliers alone."""
    machine, alpha = model.report()["machines"][0], np.zeros(len(sign))
    alpha[machine["support"]] = machine["alpha"]
    w, ridge, bound = (alpha * sign) @ X, *((0, C) if loss == "hinge" else (0.5 / C, np.inf))
    excess = sign * (X @ w + machine["b"]) - 1 + ridge * alpha
    violation = max(excess[alpha > 0].max(), -excess[alpha < bound].min(), abs(sign @ alpha))
    if not violation <= TOL:
        raise AssertionError(f"{X.shape}, {loss}: {violation=}")
    return primal(X, sign, w, machine["b"], C, loss)


def _runners(X: Floats, sign: Floats, C: float, loss: str) -> dict[str, Callable[[], Any]]:
    runners: dict[str, Callable[[], Any]] = {
        "ours": lambda: fit(X, sign, kernel="linear", C=C, loss=loss, scale="none", tol=TOL),
        "LinearSVC": lambda: LinearSVC(C=C, loss=PEER_LOSSES[loss], random_state=0).fit(X, sign),
    }
    if loss == "hinge" and find_spec("rehline"):
        from rehline import plq_Ridge_Classifier

        runners["ReHLine"] = lambda: plq_Ridge_Classifier({"name": "svm"}, C=C).fit(X, sign)
    return runners


def _rows(loss: str) -> Iterator[list[str]]:
    ratios = []
    for count, columns, C in SHAPES:
        X, y = table(count, columns, 2)
        sign = 2.0 * y - 1
        times = race(_runners(X, sign, C, loss), 0.5)
        (seconds, ours), (peer_seconds, peer) = times["ours"], times["LinearSVC"]
        theirs = primal(X, sign, peer.coef_[0], peer.intercept_[0], C, loss)
        ratios.append(peer_seconds / seconds)
        yield [
            f"{count:,} × {columns:,}, {C:g}",
            f"{seconds:.3f}",
            f"{ratios[-1]:.1f}×",
            f"{times['ReHLine'][0] / seconds:.1f}×" if "ReHLine" in times else "",
            f"{certified(ours, X, sign, C, loss) / theirs - 1:+.0e}",
        ]
    yield ["Geometric mean", "", f"{geometric_mean(ratios):.1f}×", "", ""]


def run() -> None:
    header = [
        "Rows × columns, C",
        "Our seconds",
        "Against LinearSVC",
        "Against ReHLine",
        "Our primal over LinearSVC's",
    ]
    fit(*table(1000, 20, 2), kernel="linear")  # loads the loops
    with one_thread():
        for loss in POWERS:
            print_table(f"{loss}, one thread each", header, _rows(loss))


if __name__ == "__main__":
    run()
