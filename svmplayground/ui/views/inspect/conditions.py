"""Each KKT condition, with the most by which the solver's answer breaks it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel

from svmplayground.formats.tables.phrases import counted
from svmplayground.svm.insight.inspection import RECOMPUTED_POINTS, Case, Inspection
from svmplayground.ui.store import Store
from svmplayground.ui.text import number
from svmplayground.ui.views.inspect import latex
from svmplayground.ui.views.inspect.findings import Findings
from svmplayground.ui.views.inspect.page import Page
from svmplayground.ui.views.notation import Notation
from svmplayground.ui.widgets.basics import column, explained, label
from svmplayground.ui.widgets.figures import Figures
from svmplayground.ui.widgets.formula import Formula

# Each one's title, its meaning, and whether its residual is in the multipliers' units.
_CONDITIONS = {
    "feasible": (
        "Primal feasibility",
        "Every point clears its margin, or has slack for what is missing.",
        False,
    ),
    "box": ("Dual feasibility", "No multiplier is negative, neither a point's nor any of its slack.", True),
    "margin_slackness": ("Complementary slackness", "A point beyond its margin has no multiplier.", True),
    "bound_slackness": (
        "Complementary slackness of ξ",
        "A point with slack has the largest multiplier.",
        True,
    ),
    "slack_price": ("Stationarity in ξ", "A point pulls in proportion to its slack, without limit.", False),
    "balance": ("Stationarity in b", "The two classes pull equally hard.", True),
    "stationary": (
        "Stationarity in w",
        "w is made of the support vectors. Where the kernel never forms w, f is summed afresh at up to "
        f"{RECOMPUTED_POINTS} points and compared with the solver's.",
        False,
    ),
}


def _cases(found: Inspection, notation: Notation) -> list[tuple[str, int]]:
    alpha, C, (free, bounded) = notation.alpha, notation.own_C(found.own_prices), found.support_counts
    idle = f"{alpha} = 0  ⇒  y·f ≥ 1", int(found.counts[: Case.FREE].sum())
    if found.is_capped:
        return [idle, (f"0 < {alpha} < {C}  ⇒  y·f = 1", free), (f"{alpha} = {C}  ⇒  y·f ≤ 1", bounded)]
    slack = f" − {notation.slack_from_alpha(found.model.params, found.own_prices)}" * found.has_ridge
    return [idle, (f"{alpha} > 0  ⇒  y·f = 1{slack}", free)]


class ConditionsPage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.formulas: dict[str, Formula] = {}
        self.residuals: dict[str, QLabel] = {}
        grid = QGridLayout()
        grid.setVerticalSpacing(5)
        grid.setColumnStretch(0, 1)
        grid.addWidget(label("For every point", "note", wrap=False), 0, 0)
        grid.addWidget(label("Worst residual", "note", wrap=False), 0, 1, Qt.AlignmentFlag.AlignRight)
        for line, (name, (title, meaning, _)) in enumerate(_CONDITIONS.items(), 1):
            self.formulas[name] = explained(Formula(), title, f"{title}. {meaning}")
            self.residuals[name] = explained(label(wrap=False), f"{title}: residual", meaning)
            grid.addWidget(self.formulas[name], line, 0)
            grid.addWidget(self.residuals[name], line, 1, Qt.AlignmentFlag.AlignRight)
        self.cases = Figures("The cases", "Complementary slackness leaves each point one of these cases.")
        self.note = label(role="note")
        self.setLayout(column(grid, self.cases, self.note, None, spacing=8))

    def present(self, findings: Findings, notation: Notation) -> None:
        found = findings.inspection
        for name, text in latex.conditions(found, notation).items():
            title, _, doubles = _CONDITIONS[name]
            applies = name in found.residuals
            self.formulas[name].setVisible(applies)
            self.residuals[name].setVisible(applies)
            if applies:
                self.formulas[name].set_latex(text, title)
                residual = found.residuals[name] * (notation.factor if doubles else 1)
                self.residuals[name].setText("< 10⁻⁹" if 0 < residual < 1e-9 else number(residual, 2))
        cases = _cases(found, notation)
        self.cases.set_rows(self.store.display.theme, [(case, counted(n, "point")) for case, n in cases])
        stop = f"The solver stops once every y·f is within {number(found.model.params.tol)} of its case."
        self.note.setText(
            stop + " This kernel is indefinite, so that may be no optimum." * found.model.indefinite
        )
