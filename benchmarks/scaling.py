"""A cold RBF fit, and predicting 1,000 rows, as the data grows: `python -m benchmarks.scaling`.

Each size runs in a process of its own, whose peak resident memory includes Python and the libraries, scikit-learn too.
"""

import multiprocessing
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

from threadpoolctl import threadpool_limits

from benchmarks.common import TOL, points, print_table, race, table
from svmplayground import fit
from svmplayground.svm.base import parallel
from svmplayground.svm.startup.warmup import warm_up

# Rows, columns and classes. Each group starts from a base and takes one of the three ten times over.
SHAPES = [
    *((rows, 2, 2) for rows in (1000, 10_000, 100_000)),
    (2000, 50, 10),
    (20_000, 50, 10),
    (2000, 500, 10),
    (2000, 50, 100),
    (5000, 500, 100),
]


def _peak_megabytes() -> float:
    if sys.platform == "win32":
        return float("nan")
    import resource

    if sys.platform == "linux":  # getrusage would report the parent's peak where that is higher
        from pathlib import Path

        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def _measure(rows: int, columns: int, classes: int) -> list[str]:
    X, y = points("moons", rows) if columns == 2 else table(rows, columns, classes)
    with threadpool_limits(1), parallel.one_thread():
        warm_up()
        before, start = _peak_megabytes(), time.perf_counter()
        model = fit(X, y, tol=TOL)
        seconds, peak = time.perf_counter() - start, _peak_megabytes()
        if seconds < 1:
            seconds = race({"fit": lambda: fit(X, y, tol=TOL)}, 1.0)["fit"][0]
        predicting = race({"predict": lambda: model.predict(X[:1000])})["predict"][0]
    if model.status != "converged":
        raise AssertionError(f"{rows} × {columns}, {classes} classes: {model.status}")
    figures = [f"{model.report()['n_support']:,}", f"{seconds * 1e3:,.1f}", f"{predicting * 1e3:,.1f}"]
    return [f"{rows:,} × {columns}, {classes}", *figures, f"{peak:.0f}", f"{peak - before:.0f}"]


def _rows() -> Iterator[list[str]]:
    for shape in SHAPES:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            yield process.submit(_measure, *shape).result()


def run() -> None:
    header = [
        "Rows × columns, classes",
        "Support vectors",
        "Fit, ms",
        "Predict, ms",
        "Peak MB",
        "Of which the fit",
    ]
    print_table("Growth", header, _rows())


if __name__ == "__main__":
    run()
