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
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from svmplayground.arrays import Floats, Ints
from svmplayground.scene.samples import generate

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


@cache
def _peer_classes() -> dict[str, Any]:
    try:
        import daal4py
        from sklearnex.svm import SVC as IntelSVC
    except ImportError:
        return {"scikit-learn": SVC}
    daal4py.daalinit(1)
    return {"scikit-learn": SVC, "intelex": IntelSVC}


def peer_fits(X: Floats, y: Ints, kernel: str, C: float, gamma: float) -> dict[str, Callable[[], Any]]:
    """The peers that are in the running. intelex can take minutes, so it drops out once it is clearly behind."""

    def fitter(name: str, iterations: int) -> Callable[[], Any]:
        settings = {"kernel": kernel, "C": C, "gamma": gamma, "coef0": 1, "tol": TOL, "max_iter": iterations}
        return lambda: _peer_classes()[name](**settings).fit(X, y)

    peers = {"scikit-learn": fitter("scikit-learn", PEER_ITERATIONS)}
    if "intelex" in _peer_classes():
        to_beat, rounds = race(peers, 0.01)["scikit-learn"][0], 4  # its iterations are whole working sets
        while True:
            took, result = race({"intelex": fitter("intelex", rounds)}, 0.01)["intelex"]
            if np.max(result.n_iter_) < rounds:
                return peers | {"intelex": fitter("intelex", PEER_ITERATIONS)}
            if took > 1.2 * to_beat:
                break
            rounds = max(2 * rounds, math.ceil(1.5 * rounds * to_beat / took))
    return peers


@contextmanager
def one_thread() -> Iterator[None]:
    _peer_classes()  # loaded first, so that their thread pools are limited too
    with threadpool_limits(1), warnings.catch_warnings():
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


def against(ratio: float, target: float) -> list[str]:
    return [f"{target:g}×", "met" if ratio >= target else "**missed**"]


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
