import numpy as np
from PySide6.QtCore import QRectF

from svmplayground.scene.scene import Bounds
from svmplayground.ui.canvas.placement import placed
from svmplayground.ui.canvas.viewport import Viewport
from tests.driver import scene_of


def test_a_crowd_is_thinned_to_the_last_visible_point_of_each_spot():
    X = np.random.default_rng(0).uniform(-60, 160, (40_000, 3))
    scene = scene_of(X, np.arange(len(X)) % 2).with_view(axes=(2, 0))
    viewport = Viewport(QRectF(0, 0, 100, 100), Bounds(0, 100, 0, 100))
    placement, pixels = placed(scene, viewport), np.column_stack([X[:, 2], 100 - X[:, 0]])
    assert np.allclose(placement.pixels, pixels)
    last = {
        (x // 2, y // 2): row
        for row, (x, y) in enumerate(pixels.tolist())
        if max(abs(x - 50), abs(y - 50)) < 80
    }
    assert placement.one_to_a_spot(np.arange(len(X))).tolist() == sorted(last.values())
    assert placed(scene, viewport) is placement
    assert placed(scene.with_view(axes=(0, 2)), viewport) is not placement
