"""A fit's answers on its training or its test rows, with the f that curves and AUC need."""

from PySide6.QtCore import QObject, Signal

from svmplayground.ui.background import Background
from svmplayground.work.fit import Fit
from svmplayground.work.insight.evidence import TEST, Evidence, counted, ranked, rows_of

_AT_ONCE = 2e6  # estimated nanoseconds; so little is done on the spot, and curves do not blink in a drag


class Ranking(QObject):
    changed = Signal()

    def __init__(self, source: str, parent: QObject) -> None:
        super().__init__(parent)
        self._source = source
        self.background = Background(f"rank {source} rows", self)
        self._fit: Fit | None = None
        self._evidence: Evidence | None = None

    def evidence(self, fit: Fit, threshold: float, after_seconds: float = 0.0) -> Evidence | None:
        """Only the counts until the rows are ranked. None where there are no rows, or none were scored."""
        last, source = self._fit, self._source
        if not fit.model.params.task.has_classes:  # the fit holds every f, and there is nothing to rank
            if fit is not last:
                self.forget()
                self._fit = fit
                self._evidence = counted(fit, source) if fit.estimates(source == TEST) else None
            return self._evidence
        same = (
            last and last.model.machines is fit.model.machines and last.model.sigmoids is fit.model.sigmoids
        )
        if not (same and self._evidence):
            self.forget()
            if fit.predicted is None or not (rows := len(rows_of(fit.scene, source))):
                return None
            self._fit, model = fit, fit.model
            if (
                rows * (model.terms.cost_per_row + 20 * model.encoder.width + 50 * len(model.machines))
                < _AT_ONCE
            ):
                self._evidence = ranked(fit, source)
            else:
                self._evidence = counted(fit, source)
                self.background.run(
                    lambda job: (
                        ranked(fit, source, job.pause) if job.still_newest_after(after_seconds) else None
                    ),
                    self._receive,
                )
        elif self._evidence.answers.ranking is None and fit is not last and fit.predicted is not None:
            self._fit, self._evidence = fit, counted(fit, source)
        self._evidence = self._evidence.at(threshold)
        return self._evidence

    def forget(self) -> None:
        self.background.cancel()
        self._fit = self._evidence = None

    def _receive(self, evidence: Evidence | None) -> None:
        self._evidence = evidence
        self.changed.emit()
