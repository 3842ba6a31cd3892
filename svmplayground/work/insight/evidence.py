"""What a model said about rows whose truth is known, and for how long that still speaks of a scene."""

from dataclasses import dataclass, replace

import numpy as np

from svmplayground.arrays import Ints
from svmplayground.pipeline.recipe import Recipe
from svmplayground.pipeline.study import Study
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.evaluation.curves import at_threshold
from svmplayground.svm.evaluation.folds import Folds
from svmplayground.svm.evaluation.metrics import Answers, Metric, Outcomes
from svmplayground.svm.evaluation.unseen import Unseen
from svmplayground.svm.kernels.typed import TYPED
from svmplayground.svm.models.model import Model
from svmplayground.work.fit import Fit

TRAINING, TEST, FOLDS = "training", "test", "folds"
TITLES = {TRAINING: "Training", TEST: "Test", FOLDS: "Cross-validated"}


@dataclass(frozen=True, eq=False)
class Evidence:
    source: str
    ids: Ints
    slots: Ints  # of the answers' classes: the model's, then any that only test points have
    said: Outcomes
    threshold: float | None  # that the answers were given at; None unless there are two classes
    folds: Folds | None = None

    @property
    def answers(self) -> Answers:
        """Of a classifier."""
        assert isinstance(self.said, Answers)
        return self.said

    @property
    def right(self) -> int:
        """Rows in their own class, of which a regression has none."""
        return int(np.trace(self.said.confusion.counts)) if isinstance(self.said, Answers) else 0

    def ids_in(self, truth: int, predicted: int) -> Ints:
        return self.ids[(self.answers.truth == truth) & (self.answers.predicted == predicted)]

    def at(self, threshold: float) -> "Evidence":
        """A threshold changes no f, so nothing is trained again."""
        if self.threshold in (None, threshold) or self.answers.ranking is None:
            return self
        return replace(self, said=at_threshold(self.answers, threshold), threshold=threshold)


def rows_of(scene: Scene, source: str) -> Ints:
    return np.flatnonzero((scene.data.held_out == (source == TEST)) & scene.data.is_counted)


def counted(fit: Fit, source: str) -> Evidence:
    """From the predictions that a scored fit holds. It is quick, but ranks no rows."""
    data, trained, rows = fit.scene.data, fit.scene.problem.slots, rows_of(fit.scene, source)
    if estimates := fit.estimates(source == TEST):
        return Evidence(source, data.ids[rows], trained, estimates, None)
    assert fit.predicted is not None
    slots = np.concatenate([trained, np.setdiff1d(np.flatnonzero(np.bincount(data.y[rows])), trained)])
    number = np.zeros(len(data.class_names), dtype=np.int64)
    number[slots] = np.arange(len(slots))
    names = tuple(data.class_names[slot] for slot in slots)
    answers = Answers(number[data.y[rows]], number[fit.predicted[rows]], names)
    return Evidence(source, data.ids[rows], slots, answers, _threshold(fit.scene))


def ranked(fit: Fit, source: str, pause: Pause = lambda: None) -> Evidence:
    return replace(
        counted(fit, source),
        said=Unseen.of(fit.model, *fit.scene.labelled_rows(rows_of(fit.scene, source))).answers(pause),
    )


def study_of_fit(scene: Scene, model: Model | None, metric: Metric | None = None) -> Study:
    """Return the window's scene and model as the pipeline's steps take them."""
    recipe = Recipe(metric=metric.name if metric and scene.params.task.has_truth else None)
    return Study(scene.problem, recipe, scene, scene.notes, test=scene.test_rows(), trained=model)


def across_folds(study: Study) -> Evidence | None:
    """Return a study's cross-validated answers. None where a fold had no solution."""
    scene = study.scene
    for answers, folds, _ in study.held_out:
        if scene and folds:
            return Evidence(
                FOLDS, scene.problem.ids[folds.scored], scene.problem.slots, answers, _threshold(scene), folds
            )
    return None


def _threshold(scene: Scene) -> float | None:
    return scene.params.threshold if len(scene.problem.classes) == 2 else None


_MOST_ROWS, _MOST_FEATURES, _MOST_CLASSES = 2000, 200, 10


def can_be_scored(scene: Scene) -> bool:
    """No row says whether it is an outlier."""
    return scene.problem.is_solvable and scene.params.task.has_truth


def is_small(scene: Scene) -> bool:
    """Whether a few hundred fits take only seconds."""
    rows, features = len(scene.problem.rows), scene.problem.encoder.width
    return rows <= _MOST_ROWS and features <= _MOST_FEATURES and len(scene.problem.classes) <= _MOST_CLASSES


def same_solve(then: Scene, now: Scene) -> bool:
    """Whether the same machines answer both. The threshold and the probabilities come after the solve."""
    if then.data is not now.data:
        return False
    if then.params != now.params:
        params = replace(then.params, threshold=now.params.threshold, probability=now.params.probability)
        then = replace(then, params=params)
    return then.asks_the_same(now)


def what_changed(then: Scene, now: Scene, apart_from: tuple[str, ...] = ()) -> str:
    """In words; empty where folds of both scenes would give the same scores. `apart_from` names settings."""
    if then.params.task != now.params.task:
        return "the task has changed"
    if then.columns != now.columns:
        return "the columns have changed"
    if not _same_training_points(then, now):
        return "the points have changed"
    if _way_apart(then) != _way_apart(now):
        return "the folds have changed"
    before, after = then.unresolved_params.in_use(), now.unresolved_params.in_use()
    idle = {"probability", *apart_from}
    changed = {name for name in before | after if before.get(name) != after.get(name)} - idle
    if changed & {"kernel", *TYPED}:
        return "the kernel has changed"
    if "scale" in changed:
        return "the scaling has changed"
    return "the settings have changed" if changed else ""


def _way_apart(scene: Scene) -> object:
    return scene.data.origin and scene.data.origin.apart


def _same_training_points(then: Scene, now: Scene) -> bool:
    one, other = then.problem, now.problem
    return then.data is now.data or (
        one.classes == other.classes
        and np.array_equal(one.ids, other.ids)
        and np.array_equal(one.y, other.y)
        and np.array_equal(one.X, other.X, equal_nan=True)
        and np.array_equal(one.weights, other.weights)  # type: ignore[arg-type]
    )
