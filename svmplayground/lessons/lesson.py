"""A lesson as values."""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from svmplayground.scene.scene import Scene

Value = bool | float | str | tuple[float, ...] | None  # None: it has no value now
Facts = Mapping[str, Value]

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}
CONTROLS = ("kernel", "C", "loss", "gamma", "degree", "coef0", "multiclass", "tools", "data")
VIEW_PREFIX = "view."
PLACEHOLDER = re.compile(r"\{([A-Za-z_][\w.]*)\}")


class Condition(NamedTuple):
    fact: str
    comparison: str
    value: bool | float | str

    def holds(self, facts: Facts) -> bool:
        found = facts.get(self.fact)
        comparable = isinstance(found, str if isinstance(self.value, str) else int | float)
        return comparable and COMPARISONS[self.comparison](found, self.value)


@dataclass(frozen=True)
class Step:
    scene: Scene
    text: str
    ask: str
    then: str  # takes the place of `text` while the step is done
    done: tuple[Condition, ...]  # all must hold
    choices: tuple[str, ...]  # of a prediction
    answer: int | None  # an index into choices
    reveal: Mapping[str, Any]  # settings applied once the prediction is right
    controls: frozenset[str]  # those kept when presenting
    view: str | None
    view_options: Mapping[str, Any]
    display: Mapping[str, Any]

    def is_done(self, facts: Facts, chosen: int | None) -> bool:
        return chosen == self.answer and all(condition.holds(facts) for condition in self.done)

    def facts_used(self) -> dict[str, list[str]]:
        """For each key of the step, the facts that it names."""
        texts = {"text": self.text, "ask": self.ask, "then": self.then}
        used = {key: PLACEHOLDER.findall(text) for key, text in texts.items()}
        return used | {"done": [condition.fact for condition in self.done]}


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...]
    source: str
