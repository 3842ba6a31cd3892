import numpy as np
import pytest
from matplotlib.figure import Figure

from svmplayground import fit, tune

X = np.random.default_rng(0).uniform(0.01, 2, size=(45, 2))
Y = np.digitize(X.sum(axis=1), [1.6, 2.4])


def test_tuning_a_typed_kernel_finds_what_the_built_in_one_does():
    typed, built_in = (tune(X, Y, C=1, **own).report() for own in ({"formula": "1*exp(-gamma*dist^2)"}, {}))
    assert typed["params"]["gamma"] == built_in["params"]["gamma"]
    assert typed["cv_accuracy"] == built_in["cv_accuracy"]


def test_tuning_leaves_out_a_gamma_at_which_the_formula_is_undefined():
    report = tune(X, Y, C=1, formula="dot * sqrt(1 - gamma)").report()
    assert report["params"]["gamma"] < 1
    assert any(warning.startswith("Left out the settings") for warning in report["warnings"])


@pytest.mark.parametrize("y", [Y, Y > 0])
@pytest.mark.parametrize("typed", [{"formula": "sqrt(x1)*sqrt(z1) + dot"}, {"feature_map": "log(x1), x2"}])
def test_a_kernel_that_is_undefined_in_places(typed, y):
    model = fit(X, y, **typed)
    for answer in (model.predict, model.decision_function):
        with pytest.raises(ValueError, match=r"Row 2 has no prediction, because .* is undefined"):
            answer([[1, 1], [-1, 1]])
    axes = model.plot(Figure().subplots())
    shaded = np.vstack(
        [
            path.vertices
            for own in axes.collections
            if getattr(own, "filled", False)
            for path in own.get_paths()
        ]
    )
    assert axes.get_xlim()[0] < -0.05
    assert 0 <= shaded[:, 0].min() < 0.02
    assert repr(*typed.values()) in repr(model)


def test_only_one_kernel_may_be_given():
    for other in ({"kernel": "poly"}, {"feature_map": "x1"}):
        with pytest.raises(ValueError, match="not both"):
            fit(X, Y, formula="dot", **other)
