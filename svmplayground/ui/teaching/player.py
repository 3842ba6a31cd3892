"""Takes the window through a lesson's steps, watches for each to be done, and gives the user's work back."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QObject, QTimer, Signal

from svmplayground.lessons.facts import Start
from svmplayground.lessons.lesson import NOTHING_HIDDEN, SOLUTION_HIDDEN, Lesson, Step
from svmplayground.lessons.loading import BUNDLED, PREFIX
from svmplayground.lessons.progress import Sight, StepProgress
from svmplayground.lessons.wording import Facts, Piece, worded
from svmplayground.scene.scene import Document
from svmplayground.svm.formulations.notation import Notation
from svmplayground.ui.drawer import Drawer
from svmplayground.ui.store import IN_QUESTION, NO_ADDING, NO_EDITING, Display, Store
from svmplayground.ui.teaching.live import check_views, live_facts

_WATCH_MILLISECONDS = 40
_WITHHELD = "Answer the question first. Then this panel appears."


class Player(QObject):
    stepped = Signal()  # another step, another lesson, or none
    updated = Signal()  # the live numbers, or how far the step has got
    controls_changed = Signal()
    lesson_wanted = Signal(str)  # the next of the course

    def __init__(self, store: Store, drawer: Drawer, parent: QObject) -> None:
        super().__init__(parent)
        self.store, self._drawer = store, drawer
        self.lesson: Lesson | None = None
        self.index = 0
        self.progress: StepProgress | None = None
        self.facts: Facts = {}
        self.shows_all_controls = False
        self._start = Start(store.scene)
        self._before: tuple[Display, str | None] = store.display, None
        self._users_notation = self.notation
        self._soon = QTimer(self, singleShot=True, interval=_WATCH_MILLISECONDS)
        self._soon.timeout.connect(self._watch)
        changes = (store.scene_changed, store.fit_changed, store.selection_changed, store.display_changed)
        for signal in (*changes, drawer.refreshed):
            signal.connect(self._watch_soon)
        store.display_changed.connect(self._guard_the_points)

    @property
    def step(self) -> Step | None:
        return self.progress.step if self.progress else None

    @property
    def is_done(self) -> bool:
        return bool(self.progress and self.progress.is_done)

    @property
    def notation(self) -> Notation:
        """That on screen."""
        return self.store.display.notation

    @property
    def users_notation(self) -> Notation:
        """A step can show its own for a while."""
        return self._users_notation if self.step and self.step.has_own_notation else self.notation

    @property
    def following(self) -> str | None:
        """The bundled lesson after this one."""
        return dict(pairwise(PREFIX + name for name in BUNDLED)).get(
            self.lesson.address if self.lesson else ""
        )

    @property
    def refresh_is_due(self) -> bool:
        return self._soon.isActive()

    @property
    def controls(self) -> frozenset[str] | None:
        """Those to show, or None for all."""
        if self.step is None or self.store.display.presenting:
            return self.step.controls if self.step else None
        return None if self.shows_all_controls else self.step.needed_controls

    def show_all_controls(self, is_wanted: bool) -> None:
        self.shows_all_controls = is_wanted
        self._guard_the_points()
        self.controls_changed.emit()

    def start(self, lesson: Lesson, index: int = 0) -> None:
        check_views(lesson, self._drawer)
        if self.lesson is None:
            self._before = self.store.display, self._drawer.key
        self.lesson = lesson
        self._go_to(index)

    def move(self, steps: int) -> bool:
        """Done or not: the lecturer sets the pace. False if there is no such step."""
        if not (self.lesson and 0 <= self.index + steps < len(self.lesson.steps)):
            return False
        self._go_to(self.index + steps)
        return True

    def go_on(self) -> None:
        if self.move(1):
            return
        if self.following:
            self.lesson_wanted.emit(self.following)
        else:
            self.store.notice.emit("That was the last step.")

    def advance(self) -> None:
        """What a clicker does: perform the step, or else go on."""
        if self.progress and self.progress.can_be_performed:
            self.perform()
        else:
            self.go_on()

    def perform(self) -> None:
        """Do the step as it is written, whatever has been tried so far."""
        if progress := self.progress:
            progress.chosen, progress.was_performed = progress.step.answer, True
            self._carry_out(progress, from_the_start=True)

    def choose(self, choice: int) -> None:
        if (progress := self.progress) is None:
            return
        step, progress.chosen = progress.step, choice
        if choice == step.answer:
            self.accept_answer()
        self._watch_soon()

    def accept_answer(self) -> None:
        if progress := self.progress:
            self._carry_out(progress, from_the_start=progress.step.question is not None)

    def leave(self) -> None:
        if self.lesson:
            display, view = self._before
            self._end_step()
            self.lesson = None
            self.store.give_back()
            self.store.show(notation=self._users_notation, tool=display.tool)
            self._drawer.open(view)
            self.stepped.emit()

    def worded(self, text: str) -> list[Piece]:
        """One of the step's texts, with its live values."""
        assert self.progress
        return worded(text, self.facts, self.notation, self.progress.step.macros)

    def explanation(self) -> list[Piece]:
        """The step's text, or its conclusion while that stands."""
        assert self.progress
        step, sight = self.progress.step, self.progress.conclusion
        return (
            worded(step.then, sight.facts, sight.notation, step.macros)
            if sight and step.then
            else self.worded(step.text)
        )

    def _end_step(self) -> None:
        self._users_notation = self.users_notation
        step, self.progress = self.step, None
        self._drawer.open(None)
        if step and step.view:
            self._drawer.forget(step.view)  # with the step's presets
        self._drawer.withhold("")
        self.store.show(hide_model=False, guard=None, plain_words=False)

    def _go_to(self, index: int) -> None:
        assert self.lesson
        self._end_step()
        step, store = self.lesson.steps[index], self.store
        self.index, self.progress, self.facts = index, StepProgress(step), {}
        store.borrow(replace(step.scene, document=Document()))
        self._start = Start(store.scene)
        self._drawer.withhold("" if step.hide == NOTHING_HIDDEN else _WITHHELD)
        store.show(
            notation=step.shown_in(self._users_notation),
            tool="select" if step.question else "points",
            hide_model=step.hide == SOLUTION_HIDDEN,
        )
        self._guard_the_points()
        if step.view:
            self._drawer.start_afresh(step.view).configure(dict(step.view_options))
            self._drawer.open(step.view)
        self.stepped.emit()
        self._watch_soon()

    def _carry_out(self, progress: StepProgress, from_the_start: bool) -> None:
        store, step, performance = self.store, progress.step, progress.step.performance
        progress.is_answered = True
        scene = replace(performance.scene, document=self._start.scene.document, view=self._start.scene.view)
        if scene.document is store.scene.document and scene.columns == store.scene.columns:
            scene = replace(scene, view=store.scene.view)
            if not from_the_start and scene.data is step.scene.data:
                scene = replace(scene, data=store.scene.data)
        if not scene.asks_the_same(store.scene) or scene.style != store.scene.style:
            store.apply(scene, "Perform Step")
        if step.hide != NOTHING_HIDDEN:
            store.show(hide_model=False)
            self._drawer.withhold("")
        store.show(
            notation=self.notation.switched(**performance.display),
            tool="points" if step.question else store.display.tool,
        )
        self._guard_the_points()
        if performance.selection:
            store.select(performance.selection)
        if performance.pointer:
            store.point_at(performance.pointer)
        if step.view:
            self._drawer.open(step.view)
            first = step.view_options if from_the_start else {}
            self._drawer.built(step.view).configure({**first, **performance.view_options})
        self._watch_soon()

    def _guard_the_points(self) -> None:
        """A question is about its points as they are, and a stray click must not add one."""
        if (progress := self.progress) is None:
            return
        step, guard = progress.step, None
        if step.question and not progress.is_answered:
            guard = NO_EDITING
        elif self.controls is not None and not step.invites_new_points:
            guard = NO_ADDING
        speaks_of_multipliers = "α" in step.text + step.ask + step.then
        self.store.show(guard=guard, plain_words=self.controls is not None and not speaks_of_multipliers)

    def _watch_soon(self) -> None:
        if self.lesson and not self._soon.isActive():
            self._soon.start()

    def _watch(self) -> None:
        progress, notation = self.progress, self.notation
        if progress is None or self._hand_over_foreign_work():
            return
        self._keep_the_question()
        step = progress.step
        read = partial(live_facts, self.store, self._drawer, step.view, self._start)
        scene, self.facts = read(set().union(*step.facts_used().values()), notation.with_half)
        checked = self.facts
        if step.notation.with_half != notation.with_half:
            _, checked = read({condition.fact for condition in step.done}, step.notation.with_half)
        progress.observe(Sight(scene, notation, tuple(self.store.selection.tolist()), self.facts), checked)
        self.updated.emit()

    def _keep_the_question(self) -> None:
        """It is marked against the step's own problem, so no other may show, whichever control brought it."""
        store = self.store
        if store.display.guard == NO_EDITING and not store.scene.asks_the_same(self._start.scene):
            store.start_with(self._start.scene)
            store.notice.emit(IN_QUESTION)

    def _hand_over_foreign_work(self) -> bool:
        """A file opened, or a new canvas, is the user's own work: the lesson ends, so that it is autosaved."""
        scene = self.store.scene
        if scene.document is self._start.scene.document or scene.sample:
            return False
        self.leave()
        self.store.apply(scene, "Open")
        return True
