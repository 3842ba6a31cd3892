import numpy as np
import pytest

from svmplayground.svm.insight.feature_maps import FEATURE_MAPS


@pytest.mark.parametrize(("name", "by_hand"), [("bowl", 11 + 5 * 25), ("squares", 11**2)])
def test_the_kernel_is_the_inner_product_of_the_images(name, by_hand):
    phi, kernel = FEATURE_MAPS[name]
    assert kernel(np.array([1.0, 2.0]), np.array([3.0, 4.0])) == by_hand
    for x, z in np.random.default_rng(0).normal(size=(50, 2, 2)):
        assert phi(x) @ phi(z) == pytest.approx(kernel(x, z))
