"""Each KKT condition, with the most by which the solver's answer breaks it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel

from svmplayground.phrases import counted, number
from svmplayground.svm.formulations.notation import Notation
from svmplayground.svm.insight.inspection import RECOMPUTED_POINTS, Case
from svmplayground.ui.store import Store
from svmplayground.ui.views.inspect.findings import Findings
from svmplayground.ui.views.inspect.page import Page
from svmplayground.ui.widgets.basics import column, explained, label
from svmplayground.ui.widgets.figures import Figures
from svmplayground.ui.widgets.formula import Formula

# Each one's title, and whether its residual is in the multipliers' units.
_CONDITIONS = {
    "feasible": ("Primal feasibility", False),
    "box": ("Dual feasibility", True),
    "direction": ("Dual feasibility of the sign", True),
    "margin_slackness": ("Complementary slackness", True),
    "bound_slackness": ("Complementary slackness of ξ", True),
    "slack_price": ("Stationarity in ξ", False),
    "balance": ("Stationarity in b", True),
    "total": ("Stationarity in ρ", True),
    "stationary": ("Stationarity in w", False),
}
_RECOMPUTED = (
    f" Where the kernel never forms w, f is summed afresh at up to {RECOMPUTED_POINTS} points and compared "
    "with the solver's."
)


class ConditionsPage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.formulas: dict[str, Formula] = {}
        self.residuals: dict[str, QLabel] = {}
        grid = QGridLayout()
        grid.setVerticalSpacing(5)
        grid.setColumnStretch(0, 1)
        grid.addWidget(label("For every point", "note", wrap=False), 0, 0)
        grid.addWidget(label("Largest error", "note", wrap=False), 0, 1, Qt.AlignmentFlag.AlignRight)
        for line, name in enumerate(_CONDITIONS, 1):
            self.formulas[name], self.residuals[name] = Formula(), label(wrap=False)
            grid.addWidget(self.formulas[name], line, 0)
            grid.addWidget(self.residuals[name], line, 1, Qt.AlignmentFlag.AlignRight)
        self.cases = Figures("The cases", "Complementary slackness leaves each point one of these cases.")
        self.note = label(role="note")
        self.setLayout(column(grid, self.cases, self.note, None, spacing=8))

    def present(self, findings: Findings, notation: Notation) -> None:
        found, said = findings.inspection, findings.statement(notation)
        for name, (title, doubles) in _CONDITIONS.items():
            applies = name in found.residuals
            self.formulas[name].setVisible(applies)
            self.residuals[name].setVisible(applies)
            if applies:
                text, meaning = said.conditions[name]
                meaning += _RECOMPUTED * (name == "stationary")
                explained(self.formulas[name], title, f"{title}. {meaning}").set_latex(text, title)
                explained(self.residuals[name], f"{title}: residual", meaning)
                residual = found.residuals[name] * (notation.factor if doubles else 1)
                self.residuals[name].setText("< 10⁻⁹" if 0 < residual < 1e-9 else number(residual, 2))
        counts = int(found.counts[: Case.FREE].sum()), *found.support_counts
        cases = [(case, counted(n, "point")) for case, n in zip(said.cases, counts, strict=False)]
        self.cases.set_rows(self.store.display.theme, cases)
        within = number(found.model.params.tol * found.unit)
        stop = f"The program stops when every {said.reading} is within {within} of its rule."
        self.note.setText(
            stop + " This kernel is indefinite, so that may be no optimum." * found.model.indefinite
        )
