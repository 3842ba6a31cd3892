"""Time and peak memory of reading a CSV file, as ratios to pandas.read_csv on the same file."""

import tempfile
import timeit
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from svmplayground.pipeline.preparing import scene_of_table
from svmplayground.pipeline.recipe import Recipe
from svmplayground.tables.readers.files import read_table

SIZES = (10_000, 100_000)
FEATURES = 10


def write_sample(path: Path, rows: int) -> None:
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(rows, FEATURES)).round(6)).add_prefix("x")
    frame["label"] = rng.choice(["red", "green", "blue"], rows)
    frame.to_csv(path, index=False)


def load(path: Path) -> object:
    return scene_of_table(read_table(path), Recipe())


def measure(read: Callable[[], object]) -> tuple[float, int]:
    """The best of three times, and the peak bytes. Tracing slows the code, so it has a run of its own."""
    seconds = min(timeit.repeat(read, setup="gc.enable()", number=1, repeat=3))
    tracemalloc.start()
    try:
        read()
        return seconds, tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def run() -> None:
    print("| Rows | Seconds | Time ÷ pandas | Peak MB | Peak memory ÷ pandas |")
    print("|---:|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "sample.csv"
        for rows in SIZES:
            write_sample(path, rows)
            seconds, peak = measure(partial(load, path))
            peer_seconds, peer_peak = measure(partial(pd.read_csv, path))
            time_cells = f"{seconds:.2f} | {seconds / peer_seconds:.1f}"
            print(f"| {rows:,} | {time_cells} | {peak / 1e6:.1f} | {peak / peer_peak:.1f} |")
    print(
        f"\n{FEATURES} features and a text label. Memory is from tracemalloc, which misses pandas' C buffers."
    )


if __name__ == "__main__":
    run()
