"""The C × γ search against scikit-learn's GridSearchCV, on the same grid, folds and cores.

python -m benchmarks.tuning [FILE]...    tables to search; by default two samples, and 20,000 rows of noise
"""

import sys
import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.model_selection import GridSearchCV, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmplayground.pipeline.preparing import scene_of_table
from svmplayground.pipeline.recipe import Recipe
from svmplayground.scene.samples import sample_scene
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.parallel import usable_cores
from svmplayground.svm.evaluation.folds import folds_for, stratified_folds
from svmplayground.svm.evaluation.paths import Progress
from svmplayground.svm.evaluation.tuning import Grid, default_grid
from svmplayground.svm.models.params import Params
from svmplayground.svm.startup.warmup import warm_up
from svmplayground.svm.training.problem import Problem
from svmplayground.tables.readers.files import read_table
from tests.svm.evaluation.on_arrays import whole_search

PARAMS = Params(scale="standard")
CORES = min(usable_cores(), 8)  # the most that the search will use


def ours(scene: Scene, grid: Grid) -> list[float | None]:
    """None for a cell that the search skips. One that fails scores 0."""
    problem = scene.with_params(scale="standard").problem
    result = whole_search(problem, grid, folds_for(problem), workers=CORES)
    cells = sorted(result.cells, key=lambda cell: (cell.C, cell.gamma))
    return [None if cell.skipped else cell.score or 0.0 for cell in cells]


def theirs(scene: Scene, grid: Grid) -> list[float]:
    problem = scene.problem
    folds = PredefinedSplit(stratified_folds(problem.y, problem.classes).of_row)
    settings = {"svc__C": grid.Cs, "svc__gamma": grid.gammas}
    peer = GridSearchCV(make_pipeline(StandardScaler(), SVC()), settings, cv=folds, n_jobs=CORES, refit=False)
    return list(peer.fit(problem.X, problem.y).cv_results_["mean_test_score"])


def compare(scene: Scene) -> str:
    grid = default_grid(scene.with_params(scale="standard").problem)
    seconds, scores = [], []
    for contender in (ours, theirs):
        contender(scene, Grid(grid.Cs[:2], grid.gammas[:2]))  # loads compiled code, and starts the processes
        start = time.perf_counter()
        scores.append(contender(scene, grid))
        seconds.append(time.perf_counter() - start)
    scored = [(own, peer) for own, peer in zip(*scores, strict=True) if own is not None]
    gap, cells = max(abs(own - peer) for own, peer in scored), f"{len(scored)} of {grid.size}"
    best = f"{max(own for own, _ in scored):.2%} / {max(scores[1]):.2%}"
    times = f"{seconds[0]:.2f} | {seconds[1]:.2f} | {seconds[1] / seconds[0]:.1f}×"
    return f"| {scene.title} | {len(scene.data):,} | {cells} | {times} | {best} | {gap:.2%} |"


def on_noise(rows: int = 20_000) -> str:
    """Random labels, where large C and γ cost the most. GridSearchCV is not run on them."""
    random = np.random.default_rng(0)
    X, y, classes = random.standard_normal((rows, 5)), random.integers(0, 2, rows), ("a", "b")
    problem = Problem.of(X, y, classes, PARAMS)
    warm_up()
    start, cpu = time.perf_counter(), time.process_time()
    reached, scored = {0: start}, []

    def note(progress: Progress) -> None:
        reached.setdefault(
            round(1000 * progress.share), time.perf_counter()
        )  # the bar shows tenths of a percent

    result = whole_search(
        problem,
        default_grid(problem),
        folds_for(problem),
        workers=CORES,
        on_progress=note,
        on_cell=lambda _: scored.append(time.perf_counter()),
    )
    seconds, still = time.perf_counter() - start, np.diff(list(reached.values())).max()
    times = f"{seconds:.1f} | {time.process_time() - cpu:.1f} | {scored[0] - start:.1f} | {still:.1f}"
    skipped = sum(cell.skipped for cell in result.cells)
    return f"| Noise | {rows:,} × 5 | {skipped} of {result.grid.size} | {times} |"


def run(files: Sequence[str] = ()) -> None:
    scenes = [scene_of_table(read_table(name), Recipe()) for name in files]
    samples = [
        replace(sample_scene("moons", size=3000, noise=0.7), title="Noisy moons"),
        sample_scene("penguins"),
    ]
    print("| Data | Rows | Cells scored | Seconds | Peer | Faster | Best: ours / peer | Largest gap |")
    print("|---|---:|---:|---:|---:|---:|---:|---:|")
    for scene in scenes or samples:
        print(compare(scene), flush=True)
    if not files:
        print(
            "\n| Data | Shape | Cells skipped | Seconds | CPU seconds | First cell, s | Longest still bar, s |"
        )
        print("|---|---:|---:|---:|---:|---:|---:|")
        print(on_noise(), flush=True)
    print(f"\nRBF kernel, 5 folds with the columns standardised in each, {CORES} cores.")


if __name__ == "__main__":
    run(sys.argv[1:])
