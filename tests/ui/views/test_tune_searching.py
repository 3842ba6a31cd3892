from svmplayground.scene.samples import sample_scene
from svmplayground.svm.evaluation import tuning
from svmplayground.ui.views.tune.searching import Searching
from svmplayground.work.runner import Job


def test_standing_aside_resumes_at_the_unfinished_rows_with_the_same_result(monkeypatch):
    problem, whole = sample_scene("moons", size=40, noise=1.0).problem, tuning.search
    searching, rows_asked, seen = Searching(problem), [], []

    def search(X, y, classes, params, grid, **hooks):
        rows_asked.append(len(grid.gammas))
        return whole(X, y, classes, params, grid, workers=1, **hooks)

    def on_cell(cell):
        seen.append(cell)
        if len(seen) == 25:
            searching.stand_aside()

    monkeypatch.setattr("svmplayground.ui.views.tune.searching.search", search)
    found = searching.run(Job(), lambda grid: None, on_cell)
    assert rows_asked == [9, 7]
    assert found[:5] == whole(problem.X, problem.y, problem.classes, problem.params)[:5]
