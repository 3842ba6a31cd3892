"""What the canvas shows: where each row lies, what the axes mean, and what the model says between the rows."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.scene.scene import Scene
from svmplayground.scene.view import Bounds
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.encoding.readings import PLAIN, Reading
from svmplayground.svm.models.model import Model
from svmplayground.work.fit import Fit

RowNamer = Callable[[int], str]  # −1 stands for the typical row
_FEWEST_COUNTED, _MOST_COUNTED = 200, 50_000
_COUNTING_NANOSECONDS, _MOST_CELLS = 1e9, 5e6


class Scale(NamedTuple):
    """How to read a field of one value."""

    negative: int  # the class slots of its sides; −1 for none
    positive: int
    boundary: float
    margins: tuple[float, ...]
    boundary_label: str
    margin_label: str
    machine: int | None = None  # whose f it is


class Misplaced(NamedTuple):
    """Rows that are drawn in the region of another answer than the model gives them."""

    rows: int
    among: int
    is_sample: bool

    def __str__(self) -> str:
        count, sampled = f"{self.rows:,}" if self.rows else "none", "sampled " * self.is_sample
        return f"misplaces {count} of {self.among:,} {sampled}points"


class Projection:
    """Of one scene. Each kind is listed in `tracing.PROJECTIONS`."""

    name: ClassVar[str]  # in `View.projection`
    title: ClassVar[str]
    summary: ClassVar[str]
    refusal: ClassVar[str] = ""  # why points cannot be placed or dragged in it
    needs_classes: ClassVar[bool] = False

    scene: Scene
    titles: tuple[str, str]  # across and up
    misplaced: Misplaced | None = None  # once counted
    equal_aspect = False
    is_graph = False  # the points lie on a line, and up is f
    is_striped = False  # the field is the same at every height
    is_oblique = False  # its plane does not run along the features
    target_axis: int | None = None  # 0 or 1, where a regression's target runs across or up
    is_exact = True  # f where a row is drawn is that row's own

    @classmethod
    def of(cls, fit: Fit, scene: Scene, machine: int | None, pause: Pause) -> "Projection":
        """`scene` is the fit's, with the view that is wanted."""
        raise NotImplementedError

    def following(self, scene: Scene) -> "Projection":
        """For a scene that may be an edit ahead."""
        raise NotImplementedError

    @property
    def identity(self) -> tuple[Floats, object]:
        """The places are the same while the array is the same one and the rest is equal."""
        raise NotImplementedError

    def places(self, rows: slice) -> Floats:
        """Rows × 2. A row that has no place is infinitely far away."""
        raise NotImplementedError

    def place_of_new(self, model: Model, row: Floats) -> Floats | None:
        """Return where a row that is not in the data would lie, taken to be what the model says that it is."""
        return None

    def levels(self, position: int) -> tuple[str, ...] | None:
        """The values along a text axis."""
        return None

    def reading(self, position: int) -> Reading:
        """How the values along an axis were read, which tells whether they are dates."""
        return PLAIN

    @property
    def bounds(self) -> Bounds:
        raise NotImplementedError

    def looking_at(self, bounds: Bounds) -> dict[str, Any]:
        """The change to the view that pans or zooms there."""
        raise NotImplementedError

    def caption(self, name_of: RowNamer, misplaced: Misplaced | None) -> str:
        """What the picture leaves out."""
        raise NotImplementedError

    def grid(self, model: Model, xs: Floats, ys: Floats, pause: Pause) -> Floats:
        """Values × len(ys) × len(xs): each machine's f, or the one value that `scale` tells of."""
        raise NotImplementedError

    def graph(self, model: Model, along: Floats, pause: Pause) -> Floats:
        """With a `target_axis`, in place of the grid: f at these places along the other axis."""
        raise NotImplementedError

    def decision_at(self, model: Model, place: tuple[float, float]) -> Floats | None:
        """1 × machines, where a place settles that."""
        raise NotImplementedError

    def stand_ins(self, model: Model, rows: Ints, pause: Pause) -> Floats | None:
        """Rows × machines: f where these rows are drawn. None where that is sure to be their own."""
        return None

    def scale(self, fit: Fit, chosen: int | None) -> Scale | None:
        """None for a field of all machines, and for a regression's surface."""
        model, slots = fit.model, fit.scene.problem.slots
        if chosen is None or not model.classes:
            return None
        if not model.params.task.has_classes:
            return Scale(int(slots[0]), int(slots[1]), 0.0, (), "boundary, f = 0", "", chosen)
        machine, threshold = model.machines[chosen], model.output.threshold
        # The joint machine's margins lie between two classes' scores, not at ±1 of one.
        margins = () if model.scheme.is_joint or not model.has_margin else (-1.0, 1.0)
        label = f"f = {short(threshold)}"
        return Scale(*fit.scene.problem.sides(machine), threshold, margins, label, "margin, f = ±1", chosen)

    def count_misplaced(self, fit: Fit, chosen: int | None, pause: Pause) -> None:
        """Of all rows, or of as many as take about a second."""
        if self.misplaced or fit.running or not fit.model.classes:
            return
        data, model = self.scene.data, fit.model if chosen is None else fit.model.alone(chosen)
        affordable = min(_COUNTING_NANOSECONDS / model.terms.cost_per_row, _MOST_CELLS / model.encoder.width)
        most = int(
            np.clip(min(affordable, _MOST_CELLS / len(model.machines)), _FEWEST_COUNTED, _MOST_COUNTED)
        )
        is_sample = len(data) > most
        rows = np.random.default_rng(0).choice(len(data), most, False) if is_sample else np.arange(len(data))
        if (drawn := self.stand_ins(model, rows, pause)) is None:
            return
        own = model.decision(data.X[rows].take(self.scene.columns, axis=1), pause)
        if chosen is None:
            differs = model.winners(drawn) != model.winners(own)
        else:
            differs = (drawn >= model.output.threshold) != (own >= model.output.threshold)
        self.misplaced = Misplaced(int(differs.sum()), len(rows), is_sample)


def short(value: float, digits: int = 3) -> str:
    """Whole digits are never rounded away."""
    text = f"{value:.0f}" if 10**digits <= abs(value) < 1e6 else f"{value + 0.0:.{digits}g}"
    return text.replace("-", "−")
