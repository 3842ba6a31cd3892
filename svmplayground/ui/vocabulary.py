"""Captions and explanations that both the panels and the menus use."""

from svmplayground.phrases import number
from svmplayground.scene.cells import Role
from svmplayground.scene.dataset import Dataset
from svmplayground.svm.models.multiclass import SCHEMES
from svmplayground.svm.models.params import Params
from svmplayground.svm.models.tasks import Task
from svmplayground.ui.text import one_line

SCALES = {"none": "None", "standard": "Standardise", "minmax": "To −1 … 1"}
CLASS_WEIGHTS = {"none": "Equal", "balanced": "Balanced"}
GAPS = {"fill": "Fill the gaps", "drop": "Leave out rows with gaps"}
ROLES = {
    Role.LABEL: ("Label", "What is predicted: the classes, or in regression a number."),
    Role.FEATURE: ("Feature", "Trained on. Text gives a 0/1 indicator for each value."),
    Role.WEIGHT: ("Weight", "Multiplies C for its row."),
    Role.GROUP: (
        "Group",
        "Rows with one value, such as one patient's, are held out together. It is not trained on.",
    ),
    Role.TIME: ("Time", "A feature. Each row is scored by a model of earlier rows."),
    Role.CARRIED: (
        "Carried",
        "Never trained on, but shown and exported with each point, as a name or an id is.",
    ),
    Role.IGNORED: ("Ignored", "Neither trained on nor shown."),
}

KINDS = {
    "number": ("&Numbers", "Larger and smaller values mean more and less."),
    "text": ("Cat&egories", "Each value is only a name, as a postcode is."),
    "words": ("W&ords", "Each cell is a text, and each of its words counts."),
}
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
ABOUT_GAPS = (
    "A gap in a column of numbers takes the column's median, and an indicator tells the model of it; or else "
    "its row is left out. In a text column a gap is one more value."
)
ABOUT_WEIGHTS = (
    "A class's weight multiplies C for its points. Balanced makes an error on a small class cost more, "
    "so that each class counts the same."
)


def unusual_loss(params: Params) -> str:
    """Empty for the default loss, and under a hard margin, where none is paid."""
    is_usual = params.hard_margin or params.loss == Params.loss or "loss" in params.idle()
    return "" if is_usual else params.formulation.loss_name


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


def row_name(data: Dataset, row: int) -> str:
    """As the file numbers it, if it is from one."""
    number = int(data.file_rows[row])
    if not number:
        return "added point" if data.is_from_file else f"point {row + 1}"
    return f"row {number}" if number > 0 else f"row {-number} of the test file"


def difference(data: Dataset) -> str:
    """Empty where the points are the file's, or there is no file."""
    return data.differs_from_file and f"The data differs from the file: {data.differs_from_file}."


def typical_name(data: Dataset) -> str:
    """Text has no mean, so there a slice takes the commonest value."""
    return "a typical row" if data.levels else "the mean"


def role_title(role: Role, task: Task) -> str:
    return task.label_title if role is Role.LABEL else ROLES[role][0]
