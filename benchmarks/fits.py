"""Cold fits through the public `fit`, against scikit-learn: `python -m benchmarks.fits`."""

from collections.abc import Iterator
from typing import NamedTuple

from sklearn.datasets import load_digits, load_svmlight_file
from sklearn.preprocessing import minmax_scale

from benchmarks.common import (
    PEER_ITERATIONS,
    SHAPES,
    TOL,
    geometric_mean,
    one_thread,
    peer_dual,
    peer_fit,
    points,
    print_table,
    race,
)
from svmplayground import fit
from svmplayground.arrays import Floats, Ints
from tests.paths import PUBLIC_DATA

KERNELS = {"rbf": "RBF", "linear": "Linear", "poly": "Cubic"}
SVMGUIDE1 = PUBLIC_DATA / "svmguide1"  # left out where the public data files are absent


class Result(NamedTuple):
    ours: float
    peer: float
    peer_stopped: bool
    excess: float  # our dual objective over the peer's, less 1

    @property
    def ratio(self) -> float:
        return self.peer / self.ours

    def __str__(self) -> str:
        return f"{'over ' * self.peer_stopped}{self.ratio:,.1f}×"


def measure(X: Floats, y: Ints, kernel: str, C: float, gamma: float | None = None) -> Result:
    """With no γ, ours works out its default inside the timed call, and the peer is given that value."""
    settings = {"kernel": kernel, "C": C, "tol": TOL} | ({"gamma": gamma, "scale": "none"} if gamma else {})
    report = fit(X, y, **settings).report()
    gamma = report["params"].get("gamma", 1.0)
    times = race({"ours": lambda: fit(X, y, **settings), "peer": peer_fit(X, y, kernel, C, gamma)})
    (ours, _), (seconds, peer) = times["ours"], times["peer"]
    dual, primal = (sum(machine[key] for machine in report["machines"]) for key in ("dual", "primal"))
    excess = dual / peer_dual(peer, gamma) - 1
    if report["status"] != "converged" or primal - dual > TOL * primal or excess < -TOL:
        raise AssertionError(f"{settings}: {report['status']}, {primal=}, {dual=}, {excess=}")
    return Result(ours, seconds, int(peer.n_iter_.max()) >= PEER_ITERATIONS, excess)


def _planar(
    size: int, settings: list[tuple[str, float]], shapes: list[str], ratios: dict[str, list[float]]
) -> Iterator[list[str]]:
    for kernel, C in settings:
        results = {shape: measure(*points(shape, size), kernel, C) for shape in shapes}
        ratios.setdefault(kernel, []).extend([result.ratio for result in results.values()])
        first = results[shapes[0]]
        yield [
            f"{KERNELS[kernel]}, C = {C:g}, n = {size:,}",
            f"{first.ours * 1e3:.2f} / {first.peer * 1e3:,.1f}",
            *(str(results.get(shape, "")) for shape in SHAPES),
            f"{max((result.excess for result in results.values()), key=abs):+.0e}",
        ]


def _planar_rows() -> Iterator[list[str]]:
    usual = [(kernel, C) for kernel in KERNELS for C in (1.0, 100.0)]
    ratios: dict[str, list[float]] = {}
    yield from _planar(200, usual, list(SHAPES), {})
    yield from _planar(2000, usual, list(SHAPES), ratios)
    yield from _planar(20_000, usual[:2], list(SHAPES)[:3], ratios)
    yield [f"RBF, n ≥ 2,000, geometric mean: {geometric_mean(ratios['rbf']):.1f}×", *[""] * (len(SHAPES) + 2)]
    yield from _planar(2000, [("linear", 1e4), ("poly", 1e4)], ["moons", "blobs"], {})


def _table_rows() -> Iterator[list[str]]:
    X, y = load_digits(return_X_y=True)
    cases = [("Digits, unscaled, C = 10, γ = 0.001", X, y, 10.0, 1e-3)]
    if SVMGUIDE1.exists():
        sparse, y = load_svmlight_file(SVMGUIDE1)
        X = sparse.toarray()
        cases += [
            ("svmguide1, unscaled, γ = 0.25", X, y, 1.0, 0.25),
            ("svmguide1, scaled, C = 2, γ = 2", minmax_scale(X, (-1, 1)), y, 2.0, 2.0),
        ]
    for name, X, y, C, gamma in cases:
        result = measure(X.copy(order="C"), y, "rbf", C, gamma)
        times = f"{result.ours * 1e3:.1f} / {result.peer * 1e3:.1f}"
        yield [name, times, str(result), f"{result.excess:+.0e}"]


def run() -> None:
    checks = ["Our dual over scikit-learn's"]
    with one_thread():
        header = ["Fit", "Moons, ms: ours / peer", *map(str.capitalize, SHAPES), *checks]
        print_table("Cold fits in two dimensions", header, _planar_rows())
        print_table("Cold RBF fits of tables", ["Fit", "ms: ours / peer", "Ratio", *checks], _table_rows())


if __name__ == "__main__":
    run()
