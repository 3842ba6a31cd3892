import pickle
import subprocess
import sys

import numpy as np
import pytest
import sklearn.exceptions
import sklearn.svm
from joblib.externals.loky import get_reusable_executor
from scipy import sparse
from sklearn import svm
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks
from sklearn.utils.estimator_checks import parametrize_with_checks

from svmplayground import estimator
from svmplayground.estimator import SVC, SVR, NuSVC, OneClassSVM


def blobs(classes):
    random = np.random.default_rng(classes)
    y = random.choice(classes, 80, p=np.arange(1, classes + 1) / sum(range(classes + 1)))
    return random.standard_normal((80, 4)) + np.eye(4)[y] * 2, np.array(list("dbca"))[y]


def failed_by_scikit_learn_too(estimator):
    reason = "gamma='scale' and the folds count rows, not their weights"
    failed = {f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in ("dense", "sparse")}
    if isinstance(estimator, NuSVC):
        failed["check_class_weight_classifiers"] = "no ν = 0.5 exists under its weights"
    return failed


@pytest.mark.parametrize("kind", [SVC, NuSVC, SVR, OneClassSVM])
def test_scikit_learn_does_fail_the_checks_that_are_excused(kind):
    for name in failed_by_scikit_learn_too(kind()):
        with pytest.raises((AssertionError, ValueError)):
            getattr(estimator_checks, name)(kind.__name__, getattr(svm, kind.__name__)())


@parametrize_with_checks(
    [SVC(), SVC(kernel="precomputed"), SVC(probability=True), NuSVC(), SVR(), OneClassSVM()],
    expected_failed_checks=failed_by_scikit_learn_too,
)
def test_scikit_learns_own_checks(estimator, check):
    check(estimator)


def test_the_defaults_are_scikit_learns():
    theirs = svm.SVC().get_params()
    assert SVC().get_params() == theirs | {"probability": False}
    assert not hasattr(SVC(**theirs).fit(*blobs(2)), "predict_proba")


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"decision_function_shape": "ovo", "shrinking": False, "cache_size": 50},
        {"kernel": lambda A, B: (A @ B.T + 1) ** 2 / 9, "break_ties": True},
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


@pytest.mark.parametrize("kernel", ["rbf", "linear", "precomputed", lambda A, B: (A @ B.T + 1) ** 2 / 99])
@pytest.mark.parametrize("kind", [NuSVC, SVR, OneClassSVM])
def test_the_rest_of_the_family_matches_scikit_learns(kind, kernel):
    X, y = blobs(2)
    y, X = X[:, 0] * X[:, 1] if kind is SVR else y, (X + 1) @ (X + 1).T if kernel == "precomputed" else X + 1
    peer, weights = getattr(svm, kind.__name__), np.random.default_rng(0).uniform(0.5, 2, len(y))
    assert kind().get_params() == peer().get_params() | ({"probability": False} if kind is NuSVC else {})
    ours, theirs = (own(kernel=kernel, tol=1e-8).fit(X, y, weights) for own in (kind, peer))
    assert np.shape(ours.n_iter_) == np.shape(theirs.n_iter_)
    for name in (
        "support_",
        "n_support_",
        "support_vectors_",
        "dual_coef_",
        "intercept_",
        "offset_",
        "coef_",
    ):
        assert hasattr(ours, name) == hasattr(theirs, name), name
        assert getattr(ours, name, 0) == pytest.approx(getattr(theirs, name, 0), abs=2e-3), name
    for name in ("predict", "decision_function", "score_samples"):
        if hasattr(theirs, name):
            assert getattr(ours, name)(X * 1.1) == pytest.approx(getattr(theirs, name)(X * 1.1), abs=2e-3), (
                name
            )


@pytest.mark.parametrize("form", ["dense", "sparse", "precomputed"])
def test_row_weights_with_each_form_of_input(form):
    X, y = blobs(4)
    weights = np.random.default_rng(0).uniform(0.2, 3, len(y))
    X = {"dense": X, "sparse": sparse.csr_matrix(X.clip(0)), "precomputed": X @ X.T}[form]
    settings = {"kernel": "precomputed" if form == "precomputed" else "rbf", "class_weight": "balanced"}
    ours, theirs = (kind(tol=1e-8, **settings).fit(X, y, weights) for kind in (SVC, svm.SVC))
    assert ours.decision_function(X) == pytest.approx(theirs.decision_function(X), abs=1e-3)
    assert np.array_equal(ours.support_, theirs.support_)


def test_a_class_of_no_weight_is_absent_and_support_counts_the_callers_rows():
    X, y = blobs(4)
    kept = np.flatnonzero(y != "b")
    ours, theirs = (
        SVC(gamma=0.2, tol=1e-8).fit(X, y, y != "b"),
        svm.SVC(gamma=0.2, tol=1e-8).fit(X[kept], y[kept]),
    )
    assert np.array_equal(ours.support_, kept[theirs.support_])
    assert ours.dual_coef_ == pytest.approx(theirs.dual_coef_, abs=1e-3)
    assert np.array_equal(ours.predict(X), theirs.predict(X))


def test_break_ties_follows_scikit_learn_where_votes_tie():
    X, y = blobs(4)
    probes = np.random.default_rng(0).standard_normal((2000, 4))
    ours, theirs = (kind(kernel="linear", tol=1e-8, break_ties=True).fit(X, y) for kind in (SVC, svm.SVC))
    assert np.array_equal(ours.predict(probes), theirs.predict(probes))
    assert (ours.set_params(break_ties=False).predict(probes) != theirs.predict(probes)).any()


def test_a_kernel_function_may_take_texts():
    def shared_letters(A, B):
        return np.array([[len(set(a) & set(b)) for b in B] for a in A])

    model = SVC(kernel=shared_letters).fit(["aab", "abb", "xyy", "xxy"], [0, 0, 1, 1])
    assert model.predict(["ba", "yx"]).tolist() == [0, 1]


def test_a_precomputed_kernel_has_the_same_probabilities_and_is_not_kept():
    X, y = blobs(4)
    plain = SVC(kernel="linear", probability=True, tol=1e-8).fit(X, y)
    given = SVC(kernel="precomputed", probability=True, tol=1e-8).fit(X @ X.T, y)
    assert given.predict_proba(X @ X.T) == pytest.approx(plain.predict_proba(X), abs=1e-4)
    assert len(pickle.dumps(given)) < (X @ X.T).nbytes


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
        ({"kernel": "precomputed"}, "must be square"),
        ({"decision_function_shape": "ova"}, "ovr or ovo"),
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


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize("name", ["SVC", "NuSVC", "SVR", "OneClassSVM"])
def test_max_iter_stops_the_solve_with_a_warning(name, kernel):
    random = np.random.default_rng(0)
    X, y = random.standard_normal((400, 3)) + 1, np.arange(400) % 2
    with pytest.warns(sklearn.exceptions.ConvergenceWarning):
        stopped = getattr(estimator, name)(kernel=kernel, max_iter=5).fit(X, y)
    assert stopped.fit_status_ == 1 and np.max(stopped.n_iter_) <= 5 and len(stopped.predict(X)) == 400


@pytest.mark.parametrize(
    "settings", [{"gamma": 0}, {"kernel": "poly", "degree": 0}, {"kernel": "poly", "gamma": 0, "coef0": 1}]
)
def test_a_constant_kernel_answers_as_in_scikit_learn(settings):
    X, y = np.random.default_rng(0).standard_normal((30, 2)), np.arange(30) < 10
    expected = sklearn.svm.SVC(**settings).fit(X, y).decision_function(X)
    assert estimator.SVC(**settings).fit(X, y).decision_function(X) == pytest.approx(expected, abs=1e-3)


def test_the_warnings_of_fit_are_passed_on():
    X, y = np.random.default_rng(0).standard_normal((60, 2)) * 3, np.arange(60) % 2
    with pytest.warns(UserWarning, match="indefinite"):
        estimator.SVC(kernel="sigmoid", gamma=1).fit(X, y)
