from svmplayground.formats.report.page import Illustration, Remarks, report_bytes
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.scene import Scene
from svmplayground.scene.study import Study
from svmplayground.svm.evaluation.metrics import ACCURACY
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.trainer import Trainer
from tests.pages import Page


def test_the_page_gives_w_for_each_term(tmp_path):
    data = Dataset.of([[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, 0, 0], ("no", "yes"), ("age", "pay"))
    scene = Scene.of(data, Params("map", map="x1, 2*x1*x2", tol=1e-8))
    study, path = Study(scene, scene.problem.solve(Trainer()), ACCURACY, 0), tmp_path / "report.html"
    path.write_bytes(report_bytes(study, Illustration(b"", ["red"]), Remarks((), (), ["train"])))
    page = Page(path)
    assert "yes vs no" in page.texts  # a higher f favours the class named first
    assert page.after("2*x1*x2", 1) == ["0.5"]
    assert page.after("map", 3)[:2] == ["map", "x1, 2*x1*x2"]
    assert page.after("In the formula", 1) == ["x1 is age, x2 is pay"]
