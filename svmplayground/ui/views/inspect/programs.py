"""The primal and the dual as quadratic programs, and w as a sum over the support vectors."""

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent

from svmplayground.scene.dataset import Dataset
from svmplayground.scene.scene import Scene
from svmplayground.scene.task import with_task
from svmplayground.svm.formulations.notation import Notation
from svmplayground.svm.insight.inspection import Case
from svmplayground.svm.models.params import Params
from svmplayground.ui.store import Store
from svmplayground.ui.views.base import Obstacle, Offer
from svmplayground.ui.views.inspect import latex
from svmplayground.ui.views.inspect.findings import Findings
from svmplayground.ui.views.inspect.page import Page
from svmplayground.ui.views.one_machine import needs_linear
from svmplayground.ui.widgets.basics import column, label
from svmplayground.ui.widgets.formula import Formula

_MOST_POINTS, _MOST_FEATURES = 8, 4
_REST_MILLISECONDS = 120
PARTS = {"primal": "The primal", "dual": "The dual, as a program", "w": "Build w"}


class RestingFormula(Formula):
    """For numbers that change: typesetting would slow a drag, so the old ones fade until the new ones rest."""

    def __init__(self) -> None:
        super().__init__()
        self.wanted, self._spoken = "", ""
        self._rest = QTimer(self, singleShot=True, interval=_REST_MILLISECONDS)
        self._rest.timeout.connect(lambda: self.set_latex(self.wanted, self._spoken))

    def want(self, text: str, spoken: str) -> None:
        changed, self.wanted, self._spoken = text != self.wanted, text, spoken
        if text != self.latex and (changed or not self._rest.isActive()):
            self._rest.start()
            self.update()
        self.setVisible(bool(text))

    @property
    def outdated(self) -> bool:
        return self.wanted != self.latex or super().outdated

    def hideEvent(self, event: QHideEvent) -> None:
        self._rest.stop()


class ProgramsPage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.part = "primal"
        self.program, self.matrix = RestingFormula(), RestingFormula()
        self.note, self.offer = label(role="note"), Offer()
        self.setLayout(column(self.program, self.matrix, self.note, self.offer, None, spacing=8))

    def present(self, findings: Findings, notation: Notation) -> None:
        found, part, numbers = findings.inspection, self.part, findings.numbers
        obstacle, matrix, said = self._obstacle(findings), "", findings.statement(notation)
        if part == "w":
            general = said.conditions["stationary"][0]
            text = general if obstacle else latex.weights_built_up(found, numbers, notation)
        elif obstacle:
            text = (latex.general_primal if part == "primal" else latex.general_dual)(said)
        else:
            sample = findings.sample(np.arange(len(numbers)), notation, _MOST_FEATURES)
            if part == "primal":
                text = latex.primal(found, said, sample)
            else:
                text, matrix = (
                    latex.dual(found, said, sample, notation),
                    latex.q_matrix(found, said, notation),
                )
        self.program.want(text, PARTS[part])
        self.matrix.want(matrix, f"The matrix {said.matrix}")
        self.offer.set_obstacle(obstacle)
        term = "½" * (notation.factor > 1) + said.term
        note = {
            "primal": said.constraint,
            "dual": f"{said.matrix} holds {said.entry}.",
            "w": f"Each term is {term} · {'φ(x)' if found.w is None else 'x'} for one support vector.",
        }[part]
        self.note.setText(note + " The features are scaled." * (found.model.encoder.scale != "none"))
        self.note.setVisible(obstacle is None)

    def _obstacle(self, findings: Findings) -> Obstacle | None:
        found, part = findings.inspection, self.part
        count, noun = len(found.rows), "points"
        if part == "w":
            count, noun = int(found.counts[Case.FREE :].sum()), "support vectors"
        if count > _MOST_POINTS:
            sentence = f"The numbers are written out for up to {_MOST_POINTS} {noun}, and this has {count:,}."
        elif part != "dual" and found.w is not None and len(found.w) > _MOST_FEATURES:
            sentence = f"The numbers are written out for up to {_MOST_FEATURES} features."
        elif part == "primal" and found.w is None:
            hidden = "This kernel never forms φ(x), so only the dual has numbers."
            return needs_linear(self.store, hidden) or Obstacle(hidden)
        else:
            return None
        return Obstacle(sentence, "Open three points", self._open_three_points)

    def _open_three_points(self) -> None:
        data = Dataset.of([(3, 3), (4, 3), (1, 1)], [1, 1, 0], ("-1", "1"))
        scene = Scene.of(data, Params(kernel="linear", C=float("inf"), scale="none"), "Three points")
        now = self.store.scene.params
        if not (now.task.has_classes and now.nu is None):
            scene = with_task(scene.with_params(C=1.0), now.task)
            scene = (
                scene.with_params(nu=0.5)
                if not now.task.has_target
                else scene.with_params(C=1.0, epsilon=0.25)
            )
        self.store.apply(scene, "Open Sample")
