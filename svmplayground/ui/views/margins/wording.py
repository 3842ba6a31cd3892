"""What the zones and the lines of the histogram are called in each task."""

from collections.abc import Mapping
from typing import NamedTuple

from svmplayground.svm.models.params import CLASSIFY, OUTLIERS, REGRESS

ZONE_NAMES: Mapping[str, Mapping[str, tuple[str, str]]] = {
    CLASSIFY: {
        "wrong": ("Wrong", "On the wrong side of f = 0: below 0."),
        "inside": ("Inside", "On the right side, but inside the margin: between 0 and 1."),
        "on": ("On", "On the margin: 1, to within the solver's tolerance."),
        "outside": ("Outside", "Beyond the margin: over 1. These points cost nothing."),
    },
    REGRESS: {
        "wrong": ("Below", "Under the tube: the prediction is too high by more than ε."),
        "inside": ("In tube", "Within ε of the prediction. These points cost nothing."),
        "on": ("On edge", "Just ε from the prediction, to within the solver's tolerance."),
        "outside": ("Above", "Over the tube: the prediction is too low by more than ε."),
    },
    OUTLIERS: {
        "wrong": ("Outliers", "Outside the boundary: f is below 0."),
        "on": ("On boundary", "f is 0, to within the solver's tolerance."),
        "outside": ("Inliers", "Inside the boundary: f is over 0."),
    },
}
AXES = {
    REGRESS: (
        "y − f(x)",
        "Each point's residual, in the target's units. Only what lies beyond ±ε is paid for.",
    ),
    OUTLIERS: ("f(x)", "The lower its f, the less a point is like the others."),
}


class Line(NamedTuple):
    at: float
    name: str
    dashed: bool


def lines(task: str, half_width: float, has_threshold: bool) -> list[Line]:
    """The first is named on its left, and any second on its right."""
    if task == REGRESS:
        return [Line(-half_width, "−ε", True), Line(half_width, "+ε", True)]
    zero = Line(0.0, "f = 0" if has_threshold else "boundary", False)
    return [zero] if task == OUTLIERS else [zero, Line(1.0, "margin", True)]
