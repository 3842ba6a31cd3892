"""Time and peak memory of a cold RBF fit as the data grows: `python -m benchmarks.scaling`.

Each size runs in a process of its own, whose peak resident memory includes Python and the libraries.
"""

import multiprocessing
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor

from benchmarks.common import TOL, one_thread, peer_fits, points, print_table, race
from svmplayground import fit

SIZES = (200, 2000, 20_000, 100_000)
LARGEST_FOR_PEERS = 20_000  # they take a minute at 100,000
MEMORY_TARGET = 1000  # MB


def _peak_megabytes() -> float:
    if sys.platform == "win32":
        return float("nan")
    import resource

    if sys.platform == "linux":  # getrusage would report the parent's peak where that is higher
        from pathlib import Path

        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def _ours(size: int, C: float) -> tuple[float, float, float, int]:
    X, y = points("moons", size)
    with one_thread():
        fit(*points("moons", 2000), kernel="poly", C=100)  # loads the compiled code
        before = _peak_megabytes()
        seconds, model = race({"ours": lambda: fit(X, y, C=C, tol=TOL)})["ours"]
    if model.status != "converged":
        raise AssertionError(f"n = {size}, C = {C}: {model.status}")
    return seconds, before, _peak_megabytes(), model.report()["n_support"]


def _rows() -> Iterator[list[str]]:
    for size, C in [*((size, 1.0) for size in SIZES), (SIZES[-1], 100.0)]:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            seconds, before, peak, vectors = process.submit(_ours, size, C).result()
        ratio = ""
        if size <= LARGEST_FOR_PEERS:
            peers = race(peer_fits(*points("moons", size), "rbf", C, 0.5))
            ratio = f"{min(took for took, _ in peers.values()) / seconds:.1f}×"
        verdict = "met" if peak < MEMORY_TARGET else "**missed**" if peak >= MEMORY_TARGET else "not measured"
        yield [
            *(f"{size:,}", f"{C:g}", f"{vectors:,}", f"{seconds * 1e3:,.2f}", ratio),
            *(f"{peak:.0f}", f"{peak - before:.0f}", f"under {MEMORY_TARGET:,} MB", verdict),
        ]


def run() -> None:
    header = ["Points", "C", "Support vectors", "ms", "Ratio", "Peak MB", "Of which the fit", "Target", ""]
    with one_thread():
        print_table("Growth (RBF, noisy moons)", header, _rows())


if __name__ == "__main__":
    run()
