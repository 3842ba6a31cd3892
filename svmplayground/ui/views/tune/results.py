"""A search as far as it has got."""

from dataclasses import dataclass, field

from svmplayground.notes import Note
from svmplayground.scene.scene import Scene
from svmplayground.svm.evaluation.metrics import Metric
from svmplayground.svm.evaluation.paths import Progress
from svmplayground.svm.evaluation.tuning import Cell, Grid


@dataclass(eq=False)
class Results:
    scene: Scene
    metric: Metric
    running: bool = True
    grid: Grid | None = None
    cells: "dict[tuple[int, int], Cell]" = field(default_factory=dict)  # by index into the gammas and the Cs
    progress: Progress = field(default_factory=Progress)
    best: Cell | None = None  # known once the search has ended
    folds: int = 0  # likewise
    notes: tuple[str, ...] = ()
    finding: Note | None = None
    baseline: float | None = None

    @property
    def starred(self) -> Cell | None:
        """The best, unless always giving one answer is as good."""
        return None if self.finding and self.finding.kind == "baseline" else self.best

    @property
    def complete(self) -> bool:
        return self.folds > 0

    @property
    def span(self) -> tuple[float, float] | None:
        """The lowest and the highest score so far."""
        scores = [cell.score for cell in self.cells.values() if cell.score is not None]
        return (min(scores), max(scores)) if scores else None
