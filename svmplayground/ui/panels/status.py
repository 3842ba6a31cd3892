"""The status line: a table's held-out score, the solver's state, support vectors, margin width and accuracy."""

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QLabel, QProgressBar, QSizePolicy, QStatusBar

from svmplayground.phrases import counted, number
from svmplayground.svm.base.outcome import Stop
from svmplayground.svm.evaluation.metrics import R2
from svmplayground.ui import vocabulary
from svmplayground.ui.scoring.examiner import Examiner
from svmplayground.ui.store import Store
from svmplayground.ui.text import duration, percent, score_text
from svmplayground.ui.widgets.basics import button, explained, label, set_role
from svmplayground.work.fit import Fit
from svmplayground.work.insight.evidence import FOLDS, TITLES

_REFRESH_MILLISECONDS = 50  # faster than anyone reads, and rarer than frames
_ENDINGS = {
    Stop.NOT_SEPARABLE: "Not separable",
    Stop.NU_TOO_LARGE: "No solution: ν is too large",
    Stop.NO_MARGIN: "No boundary: ρ = 0",
    Stop.UNFINISHED: "Stopped before converging",
}
_ABOUT = (
    "Converged means that the KKT conditions hold on a gradient summed from the multipliers. The time is "
    "that of the last refit, which starts from the one before. The margin is the width 2/‖w‖ in the "
    "kernel's feature space, after scaling. Training accuracy flatters: see Scores (Ctrl+8)."
)
_ABOUT_LEAD = (
    "How the model does on rows that it has not seen, beside always answering the commonest class, or the mean. "
    "Choose the metric in Scores (Ctrl+8)."
)


def status_parts(store: Store) -> list[str]:
    fit = store.fit
    if not store.scene.problem.is_solvable:
        return ["Waiting for two classes" if store.scene.params.task.has_classes else "Waiting for points"]
    if store.refusal:
        return [f"No model: the {store.refusal.what} does not suit these points"]
    if store.stand_in:
        return [
            "Stepping through SMO",
            counted(len(store.stand_in.model.support), "support vector") + " so far",
        ]
    if fit and store.phase:
        return [f"Converged in {duration(fit.seconds)}", f"{store.phase}…"]
    if fit is None or store.late:
        return ["Solving…", *(_progress(fit) if fit and fit.running else [])]
    if not fit.converged:
        return [_ENDINGS.get(fit.model.stop, "Not converged")]
    if store.hides_model:
        return ["The answer is hidden"]
    model, chosen = fit.model, fit.machine_index(store.display.machine)
    support = model.support if chosen is None else model.machines[chosen].support
    parts = [f"Converged in {duration(fit.seconds)}", counted(len(support), "support vector")]
    one_of_several = chosen is not None and not model.scheme.is_single
    if chosen is None:
        parts[-1] += f" in {counted(len(model.machines), 'machine')}"
    elif (margin := model.margin(model.machines[chosen])) is not None:
        parts.append(f"margin width {number(margin)}")
    training = "all machines: training" if one_of_several else "training"
    for name, held_out in ((training, False), ("test", True)):
        if score := fit.score(held_out):
            parts.append(f"{name} accuracy {percent(*score)} ({score[0]:,} of {score[1]:,})")
        elif estimates := fit.estimates(held_out):
            r2, rmse, mae = score_text(R2, estimates.r2), number(estimates.rmse), number(estimates.mae)
            parts.append(f"{name} R² {r2}, RMSE {rmse}, MAE {mae}")
    if fit.f is not None and model.classes:
        parts.append(f"{counted(len(fit.outlier_ids()), 'outlier')} among {counted(len(fit.f), 'point')}")
    if not fit.is_scored:
        parts.append("not scored")
    parts += filter(None, [vocabulary.unusual_loss(model.params), vocabulary.row_weights(fit.scene.data)])
    return parts


def _progress(fit: Fit) -> list[str]:
    machines = fit.model.machines
    counts = [machine.solution.iterations for machine in machines]
    parts = [f"{fit.seconds:.1f} s", counted(counts[0] if fit.model.scheme.is_joint else sum(counts), "step")]
    if not (fit.model.scheme.is_single or fit.model.scheme.is_joint):
        parts.append(f"machine {min(fit.machines_done + 1, len(machines))} of {len(machines)}")
    return parts


class StatusLine(QStatusBar):
    def __init__(self, store: Store, examiner: Examiner) -> None:
        super().__init__(sizeGripEnabled=False)
        self._store, self._examiner = store, examiner
        self.setContentsMargins(0, 0, 10, 0)
        self.lead = explained(label(wrap=False), "Held-out score", _ABOUT_LEAD)
        self.lead.setContentsMargins(8, 0, 8, 0)
        self.validate = button("Cross-validate", "Start or cancel cross-validation.", self._start_or_cancel)
        self.validate.setObjectName("slim")
        self.addPermanentWidget(self.lead)
        self.addPermanentWidget(self.validate)
        self.text = PartsLine("Solver status", _ABOUT)
        self.text.setContentsMargins(8, 0, 0, 0)
        self._busy = QProgressBar(maximum=0, textVisible=False)
        self._busy.setMaximumWidth(140)
        self._busy.setAccessibleName("Solving")
        self.addPermanentWidget(self.text, 1)
        self.difference = label("Differs from the file", "warning", wrap=False)
        self.difference.setContentsMargins(8, 0, 8, 0)
        self.addPermanentWidget(self.difference)
        self.addPermanentWidget(self._busy)
        self._soon = QTimer(self, singleShot=True, interval=_REFRESH_MILLISECONDS)
        self._soon.timeout.connect(self._refresh)
        for signal in (store.fit_changed, store.display_changed, store.scene_changed, examiner.changed):
            signal.connect(self._refresh_soon)
        self._refresh()

    @property
    def refresh_is_due(self) -> bool:
        return self._soon.isActive()

    def _refresh_soon(self) -> None:
        if not self._store.scene.problem.is_solvable:  # the last model's figures must go with its picture
            self._refresh()
        elif not self._soon.isActive():
            self._soon.start()

    def _refresh(self) -> None:
        self.text.set_parts(status_parts(self._store))
        difference = vocabulary.difference(self._store.scene.data)
        explained(self.difference, "Differs from the file", difference).setVisible(bool(difference))
        self._busy.setVisible(self._store.late)
        self._show_lead()

    def _show_lead(self) -> None:
        store, examiner, validation = self._store, self._examiner, self._examiner.validation
        is_shown = examiner.fit is not None and not (store.stand_in or store.hides_model)
        text, role, action = "", "note", ""
        if is_shown and (lead := examiner.lead):
            metric, answers = store.metric, lead.said
            score, baseline = (metric.of(said) for said in (answers, answers.baseline()))
            expected = store.scene.expected(metric, score) if lead.folds else None
            title, score = (TITLES[lead.source], score) if expected is None else ("Expected", expected)
            text = (
                f"{title} {metric.title} {score_text(metric, score)}, baseline {score_text(metric, baseline)}"
            )
            text += f" ({lead.folds.way})" if lead.folds else ""
            role = "heading" if metric.beats_baseline(answers) else "warning"
        elif is_shown and examiner.leading_source == FOLDS:
            if validation.running:
                text, action = f"Cross-validating: {validation.done} of {validation.total} folds", "Cancel"
            elif validation.is_about(store.scene):
                text = "No cross-validated score"
            elif store.current_fit:
                action = "Cross-validate"
        self.lead.setText(text)
        self.lead.setVisible(bool(text))
        set_role(self.lead, role)
        self.validate.setText(action)
        self.validate.setVisible(bool(action))

    def _start_or_cancel(self) -> None:
        (self._examiner.cancel if self._examiner.validation.running else self._examiner.validate)()


_BETWEEN = "   ·   "


class PartsLine(QLabel):
    def __init__(self, name: str, explanation: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._name, self._explanation = name, explanation
        self._parts: list[str] = []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    @property
    def whole(self) -> str:
        return _BETWEEN.join(self._parts)

    def set_parts(self, parts: list[str]) -> None:
        self._parts = parts
        self._fit()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            self._fit()
        return super().event(event)

    def _fit(self) -> None:
        metrics, room, text = self.fontMetrics(), self.contentsRect().width(), self.whole
        for kept in range(len(self._parts) - 1, 0, -1):
            if metrics.horizontalAdvance(text) > room:
                text = _BETWEEN.join([*self._parts[:kept], "…"])
        self.setText(metrics.elidedText(text, Qt.TextElideMode.ElideRight, room))
        left_out = "" if self.text() == self.whole else f"{self.whole}\n\n"
        explained(self, self._name, left_out + self._explanation)
