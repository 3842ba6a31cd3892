"""The Jupyter widget. The browser solves while a point is dragged, and sends the scene once it is let go."""

from dataclasses import replace
from typing import Any

import numpy as np
from anywidget import AnyWidget
from traitlets import Any as AnyTrait
from traitlets import Unicode, observe

from svmplayground.api.trained import TrainedModel
from svmplayground.formats.playground import scene_text, widget_module
from svmplayground.formats.scene_file import parse_scene
from svmplayground.pipeline.preparing import prepare
from svmplayground.pipeline.recipe import Recipe
from svmplayground.pipeline.steps import trained
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.labels import class_name


class Playground(AnyWidget):
    """`X` and `y` are the points on the canvas. They are read-only, and `observe` tells of each change."""

    _esm = widget_module()
    _scene = Unicode().tag(sync=True)
    X = AnyTrait(read_only=True)
    y = AnyTrait(read_only=True)

    def __init__(self, scene: Scene, labels: np.ndarray) -> None:
        """`labels` are the caller's own values, which `y` and the model give back."""
        self._given = {class_name(label): label for label in labels.tolist()}
        self._are_numbers = labels.size > 0 and labels.dtype.kind in "iuf"
        self._model: TrainedModel | None = None
        super().__init__(_scene=scene_text(replace(scene, title="Untitled")))

    @property
    def model(self) -> TrainedModel | None:
        """The model of the points and settings on the canvas, or None while they have no solution."""
        if self._model is None and self._shown.problem.is_solvable:
            study = trained(prepare(self._shown, Recipe()))
            if study.model.status == "converged":
                self._model = TrainedModel(study.model, self._labels(study.model.classes), study)
        return self._model

    @observe("_scene")
    def _follow(self, _: Any) -> None:
        self._shown = scene = parse_scene(self._scene.encode(), "The widget's scene")
        self._model, data = None, scene.data
        classes = self._labels(data.class_names)[data.y] if scene.params.task.has_classes else None
        with self.hold_trait_notifications():  # an observer of X must find the y that goes with it
            self.set_trait("X", data.X.take(scene.columns, axis=1))
            self.set_trait("y", classes if scene.target is None else data.X[:, scene.target].copy())

    def _labels(self, names: tuple[str, ...]) -> np.ndarray:
        """The page gives a new class the next whole number, where the others are whole numbers."""
        labels = [
            self._given.get(name, int(name) if self._are_numbers and name.lstrip("-").isdigit() else name)
            for name in names
        ]
        return np.array(labels, dtype=object if len(set(map(type, labels))) > 1 else None)
