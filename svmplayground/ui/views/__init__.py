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
    paged_by: str = ""  # an option of which some values are listed beside the view, as if views themselves
    first: str = ""  # the value that the view's own title stands for
    others: tuple["Other", ...] = ()
    tasks: Collection[str] = OFFERS  # under which it has something to show


class Other(NamedTuple):
    page: str
    title: str
    about: str
    tasks: Collection[str] | None = None  # where they are not the view's


class Topic(NamedTuple):
    """A line of the drawer's contents. It has one row of pages at most."""

    view: str
    title: str
    about: str
    page: str = ""
    tasks: Collection[str] = OFFERS


_WITH_CLASSES = [name for name, offer in OFFERS.items() if offer.task.has_classes]
_WITH_TRUTH = [name for name, offer in OFFERS.items() if offer.task.has_truth]
_WITH_C = [name for name in _WITH_TRUTH if name != NU]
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
        "w, b, each point's multiplier and slack, and the KKT conditions.", "page", "solution", (
        Other("qp", "Primal and dual", "Both programs with the numbers of a small problem, and w built up."),
        Other("lagrangian", "The Lagrangian", "From the primal to the dual, a step at a time."))),
    "stepper": Listing(_WHY, "Step through SMO", "Ctrl+4", "stepper.view.StepperView",
        "Watch the solver move two multipliers at a time."),
    "multiclass": Listing(_WHY, "Multiclass", "Ctrl+7", "multiclass.view.MulticlassView",
        "How several machines agree on one class.", tasks=_WITH_CLASSES),
    "kernel": Listing(_KERNEL, "Kernel", "Ctrl+6", "kernel.view.KernelView",
        "K around the cursor, and the Gram matrix."),
    "lift": Listing(_KERNEL, "Lift into 3D", "Ctrl+5", "lift.view.LiftView",
        "The space in which the boundary is flat."),
    "scores": Listing(_HOW_GOOD, "Scores", "Ctrl+8", "scores.view.ScoresView",
        "Scores on training points, on test points or across folds.", "chart", "matrix", (
        Other("curves", "Curves and threshold", "The ROC and precision-recall curves, and where to cut f.",
            _WITH_CLASSES),
        Other("probabilities", "Probabilities", "Fit probabilities, and see how far to trust them.", _WITH_CLASSES),
        Other("importance", "Which columns matter", "How far the score falls when a column is shuffled."),
        Other("weights", "Weights w", "w and b in the file's units, or the words that tell most.", OFFERS)),
        _WITH_TRUTH),
    "margins": Listing(_HOW_GOOD, "Margin distribution", "Ctrl+D", "margins.view.MarginsView",
        "How far the points lie from the boundary, or from a regression's f."),
    "compare": Listing(_SETTINGS, "Compare models", "Ctrl+3", "compare.view.CompareView",
        "Several models of the same points, side by side."),
    "tune": Listing(_SETTINGS, "Tune C and γ", "Ctrl+9", "tune.view.TuneView",
        "Cross-validated scores over C and γ together.", "page", "map", (
        Other("overfitting", "Overfitting", "Training and held-out error as one setting grows."),
        Other("paths", "α paths", "Each point's multiplier as C grows.", _WITH_C)), _WITH_TRUTH),
}
# fmt: on


def topics_of(key: str) -> list[Topic]:
    listing = VIEWS[key]
    own = Topic(key, listing.title, listing.about, listing.first, listing.tasks)
    return [
        own,
        *(Topic(key, title, about, page, tasks or own.tasks) for page, title, about, tasks in listing.others),
    ]


TOPICS = [topic for key in VIEWS for topic in topics_of(key)]


def view_class(key: str) -> "type[DrawerView]":
    module, _, name = VIEWS[key].view.rpartition(".")
    kind: type[DrawerView] = getattr(import_module(f"{__name__}.{module}"), name)
    return kind
