"""The solver as WebAssembly, held against the native one and against LIBSVM."""

import json

import numpy as np
import pytest
from sklearn.svm import SVC

from svmplayground.assets import resource
from svmplayground.formats.scene_file import parse_scene
from svmplayground.lessons.facts import PAGE_FACTS, Situation
from svmplayground.phrases import number
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.samples import sample_scene
from svmplayground.scene.scene import Scene
from svmplayground.svm.models.params import Params
from svmplayground.svm.training.trainer import Trainer
from svmplayground.svm.web.build import source_checksum
from svmplayground.ui.theme import DARK, LIGHT
from tests.optimality import case
from tests.paths import CASES
from tests.web.playing import PLAYGROUND, begin, decision, embedded, opened

EXPECTED = json.loads((CASES / "expected.json").read_text("utf-8"))
KERNELS = [
    {"kernel": "linear"},
    {"kernel": "poly", "gamma": 0.2, "degree": 3, "coef0": 1},
    {"kernel": "rbf", "gamma": 0.4},
    {"kernel": "sigmoid", "gamma": 0.002, "coef0": -0.5},
]
KINDS = {
    "two classes": ("overlap", {}),
    "scaled": ("moons", {"scale": "standard"}),
    **{mode: ("five-classes", {"multiclass": mode}) for mode in ("ovo", "ovr", "joint")},
    "regression": ("curve", {}),
    "outliers": ("cloud", {}),
}


@pytest.fixture(scope="module")
def page(browser, tmp_path_factory):
    opened(browser, embedded(sample_scene("moons"), tmp_path_factory.mktemp("web") / "page.html"))
    return browser


def assert_agrees(page):
    """With a cold native solve of whatever the page now holds."""
    problem = parse_scene(page.of(PLAYGROUND, "scene").encode(), "The page's scene").problem
    model = problem.solve(Trainer(warm=False))
    assert model.status == "converged"
    wanted = model.decision(problem.X)
    found = np.reshape(decision(page, problem.X), wanted.shape)
    assert np.abs(found - wanted).max() < 1e-3 * max(1, np.abs(wanted).max())


def test_the_shipped_engine_was_built_from_this_source():
    built = json.loads(resource("playground", "engine.json").read_text("utf-8"))
    assert built["source"] == source_checksum(), "Run: python -m svmplayground.svm.web.build"


@pytest.mark.parametrize("kind", KINDS)
def test_f_agrees_with_the_native_solver_cold_and_after_drags(page, kind):
    (sample, settings), chance = KINDS[kind], np.random.default_rng(len(kind))
    for seed, kernel in enumerate(KERNELS):
        price = {} if kind == "outliers" else {"C": float(10 ** chance.uniform(-1, 1.5))}
        scene = sample_scene(sample, seed, int(chance.integers(20, 200)))
        begin(page, scene.with_params(**kernel, **settings, **price, tol=1e-6))
        assert_agrees(page)
        for _ in range(3):
            at, (right, up) = chance.integers(len(scene.data)), chance.normal(size=2)
            moved = f"own.id === {at} ? {{...own, x: own.x + {right}, y: own.y + {up}}} : own"
            page.of(
                PLAYGROUND, f"store.edit(scene => ({{...scene, points: scene.points.map(own => {moved})}}))"
            )
            assert_agrees(page)


def test_two_thousand_points_agree_with_libsvm(page):
    scene = sample_scene("moons", 3, 2000).with_params(gamma=0.5, C=10, scale="none")
    begin(page, scene)
    peer = SVC(gamma=0.5, C=10, tol=1e-6).fit(scene.data.X, scene.data.y)
    assert decision(page, scene.data.X) == pytest.approx(peer.decision_function(scene.data.X), abs=0.01)


@pytest.mark.parametrize("name", [name for name in EXPECTED if case(name)[0].shape[1] == 2])
def test_the_hard_cases(page, name):
    expected, (X, y) = EXPECTED[name], case(name)
    classes, slots = np.unique(y, return_inverse=True)
    settings = expected["params"] | {"C": float(expected["params"]["C"])}
    begin(page, Scene.of(Dataset.of(X, slots, [*map(str, classes)]), Params(**settings)))
    assert page.of(PLAYGROUND, "facts()")["status"] == expected["status"]
    if "decision" in expected:
        share = expected.get("tolerance", 0.01)
        assert decision(page, X) == pytest.approx(expected["decision"], rel=share, abs=share)


@pytest.mark.parametrize("kind", ["two classes", "ovr", "regression", "outliers"])
def test_a_lessons_facts_are_the_windows(page, kind):
    sample, settings = KINDS[kind]
    scene = sample_scene(sample, 1, 40).with_params(
        **settings, tol=1e-7, kernel="rbf" if kind == "outliers" else "linear"
    )
    begin(page, scene)
    found, wanted = page.of(PLAYGROUND, "facts()"), Situation.solved(scene, scene).read(PAGE_FACTS)
    for name, value in wanted.items():
        is_numeric = isinstance(value, float | tuple)
        assert found.get(name) == (pytest.approx(value, rel=1e-4, abs=1e-5) if is_numeric else value), name


def test_numbers_are_spelt_as_in_the_window(page):
    chance = np.random.default_rng(0)
    values = [
        0.0,
        1.0,
        -0.5,
        100.0,
        999.9,
        12345.0,
        *(chance.normal(size=300) * 10.0 ** chance.integers(-9, 10, 300)),
    ]
    spelt = page.value(f"{json.dumps(values)}.map(customElements.get('{PLAYGROUND}').spelt)")
    assert spelt == [number(float(value)) for value in values]


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=lambda theme: theme.name)
def test_the_colours_are_the_windows(page, theme):
    page.of(PLAYGROUND, f"setAttribute('theme', '{theme.name}')")
    style = f"getComputedStyle(document.querySelector('{PLAYGROUND}'))"
    for name in ("paper", "panel", "ink", "muted", "rule", "accent", "wash", "classes"):
        wanted = " ".join(theme.classes) if name == "classes" else getattr(theme, name)
        assert page.value(f"{style}.getPropertyValue('--{name}')") == wanted.lower()
