"""What the solver's benchmarks share: data, peers, timing and tables."""

import math
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import combinations
from typing import Any

import numpy as np
from sklearn.datasets import make_classification
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.preprocessing import scale
from sklearn.svm import SVC
from threadpoolctl import threadpool_info, threadpool_limits

from svmplayground.arrays import Floats, Ints
from svmplayground.scene.samples import generate
from svmplayground.svm.base import parallel

TOL = 1e-3
# A peer that has not finished by then is stopped, and the ratio is a lower bound.
PEER_ITERATIONS = 500_000

# Each is one of the bundled samples and its noise.
SHAPES = {
    "moons": ("moons", 0.9),
    "clean moons": ("moons", 0.45),
    "circles": ("circles", 0.7),
    "blobs": ("overlap", 1.2),
    "xor": ("xor", 1.2),
}


def points(shape: str, size: int) -> tuple[Floats, Ints]:
    """Standardised, in random order."""
    name, noise = SHAPES[shape]
    data, order = generate(name, 0, size, noise), np.random.default_rng(0).permutation(size)
    return ((data.X - data.X.mean(axis=0)) / data.X.std(axis=0))[order], data.y[order].astype(np.int64)


def table(rows: int, columns: int, classes: int) -> tuple[Floats, Ints]:
    """Standardised. A quarter of the columns tell the classes apart, and at least twelve."""
    X, y = make_classification(
        rows,
        columns,
        n_informative=min(columns, max(12, columns // 4)),
        n_redundant=0,
        n_classes=classes,
        n_clusters_per_class=2 if classes == 2 else 1,
        random_state=1,
    )
    return np.ascontiguousarray(scale(X)), y


def blas_kernel() -> str:
    pools = [pool for pool in threadpool_info() if pool["user_api"] == "blas"]
    return ", ".join(sorted({f"{pool['internal_api']} {pool.get('architecture', '')}" for pool in pools}))


@cache
def peer_classes() -> dict[str, Any]:
    try:
        import daal4py
        from sklearnex.svm import SVC as IntelSVC
    except ImportError:
        return {"scikit-learn": SVC}
    daal4py.daalinit(1)
    return {"scikit-learn": SVC, "intelex": IntelSVC}


def peer_fit(X: Floats, y: Ints, kernel: str, C: float, gamma: float) -> Callable[[], Any]:
    settings = {"kernel": kernel, "C": C, "gamma": gamma, "coef0": 1, "tol": TOL, "max_iter": PEER_ITERATIONS}
    return lambda: SVC(**settings).fit(X, y)


@contextmanager
def one_thread() -> Iterator[None]:
    peer_classes()  # loaded first, so that their thread pools are limited too
    with threadpool_limits(1), parallel.one_thread(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="sklearn|onedal|daal4py")
        yield


def race(runners: dict[str, Callable[[], Any]], seconds: float = 0.15) -> dict[str, tuple[float, Any]]:
    """Each runner's best time and its result. They take turns, and each runs for about `seconds` in all."""
    best: dict[str, tuple[float, Any]] = {}
    spent = dict.fromkeys(runners, 0.0)
    for turn in range(1, 6):
        for name, run in runners.items():
            while spent[name] < seconds * turn / 5:
                start = time.perf_counter()
                result = run()
                took = time.perf_counter() - start
                spent[name] += took
                if name not in best or took < best[name][0]:
                    best[name] = took, result
    return best


def peer_dual(peer: Any, gamma: float) -> float:
    """The dual objectives of a fitted peer's machines, summed."""
    ends = np.cumsum(peer.n_support_)
    members = [slice(end - count, end) for end, count in zip(ends, peer.n_support_, strict=True)]
    vectors, coef, dual = np.asarray(peer.support_vectors_), np.asarray(peer.dual_coef_), 0.0
    for i, j in combinations(range(len(members)), 2):
        a = np.concatenate([coef[j - 1, members[i]], coef[i, members[j]]])
        own = np.vstack([vectors[members[i]], vectors[members[j]]])
        gram = pairwise_kernels(own, metric=peer.kernel, filter_params=True, gamma=gamma, coef0=1, degree=3)
        dual += np.abs(a).sum() - a @ gram @ a / 2
    return float(dual)


def geometric_mean(ratios: Iterable[float]) -> float:
    return math.exp(np.mean(np.log(list(ratios))))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
