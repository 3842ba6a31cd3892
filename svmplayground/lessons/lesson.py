"""A lesson as values."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from svmplayground.lessons.questions import Question
from svmplayground.lessons.wording import Facts, Notation, facts_named
from svmplayground.scene.scene import Scene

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
        return Notation(self.display.get("with_half", True), self.display.get("with_sigma", False))

    def shown_in(self, users: Notation) -> Notation:
        return self.notation if self.about_notation else users

    def is_met(self, facts: Facts) -> bool:
        """`facts` are in the step's own notation."""
        return all(condition.holds(facts) for condition in self.done)

    def facts_used(self) -> dict[str, list[str]]:
        """For each key of the step, the facts that it names."""
        texts = {"text": self.text, "ask": self.ask, "then": self.then, "choices": " ".join(self.choices)}
        used = {key: facts_named(text) for key, text in texts.items()}
        return used | {"done": [condition.fact for condition in self.done]}


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]
    source: str  # its name in a message
    address: str = ""  # the path or lesson:NAME that it was read from
