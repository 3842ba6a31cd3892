"""What the views of a single machine's geometry share: its space, and the steps that make a picture true."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from svmplayground.arrays import Floats
from svmplayground.scene.scene import Scene
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.figures.marks import prompt
from svmplayground.ui.store import Store
from svmplayground.ui.views.base import Obstacle


def needs_one_machine(store: Store) -> Obstacle | None:
    scheme = store.scene.params.scheme(len(store.scene.problem.classes))
    if scheme.is_single:
        return None
    if scheme.is_joint:
        sentence = "This is about one two-class machine, and the joint model has none."
        return Obstacle(sentence, "Use one vs one", partial(store.set_params, multiclass="ovo"))
    if store.display.machine is None:
        sentence = "This is about one two-class machine, and the model has several. " + prompt(
            "Choose one above."
        )
        return Obstacle(sentence, "Show the first machine", partial(store.show, machine=0))
    return None


def needs_linear(store: Store, sentence: str) -> Obstacle | None:
    if store.scene.params.kernel_kind.has_weights:
        return None
    return Obstacle(sentence, "Use the linear kernel", partial(store.set_params, kernel="linear"))


def distortion(store: Store) -> Obstacle | None:
    """Why the model's right angles and distances do not look it on the canvas."""
    scene = store.scene

    def undo_it() -> None:
        true = store.scene.with_view(equal_aspect=True, bounds=None)
        if true.encoder.scale == "none":
            store.look(equal_aspect=True, bounds=None)
        else:
            store.apply(true.with_params(scale="none"), "Change Settings")

    if scene.encoder.scale != "none":
        return Obstacle("The features are scaled, so right angles look skewed.", "Unscale", undo_it)
    if not scene.view.equal_aspect:
        return Obstacle("The axes differ in scale, so right angles look skewed.", "Equal aspect", undo_it)
    return None


def to_pixels(picture: Picture, scaled: ArrayLike) -> Floats:
    return picture.viewport.to_pixels(to_places(picture.scene, scaled))


def to_scaled(scene: Scene, places: ArrayLike) -> Floats:
    """From places in the picture to the model's two scaled features, which need not be in the axes' order."""
    return _swapped(
        scene, scene.encoder.of_columns(scene.view.axes).apply(np.asarray(places, dtype=np.float64))
    )


def to_places(scene: Scene, scaled: ArrayLike) -> Floats:
    return scene.encoder.of_columns(scene.view.axes).undo(_swapped(scene, scaled))


def _swapped(scene: Scene, pairs: ArrayLike) -> Floats:
    across, up = scene.view.axes
    return np.asarray(pairs, dtype=np.float64)[..., :: 1 if across < up else -1]
