"""Takes the window through a lesson's steps, watches for each to be done, and gives the user's work back."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from svmplayground.errors import InputError
from svmplayground.formats.schema import require_known
from svmplayground.lessons.facts import FACTS, Situation, Start
from svmplayground.lessons.lesson import VIEW_PREFIX, Lesson, Step
from svmplayground.lessons.wording import PLACEHOLDER, Value, spelt
from svmplayground.scene.scene import Document
from svmplayground.ui.drawer import Drawer
from svmplayground.ui.store import Display, Store
from svmplayground.ui.views import VIEWS

_WATCH_MILLISECONDS = 40


class Player(QObject):
    stepped = Signal()  # another step, another lesson, or none
    updated = Signal()  # the live numbers, or whether the step is done

    def __init__(self, store: Store, drawer: Drawer, parent: QObject) -> None:
        super().__init__(parent)
        self._store, self._drawer = store, drawer
        self.lesson: Lesson | None = None
        self.index = 0
        self.chosen: int | None = None
        self.is_done = False
        self.facts: dict[str, Value] = {}
        self._start = Start(store.scene)
        self._before: tuple[Display, str | None] = store.display, None
        self._soon = QTimer(self, singleShot=True, interval=_WATCH_MILLISECONDS)
        self._soon.timeout.connect(self._watch)
        changes = (store.scene_changed, store.fit_changed, store.selection_changed, store.display_changed)
        for signal in (*changes, drawer.refreshed):
            signal.connect(self._watch_soon)

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.index] if self.lesson else None

    @property
    def refresh_is_due(self) -> bool:
        return self._soon.isActive()

    def start(self, lesson: Lesson) -> None:
        self._check_views(lesson)
        if self.lesson is None:
            self._before = self._store.display, self._drawer.key
        self.lesson = lesson
        self._go_to(0)

    def move(self, steps: int) -> None:
        """Done or not: the lecturer sets the pace."""
        if self.lesson and 0 <= self.index + steps < len(self.lesson.steps):
            self._go_to(self.index + steps)

    def choose(self, choice: int) -> None:
        if step := self.step:
            self.chosen = choice
            if choice == step.answer and step.performance.settings:
                self._store.set_params(**step.performance.settings)
            self._watch_soon()

    def leave(self) -> None:
        if self.lesson:
            self.lesson, (display, view) = None, self._before
            self._drawer.open(None)
            self._store.give_back()
            self._store.show(with_half=display.with_half, with_sigma=display.with_sigma, tool=display.tool)
            self._drawer.open(view)
            self.stepped.emit()

    def filled(self, text: str) -> str:
        """The text with its live numbers."""
        return PLACEHOLDER.sub(lambda match: spelt(self.facts.get(match[1])), text)

    def _go_to(self, index: int) -> None:
        self.index, self.chosen, self.is_done, self.facts = index, None, False, {}
        step = self.step
        assert step is not None
        self._drawer.open(None)
        self._store.borrow(replace(step.scene, document=Document()))
        self._start = Start(self._store.scene)
        self._store.show(**{"with_half": True, "with_sigma": False, "tool": "points", **step.display})
        if step.view:
            self._drawer.start_afresh(step.view).configure(dict(step.view_options))
            self._drawer.open(step.view)
        self.stepped.emit()
        self._watch_soon()

    def _watch_soon(self) -> None:
        if self.lesson and not self._soon.isActive():
            self._soon.start()

    def _watch(self) -> None:
        store, step = self._store, self.step
        if step is None or self._hand_over_foreign_work():
            return
        # A fit that is an edit behind is judged with its own scene, never with the newer one.
        fit = None if store.late or store.refusal else store.fit
        scene, display = fit.scene if fit else store.scene, store.display
        now = Situation(self._start, scene, fit, store.selection, display.machine, display.with_half)
        view = self._drawer.view if self._drawer.key == step.view and not self._drawer.obstacle else None
        state: dict[str, Value] = (
            {VIEW_PREFIX + key: value for key, value in view.state().items()} if view else {}
        )
        used = {name for names in step.facts_used().values() for name in names}
        self.facts = state | {name: FACTS[name](now) for name in used if name in FACTS}
        self.is_done = self.chosen == step.answer and step.is_met(self.facts)
        self.updated.emit()

    def _hand_over_foreign_work(self) -> bool:
        """A file opened, or a new canvas, is the user's own work: the lesson ends, so that it is autosaved."""
        scene = self._store.scene
        if scene.document is self._start.scene.document or scene.recipe:
            return False
        self.leave()
        self._store.apply(scene, "Open")
        return True

    def _check_views(self, lesson: Lesson) -> None:
        for position, step in enumerate(lesson.steps, 1):
            place = f"{lesson.source}: step {position}"
            if step.view is None:
                if step.view_options:
                    raise InputError(f"{place}: view_options needs a view.")
                continue
            require_known(step.view, VIEWS, f"{place}.view", "view")
            view = self._drawer.built(step.view)
            for option, value in step.view_options.items():
                require_known(option, view.OPTIONS, f"{place}.view_options", "option")
                if value not in view.OPTIONS[option]:
                    allowed = ", ".join(map(spelt, view.OPTIONS[option]))
                    raise InputError(f"{place}.view_options.{option} must be one of {allowed}.")
            known = [*FACTS, *(VIEW_PREFIX + key for key in view.state())]
            for key, names in step.facts_used().items():
                for name in names:
                    require_known(name, known, f"{place}.{key}", "fact")
