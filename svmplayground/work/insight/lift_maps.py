"""The feature maps of a lift, applied to a scene, and the plane that is trained on their images."""

from dataclasses import replace

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Pause, Stop
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.insight.feature_maps import FEATURE_MAPS, FeatureMap, own_map
from svmplayground.svm.kernels.expression import Term
from svmplayground.svm.kernels.typed import FeatureMap as TypedMap
from svmplayground.svm.models.model import Model
from svmplayground.svm.training.trainer import Trainer

OWN = "own"
_LARGEST_FEATURE = 1e70  # so that products of φ stay within float64


def features(scene: Scene, places: Floats) -> Floats:
    """Places in the picture as the kernel sees them: in the order of the columns, and scaled."""
    return scene.problem.encoder.apply(in_column_order(scene, places))


def own_terms(scene: Scene) -> tuple[Term, ...]:
    """Those of a typed map that adds just one dimension to the picture's; else none."""
    kind, features = scene.params.kernel_kind, len(scene.view.axes)
    fits = issubclass(kind, TypedMap) and len(kind.parsed.terms) == features + 1 > kind.parsed.features
    return kind.parsed.terms if fits else ()  # type: ignore[attr-defined]


def feature_map(scene: Scene, kind: str) -> FeatureMap:
    kernel = scene.params.make_kernel()
    return own_map(kernel) if kind == OWN and isinstance(kernel, TypedMap) else FEATURE_MAPS[kind]


def in_column_order(scene: Scene, places: Floats) -> Floats:
    return places[..., np.argsort(scene.view.axes)]


def phi(scene: Scene, kind: str, places: Floats) -> Floats:
    scaled = features(scene, places)
    if not np.abs(scaled).max(initial=0.0) < _LARGEST_FEATURE:
        raise InputError("These coordinates are too large to be squared. Standardise the columns under Data.")
    return np.ascontiguousarray(feature_map(scene, kind).phi(scaled))


class PlaneTrainer:
    """A linear machine on φ(x) is the machine with φ's kernel. Each starts from the last; for one thread."""

    def __init__(self) -> None:
        self._trainer: Trainer | None = None
        self._last: tuple[Scene, str, Model] | None = None

    def train(self, scene: Scene, kind: str, pause: Pause = lambda: None) -> Model:
        last, problem = self._last, scene.problem
        same_map = last is not None and last[1] == kind and last[0].document is scene.document
        if last and same_map and last[0].asks_the_same(scene) and last[2].stop is not Stop.UNFINISHED:
            return last[2]
        trainer, self._trainer = (same_map and self._trainer) or Trainer(), None
        # A joint machine's f = 0 separates nothing, so each class gets a plane against the rest.
        mode = "ovr" if problem.params.scheme(len(problem.classes)).is_joint else problem.params.multiclass
        params = replace(problem.params, kernel="linear", scale="none", multiclass=mode)
        if kind == OWN:
            scene.params.make_kernel().check(features(scene, scene.shown()))
        lifted = phi(scene, kind, scene.shown()[problem.rows])
        model = trainer.train(
            lifted,
            problem.y,
            problem.classes,
            params,
            Encoder.none(lifted.shape[1]),
            problem.ids,
            pause,
            problem.weights,
        )
        self._trainer, self._last = trainer, (scene, kind, model)
        return model
