"""The solution in figures: w, b, the margin, the primal's two terms, the dual and the gap."""

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.phrases import number, vector
from svmplayground.svm.formulations.notation import Notation
from svmplayground.svm.formulations.statement import Statement
from svmplayground.svm.insight.inspection import Inspection
from svmplayground.svm.models.model import Model
from svmplayground.ui.store import Display, Store
from svmplayground.ui.text import one_line, written_out
from svmplayground.ui.views.inspect.findings import Findings
from svmplayground.ui.views.inspect.latex import decision_function
from svmplayground.ui.views.inspect.page import Page
from svmplayground.ui.views.notation import as_written, width
from svmplayground.ui.widgets.basics import column, explained, label
from svmplayground.ui.widgets.figures import Figures
from svmplayground.ui.widgets.formula import Formula

_MOST_MULTIPLIERS, _MOST_WEIGHTS = 6, 4
_MOST_NAMED = 12
_ABOUT_EXPANSION = (
    "The same f with the sum multiplied out. Here x₁, x₂, … are the columns in their own units."
)
_ABOUT = (
    "The primal is the price of a large w plus the price of slack. The dual can never exceed it, "
    "so a gap of 0 proves that this is the optimum."
)


class SummaryPage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.formula = Formula()
        self.multiplied_out = explained(label(role="heading"), "f multiplied out", _ABOUT_EXPANSION)
        self.figures = Figures("The solution", _ABOUT)
        self.note = label(role="note")
        self.setLayout(column(self.formula, self.multiplied_out, self.figures, self.note, None))

    def present(self, findings: Findings, notation: Notation) -> None:
        found, said = findings.inspection, findings.statement(notation)
        display = as_written(self.store.display, found.model.params)
        self.formula.set_latex(decision_function(found, said, display), "The decision function")
        expansion = written_out(found.model, found.model.machines[findings.machine])
        self.multiplied_out.setText(expansion if found.scale == 1 else expansion.replace("f(x)", "f(x)/ρ", 1))
        self.multiplied_out.setVisible(bool(self.multiplied_out.text()))
        rows = _model_rows(findings, said, display) + _objective_rows(found, said, notation)
        self.figures.set_rows(display.theme, rows)
        self.note.setText(
            " ".join(filter(None, [_sides(findings, notation), said.note, *_notes(found, said)]))
        )


def _model_rows(findings: Findings, said: Statement, display: Display) -> list[tuple[str, str]]:
    found, notation, rows = findings.inspection, display.notation, []
    if found.w is not None and not found.model.encoder.keeps_columns:
        rows += _named_weights(found.model, found.w)
    elif found.w is not None:
        rows.append(("w", vector(found.w, most=_MOST_WEIGHTS)))
    elif found.model.kernel.is_radial and "gamma" in found.model.kernel.parameters:
        rows.append(width(found.model.params, display))
    rows.append((said.bias[0], number(said.bias[2] * found.b)))
    if said.level[0]:
        rows.append((said.level[0], number(found.level)))
    if len(found.alpha) <= _MOST_MULTIPLIERS:
        name = said.multiplier + findings.of_points(np.arange(len(found.alpha)))
        rows.append((name, f"({', '.join(map(number, found.alpha * notation.factor))})"))
    else:
        free, bounded = found.support_counts
        counts = f"{free:,}, none bounded" if found.has_ridge else f"{free:,} free, {bounded:,} bounded"
        rows.append(("Support vectors", counts))
    if found.margin is not None:
        rows.append((f"Margin 2{said.level[0]}/‖w‖", number(found.margin)))
        if not found.model.params.formulation.has_C:
            same = found.model.machines[findings.machine].solution.price_factor
            rows.append(("The same machine as C", number(same)))
    return rows


def _named_weights(model: Model, w: Floats) -> list[tuple[str, str]]:
    """The largest first. With indicators, a position in w would tell nobody which is which."""
    named = sorted(
        zip(model.encoder.names(model.feature_names), w.tolist(), strict=False),
        key=lambda pair: -abs(pair[1]),
    )
    noise = 1e-12 * float(abs(w).max())
    rows = [(f"w: {one_line(name, 28)}", number(value, 3, noise)) for name, value in named[:_MOST_NAMED]]
    rest = named[_MOST_NAMED:]
    return rows + (
        [(f"w: {len(rest):,} more", f"within ±{number(abs(rest[0][1]), 3, noise)}")] if rest else []
    )


def _objective_rows(found: Inspection, said: Statement, notation: Notation) -> list[tuple[str, str]]:
    norm, dual = f"{notation.regulariser}", ("Dual", found.dual)
    penalty = [] if found.hard else [(said.penalty, found.penalty)]
    penalty = [(said.reward, found.reward)] * bool(said.reward) + penalty
    primal = [(norm, found.regulariser), *penalty, ("Primal, their sum", found.primal)]
    if found.hard:
        primal = [(f"Primal {norm}", found.primal)]
    rows = [*penalty, dual] if found.model.indefinite else [*primal, dual, ("Duality gap", found.gap)]
    return [(name, number(value * notation.factor, 2 if "gap" in name else 5)) for name, value in rows]


def _sides(findings: Findings, notation: Notation) -> str:
    """The signs of w and b hang on which class is which."""
    found, names = findings.inspection, findings.fit.scene.data.class_names
    if not found.model.params.task.has_classes:
        return ""
    phrases = []
    for sign, slot in zip((-1, 1), findings.fit.sides(findings.machine), strict=True):
        phrase = "the rest" if slot < 0 else f"class {one_line(names[slot])}"
        if found.own_prices and found.model.params.formulation.has_C:
            prices = found.price[found.sign == sign]
            alike = prices.min() == prices.max()
            phrase += f" ({notation.price(float(prices[0])) if alike else 'each with its own C'})"
        phrases.append(phrase)
    return f"y = +1 is {phrases[1]}, and y = −1 is {phrases[0]}."


def _notes(found: Inspection, said: Statement) -> list[str]:
    model, notes = found.model, []
    has_margin = model.params.task.has_classes
    if model.indefinite:
        lost = "‖w‖, the margin and the gap" if has_margin else "‖w‖ and the gap"
        notes.append(f"This kernel is no inner product here, so {lost} have no meaning.")
    elif not found.regulariser:
        notes.append(f"w = 0: f is the same everywhere{', so there is no margin' * has_margin}.")
    if model.encoder.scale != "none":
        notes.append("The figures are for the scaled features.")
    if not found.support_counts[0]:
        notes.append(
            f"No support vector is free, so {said.bias[0]} is the middle of a range of equally good values."
        )
    return notes
