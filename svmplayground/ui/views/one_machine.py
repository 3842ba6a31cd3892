"""What the views of a single machine's geometry share: its space, and the steps that make a picture true."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtWidgets import QSizePolicy, QWidget

from svmplayground.arrays import Floats
from svmplayground.scene.scene import Scene
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.figures.marks import prompt
from svmplayground.ui.store import Store
from svmplayground.ui.views.base import Obstacle
from svmplayground.ui.widgets.basics import button, label, row
from svmplayground.work.fit import Fit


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


def side_slots(fit: Fit, index: int) -> tuple[int, int]:
    return fit.scene.problem.sides(fit.model.machines[index])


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


class Offer(QWidget):
    """An obstacle to just a part of a view, with its way out. Hidden while there is none."""

    def __init__(self) -> None:
        super().__init__()
        self.obstacle: Obstacle | None = None
        self.reason = label(role="note")
        self.way_out = button("Make it apply", "Take the step that the note asks for.", self._act)
        self.way_out.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setLayout(row(self.reason, self.way_out))
        self.hide()

    def set_obstacle(self, obstacle: Obstacle | None) -> None:
        self.obstacle = obstacle
        if obstacle:
            self.reason.setText(obstacle.sentence)
            self.way_out.setText(obstacle.button)
            self.way_out.setAccessibleName(obstacle.button or "Make it apply")
            self.way_out.setVisible(obstacle.action is not None)
        self.setVisible(obstacle is not None)

    def _act(self) -> None:
        if self.obstacle and self.obstacle.action:
            self.obstacle.action()
