"""Everything that one painting of the canvas needs."""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QColor

from svmplayground.arrays import Floats, Ints
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Pause
from svmplayground.ui.canvas.axes import lay_out
from svmplayground.ui.canvas.crowd import Crowd
from svmplayground.ui.canvas.markers import THINNED_ABOVE
from svmplayground.ui.canvas.placement import Placement, placed
from svmplayground.ui.canvas.viewport import Viewport
from svmplayground.ui.store import Display
from svmplayground.ui.theme import PRINT, Theme
from svmplayground.work.drawing.columns import Columns
from svmplayground.work.drawing.frame import Colour, Frame, Lens
from svmplayground.work.drawing.projection import Projection
from svmplayground.work.fit import Fit


@dataclass(frozen=True, eq=False)
class Picture:
    scene: Scene
    size: QSize
    display: Display
    fit: Fit | None = None
    frame: Frame | None = None
    selection: Ints = field(default_factory=lambda: np.empty(0, dtype=np.int64))
    provisional: bool = False  # the boundary is not yet the answer, and is drawn faintly
    bare: bool = False  # a small copy: no axes, no legend
    standalone: bool = False  # an export: the legend names the classes too
    vector: bool = False  # draw markers as paths, not as stamps
    pause: Pause = field(default=lambda: None)  # of an export, whose paths can take long

    @cached_property
    def theme(self) -> Theme:
        theme = self.display.theme
        return replace(PRINT, scale=theme.scale) if self.scene.style.black_and_white else theme

    @cached_property
    def projection(self) -> Projection:
        """Any other comes with a model's frame, so two columns stand in while there is none."""
        return self.frame.projection.following(self.scene) if self.frame else Columns(self.scene)

    @cached_property
    def viewport(self) -> Viewport:
        return lay_out(self.projection, self.size, self.theme, self.bare)

    @cached_property
    def placement(self) -> Placement:
        return placed(self.projection, self.viewport)

    @cached_property
    def crowd(self) -> Crowd:
        data = self.scene.data
        if not self.scene.params.task.has_classes:
            data = replace(data, y=_one_class(len(data)))
        thinned = len(data) > THINNED_ABOVE and not self.vector
        return self.placement.crowd(data, self.marker_radius, self.faded_slots, thinned)

    @property
    def is_surface(self) -> bool:
        """Whether colour stands for a regression's target."""
        return self.scene.target is not None and self.projection.target_axis is None

    @property
    def faded_slots(self) -> tuple[int, ...]:
        """The classes that the chosen one-vs-one machine never saw."""
        if self.fit is None or self.machine is None or not self.fit.model.scheme.by_votes:
            return ()
        machine, slots = self.fit.model.machines[self.machine], self.fit.scene.problem.slots.tolist()
        return tuple(slot for at, slot in enumerate(slots) if at not in (machine.positive, machine.negative))

    @property
    def pixels(self) -> Floats:
        """Where each row of the scene's data is drawn."""
        return self.placement.pixels

    def pixels_of(self, ids: Ints) -> Floats:
        """Of those of these points that still exist."""
        rows = self.scene.data.rows_of(ids)
        return self.pixels[rows[rows >= 0]]

    @property
    def marker_radius(self) -> float:
        count = len(self.scene.data)
        steps = ((30, 6.5), (300, 4.8), (1200, 3.6), (6000, 2.6))
        radius = next((radius for most, radius in steps if count <= most), 1.8)
        return radius * self.theme.scale * (0.8 if self.bare else 1.0)

    @property
    def machine(self) -> int | None:
        """The machine that is shown alone, if one is."""
        return self.fit.machine_index(self.display.machine) if self.fit and self.fit.has_boundary else None

    def lens(self, pixel_ratio: float = 1.0) -> Lens:
        rect, view, theme = self.viewport.rect, self.scene.view, self.theme
        size = round(rect.width() * pixel_ratio), round(rect.height() * pixel_ratio)
        colours = tuple(map(_rgb, theme.classes))
        is_blend = view.projection != Columns.name
        return Lens(
            (is_blend and view.blend_bounds) or self.viewport.bounds,
            size,
            view.axes,
            view.slice_id,
            self.display.machine,
            _rgb(theme.paper),
            colours,
            view.projection,
            fits_data=is_blend and view.blend_bounds is None,
            by_probability=self.display.shade_by_probability,
        )


@lru_cache(maxsize=1)
def _one_class(rows: int) -> Ints:
    """The same array each time, since a crowd is kept for as long as its classes are."""
    return np.zeros(rows, dtype=np.int64)


@cache
def _rgb(name: str) -> Colour:
    colour = QColor(name)
    return colour.red(), colour.green(), colour.blue()
