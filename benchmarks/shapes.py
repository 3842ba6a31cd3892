"""Wide and many-class tables: `python -m benchmarks.shapes`. RBF, with C = 1 and γ = 1/d on standardised columns."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import scale

from benchmarks.common import (
    TOL,
    blas_kernel,
    geometric_mean,
    one_thread,
    peer_classes,
    peer_dual,
    print_table,
    race,
    table,
)
from svmplayground import fit
from svmplayground.arrays import Floats, Ints
from svmplayground.svm.base.parallel import usable_cores

NAMED = {"Breast cancer": load_breast_cancer, "Digits": load_digits}
MADE = [(5000, 20, 2), (8000, 100, 2), (3000, 784, 10), (500, 5000, 2), (20_000, 16, 26), (3000, 200, 100)]
PREDICTED_ROWS, MANY_PREDICTED_ROWS = 1000, 20_000


def _title(shape: tuple[int, int, int]) -> str:
    return "{:,} × {:,}, {}".format(*shape)


def _tables() -> Iterator[tuple[str, Floats, Ints]]:
    for name, load in NAMED.items():
        X, y = load(return_X_y=True)
        yield name, np.ascontiguousarray(scale(X)), y
    for shape in MADE:
        yield _title(shape), *table(*shape)


def _fit(X: Floats, y: Ints) -> Any:
    return fit(X, y, gamma=1 / X.shape[1], scale="none", tol=TOL)


def _kkt_violation(report: dict[str, Any], X: Floats, y: Ints) -> float:
    """The worst of all machines, from the report and scikit-learn's kernel."""
    worst = 0.0
    for machine in report["machines"]:
        positive, support = int(machine["positive"]), np.array(machine["support"])
        rows = np.flatnonzero((y == positive) | (y == int(machine["negative"])))
        sign, alpha = np.where(y == positive, 1.0, -1.0), np.zeros(len(y))
        alpha[support] = machine["alpha"]
        f = rbf_kernel(X[rows], X[support], 1 / X.shape[1]) @ (sign * alpha)[support] + machine["b"]
        excess = sign[rows] * f - 1
        broken = [*excess[alpha[rows] > 0], *-excess[alpha[rows] < 1], abs(sign @ alpha), alpha.max() - 1]
        worst = max(worst, *broken)
    return worst


def _check(name: str, ours: Any, peer: Any, X: Floats, y: Ints, probes: Floats) -> list[str]:
    report = ours.report()
    excess = sum(machine["dual"] for machine in report["machines"]) / peer_dual(peer, 1 / X.shape[1]) - 1
    violation = _kkt_violation(report, X, y)
    # Where labels differ, some machine's f must be near 0, and the two must agree on every other duel.
    f, peer_f = (model.decision_function(probes).reshape(len(probes), -1) for model in (ours, peer))
    gap = np.abs(f - (peer_f if f.shape[1] == 1 else -peer_f)).max()
    clear = np.abs(f).min(axis=1) > gap
    if (
        excess < -1e-5
        or violation > TOL
        or gap > 0.01
        or (ours.predict(probes) != peer.predict(probes))[clear].any()
    ):
        raise AssertionError(f"{name}: {excess=}, {violation=}, {gap=}")
    return [f"{excess:+.0e}", f"{violation:.0e}"]


def _against_peers() -> Iterator[list[str]]:
    ratios: list[list[float]] = []
    for name, X, y in _tables():
        settings = {"gamma": 1 / X.shape[1], "tol": TOL, "decision_function_shape": "ovo"}
        peers = {key: lambda kind=kind: kind(**settings).fit(X, y) for key, kind in peer_classes().items()}  # noqa: B023
        fits = race({"ours": lambda: _fit(X, y)} | peers, 1.5)  # noqa: B023
        probes = X[:PREDICTED_ROWS] + np.random.default_rng(0).normal(0, 0.3, X[:PREDICTED_ROWS].shape)
        predictions = race({key: lambda m=model: m.predict(probes) for key, (_, model) in fits.items()}, 0.4)  # noqa: B023
        ratios.append([times[key][0] / times["ours"][0] for times in (fits, predictions) for key in peers])
        milliseconds = [f"{times['ours'][0] * 1e3:,.1f}" for times in (fits, predictions)]
        checks = _check(name, fits["ours"][1], fits["scikit-learn"][1], X, y, probes)
        yield [name, *(f"{ratio:.1f}×" for ratio in ratios[-1]), " / ".join(milliseconds), *checks]
    yield [
        "Geometric mean",
        *(f"{geometric_mean(column):.1f}×" for column in zip(*ratios, strict=True)),
        "",
        "",
        "",
    ]


def _on_two_cores() -> Iterator[list[str]]:
    def gain(work: Any) -> str:
        def alone() -> Any:
            with one_thread():
                return work()

        times = race({"one": alone, "all": work}, 2.0)
        return f"{times['one'][0] / times['all'][0]:.2f}×"

    for shape in (shape for shape in MADE if shape[2] > 2):
        X, y = table(*shape)
        model, rows = _fit(X, y), np.resize(X, (MANY_PREDICTED_ROWS // (1 + shape[1] // 100), shape[1]))
        yield [_title(shape), gain(lambda: _fit(X, y)), f"{len(rows):,}", gain(lambda: model.predict(rows))]  # noqa: B023


def _file_sizes() -> Iterator[list[str]]:
    for shape in MADE[-2:]:
        model = _fit(*table(*shape))
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, f"model.{suffix}") for suffix in ("json", "onnx")]
            for path in paths:
                model.save(path)
            json, onnx = (path.stat().st_size / 1e6 for path in paths)
        yield [_title(shape), f"{json:.1f}", f"{onnx:.1f}", f"{onnx / json:.2f}"]


def run() -> None:
    print(f"BLAS kernel: {blas_kernel()}")
    header = [f"{work} against {peer}" for work in ("Fit", "Predict") for peer in peer_classes()]
    checks = ["Our ms: fit / predict", "Our dual over scikit-learn's", "KKT violation"]
    with one_thread():
        print_table("One thread each", ["Rows × columns, classes", *header, *checks], _against_peers())
    title = f"{usable_cores()} cores against our own one"
    print_table(title, ["Rows × columns, classes", "Fit", "Rows predicted", "Predict"], _on_two_cores())
    print_table("File sizes", ["Rows × columns, classes", "JSON, MB", "ONNX, MB", "Ratio"], _file_sizes())


if __name__ == "__main__":
    run()
