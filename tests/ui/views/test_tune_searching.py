from svmplayground.scene.samples import sample_scene
from svmplayground.svm.evaluation.folds import folds_for
from svmplayground.svm.evaluation.tuning import Searcher, default_grid
from svmplayground.ui.views.tune.searching import Searching
from svmplayground.work.runner import Job


def test_standing_aside_resumes_at_the_unfinished_rows_with_the_same_result(monkeypatch):
    problem, run_rows = sample_scene("moons", size=40, noise=1.0).problem, Searcher._run
    whole = Searcher(problem, default_grid(problem), folds_for(problem))
    whole.run()
    searching, rows_asked, seen = Searching(problem), [], []

    def on_one_worker(searcher, rows, *rest):
        rows_asked.append(len(rows))
        run_rows(searcher, rows, *rest[:-1], 1)

    def on_cell(cell):
        seen.append(cell)
        if len(seen) == 25:
            searching.wait_for_quiet()

    monkeypatch.setattr(Searcher, "_run", on_one_worker)
    found = searching.run(Job(), lambda grid: None, on_cell)
    assert rows_asked == [9, 7]
    assert found[:3] == whole.result()[:3]
