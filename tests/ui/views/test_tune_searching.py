from svmplayground.scene.samples import sample_scene
from svmplayground.svm.evaluation import tuning
from svmplayground.svm.evaluation.folds import folds_for
from svmplayground.ui.views.tune.searching import Searching
from svmplayground.work.runner import Job


def test_standing_aside_resumes_at_the_unfinished_rows_with_the_same_result(monkeypatch):
    problem, whole = sample_scene("moons", size=40, noise=1.0).problem, tuning.search
    searching, rows_asked, seen = Searching(problem), [], []

    def search(problem, grid, *rest):
        rows_asked.append(len(grid.gammas))
        return whole(problem, grid, *rest, workers=1)

    def on_cell(cell):
        seen.append(cell)
        if len(seen) == 25:
            searching.wait_for_quiet()

    monkeypatch.setattr("svmplayground.ui.views.tune.searching.search", search)
    found = searching.run(Job(), lambda grid: None, on_cell)
    assert rows_asked == [9, 7]
    assert found[:3] == whole(problem, tuning.default_grid(problem), folds_for(problem))[:3]
