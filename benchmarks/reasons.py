"""What honesty costs: one row's reasons against a frame, and the search's estimate against the search."""

import time

import numpy as np

from svmplayground import fit
from svmplayground.scene.samples import sample_scene
from svmplayground.svm.evaluation.folds import folds_for
from svmplayground.svm.evaluation.metrics import ACCURACY, AUC
from svmplayground.svm.evaluation.tuning import Searcher, default_grid


def seconds(work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def run() -> None:
    random = np.random.default_rng(0)
    X = random.standard_normal((3200, 30))
    model = fit(X, random.integers(2, size=len(X)))
    each = np.median([seconds(lambda at=at: model.explain(X[at : at + 1])) for at in range(30)])
    print(
        f"One row of 30 features and {model.report()['n_support']:,} support vectors: {60 * each:.2f} frames.\n"
    )
    print("| Search | Metric | Seconds | The estimate adds |\n|---|---|---:|---:|")
    for scene in (sample_scene("penguins"), sample_scene("moons", size=3000, noise=0.7)):
        for metric in (ACCURACY, AUC):
            searcher = Searcher(scene.problem, default_grid(scene.problem), folds_for(scene.problem), metric)
            whole, estimate = seconds(searcher.run), seconds(searcher.result)
            print(
                f"| {scene.title}, {len(scene.data):,} rows | {metric.title} | {whole:.2f} | {estimate / whole:.1%} |"
            )


if __name__ == "__main__":
    run()
