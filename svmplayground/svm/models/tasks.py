"""What a model is for: classes, a number or outliers. Importing this loads no numpy.

Everything that differs between the tasks is asked of these objects. Nothing else compares their names.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, ClassVar

from svmplayground.svm.base.labels import MAX_CLASSES
from svmplayground.svm.formulations import LOSSES
from svmplayground.svm.formulations.base import Formulation
from svmplayground.svm.models.multiclass import BINARY, SCHEMES, VALUE, Scheme

if TYPE_CHECKING:
    from svmplayground.arrays import Floats, Ints, Truth

MOST_FRACTIONAL_CLASSES = 10


class Task:
    name: str  # in options and files
    has_classes = False  # the label names a class. f then has a margin at ±1.
    has_target = False  # the label is a number, and f is the answer
    verdicts: tuple[str, ...] = ()  # its answers, where there is no label to take them from
    idle: frozenset[str] = frozenset({"multiclass", "class_weight", "threshold", "probability", "loss"})
    default_nu: float | None = None
    metrics: tuple[str, ...] = ()  # the usual one first
    compared_Cs = (0.1, 1.0, 100.0)
    compared_nus = (0.2, 0.5, 0.8)
    sample: str  # one with two features

    title: str
    noun: str
    aim: str
    summary: str
    label_title = "Label"
    answer = "prediction"
    needs = "points to train on"
    invitation: str  # on an empty canvas
    about_f: str
    about_picture: str
    about_price: tuple[str, str]  # a title for several values of C or ν, and what they show
    zones: ClassVar[Mapping[str, tuple[str, str]]]  # of the margin distribution: each one's name and meaning
    distribution = "Margin distribution"
    distribution_axis: tuple[str, str] | None = None  # a title and its meaning, unless the scheme has them
    sklearn_y: str
    sklearn_score: str

    @property
    def has_truth(self) -> bool:
        """Whether there is a label to score against."""
        return self.has_classes or self.has_target

    def formulation(self, loss: str, nu: float | None, epsilon: float | None) -> Formulation:
        raise NotImplementedError

    def scheme(self, classes: int, multiclass: str) -> Scheme:
        return BINARY if classes <= 2 else SCHEMES[multiclass]

    def unit(self, truth: "Truth") -> float:
        """Return the unit in which C is measured."""
        return 1.0

    def default_settings(self, truth: "Truth") -> dict[str, float]:
        """Return the settings whose defaults follow the label."""
        return {}

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> str:
        return self.name.upper()  # there is one of each, also after pickling or copying


class Classification(Task):
    name, has_classes, idle = "classify", True, frozenset({"epsilon"})
    metrics, sample = ("accuracy", "balanced", "f1", "auc"), "overlap"

    title, noun, aim = "Classify", "classification with C", "predict a class"
    summary = "a boundary between classes."
    answer, needs = "class", "points of two classes"
    invitation = "Click to place points. Then press 2 and place some of a second class."
    about_f = "A higher f favours the class named first."
    about_picture = "Each marker is a row, in the colour of its true class."
    about_price = (
        "Values of C",
        "A small C gives a wide margin with more errors. A large C gives a narrow margin with fewer.",
    )
    zones: ClassVar = {
        "wrong": ("Wrong", "On the wrong side of f = 0: below 0."),
        "inside": ("Inside", "On the right side, but inside the margin: between 0 and 1."),
        "on": ("On", "On the margin: 1, to within the solver's tolerance."),
        "outside": ("Outside", "Beyond the margin: over 1. These points cost nothing."),
    }
    sklearn_y = ", and each one's position in classes"
    sklearn_score = '"Training accuracy:", np.mean(predict(X) == classes[y])'

    def formulation(self, loss: str, nu: float | None, epsilon: float | None) -> Formulation:
        if nu is None:
            return LOSSES[loss]
        from svmplayground.svm.formulations.nu import Nu

        return Nu(nu)


class Regression(Task):
    name, has_target, idle = "regress", True, Task.idle | {"nu"}
    metrics, sample, compared_Cs = ("r2",), "surface", (0.01, 1.0, 100.0)

    title, noun, aim = "Regression", "regression", "predict a number"
    summary = "a curve or a surface that predicts a number."
    label_title = "Target"
    invitation = "Click to place points, and a curve will follow them. Drag its tube's edge to set ε."
    about_f = "It is the prediction."
    about_picture = "Each marker is a row, shown with what the model predicts."
    about_price = (
        "Values of C",
        "A small C keeps f flat. A large C bends it to bring more points into the tube.",
    )
    zones: ClassVar = {
        "wrong": ("Below", "Under the tube: the prediction is too high by more than ε."),
        "inside": ("In tube", "Within ε of the prediction. These points cost nothing."),
        "on": ("On edge", "Just ε from the prediction, to within the solver's tolerance."),
        "outside": ("Above", "Over the tube: the prediction is too low by more than ε."),
    }
    distribution = "Distribution of residuals"
    distribution_axis = (
        "y − f(x)",
        "Each point's residual, in the target's units. Only what lies beyond ±ε is paid for.",
    )
    sklearn_y = ", and their targets"
    sklearn_score = '"Training RMSE:", np.sqrt(np.mean((predict(X) - y) ** 2))'

    def formulation(self, loss: str, nu: float | None, epsilon: float | None) -> Formulation:
        from svmplayground.svm.formulations.regression import Tube

        return Tube(epsilon)

    def scheme(self, classes: int, multiclass: str) -> Scheme:
        return VALUE

    def unit(self, truth: "Truth") -> float:
        from svmplayground.svm.formulations.regression import deviation_of

        return deviation_of(truth)

    def default_settings(self, truth: "Truth") -> dict[str, float]:
        from svmplayground.svm.formulations.regression import default_settings

        return default_settings(truth)


class Outliers(Task):
    name, idle, default_nu = "outliers", Task.idle | {"epsilon"}, 0.1
    verdicts = ("outlier", "inlier")  # as with any one machine, the later is where f ≥ 0
    sample, compared_nus = "cloud", (0.05, 0.2, 0.5)

    title, noun, aim = "Outliers", "outliers", "find the odd rows"
    summary = "a boundary around the points, whatever their class."
    invitation = "Click to place points, and a boundary will form around most of them."
    about_f = "A row with f under 0 is an outlier."
    about_picture = "Each marker is a row. Those outside the boundary are the outliers."
    about_price = ("Values of ν", "A larger ν leaves more points outside, and draws the boundary tighter.")
    zones: ClassVar = {
        "wrong": ("Outliers", "Outside the boundary: f is below 0."),
        "on": ("On boundary", "f is 0, to within the solver's tolerance."),
        "outside": ("Inliers", "Inside the boundary: f is over 0."),
    }
    distribution = "Distribution of f"
    distribution_axis = ("f(x)", "The lower its f, the less a point is like the others.")
    sklearn_y = ". scikit-learn does not use y"
    sklearn_score = '"Share of outliers:", np.mean(predict(X) == "outlier")'

    def formulation(self, loss: str, nu: float | None, epsilon: float | None) -> Formulation:
        from svmplayground.svm.formulations.one_class import OneClass

        return OneClass(nu or 1.0)


CLASSIFY, REGRESS, OUTLIERS = Classification(), Regression(), Outliers()
TASKS = {task.name: task for task in (CLASSIFY, REGRESS, OUTLIERS)}


def task_for(values: "Floats", counts: "Ints") -> Task:
    """Return the task that a label of numbers calls for, given its distinct values in order, and their counts."""
    count, are_mostly_distinct = len(values), len(values) > max(counts.sum() / 2, 2)
    if count <= 2 or not (values % 1).any():
        is_scattered = (
            count > 20 and counts.min() <= 2 and values[-1] - values[0] >= count
        )  # codes run in ones
        is_measured = (
            count > MAX_CLASSES or is_scattered or (count > MOST_FRACTIONAL_CLASSES and are_mostly_distinct)
        )
    else:
        is_measured = count > MOST_FRACTIONAL_CLASSES or are_mostly_distinct
    return REGRESS if is_measured else CLASSIFY
