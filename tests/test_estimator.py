import pickle
import subprocess
import sys

import numpy as np
import pytest
from joblib.externals.loky import get_reusable_executor
from sklearn import svm
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from svmplayground.estimator import SVC


def blobs(classes):
    random = np.random.default_rng(classes)
    y = random.choice(classes, 80, p=np.arange(1, classes + 1) / sum(range(classes + 1)))
    return random.standard_normal((80, 4)) + np.eye(4)[y] * 2, np.array(list("dbca"))[y]


@parametrize_with_checks([SVC()])
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_the_defaults_are_scikit_learns():
    assert SVC().get_params().items() <= svm.SVC().get_params().items()


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"gamma": "auto", "class_weight": "balanced"},
        {"kernel": "linear", "class_weight": {"d": 5, "b": 0.5}},
        {"kernel": "poly", "degree": 2, "coef0": 1, "gamma": 0.3, "C": 0.5},
    ],
)
def test_fitted_attributes_match_scikit_learns(classes, settings):
    X, y = blobs(classes)
    ours, theirs = (kind(tol=1e-8, **settings).fit(X, y) for kind in (SVC, svm.SVC))
    for name in ("classes_", "support_", "n_support_", "support_vectors_", "class_weight_"):
        assert np.array_equal(getattr(ours, name), getattr(theirs, name)), name
    assert hasattr(ours, "coef_") == hasattr(theirs, "coef_")
    for name in ("dual_coef_", "intercept_", *["coef_"] * hasattr(theirs, "coef_")):
        assert getattr(ours, name) == pytest.approx(getattr(theirs, name), abs=1e-3), name
    probes = np.random.default_rng(0).standard_normal((50, 4)) * 2
    assert ours.decision_function(probes) == pytest.approx(theirs.decision_function(probes), abs=1e-3)
    assert np.array_equal(ours.predict(probes), theirs.predict(probes))


def test_a_pipeline_is_searched_in_other_processes_and_pickles():
    X, y = blobs(4)
    grid = {"svc__C": [0.1, 10], "svc__gamma": [0.01, 1]}
    ours, theirs = (
        GridSearchCV(make_pipeline(StandardScaler(), kind(tol=1e-6)), grid, cv=3, n_jobs=jobs).fit(X, y)
        for kind, jobs in ((SVC, 2), (svm.SVC, 1))
    )
    get_reusable_executor().shutdown()
    assert ours.cv_results_["mean_test_score"] == pytest.approx(theirs.cv_results_["mean_test_score"])
    assert np.array_equal(pickle.loads(pickle.dumps(ours)).predict(X), theirs.predict(X))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"C": 0}, "C must be"),
        ({"gamma": "variance"}, "scale or auto"),
        ({"kernel": "precomputed"}, "kernel must be"),
        ({"class_weight": {"d": 0}}, "positive"),
        ({"class_weight": "equal"}, "class_weight"),
        ({"kernel": "linear", "C": np.inf}, "No hard margin"),
    ],
)
def test_what_cannot_be_fitted_is_a_value_error(settings, message):
    with pytest.raises(ValueError, match=message):
        SVC(**settings).fit([[0.0], [1.0], [2.0]], ["d", "b", "d"])


def test_without_scikit_learn_the_import_says_what_to_install():
    code = "import sys; sys.modules['sklearn'] = None; import svmplayground.estimator"
    stderr = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert stderr.splitlines()[-1].startswith("ImportError: svmplayground.estimator needs scikit-learn")
