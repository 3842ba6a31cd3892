"""The views of the drawer. One is imported and built only when it is first opened."""

from collections.abc import Collection
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from svmplayground.ui.tasks import NU, OFFERS

if TYPE_CHECKING:
    from svmplayground.ui.views.base import DrawerView


class Listing(NamedTuple):
    question: str
    title: str
    shortcut: str
    view: str  # module.Class, under this package
    about: str
    tasks: Collection[str] = OFFERS  # under which it has something to show


_WITH_CLASSES = [name for name, offer in OFFERS.items() if offer.task.has_classes]
_WITH_TRUTH = [name for name, offer in OFFERS.items() if offer.task.has_truth]
_TEXTBOOK = [name for name in _WITH_CLASSES if name != NU]
QUESTIONS = _DATA, _BY_HAND, _WHY, _KERNEL, _HOW_GOOD, _SETTINGS = (
    "What is in the data?",
    "Can I solve it by hand?",
    "Why this boundary?",
    "What does the kernel do?",
    "How good is the model?",
    "Which settings are best?",
)
# fmt: off
VIEWS = {
    "columns": Listing(_DATA, "Columns", "Ctrl+K", "columns.view.ColumnsView",
        "Each column's kind, gaps and role."),
    "points": Listing(_DATA, "Points table", "Ctrl+T", "points.view.PointsView",
        "Every point with its prediction. Type a problem's points in here."),
    "line": Listing(_BY_HAND, "Draw your own line", "Ctrl+1", "line.view.LineView",
        "Guess the best line, then see the SVM's.", tasks=_TEXTBOOK),
    "check": Listing(_BY_HAND, "Check your answer", "Ctrl+U", "check.view.CheckView",
        "Type your w and b, or α, and have it marked.", tasks=_TEXTBOOK),
    "inspect": Listing(_WHY, "Inspect the solution", "Ctrl+2", "inspect.view.InspectView",
        "w, b, each point's multiplier and slack, the KKT conditions, and the way from the primal to the dual."),
    "stepper": Listing(_WHY, "Step through SMO", "Ctrl+4", "stepper.view.StepperView",
        "Watch the solver move two multipliers at a time."),
    "multiclass": Listing(_WHY, "Multiclass", "Ctrl+7", "multiclass.view.MulticlassView",
        "How several machines agree on one class.", tasks=_WITH_CLASSES),
    "kernel": Listing(_KERNEL, "Kernel", "Ctrl+6", "kernel.view.KernelView",
        "K around the cursor, and the Gram matrix."),
    "lift": Listing(_KERNEL, "Lift into 3D", "Ctrl+5", "lift.view.LiftView",
        "The space in which the boundary is flat."),
    "scores": Listing(_HOW_GOOD, "Scores", "Ctrl+8", "scores.view.ScoresView",
        "Errors, curves, probabilities, margins, and which columns matter."),
    "compare": Listing(_SETTINGS, "Compare models", "Ctrl+3", "compare.view.CompareView",
        "Several models of the same points, side by side."),
    "tune": Listing(_SETTINGS, "Tune C and γ", "Ctrl+9", "tune.view.TuneView",
        "Search for the best settings, and see overfitting.", _WITH_TRUTH),
}
# fmt: on


def listed(is_table: bool) -> dict[str, list[str]]:
    """Return the views under each question. For a table, the questions about data and scores come first."""
    first = (_DATA, _HOW_GOOD, _SETTINGS) if is_table else (_BY_HAND, _WHY, _KERNEL)
    questions = sorted(QUESTIONS, key=lambda question: question not in first)
    return {question: [key for key in VIEWS if VIEWS[key].question == question] for question in questions}


def view_class(key: str) -> "type[DrawerView]":
    module, _, name = VIEWS[key].view.rpartition(".")
    kind: type[DrawerView] = getattr(import_module(f"{__name__}.{module}"), name)
    return kind
