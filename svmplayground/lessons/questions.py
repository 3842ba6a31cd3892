"""What a step can ask to have worked out. No answer is written down: `marking.py` has it from the maths."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from svmplayground.errors import InputError
from svmplayground.formats.schema import Finite, require_distinct, require_length
from svmplayground.scene.scene import Scene
from svmplayground.svm.formulations.notation import USUAL, Notation
from svmplayground.svm.insight.conditions import spelt
from svmplayground.svm.insight.exercise import MOST_POINTS

_LONGEST_NAME = 30
UNKNOWNS = ("w", "b", "alpha", "margin", "f")
PICKS = {
    "support": "the support vectors",
    "slack": "the points with slack",
    "errors": "the misclassified points",
}


class WrittenQuestion(Struct, forbid_unknown_fields=True):
    find: Annotated[tuple[Literal["w", "b", "alpha", "margin", "f"], ...], Meta(max_length=5)] = ()
    at: tuple[Finite, ...] = ()
    pick: Literal["support", "slack", "errors"] | None = None


class Question(NamedTuple):
    """Either numbers to find or points to pick."""

    find: tuple[str, ...] = ()  # of UNKNOWNS
    at: tuple[float, ...] = ()  # where f is wanted
    pick: str | None = None  # of PICKS

    def labels(self, notation: Notation = USUAL) -> dict[str, str]:
        """What each unknown is called."""
        names = {"alpha": notation.alpha, "f": f"f({', '.join(map(spelt, self.at))})"}
        return {unknown: names.get(unknown, unknown) for unknown in self.find}


def givens(scene: Scene, notation: Notation) -> str:
    """Return what an answer depends on, and the picture does not show."""
    params = scene.params
    price = "a hard margin" if params.hard_margin else f"C = {spelt(notation.factor * params.C)}"
    positive = " ".join(scene.problem.classes[1].split())[:_LONGEST_NAME]
    return f"{params.kernel_kind.title} kernel, {price}, and y = +1 for class {positive}."


def read_question(written: WrittenQuestion, scene: Scene, place: str) -> Question:
    problem, params = scene.problem, scene.params
    if bool(written.find) == bool(written.pick):
        raise InputError(f"{place} needs either find or pick.")
    require_distinct(written.find, f"{place}.find")
    if not params.task.has_classes or params.nu is not None or len(problem.classes) != 2:
        raise InputError(f"{place} needs points of two classes, and a machine with C.")
    if len(problem.rows) > MOST_POINTS:
        raise InputError(f"{place} can have up to {MOST_POINTS:,} points, and has {len(problem.rows):,}.")
    if "w" in written.find and not params.make_kernel().has_weights:
        raise InputError(f"{place}.find: only the linear kernel has a w to find.")
    if "f" in written.find:
        require_length(written.at, len(scene.columns), f"{place}.at")
    elif written.at:
        raise InputError(f"{place}.at is the place at which to find f, and find has no f.")
    return Question(written.find, written.at, written.pick)
