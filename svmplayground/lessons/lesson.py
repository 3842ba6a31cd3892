"""A lesson as values."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from svmplayground.lessons.questions import Question
from svmplayground.lessons.wording import Facts, facts_named
from svmplayground.scene.scene import Scene
from svmplayground.svm.formulations.notation import USUAL, Notation

Table = dict[str, Any]  # as TOML has it. Never changed in place, so drafts share them
TEXTS = ("text", "ask", "then")
COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}
CONTROLS = ("kernel", "C", "nu", "epsilon", "loss", "gamma", "degree", "coef0", "multiclass", "tools", "data")
SLIDERS = ("C", "gamma", "degree", "coef0", "nu", "epsilon")
_CONTROL_OF = {"sigma": "gamma", "formula": "kernel", "map": "kernel", "scale": "data", "task": "tools"}
VIEW_PREFIX = "view."
NOTHING_HIDDEN, VIEWS_HIDDEN, SOLUTION_HIDDEN = HIDING = ("nothing", "views", "solution")


class Condition(NamedTuple):
    fact: str
    comparison: str
    value: bool | float | str

    def holds(self, facts: Facts) -> bool:
        found = facts.get(self.fact)
        comparable = isinstance(found, str if isinstance(self.value, str) else int | float)
        return comparable and COMPARISONS[self.comparison](found, self.value)


class Slider(NamedTuple):
    """A step's main control: a setting, in the ½ form, and the range worth trying."""

    setting: str
    low: float
    high: float

    def values(self, most: int) -> list[float]:
        """Evenly spread, or by equal factors where that is how the setting acts."""
        spread = np.geomspace if self.setting in ("C", "gamma") else np.linspace
        digits = ".0f" if self.setting == "degree" else ".3g"
        return sorted({float(format(value, digits)) for value in spread(self.low, self.high, most)})


@dataclass(frozen=True)
class Performance:
    """How things stand once the step has been done for the class."""

    scene: Scene
    settings: Mapping[str, Any] = field(default_factory=dict)  # those that it changes
    selection: tuple[int, ...] = ()  # point ids
    pointer: tuple[float, float] | None = None
    view_options: Mapping[str, Any] = field(default_factory=dict)
    display: Mapping[str, bool] = field(default_factory=dict)


@dataclass(frozen=True)
class Step:
    scene: Scene
    text: str
    ask: str  # empty where the step is text alone
    then: str  # the conclusion, which takes the place of `text`
    done: tuple[Condition, ...]  # all must hold
    choices: tuple[str, ...]  # of a prediction
    answer: int | None  # an index into choices
    question: Question | None
    hide: str  # of HIDING, until the prediction or the answer is right
    performance: Performance
    slider: Slider | None
    controls: frozenset[str]  # those kept when presenting
    view: str | None
    view_options: Mapping[str, Any]
    display: Mapping[str, bool]
    about_notation: bool
    panel: bool = True  # without it, only what the view draws on the canvas shows
    reasons: tuple[str, ...] = ()  # why each wrong choice is wrong
    symbols: Notation | None = None  # the lesson's own, in place of the user's
    macros: str = ""  # LaTeX definitions for its maths

    @property
    def wants_an_answer(self) -> bool:
        return bool(self.choices or self.question)

    @property
    def has_a_task(self) -> bool:
        return self.wants_an_answer or bool(self.done)

    @property
    def performs_something(self) -> bool:
        return self.performance != Performance(self.scene)

    @property
    def invites_new_points(self) -> bool:
        asked = any(condition.fact in ("points", "points_added", "classes") for condition in self.done)
        adds = len(self.performance.scene.data) > len(self.scene.data)
        return asked or adds or "tools" in self.controls

    @property
    def notation(self) -> Notation:
        """That of its checks."""
        return USUAL.switched(**self.display)

    @property
    def has_own_notation(self) -> bool:
        return self.about_notation or self.symbols is not None

    @property
    def needed_controls(self) -> frozenset[str]:
        """Those that it lists, and those without which its task cannot be done."""
        performed, before = self.performance.scene.data, self.scene.data
        needed = {*self.controls, *(condition.fact for condition in self.done)}
        if self.done and not self.wants_an_answer:
            needed |= {*self.performance.settings, *([self.slider.setting] if self.slider else [])}
            if not self.performs_something and self.view is None:  # nothing tells how it is done
                needed |= {*CONTROLS}
        if self.invites_new_points or len(performed) < len(before) or "points_deleted" in needed:
            needed.add("tools")
        return frozenset(_CONTROL_OF.get(name, name) for name in needed).intersection(CONTROLS)

    def reason_against(self, choice: int) -> str:
        """Return why a wrong choice is wrong, in the author's words if there are any."""
        return (self.reasons[choice] if self.reasons else "") or "That is not the answer. Try another."

    def shown_in(self, users: Notation) -> Notation:
        return self.notation if self.about_notation else self.symbols or users

    def poses_the_problem_of(self, other: "Step") -> bool:
        """Also where each has the points written out."""
        ours, theirs = self.scene.problem, other.scene.problem
        same_points = ours.X.shape == theirs.X.shape and bool((ours.X == theirs.X).all())
        return same_points and ours.params == theirs.params

    def is_met(self, facts: Facts) -> bool:
        """`facts` are in the step's own notation."""
        return all(condition.holds(facts) for condition in self.done)

    def facts_used(self) -> dict[str, list[str]]:
        """For each key of the step, the facts that it names."""
        texts = {"text": self.text, "ask": self.ask, "then": self.then, "choices": " ".join(self.choices)}
        texts["reasons"] = " ".join(self.reasons)
        used = {key: facts_named(text) for key, text in texts.items()}
        return used | {"done": [condition.fact for condition in self.done]}


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]
    source: str  # its name in a message
    address: str = ""  # the path or lesson:NAME that it was read from
