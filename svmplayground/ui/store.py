"""The window's one source of truth. Everything reads it, edits through it, and listens to its signals."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QObject, Signal

from svmplayground.arrays import Ints
from svmplayground.errors import InputError
from svmplayground.scene.dataset import Dataset, is_table
from svmplayground.scene.history import History
from svmplayground.scene.roles import same_points
from svmplayground.scene.scene import Document, Scene
from svmplayground.svm.evaluation.metrics import Metric, chosen_metric, metrics_for
from svmplayground.svm.formulations.notation import NOTATIONS, USUAL, Notation
from svmplayground.svm.kernels.expression import Term
from svmplayground.svm.kernels.parsing import FormulaError
from svmplayground.svm.kernels.typesetting import Script, typeset
from svmplayground.svm.models.params import Params
from svmplayground.ui.theme import LIGHT, Theme
from svmplayground.work.fit import Fit

_LOOKING_TOOLS = ("select", "pan")
_PROTECTED = "The table stays as it is while you select. To change it, take the Points tool (P)."
IN_QUESTION = "The points and settings stay as they are until the question is answered."
NO_ADDING, NO_EDITING = "adding", "editing"


@dataclass(frozen=True)
class Display:
    """How things are shown and edited. None of it is saved with a scene, or undone."""

    theme: Theme = LIGHT
    tool: str = "points"
    slot: int = 0  # the class that new points get
    target: float | None = None  # and their target, on a surface; None: the mean
    machine: int | None = None  # one machine of several, shown alone
    hide_model: bool = False  # while the user guesses at the answer
    guard: str | None = None  # what a lesson keeps clicks from doing: NO_ADDING or NO_EDITING
    plain_words: bool = False  # in a lesson's step that does not speak of multipliers
    size_by_alpha: bool = False
    shade_by_probability: bool = False  # where the model has probabilities
    notation: Notation = USUAL
    presenting: bool = False
    metric: str | None = None  # to lead with and to search by; None: the one that suits the settings

    def hides_model(self, scene: Scene) -> bool:
        return self.hide_model or not scene.style.solution

    def shows_sigma(self, params: Params) -> bool:
        return self.notation.with_sigma and params.kernel_kind.sigma_formula is not None

    def kernel_formula(self, params: Params) -> Term:
        kind = params.kernel_kind
        if self.notation.kernels == "ab" and kind.ab_formula:
            return kind.ab_formula
        return (self.notation.with_sigma and kind.sigma_formula) or kind.formula

    def typeset_kernel(self, params: Params, script: Script, x: str, z: str) -> str:
        """Return the kernel's formula with this notation's letters for its parameters."""
        letters = {name: self.notation.parameter(name, params.kernel) for name in ("gamma", "coef0")}
        own = {name: script.letter.format(letter) for name, letter in letters.items() if letter in "ab"}
        return typeset(self.kernel_formula(params), script._replace(leaves=script.leaves | own), x, z)


class BackgroundWork(NamedTuple):
    """Background work other than a solve, which Stop ends."""

    sentence: str
    stop: Callable[[], object]


class Store(QObject):
    scene_changed = Signal()
    fit_changed = Signal()  # the fit, or whether it is late
    selection_changed = Signal()
    display_changed = Signal()
    background_work_changed = Signal()
    cursor_moved = Signal()
    succeeded = Signal(object, object)  # a document, and the one that is about to carry its work on
    notice = Signal(str)  # a sentence for the user that needs no answer

    def __init__(self, scene: Scene, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = History(scene.framed())
        self.display = Display(tool="select" if is_table(scene.data) else "points")
        self.fit: Fit | None = None  # for this document, but it can be an edit behind
        self.stand_in: Fit | None = None  # shown instead of the fit, such as one step of SMO
        self.late = False  # a solve has been going on for long enough to say so
        self.refusal: FormulaError | None = None  # of a typed kernel; `fit` is then the last that worked
        self.background_work: BackgroundWork | None = None
        self.selection: Ints = np.empty(0, dtype=np.int64)  # point ids
        self.cursor: tuple[float, float] | None = None  # the last place pointed at, in the picture's units
        self._set_aside: History | None = None
        self._work: WeakKeyDictionary[Document, object] = WeakKeyDictionary()  # shared by those carried on

    @property
    def scene(self) -> Scene:
        return self.history.current

    @property
    def own_scene(self) -> Scene:
        """The user's work, also while a lesson has the canvas."""
        return (self._set_aside or self.history).current

    @property
    def is_protected(self) -> bool:
        """A table is safe from edits until an editing tool is taken. A lesson's points are there to be moved."""
        return self.display.tool in _LOOKING_TOOLS and is_table(self.scene.data) and not self._set_aside

    @property
    def can_stop(self) -> bool:
        return self.late or self.background_work is not None

    @property
    def hides_model(self) -> bool:
        return self.display.hides_model(self.scene)

    @property
    def metric(self) -> Metric:
        name, params = self.display.metric, self.scene.params
        return chosen_metric(name if name in metrics_for(params) else None, params)

    @property
    def phase(self) -> str:
        """What is still being done to this scene's converged model, if anything is."""
        fit = self.fit
        return fit.phase if fit and fit.scene.asks_the_same(self.scene) else ""

    @property
    def current_fit(self) -> Fit | None:
        """The converged fit of exactly this scene, if it has arrived."""
        fit = self.fit
        return (
            fit if fit and fit.converged and not fit.running and fit.scene.asks_the_same(self.scene) else None
        )

    def is_relevant(self, fit: Fit) -> bool:
        """Whether a fit, though perhaps an edit behind, is about what the scene shows."""
        scene = self.scene
        same_data = fit.scene.document is scene.document and fit.scene.columns == scene.columns
        same_task = (fit.scene.params.task, fit.scene.target) == (scene.params.task, scene.target)
        return same_data and same_task and scene.problem.is_solvable

    def apply(self, scene: Scene, name: str, gesture: object = None) -> None:
        """One step to undo. Calls in a row with the same `gesture` object share a step."""
        before = self.scene
        self.history.record(scene.framed(), name, gesture)
        self._scene_replaced(before)

    def carry_on_with(self, scene: Scene, name: str) -> None:
        """The same work as a new document, whose points have other ids."""
        self._work[scene.document] = self._work.setdefault(self.scene.document, object())
        self.succeeded.emit(self.scene.document, scene.document)
        self.apply(scene, name)

    def edit(self, name: str, change: Callable[[Dataset], Dataset], gesture: object = None) -> None:
        """What a click or a key does to the points."""
        if self.display.guard == NO_EDITING:
            self.notice.emit(IN_QUESTION)
        elif self.is_protected:
            self.notice.emit(_PROTECTED)
        else:
            self.edit_deliberately(name, change, gesture)

    def edit_deliberately(
        self, name: str, change: Callable[[Dataset], Dataset], gesture: object = None
    ) -> None:
        """What no stray click or key can do, so that a protected table allows it too."""
        try:
            data = change(self.scene.data)
        except InputError as error:
            self.notice.emit(str(error))
            return
        if data is not self.scene.data:
            self.apply(self.scene.with_data(data), name, gesture)

    def set_params(self, gesture: object = None, **changes: Any) -> None:
        try:
            scene = self.scene.with_params(**changes)
        except InputError as error:
            self.notice.emit(str(error))
            return
        if not scene.asks_the_same(self.scene) or scene.auto_gamma != self.scene.auto_gamma:
            self.apply(scene, "Change Settings", gesture)

    def restyle(self, **changes: bool) -> None:
        if (scene := self.scene.with_style(**changes)).style != self.scene.style:
            self.apply(scene, "Change Figure")

    def look(self, **view_changes: Any) -> None:
        """Pan or zoom, which is no step to undo."""
        self.history.current = self.scene.with_view(**view_changes).framed()
        self.scene_changed.emit()

    def undo(self) -> None:
        before = self.scene
        self.history.undo()
        self._scene_replaced(before)

    def redo(self) -> None:
        before = self.scene
        self.history.redo()
        self._scene_replaced(before)

    def start_with(self, scene: Scene) -> None:
        """Replace the scene, with nothing to undo."""
        before, self.history = self.scene, History(scene.framed())
        self._scene_replaced(before)

    def borrow(self, scene: Scene) -> None:
        """Show another scene, with a history of its own, until `give_back`."""
        self._set_aside = self._set_aside or self.history
        self.start_with(scene)

    def give_back(self) -> None:
        if self._set_aside:
            before = self.scene
            self.history, self._set_aside = self._set_aside, None
            self._scene_replaced(before)

    def set_fit(self, fit: Fit | None, late: bool, refusal: FormulaError | None = None) -> None:
        self.fit, self.late, self.refusal = fit, late, refusal
        self.fit_changed.emit()

    def set_background_work(self, background_work: BackgroundWork | None) -> None:
        self.background_work = background_work
        self.background_work_changed.emit()

    def set_stand_in(self, fit: Fit | None) -> None:
        if fit is not self.stand_in:
            self.stand_in = fit
            self.fit_changed.emit()

    def choose_notation(self, name: str) -> None:
        """One of NOTATIONS. A choice of σ is kept."""
        chosen = NOTATIONS[name]
        self.show(notation=chosen.switched(with_sigma=chosen.with_sigma or self.display.notation.with_sigma))

    def choose_sigma(self, is_wanted: bool) -> None:
        self.show(notation=self.display.notation.switched(with_sigma=is_wanted))

    def select(self, ids: ArrayLike) -> None:
        """In this order, but for those that are gone: a view can be an edit behind."""
        chosen = np.asarray(ids, dtype=np.int64)
        chosen = chosen[self.scene.data.rows_of(chosen) >= 0]
        if not np.array_equal(chosen, self.selection):
            self.selection = chosen
            self.selection_changed.emit()

    def show(self, **display_changes: Any) -> None:
        display = replace(self.display, **display_changes)
        if display != self.display:
            self.display = display
            self.display_changed.emit()

    def point_at(self, place: tuple[float, float] | None) -> None:
        if place != self.cursor:
            self.cursor = place
            self.cursor_moved.emit()

    def _scene_replaced(self, before: Scene) -> None:
        """Drop whatever no longer exists, and only then tell anyone."""
        scene, display, selection = self.scene, self.display, self.selection
        same_document = scene.document is before.document
        fit_is_gone = False
        if self.refusal and not (same_document and scene.params.kernel_kind is before.params.kernel_kind):
            self.refusal, fit_is_gone = None, True
        if self.fit and not self.is_relevant(self.fit):
            self.fit, fit_is_gone = None, True
        if self.stand_in and not self.is_relevant(self.stand_in):
            self.stand_in, fit_is_gone = None, True
        same_work = self._work.get(scene.document, scene.document) is self._work.get(
            before.document, before.document
        )
        if same_work and not same_document:
            self.selection = same_points(selection, before.data, scene.data)
        else:
            self.selection = selection[(scene.data.rows_of(selection) >= 0) & same_document]
        if not same_document or scene.view.shows != before.view.shows:
            self.cursor = None
        if not same_work and (is_table(scene.data) or display.tool == "select"):
            self.display = replace(self.display, tool="select" if is_table(scene.data) else "points")
        if self.display.tool == "relabel" and not scene.has_labels:
            self.display = replace(self.display, tool="points")
        if display.target is not None and not (same_document and scene.target == before.target):
            self.display = replace(self.display, target=None)
        same_label = same_work and scene.data.label_name == before.data.label_name
        if not same_label or display.slot >= len(scene.data.class_names):
            self.display = replace(self.display, slot=0)
        if display.machine is not None and not (same_document and _same_machines(scene, before)):
            self.display = replace(self.display, machine=None)
        self.scene_changed.emit()
        if fit_is_gone:
            self.fit_changed.emit()
        if not np.array_equal(self.selection, selection):
            self.selection_changed.emit()
        if self.display is not display:
            self.display_changed.emit()


def _same_machines(one: Scene, other: Scene) -> bool:
    return one.params.multiclass == other.params.multiclass and one.problem.classes == other.problem.classes
