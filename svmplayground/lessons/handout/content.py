"""All that a hand-out holds, worked out beforehand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from svmplayground.lessons.lesson import Lesson, Step
from svmplayground.lessons.marking import Marker
from svmplayground.lessons.wording import Piece
from svmplayground.svm.formulations.notation import USUAL, Notation

Words = Sequence[Piece]
_WIDE = 600


class Order(NamedTuple):
    lesson: Lesson
    answers: bool = False
    notation: Notation = USUAL
    graded: bool = False


class Made(NamedTuple):
    page: bytes
    remarks: list[str]  # for its author


class Figure(NamedTuple):
    content: bytes
    suffix: str  # .svg or .png
    size: tuple[int, int]  # at which its text is as large as in the window
    title: str
    places: tuple[tuple[float, float], ...] = ()  # of a question's points, as shares of the size


class Maths(NamedTuple):
    """Typeset. Its lengths are in the height of the text."""

    svg: bytes
    width: float
    depth: float  # below the baseline
    spoken: str


class Wording(NamedTuple):
    text: Words
    ask: Words
    choices: tuple[Words, ...]
    reasons: tuple[Words, ...]


class Moment(NamedTuple):
    """One state of a step."""

    wording: Wording
    figures: tuple[Figure, ...]
    conclusion: Words = ()
    label: str = ""  # on the slider
    caption: str = ""


class Veil(NamedTuple):
    """What stands in for a step that would give an earlier step's answer away."""

    until: int  # that step's index
    moment: Moment


@dataclass(frozen=True)
class Chapter:
    number: int
    step: Step
    notation: Notation
    before: Moment
    after: Moment | None  # once it is performed or answered
    stops: tuple[Moment, ...] = ()  # of its slider
    start: int = 0  # the stop that `before` is at
    goal: int = 0  # and `after`
    marker: Marker | None = None
    veil: Veil | None = None
    is_live: bool = False
    is_watched: bool = False  # it has a task that the page cannot let the reader do

    @property
    def moments(self) -> list[Moment]:
        veiled = self.veil.moment if self.veil else None
        return [each for each in (self.before, self.after, veiled, *self.stops) if each]

    @property
    def has_one_small_figure(self) -> bool:
        """At every moment, so that its task can stand beside it."""
        return all(len(each.figures) == 1 and each.figures[0].size[0] < _WIDE for each in self.moments)


class Handout(NamedTuple):
    title: str
    chapters: tuple[Chapter, ...]
    maths: Mapping[str, Maths | None]  # by its LaTeX; None where that is none
