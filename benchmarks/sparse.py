"""Sparse rows like those of texts, against LIBLINEAR and LIBSVM: `python -m benchmarks.sparse`."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.datasets import dump_svmlight_file
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.svm import SVC, LinearSVC

from benchmarks.common import one_thread, print_table, race
from benchmarks.linear import PEER_LOSSES, certified, primal
from svmplayground import fit
from svmplayground.arrays import Floats

COLUMNS, WORDS_A_ROW = 50_000, 70
MEASURED = """
import sys
from svmplayground.cli import main
main(sys.argv[1:])
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def texts(count: int) -> tuple[Any, Floats]:
    """TF-IDF rows of words drawn by Zipf's law, labelled by a hidden linear rule with noise."""
    random = np.random.default_rng(count)
    words = (COLUMNS ** random.random(count * WORDS_A_ROW)).astype(np.int32)
    rows = np.arange(count, dtype=np.int32).repeat(WORDS_A_ROW)
    X = TfidfTransformer().fit_transform(csr_matrix((np.ones(len(words)), (rows, words)), (count, COLUMNS)))
    f = X @ (random.standard_normal(COLUMNS) * (np.arange(COLUMNS) < 3000))
    return X, np.where(f + 0.3 * f.std() * random.standard_normal(count) > np.median(f), 1.0, -1.0)


def _rows(count: int) -> Iterator[list[str]]:
    X, y = texts(count)
    for loss, peer_loss in PEER_LOSSES.items():
        runners = {
            "ours": lambda loss=loss: fit(X, y, kernel="linear", loss=loss),
            "peer": lambda loss=peer_loss: LinearSVC(loss=loss, random_state=0).fit(X, y),
        }
        (seconds, ours), (peer_seconds, peer) = race(runners, 1.5).values()
        excess = (
            certified(ours, X, y, 1.0, loss) / primal(X, y, peer.coef_[0], peer.intercept_[0], 1.0, loss) - 1
        )
        yield [
            f"{count:,}, linear, {loss}",
            f"{seconds:.3f}",
            f"{peer_seconds / seconds:.1f}× LinearSVC",
            f"primal {excess:+.0e}",
        ]
    if count < 10_000:
        (seconds, ours), (peer_seconds, peer) = race(
            {"ours": lambda: fit(X, y, gamma=1), "peer": lambda: SVC(gamma=1).fit(X, y)}, 1.5
        ).values()
        gap = np.abs(ours.decision_function(X[:200]) - peer.decision_function(X[:200])).max()
        yield [
            f"{count:,}, RBF",
            f"{seconds:.3f}",
            f"{peer_seconds / seconds:.1f}× SVC",
            f"f within {gap:.0e}",
        ]


def _peak_megabytes(kernel: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        dump_svmlight_file(*texts(5000), str(path := Path(folder, "rows")), zero_based=False)
        words = [sys.executable, "-c", MEASURED, "train", str(path), "--kernel", kernel]
        return int(subprocess.run(words, capture_output=True, check=True).stdout.split()[-1]) * 1024 / 1e6


def run() -> None:
    fit(*texts(500), kernel="linear")  # loads the loops
    with one_thread():
        rows = (row for count in (5000, 100_000) for row in _rows(count))
        print_table(
            f"{COLUMNS:,} columns, one thread each",
            ["Rows", "Our seconds", "Against", "Beside the peer's"],
            rows,
        )
    for kernel in ("linear", "rbf") if sys.platform == "linux" else ():
        print(f"\nPeak memory of `train` on the 5,000 rows, {kernel}: {_peak_megabytes(kernel):.0f} MB")


if __name__ == "__main__":
    run()
