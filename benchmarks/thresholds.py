"""A fit just under and just over each size at which the solver changes its method."""

from collections.abc import Iterator
from typing import Any

from benchmarks.common import one_thread, print_table, race, table
from svmplayground import fit
from svmplayground.svm.startup.warmup import warm_up

LINEAR, TYPED = {"kernel": "linear"}, {"formula": "exp(-gamma*dist)"}
# What changes, the settings, and rows × columns and classes on each side.
THRESHOLDS: list[tuple[str, dict[str, Any], tuple[int, int, int], tuple[int, int, int]]] = [
    ("float32", {}, (399, 20, 2), (400, 20, 2)),
    ("float32, by columns", {"C": 20}, (3000, 7, 2), (3000, 8, 2)),
    ("Looking ahead", {}, (3000, 11, 2), (3000, 12, 2)),
    ("Machines in batches", {}, (2690, 20, 3), (2710, 20, 3)),
    ("A stored Gram matrix", {}, (5800, 200, 20), (5801, 200, 20)),
    ("A stored matrix, typed kernel", TYPED, (5800, 4, 2), (5801, 4, 2)),
    ("The same at C = 100", TYPED | {"C": 100}, (5800, 4, 2), (5801, 4, 2)),
    ("Working with w", LINEAR, (299, 20, 2), (300, 20, 2)),
    ("Working with w, by columns", LINEAR, (5000, 7, 2), (5000, 8, 2)),
    ("Working with w, few columns", LINEAR, (20_000, 4, 2), (20_001, 4, 2)),
    ("Newton's method or SMO", LINEAR, (1000, 500, 2), (1000, 501, 2)),
]


def _rows() -> Iterator[list[str]]:
    for name, settings, *shapes in THRESHOLDS:
        X, y = table(*map(max, *shapes))
        sides = {str(shape): (X[: shape[0], : shape[1]].copy(), y[: shape[0]]) for shape in shapes}
        times = race({key: lambda own=own: fit(*own, **settings) for key, own in sides.items()})  # noqa: B023
        under, over = (seconds for seconds, _ in times.values())
        yield [name, " to ".join(sides), f"{under * 1e3:,.1f}", f"{over / under:.2f}×"]


def run() -> None:
    warm_up()
    with one_thread():
        print_table("Across each threshold", ["Change", "Shapes", "ms under it", "Time over it"], _rows())


if __name__ == "__main__":
    run()
