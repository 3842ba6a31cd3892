"""The field in which a kernel or a feature map is typed. What is typed takes effect as soon as it is sound."""

import math
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from svmplayground.errors import InputError
from svmplayground.scene.scene import Scene
from svmplayground.svm.kernels.parsing import FormulaError
from svmplayground.svm.kernels.typed import FeatureMap, Formula, Typed, example_formulas, example_maps
from svmplayground.ui.panels.own_details import MapDetails, Verdict, typeset_kernel
from svmplayground.ui.store import Store
from svmplayground.ui.widgets.basics import Choice, column, explained, label, row
from svmplayground.ui.widgets.fitted_text import FittedText
from svmplayground.ui.widgets.formula_entry import FormulaEntry
from svmplayground.ui.widgets.segments import Segments

_TRIAL_VALUES, _TRIAL_POINTS = 1_000_000, 99
_ABOUT = (
    "Use x1, x2, … (after scaling), numbers, pi, + - * / ^ and exp, log, sqrt, abs, tanh, sin, cos, min, max. "
    "A kernel may also use z1, z2, …, dot, dist, l1, gamma, coef0 and degree. A map's terms are parted by commas."
)


class OwnKind(NamedTuple):
    kind: type[Typed]
    caption: str
    examples: Callable[[int], dict[str, str]]


OWN_KINDS = {
    own.kind.name: own
    for own in (OwnKind(Formula, "Kernel", example_formulas), OwnKind(FeatureMap, "Map", example_maps))
}


def choose_kernel(store: Store, name: str) -> None:
    """A typed one comes back with its last text, or starts from an example."""
    scene = store.scene
    if name not in OWN_KINDS:
        store.set_params(kernel=name)
        return
    example = next(iter(OWN_KINDS[name].examples(scene.problem.encoder.width).values()))
    store.set_params(kernel=name, **{name: getattr(scene.params, name) or example})


class OwnKernel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._burst = object()  # the keys of one burst are one step to undo
        self._in_force: tuple[object, ...] = ()
        self._mistake: FormulaError | None = None  # in a text that has not taken effect
        self._marked: tuple[object, ...] = ()
        kinds = [(name, own.caption, own.kind.summary) for name, own in OWN_KINDS.items()]
        self.kinds = Segments(kinds, lambda name: choose_kernel(store, name))
        self.examples = Choice("Examples", "Ready formulas to start from.", self._replace_text)
        self.examples.setPlaceholderText("Examples")
        self.entry = explained(FormulaEntry(), "Formula", _ABOUT)
        self.entry.edited.connect(self._try_text)
        self.entry.left.connect(self._end_burst)
        self.entry.entered.connect(self._enter)
        self.entry.escaped.connect(self._escape)
        self.entry.undo_wanted.connect(lambda: self._drop_text() if self._mistake else store.undo())
        self.entry.redo_wanted.connect(store.redo)
        self.complaint = label(role="warning")
        self.typeset = FittedText("The kernel", 38)
        self.verdict, self.map = Verdict(store), MapDetails(store, self._replace_text)
        parts = (self.entry, self.complaint, self.map.ticks, self.typeset, self.map.weights, self.verdict)
        self.setLayout(column(row(self.kinds, self.examples), *parts, spacing=4))
        self.map.setParent(self)

    @property
    def mistake(self) -> FormulaError | None:
        """In the text on show: found as it was typed, or later by the solver."""
        refusal = self._store.refusal
        return self._mistake or (refusal if refusal and refusal.what == self.kinds.value else None)

    def refresh(self) -> None:
        scene, display = self._store.scene, self._store.display
        kind = scene.params.kernel_kind
        if not issubclass(kind, Typed):
            self._in_force = ()
            return
        if (in_force := (kind.name, kind.text, scene.document, scene.columns)) != self._in_force:
            self._in_force, self._mistake = in_force, None
            self.entry.set_text(kind.text)
            self.kinds.set_value(kind.name)
            examples = OWN_KINDS[kind.name].examples(scene.problem.encoder.width)
            self.examples.set_options((text, name) for name, text in examples.items())
            self.examples.set_value(kind.text)
        mistake, is_map = self.mistake, bool(kind.map_terms)
        if (marked := (mistake, in_force, display)) != self._marked:
            self._marked = marked
            self.typeset.set_markup(typeset_kernel(display, scene.params), display.theme)
            self.entry.mark((mistake.start, mistake.end) if mistake else None, display.theme)
            self.complaint.setText(mistake.reason[0].upper() + mistake.reason[1:] if mistake else "")
            self.complaint.setVisible(mistake is not None)
            self.typeset.setVisible(mistake is None)
            self.verdict.setVisible(mistake is None and not is_map)
            self.map.ticks.setVisible(is_map)
            self.map.weights.setVisible(is_map and mistake is None)
        (self.map if is_map else self.verdict).refresh()

    def _try_text(self) -> None:
        changes = {self.kinds.value: self.entry.text()}
        try:
            _try_on_some_points(self._store.scene.with_params(**changes))
        except FormulaError as error:
            self._mistake = error
        except InputError as error:  # such as a term that sparse rows cannot give
            self._mistake = FormulaError(str(error))
        else:
            self._mistake = None
            self._store.set_params(self._burst, **changes)
        self.refresh()

    def _replace_text(self, text: str) -> None:
        self._end_burst()
        self.entry.set_text(text)
        self._try_text()
        self._end_burst()

    def _end_burst(self) -> None:
        self._burst = object()

    def _drop_text(self) -> None:
        self._in_force = ()
        self.refresh()

    def _enter(self) -> None:
        self._try_text()  # the points may have changed since it was refused
        if self._mistake is None:
            self._escape()

    def _escape(self) -> None:
        self._drop_text()
        self.window().setFocus()


def _try_on_some_points(scene: Scene) -> None:
    """Quick enough for every key. The solver meets the other points, and refuses in the same way."""
    problem = scene.problem
    count = min(_TRIAL_POINTS, math.isqrt(_TRIAL_VALUES // problem.encoder.width) + 2)
    if len(rows := problem.rows[:count]):
        points = problem.encoder.apply(scene.data.X[rows].take(problem.columns, axis=1))
        scene.params.make_kernel().check(points)
