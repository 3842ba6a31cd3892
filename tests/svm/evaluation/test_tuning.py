import threading

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from svmplayground.scene.samples import generate
from svmplayground.svm.base.outcome import Interrupted
from svmplayground.svm.evaluation import paths, tuning
from svmplayground.svm.evaluation.crossval import Fold
from svmplayground.svm.evaluation.folds import stratified_folds
from svmplayground.svm.evaluation.metrics import AUC, BALANCED, F1
from svmplayground.svm.evaluation.paths import Workload
from svmplayground.svm.evaluation.tuning import Cell, Grid, best_cell, default_grid
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.problem import Problem
from tests.svm.evaluation.on_arrays import cross_validate, search
from tests.tables.loading import said

MOONS = generate("moons", size=120, noise=0.9)
PROBLEM = MOONS.X, MOONS.y, MOONS.class_names
SMALL = Grid((0.3, 3.0, 30.0), (0.1, 1.0))


def workers_alive():
    return [thread for thread in threading.enumerate() if thread.name.startswith("search")]


@pytest.mark.parametrize("kernel", ["rbf", "poly", "linear"])
def test_every_cell_agrees_with_scikit_learn(kernel):
    grid = SMALL._replace(gammas=(None,)) if kernel == "linear" else SMALL
    result = search(*PROBLEM, Params(kernel, scale="standard", tol=1e-7), grid, workers=2)
    folds = PredefinedSplit(stratified_folds(*PROBLEM[1:]).of_row)
    assert len(result.cells) == grid.size
    for cell in result.cells:
        peer = make_pipeline(StandardScaler(), SVC(kernel=kernel, coef0=1, tol=1e-7, **cell.changes))
        assert cell.score == pytest.approx(cross_val_score(peer, *PROBLEM[:2], cv=folds).mean())


def test_each_cell_is_reported_once_on_the_callers_thread():
    seen = []
    result = search(*PROBLEM, Params(), SMALL, on_cell=lambda c: seen.append((c, threading.get_ident())))
    assert sorted(seen) == [(cell, threading.get_ident()) for cell in result.cells]


def test_a_solve_that_outlasts_its_patience_is_marked_whatever_the_threads(monkeypatch):
    monkeypatch.setattr(tuning, "_patience", lambda rows, classes: 4)
    random = np.random.default_rng(0)
    problem = random.standard_normal((300, 2)), random.integers(0, 2, 300), ("a", "b")
    grid = Grid((0.01, 1.0, 1e3, 1e6), (0.1, 10.0))
    alone, together = (search(*problem, Params(), grid, workers=count) for count in (1, 8))
    assert (alone[:3], alone.notes) == (together[:3], together.notes)
    assert (alone.answers.ranking == together.answers.ranking).all()
    assert alone.cells[-1].score is None
    assert alone.best.score is not None
    assert "did not converge" in alone.notes[0].sentence


def noise(rows=1200):
    random = np.random.default_rng(0)
    return random.standard_normal((rows, 5)), random.integers(0, 2, rows), ("a", "b")


def test_the_hopeless_corner_is_skipped_whatever_the_threads_and_other_scores_stay(monkeypatch):
    monkeypatch.setattr(paths, "_COSTLY", 0)
    grid = Grid((0.1, 0.3, 1.0, 3.0, 10.0), (0.002, 2.0))
    alone, together = (search(*noise(), Params(), grid, workers=count) for count in (1, 8))
    assert (alone[:3], alone.notes) == (together[:3], together.notes)
    assert (alone.answers.ranking == together.answers.ranking).all()
    skipped = [cell for cell in alone.cells if cell.skipped]
    assert {(cell.gamma, cell.score) for cell in skipped} == {(2.0, None)}
    assert tuple(said(alone.notes)) == (
        f"Skipped the slow settings at which a smaller C already overfits: {len(skipped)} of 10.",
    )
    assert not search(*noise(), Params(class_weight="balanced"), grid).notes
    monkeypatch.setattr(paths, "_COSTLY", np.inf)
    assert set(alone.cells) - set(search(*noise(), Params(), grid).cells) == set(skipped)


def test_chance_scores_from_too_smooth_a_model_skip_nothing(monkeypatch):
    monkeypatch.setattr(paths, "_COSTLY", 0)
    X = noise()[0][:, :2].copy()
    grid = Grid((0.1, 0.3, 1.0, 3.0, 1e5), (0.001,))
    cells = search(X, (X.prod(axis=1) > 0).astype(int), ("a", "b"), Params(), grid).cells
    assert cells[3].score < 0.6
    assert cells[4].score > 0.9


def test_the_usual_gamma_comes_first_and_the_largest_last():
    seen, grid = [], default_grid(Problem.of(*PROBLEM, Params()))._replace(Cs=(1.0,))
    search(*PROBLEM, Params(), grid, on_cell=seen.append, workers=1)
    assert (seen[0].gamma, seen[-1].gamma) == (grid.gammas[4], grid.gammas[-1])


def test_progress_follows_the_work_and_never_falls():
    work = Workload(1, 4, first_guess=10)
    work.spent[0][0], work.ended[0][0] = 100, True
    assert work.progress(5.0) == pytest.approx((0.25, 15.0))
    shares = [0.25]
    for work.spent[0][1] in (50, 100, 1000):  # far past its estimate
        shares.append(work.progress(6.0).share)
    assert (np.diff([*shares, 1]) > 0).all()


def test_nothing_is_chosen_where_nothing_converges():
    result = search(MOONS.X * 1e100, *PROBLEM[1:], Params("poly", scale="none"), SMALL)
    assert result.best is None
    assert [cell.score for cell in result.cells] == [None] * 6


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_the_grid_follows_the_units(kernel):
    params = Params(kernel, scale="none", tol=1e-7)
    metres, millimetres = (search(MOONS.X * unit, *PROBLEM[1:], params) for unit in (1, 1000))
    assert [cell.score for cell in metres.cells] == [cell.score for cell in millimetres.cells]
    assert (default_grid(Problem.of(*PROBLEM, params)).gammas == (None,)) == (kernel == "linear")


@pytest.mark.parametrize("error", [Interrupted, KeyboardInterrupt])
def test_cancelling_stops_solves_that_would_never_end(monkeypatch, error):
    running = threading.Event()

    def endless(self, pause, **changes):
        running.set()
        while True:
            pause()

    def cancel():
        assert running.wait(30)
        raise error

    monkeypatch.setattr(Fold, "train", endless)
    monkeypatch.setattr(tuning, "_patience", lambda rows, classes: 10**15)
    with pytest.raises(error):
        search(*PROBLEM, Params(), pause=cancel, workers=2)
    assert not workers_alive()


def test_a_workers_error_reaches_the_caller(monkeypatch):
    monkeypatch.setattr(Fold, "train", lambda *args, **changes: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        search(*PROBLEM, Params(), workers=2)
    assert not workers_alive()


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ([[0.5, 0.9, 0.5, 0.8, 0.8, 0.8]], (0, 1)),  # accuracy comes first
        ([[0.9, 0.5, 0.9, 0.9, 0.9, 0.5]], (0, 3)),  # then the middle of a plateau
        ([[0.9, 0.9], [0.9, 0.9]], (0, 0)),  # then the smoothest
        ([[0.5, 0.9], [0.9, 0.5]], (1, 0)),  # a small C before a small γ
        ([[None, 0.0]], (0, 1)),
    ],
)
def test_the_best_cell(table, expected):
    cells = [Cell(r, c, 1.0, 1.0, value) for r, row in enumerate(table) for c, value in enumerate(row)]
    assert best_cell(cells)[:2] == best_cell(cells[::-1])[:2] == expected


@pytest.mark.parametrize("metric", [BALANCED, F1, AUC])
@pytest.mark.parametrize("cheap", [0, 10**6])
def test_the_search_maximises_the_chosen_metric(metric, cheap, monkeypatch):
    monkeypatch.setattr("svmplayground.svm.evaluation.tuning._MOST_RANKED_CELLS", cheap)
    result = search(*PROBLEM, Params(tol=1e-7), SMALL, metric=metric)
    again = cross_validate(*PROBLEM, Params(tol=1e-7, **result.best.changes)).answers
    assert result.best.score == max(cell.score for cell in result.cells) == pytest.approx(metric.of(again))
    assert result.answers.predicted.tolist() == again.predicted.tolist()
    assert result.answers.auc == pytest.approx(again.auc)
