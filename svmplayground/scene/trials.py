"""Tries a scene's settings on rows that were not trained on. The window, the commands and the report share these."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from svmplayground.arrays import Bools, Floats, Ints, Truth
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.evaluation.crossval import CrossValidation, Fold, cross_validate, each_fold
from svmplayground.svm.evaluation.folds import stratified_folds
from svmplayground.svm.evaluation.importance import Importance, permutation_importance, ranking_metric
from svmplayground.svm.evaluation.metrics import Metric
from svmplayground.svm.evaluation.unseen import Unseen
from svmplayground.svm.models.probability import Sigmoids

OnPart = Callable[[int, int], None]


class Examples(NamedTuple):
    """Rows to test on, as `Unseen.of` takes them."""

    X: Floats
    labels: Truth
    names: tuple[str, ...]

    @classmethod
    def of(
        cls,
        data: Dataset,
        columns: Sequence[int],
        target: int | None,
        rows: Bools | Ints | slice = slice(None),
    ) -> "Examples":
        X = data.X[rows]
        return cls(
            X.take(columns, axis=1), data.y[rows] if target is None else X[:, target], data.class_names
        )

    @classmethod
    def held_out(cls, scene: Scene) -> "Examples | None":
        rows = scene.data.held_out
        return cls.of(scene.data, scene.columns, scene.target, rows) if rows.any() else None


def cross_validation(
    scene: Scene, folds: int, sigmoids: Sigmoids | None, pause: Pause, on_fold: OnPart, seed: int = 0
) -> CrossValidation:
    problem = scene.problem
    return cross_validate(
        problem.X,
        problem.y,
        problem.classes,
        scene.unresolved_params,
        folds,
        seed,
        pause,
        on_fold,
        problem.weights,
        problem.encoder.levels,
        sigmoids,
    )


def column_importance(
    scene: Scene, on: Unseen | int, metric: Metric, pause: Pause, on_shuffle: OnPart, seed: int = 0
) -> Importance:
    """On test rows, or across this many folds."""
    parts = [on] if isinstance(on, Unseen) else _folds(scene, on, seed)
    return permutation_importance(parts, ranking_metric(metric), seed, pause, on_shuffle)


def _folds(scene: Scene, count: int, seed: int) -> Iterable[Fold]:
    problem, params = scene.problem, scene.unresolved_params
    split = stratified_folds(problem.y, problem.classes, count, seed)
    return each_fold(
        problem.X, problem.y, problem.classes, params, split, problem.weights, problem.encoder.levels
    )
