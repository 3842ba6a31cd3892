import numpy as np

from svmplayground.work.drawing.contours import level_lines


def test_speckle_is_traced_coarsely_and_the_rest_stays_in_place():
    down, across = np.mgrid[:601, :1201]
    values = np.hypot(across - 250, down - 300) - 200.5
    (circle,) = level_lines(values, 0)[0]
    assert np.abs(np.diff(circle, axis=0)).max() < 1.001

    values[:, 600:] = np.random.default_rng(0).normal(size=(601, 601))  # 360,000 crossings
    lines = level_lines(values, 0)[0]
    assert sum(map(len, lines)) < 30_000
    (circle,) = (line for line in lines if line[:, 0].max() < 500)
    np.testing.assert_allclose(np.hypot(*(circle - (250, 300)).T), 200.5, atol=0.05)
