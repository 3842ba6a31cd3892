"""The Lagrangian, its derivatives and the substitution that leaves the dual, a step at a time."""

import numpy as np

from svmplayground.arrays import Ints
from svmplayground.phrases import number, vector
from svmplayground.svm.formulations.notation import Notation
from svmplayground.ui.figures.marks import prompt
from svmplayground.ui.store import Store
from svmplayground.ui.views.inspect.findings import Findings
from svmplayground.ui.views.inspect.page import Page
from svmplayground.ui.views.inspect.programs import RestingFormula
from svmplayground.ui.widgets.basics import column, label
from svmplayground.ui.widgets.figures import Figures

STAGES = ("L", "w", "b", "slack", "substitution", "dual")
_MOST_POINTS, _SAMPLED, _MOST_FEATURES = 7, 3, 3


def _written_out(findings: Findings, selection: Ints) -> Ints:
    """All of a few points. Of many, the selected ones and then the strongest either way."""
    found = findings.inspection
    if len(found.sign) <= _MOST_POINTS:
        return np.arange(len(found.sign))
    coef = found.sign * found.alpha
    strongest = [int(coef.argmax()), int(coef.argmin())]
    wanted = [*findings.places_of(selection[:_SAMPLED]).tolist(), *strongest, *range(_SAMPLED)]
    return np.sort(list(dict.fromkeys(wanted))[:_SAMPLED])


def _at_the_solution(
    stage: str, findings: Findings, places: Ints, notation: Notation
) -> list[tuple[str, str]]:
    found, factor, a = findings.inspection, notation.factor, findings.statement(notation).multiplier
    alpha, whose = found.alpha * factor, findings.of_points(places)
    multipliers = (a + whose, f"({', '.join(map(number, alpha[places]))})")
    if stage == "w":
        return [multipliers, *([] if found.w is None else [("w", vector(found.w, most=4))])]
    if stage == "b" and found.target is not None:
        sides = [(">", alpha[alpha > 0]), ("<", alpha[alpha < 0])]
        return [(f"Σ {a} where {a} {side} 0", number(own.sum(), 4)) for side, own in sides if len(own)]
    if stage == "b" and not found.model.params.task.has_classes:
        return [(f"Σ {a}", number(alpha.sum(), 4))]
    if stage == "b":
        signs = ((1, "+1"), (-1, "−1"))
        return [(f"Σ {a} where y = {name}", number(alpha[found.sign == y].sum(), 4)) for y, name in signs]
    if stage == "slack":
        name, values = (
            (notation.mu, found.bound * factor - np.abs(alpha)) if found.is_capped else ("ξ", found.slack)
        )
        name = name if found.target is None else f"The lesser of {notation.mu} and {notation.mu}*"
        other = (
            name + whose,
            f"({', '.join(number(value, 3, 1e-9 * found.unit) for value in values[places])})",
        )
        return [] if found.hard else [multipliers, other]
    if stage == "substitution":
        norm = [(f"{notation.regulariser}", number(found.regulariser * factor, 4))] * (
            not found.model.indefinite
        )
        total = f"Σ {a}" if found.target is None else f"Σ |{a}|"
        return [(total, number(np.abs(alpha).sum(), 4)), *norm, ("L", number(found.dual * factor, 4))]
    primal = [("Primal", number(found.primal * factor, 4))] * (not found.model.indefinite)
    return [multipliers, ("D", number(found.dual * factor, 4)), *primal] if stage == "dual" else []


class LagrangianPage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.stage = STAGES[0]
        self.general, self.own = RestingFormula(), RestingFormula()
        self.note, self.about = label(role="note"), label(role="note")
        self.figures = Figures("At the solution", "What this step's quantities come to at the optimum.")
        parts = (self.general, self.note, self.own, self.about, self.figures)
        self.setLayout(column(*parts, None, spacing=8))

    def titles(self, findings: Findings, notation: Notation) -> dict[str, str]:
        """Return those of the stages that this problem has."""
        sample = findings.sample(np.arange(1), notation, _MOST_FEATURES)
        stages = findings.inspection.model.params.formulation.lagrangian(sample, findings.letters(notation))
        return {each.name: each.title for each in stages}

    def present(self, findings: Findings, notation: Notation) -> None:
        found, places = findings.inspection, _written_out(findings, self.store.selection)
        sample = findings.sample(places, notation, _MOST_FEATURES)
        stages = found.model.params.formulation.lagrangian(sample, findings.letters(notation))
        stage = next(each for each in stages if each.name == self.stage)
        self.general.want(stage.general, stage.title)
        self.own.want(stage.own, f"{stage.title}, with these points' numbers")
        self.note.setText(stage.note.format(a=notation.alpha, m=notation.mu, C=sample.letters.C))
        count = len(found.sign)
        about = f"{len(places)} of the {count:,} points are written out. {prompt('Select others to see theirs.')} "
        about = about * (len(places) < count) + "The features are scaled. " * (
            found.model.encoder.scale != "none"
        )
        about += "This kernel is no inner product here, so there is no φ." * found.model.indefinite
        self.about.setText(about)
        self.about.setVisible(bool(about and stage.own))
        rows = _at_the_solution(stage.name, findings, places, notation)
        theme = self.store.display.theme
        self.figures.set_rows(theme, [("At the solution", ""), *rows], [theme.muted])
        self.figures.setVisible(bool(rows))
