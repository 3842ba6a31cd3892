"""The solution in figures: w, b, the margin, the primal's two terms, the dual and the gap."""

import math

from svmplayground.svm.inspection import Case, Inspection
from svmplayground.ui.store import Store
from svmplayground.ui.text import number, vector
from svmplayground.ui.views.inspect.findings import Findings, Notation
from svmplayground.ui.views.inspect.latex import decision_function
from svmplayground.ui.views.inspect.page import Page
from svmplayground.ui.widgets.basics import column, label
from svmplayground.ui.widgets.figures import Figures
from svmplayground.ui.widgets.formula import Formula

_MOST_MULTIPLIERS, _MOST_WEIGHTS = 6, 4
_ABOUT = (
    "The primal is the price of a narrow margin plus the price of slack. The dual can never exceed it, "
    "so a gap of 0 proves that this is the optimum."
)


class SummaryPage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.formula = Formula()
        self.figures = Figures("The solution", _ABOUT)
        self.note = label(role="note")
        self.setLayout(column(self.formula, self.figures, self.note, None))

    def present(self, findings: Findings, notation: Notation) -> None:
        found, display = findings.inspection, self.store.display
        self.formula.set_latex(
            decision_function(found, notation, display.with_sigma), "The decision function"
        )
        rows = _model_rows(found, notation, display.with_sigma) + _objective_rows(found, notation)
        self.figures.set_rows(display.theme, rows)
        self.note.setText(" ".join(_notes(found, notation)))
        self.note.setVisible(bool(self.note.text()))


def _model_rows(found: Inspection, notation: Notation, with_sigma: bool) -> list[tuple[str, str]]:
    rows, params = [], found.model.params
    if found.w is not None:
        rows.append(("w", vector(found.w, most=_MOST_WEIGHTS)))
    elif params.kernel == "rbf":
        gamma = float(params.gamma)
        rows.append(("σ", number(math.sqrt(0.5 / gamma))) if with_sigma else ("γ", number(gamma)))
    rows.append(("b", number(found.b)))
    if len(found.alpha) <= _MOST_MULTIPLIERS:
        rows.append((notation.alpha, f"({', '.join(map(number, found.alpha * notation.factor))})"))
    else:
        free, bounded = found.counts[Case.FREE], found.counts[Case.BOUNDED_ON_MARGIN :].sum()
        rows.append(("Support vectors", f"{free:,} free, {bounded:,} bounded"))
    if found.margin is not None:
        rows.append(("Margin 2/‖w‖", number(found.margin)))
    return rows


def _objective_rows(found: Inspection, notation: Notation) -> list[tuple[str, str]]:
    weighted = found.model.params.class_weight != "none"
    penalty = (f"Σ {notation.C}ᵢξᵢ" if weighted else f"{notation.C} Σξᵢ"), found.penalty
    dual = "Dual", found.dual
    regulariser = f"{notation.half}‖w‖²", found.regulariser
    rows = [regulariser, penalty, ("Primal, their sum", found.primal), dual, ("Duality gap", found.gap)]
    if found.model.indefinite:
        rows = [penalty, dual]
    return [(name, number(value * notation.factor, 2 if "gap" in name else 5)) for name, value in rows]


def _notes(found: Inspection, notation: Notation) -> list[str]:
    model, notes = found.model, []
    if model.indefinite:
        notes.append("This kernel is no inner product here, so ‖w‖, the margin and the gap have no meaning.")
    elif found.margin is None:
        notes.append("w = 0: f is the same everywhere, so there is no margin.")
    if model.scaling.kind != "none":
        notes.append("The figures are for the scaled features.")
    if not found.counts[Case.FREE]:
        notes.append("No support vector is free, so b is the middle of an interval of equally good values.")
    if model.params.class_weight != "none" and not found.hard:
        notes.append(f"Each class has its own {notation.C}.")
    return notes
