from itertools import pairwise

from svmplayground.formats.report.page import Illustration, report_bytes
from svmplayground.pipeline.preparing import prepare
from svmplayground.pipeline.recipe import Recipe
from svmplayground.pipeline.steps import studied
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.scene import Scene
from svmplayground.svm.models.params import Params
from tests.pages import Page


def test_the_page_gives_w_for_each_term(tmp_path):
    data = Dataset.of([[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, 0, 0], ("no", "yes"), ("age", "pay"))
    scene = Scene.of(data, Params("map", map="x1, 2*x1*x2", tol=1e-8))
    study, path = studied(prepare(scene, Recipe())), tmp_path / "report.html"
    path.write_bytes(report_bytes(study, Illustration(b"", b"", ["red"]), ["train"]))
    page = Page(path)
    assert "yes vs no" in page.texts  # a higher f favours the class named first
    assert page.after("2*x1*x2", 1) == ["0.5"]
    assert ["map", "x1, 2*x1*x2"] in map(list, pairwise(page.texts))
    assert page.after("In the formula", 1) == ["x1 is age, x2 is pay"]
