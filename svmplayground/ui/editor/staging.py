"""Puts a draft's step on the real canvas, and reads back what is done to it there."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from svmplayground.errors import InputError
from svmplayground.lessons.facts import FACTS, Start
from svmplayground.lessons.lesson import Table
from svmplayground.lessons.recording import captured, recorded, renumbered
from svmplayground.lessons.steps import read_step
from svmplayground.lessons.wording import Facts
from svmplayground.scene.scene import Document, Scene
from svmplayground.svm.formulations.notation import Notation
from svmplayground.ui.drawer import Drawer
from svmplayground.ui.store import Store
from svmplayground.ui.teaching.live import live_facts
from svmplayground.ui.views import VIEWS

_OF_NOTATION = ("with_half", "with_sigma")
_STAGED = ("data", "settings", "display", "about_notation", "view", "view_options")


class Screen(NamedTuple):
    """What the window shows at one moment."""

    scene: Scene
    selection: tuple[int, ...]
    view: str | None
    options: dict[str, Any]
    notation: Notation

    @property
    def display(self) -> dict[str, bool]:
        """The notation, as a step's `display` has it."""
        return {key: getattr(self.notation, key) for key in _OF_NOTATION}


class Staging:
    def __init__(self, store: Store, drawer: Drawer) -> None:
        self._store, self._drawer = store, drawer
        self._before = self.known = self.look()
        self._tool, self._users_notation = store.display.tool, self.known.notation
        self._start = Start(store.scene)
        self._staged: Table | None = None
        self._has_symbols = False

    def look(self) -> Screen:
        store, view = self._store, self._drawer.view
        state = view.state() if view else {}
        offered = view.OPTIONS if view else {}
        options = {key: state[key] for key in offered if key in state and state[key] in offered[key]}
        return Screen(
            store.scene, tuple(store.selection.tolist()), self._drawer.key, options, store.display.notation
        )

    def first_step(self) -> Table:
        """Of what is on screen."""
        screen = self.look()
        view = {"view": screen.view, "view_options": screen.options} if screen.view else {}
        return captured(screen.scene) | view | {"text": ""}

    def show(self, table: Table, title: str, performed: bool, symbols: Notation | None) -> None:
        """As the step begins, or as Page Down leaves it."""
        store, drawer = self._store, self._drawer
        if self._staged is None:
            self._before, self._tool = self.look(), store.display.tool
            self._users_notation = self._before.notation
        self._staged = staged = _staged_part(table, performed)
        step = read_step(staged | {"perform": {}, "text": ""}, "", None, title)
        with suppress(InputError):  # the form says what is wrong with it
            step = read_step(staged | {"text": ""}, "", None, title)
        document, performance = Document(), step.performance
        self._start = Start(replace(step.scene, document=document))
        drawer.open(None)
        store.borrow(replace(performance.scene, document=document))
        self._has_symbols = symbols is not None
        store.show(notation=step.shown_in(symbols or self._users_notation).switched(**performance.display))
        store.select(performance.selection)
        store.point_at(performance.pointer)
        if step.view in VIEWS:
            view, options = drawer.start_afresh(step.view), {**step.view_options, **performance.view_options}
            view.configure(
                {key: value for key, value in options.items() if _is_among(value, view.OPTIONS.get(key))}
            )
            drawer.open(step.view)
        self.known = self.look()

    def shows(self, table: Table, performed: bool) -> bool:
        return self._staged == _staged_part(table, performed)

    def end(self) -> None:
        """Give the user's own work back."""
        if self._staged is not None:
            self._staged = None
            self._drawer.open(None)
            self._store.give_back()
            self._store.show(notation=self._users_notation, tool=self._tool)
            self._drawer.open(self._before.view)

    def changes(self, table: Table, screen: Screen, performed: bool) -> Table:
        """The keys of the step that make it what the screen now shows. Those of untouched parts stay as written."""
        known = self.known
        changes = self._performed(table, screen) if performed else self._set_up(table, screen)
        if screen.notation != known.notation and not (
            performed or self._has_symbols or table.get("about_notation")
        ):
            self._users_notation = screen.notation
        self.known, self._staged = screen, _staged_part(table | changes, performed)
        if not performed:
            self._start = Start(screen.scene)
        return {key: value or None for key, value in changes.items()}

    def facts(self, with_half: bool, names: Iterable[str] = FACTS) -> Facts:
        """With all those of the open view."""
        return live_facts(self._store, self._drawer, self._drawer.key, self._start, names, with_half)[1]

    def _set_up(self, table: Table, screen: Screen) -> Table:
        known, display = self.known, table.get("display", {})
        changes: Table = {}
        if screen.scene is not known.scene:
            tables = captured(screen.scene)
            if tables != captured(known.scene):
                notation = {key: display[key] for key in _OF_NOTATION if key in display}
                display = tables.get("display", {}) | notation
                perform = renumbered(table.get("perform", {}), known.scene, screen.scene)
                changes = tables | {"display": display, "perform": perform}
        if screen.notation != known.notation and table.get("about_notation"):
            changes["display"] = display | screen.display
        if screen.view != known.view:
            perform = (table | changes).get("perform", {})
            perform = {key: value for key, value in perform.items() if key != "view_options"}
            changes |= {"view": screen.view, "view_options": screen.options, "perform": perform}
        elif options := _new_in(screen.options, known.options):
            changes["view_options"] = table.get("view_options", {}) | options
        return changes

    def _performed(self, table: Table, screen: Screen) -> Table:
        known, perform = self.known, table.get("perform", {})
        same_picture = screen.scene.view.axes == known.scene.view.axes
        if not (
            screen.scene.asks_the_same(known.scene) and same_picture and screen.selection == known.selection
        ):
            perform = recorded(perform, self._start.scene, screen.scene, screen.selection)
        if screen.view != table.get("view"):
            raise InputError("Page Down stays in the step's own view. Another view needs a new step.")
        presets = {
            "view_options": _new_in(screen.options, known.options),
            "display": _new_in(screen.display, known.display),
        }
        return {"perform": perform | {key: perform.get(key, {}) | new for key, new in presets.items() if new}}


def _staged_part(table: Table, performed: bool) -> Table:
    return {key: table[key] for key in (*_STAGED, *["perform"] * performed) if table.get(key)}


def _new_in(now: Table, before: Table) -> Table:
    return {key: value for key, value in now.items() if before.get(key) != value}


def _is_among(value: Any, offered: Iterable[Any] | None) -> bool:
    return value in list(offered or ())
