"""How far one step has got: whether it has its tick, and whether its conclusion is true of the screen."""

from typing import NamedTuple

from svmplayground.lessons.lesson import Step
from svmplayground.lessons.wording import Facts
from svmplayground.scene.scene import Scene
from svmplayground.svm.formulations.notation import Notation


class Sight(NamedTuple):
    """What is on screen at one moment."""

    scene: Scene
    notation: Notation
    selection: tuple[int, ...]
    facts: Facts  # in that notation

    def is_like(self, other: "Sight") -> bool:
        """But for the pointer and the views."""
        same_choices = (self.notation, self.selection) == (other.notation, other.selection)
        return same_choices and self.scene.asks_the_same(other.scene)


class StepProgress:
    def __init__(self, step: Step) -> None:
        self.step = step
        self.chosen: int | None = None
        self.is_answered = not step.wants_an_answer
        self.was_performed = False
        self.is_done = False
        self.conclusion: Sight | None = None  # the last of which it was true, while it still stands

    @property
    def can_be_performed(self) -> bool:
        step = self.step
        if self.was_performed or self.conclusion:
            return False
        if step.done and not step.wants_an_answer:
            return step.performs_something and not self.is_done
        return not self.is_done and (step.wants_an_answer or step.performs_something or bool(step.then))

    def observe(self, sight: Sight, checked: Facts) -> None:
        """A tick stays. So does a conclusion, until a change to what it speaks of makes it untrue."""
        step, last = self.step, self.conclusion
        holds = self.is_answered and step.is_met(checked) and (step.has_a_task or self.was_performed)
        if holds and self._is_as_asked(sight.scene):
            self.is_done, self.conclusion = True, sight
        elif last and not last.is_like(sight):
            self.conclusion = None

    def _is_as_asked(self, scene: Scene) -> bool:
        """Without checks to say otherwise, a conclusion is about the step's own settings."""
        step, asked = self.step, self.step.performance.scene
        same_points = scene.data is asked.data or not step.question
        return bool(step.done) or (same_points and scene.params == asked.params)
