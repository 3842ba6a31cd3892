"""A lesson while it is being written: its tables, which may still hold mistakes, and the edits of them."""

import re
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from svmplayground.lessons.lesson import Table
from svmplayground.lessons.loading import PREFIX, Written, standing_alone
from svmplayground.lessons.versions import VERSION
from svmplayground.svm.formulations.notation import Notation

READING, ACTION, PREDICTION, NUMBERS, PICKING = "reading", "action", "prediction", "numbers", "picking"
_BLANK_TASKS: dict[str, Table] = {
    READING: {"ask": None},
    ACTION: {"done": []},
    PREDICTION: {"choices": ["Yes", "No"], "answer": 1},
    NUMBERS: {"question": {"find": ["margin"]}},
    PICKING: {"question": {"pick": "support"}},
}
_OF_A_TASK = ("done", "choices", "answer", "reasons", "question", "hide")
_OF_A_SCENE = ("data", "settings", "display", "view", "view_options", "controls", "about_notation")
_PLACE = re.compile(r"step (\d+)[.: ]*(?=(\w*))")
_MOST_UNDONE, _EDIT = 200, "Edit of the Lesson"


@dataclass(frozen=True)
class Draft:
    """Every step has its own data and settings, so that it can be moved or deleted without changing another."""

    title: str
    steps: tuple[Table, ...]
    index: int = field(default=0, compare=False)  # the step being worked on
    head: Table = field(default_factory=dict)  # the file's symbols, macros and first comments
    borrowed: tuple[tuple[Table, tuple[Table, ...]], ...] = field(
        default=(), compare=False
    )  # as in `Written`

    @classmethod
    def of(cls, written: Written) -> "Draft":
        document = written.document
        head = {key: value for key, value in document.items() if key not in ("version", "title", "step")}
        return cls(document["title"], tuple(standing_alone(document["step"])), 0, head, written.borrowed)

    @property
    def step(self) -> Table:
        return self.steps[self.index]

    @property
    def symbols(self) -> Notation | None:
        return Notation(**self.head["symbols"]) if "symbols" in self.head else None

    def document(self) -> Table:
        """Return its tables. A step leaves out the points and settings that it shares with the one before."""
        steps = map(_following, [{}, *self.steps], self.steps)
        return {"version": VERSION, "title": self.title, **self.head, "step": list(steps)}

    def file_document(self, is_in_its_folder: bool) -> Table:
        """Return them for a file, in which steps that came from another lesson and are unchanged still do."""
        document, steps, at = self.document(), [], 0
        usable = [
            own for own in self.borrowed if own[1] and (is_in_its_folder or own[0]["from"].startswith(PREFIX))
        ]
        while at < len(self.steps):
            matches = (own for own in usable if self.steps[at : at + len(own[1])] == own[1])
            table, brought = max(matches, key=lambda own: len(own[1]), default=(document["step"][at], ({},)))
            steps.append(table)
            at += len(brought)
        return document | {"step": steps}

    def at(self, index: int) -> "Draft":
        return replace(self, index=index)

    def titled(self, title: str) -> "Draft":
        return replace(self, title=title)

    def headed(self, **keys: Any) -> "Draft":
        """An empty value takes a key out of the head."""
        return replace(self, head={key: value for key, value in (self.head | keys).items() if value})

    def changed(self, **keys: Any) -> "Draft":
        """None takes a key out of the step."""
        step = {key: value for key, value in (self.step | keys).items() if value is not None}
        return self._spliced([step], self.index)

    def with_task(self, task: str) -> "Draft":
        if task == task_of(self.step):
            return self
        return self.changed(**dict.fromkeys(_OF_A_TASK) | _BLANK_TASKS[task])

    def added(self) -> "Draft":
        """A step without words, on the same scene."""
        scene = {key: self.step[key] for key in _OF_A_SCENE if key in self.step}
        return self._spliced([self.step, scene | {"text": ""}], self.index + 1)

    def duplicated(self) -> "Draft":
        return self._spliced([self.step, self.step], self.index + 1)

    def deleted(self) -> "Draft":
        return self._spliced([], min(self.index, len(self.steps) - 2)) if len(self.steps) > 1 else self

    def moved(self, by: int) -> "Draft":
        steps, to = list(self.steps), min(max(self.index + by, 0), len(self.steps) - 1)
        steps.insert(to, steps.pop(self.index))
        return replace(self, steps=tuple(steps), index=to)

    def _spliced(self, steps: list[Table], index: int) -> "Draft":
        return replace(
            self, steps=(*self.steps[: self.index], *steps, *self.steps[self.index + 1 :]), index=index
        )


class Revisions:
    """Undo and redo of a draft."""

    def __init__(self, draft: Draft) -> None:
        self.current = draft
        self._past: list[Draft] = []
        self._future: list[Draft] = []
        self._gesture: object = None

    @property
    def undo_name(self) -> str | None:
        return _EDIT if self._past else None

    @property
    def redo_name(self) -> str | None:
        return _EDIT if self._future else None

    def record(self, draft: Draft, gesture: object = None) -> None:
        """Edits of one step in a row with the same gesture, such as typing in one field, are undone together."""
        if draft == self.current:
            self.current = self.current.at(draft.index)
            return
        if gesture is None or (gesture, draft.index) != self._gesture:
            self._past = [*self._past[1 - _MOST_UNDONE :], self.current]
        self.current, self._future, self._gesture = draft, [], (gesture, draft.index)

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def _travel(self, source: list[Draft], destination: list[Draft]) -> None:
        if source:
            destination.append(self.current)
            self.current, self._gesture = source.pop(), None


class Mistake(NamedTuple):
    step: int | None  # counted from 0
    key: str
    sentence: str

    @classmethod
    def of(cls, message: str) -> "Mistake":
        """Places one of the loader's messages."""
        if not (place := _PLACE.match(message)):
            return cls(None, "", message)
        rest = message[place.end() :]
        sentence = f"The step {rest}" if place[0].endswith(f"{place[1]} ") else rest
        return cls(int(place[1]) - 1, place[2], sentence)


def task_of(step: Table) -> str:
    if "question" in step:
        return PICKING if "pick" in step["question"] else NUMBERS
    return PREDICTION if "choices" in step else ACTION if "done" in step else READING


def _following(before: Table, step: Table) -> Table:
    inherited, settings = before.get("settings", {}), step.get("settings", {})
    if before.get("data") != step["data"] or inherited.keys() - settings.keys():
        return step
    own = {name: value for name, value in settings.items() if inherited.get(name) != value}
    return {key: value for key, value in step.items() if key != "data"} | {"settings": own}
