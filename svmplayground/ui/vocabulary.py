"""Captions and explanations that both the panels and the menus use."""

from svmplayground.scene.dataset import Dataset
from svmplayground.svm.multiclass import SCHEMES
from svmplayground.svm.params import Params
from svmplayground.ui.text import number, one_line

SCALES = {"none": "None", "standard": "Standardise", "minmax": "To −1 … 1"}
CLASS_WEIGHTS = {"none": "Equal", "balanced": "Balanced"}

HARD_MARGIN = (
    "A hard margin, C = ∞: no point may be inside it. It exists only if the classes can be separated."
)
AUTO_GAMMA = "Set γ to 1 / the sum of the columns' variances. It then stays put while you edit points."
ABOUT_MULTICLASS = " ".join(f"{scheme.title}: {scheme.summary}" for scheme in SCHEMES.values())
ABOUT_MACHINE = "Show one machine alone, with its margins and support vectors."
ABOUT_SCALING = (
    "Puts the columns on one scale before the kernel sees them; the axes keep your units. "
    "It is fitted when you choose it, and held while you edit points."
)
ABOUT_WEIGHTS = (
    "A class's weight multiplies C for its points. Balanced makes an error on a small class cost more, "
    "so that each class counts the same."
)


def unusual_loss(params: Params) -> str:
    """Empty for the default loss, and under a hard margin, where none is paid."""
    return "" if params.hard_margin or params.loss == Params.loss else params.formulation.loss_name


def class_weights(params: Params) -> str:
    """Empty where they are equal."""
    weights = params.class_weight
    if isinstance(weights, str):
        return "" if weights == Params.class_weight else weights
    named = [f"{one_line(name, 16)} ×{number(weight)}" for name, weight in weights[:4]]
    return ", ".join(named + ["…"] * (len(weights) > 4))


def row_weights(data: Dataset) -> str:
    """Empty where there are none."""
    if data.weights is None:
        return ""
    return "rows weighted" + (f" by “{one_line(data.weight_name, 30)}”" if data.weight_name else "")
