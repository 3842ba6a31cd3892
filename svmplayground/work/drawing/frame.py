"""The values that describe one picture of a model: what is asked for, and what comes back."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from svmplayground.arrays import Floats
from svmplayground.scene.view import COLUMNS, Bounds
from svmplayground.work.drawing.projection import Misplaced, Projection, Scale
from svmplayground.work.fit import Fit

SMALL_CELL = 3.7  # pixels: a moving picture with finer cells than this needs no smoothing

Colour = tuple[int, int, int]
Lines = tuple[Floats, ...]  # each is vertices × 2, in the projection's units


class Lens(NamedTuple):
    bounds: Bounds
    size: tuple[int, int]  # in pixels
    axes: tuple[int, ...]  # columns of the dataset
    slice_id: int | None
    machine: int | None  # one machine alone, or None for the whole model
    background: Colour
    colours: tuple[Colour, ...]  # by class slot, repeating
    projection: str = COLUMNS
    fits_data: bool = False  # the projection's own bounds replace `bounds`, since only it knows its places
    by_probability: bool = False  # shade by that, where the model has one


@dataclass(frozen=True, eq=False)
class Frame:
    fit: Fit
    lens: Lens
    fine: bool  # the frame for a picture at rest
    projection: Projection
    scale: Scale | None  # None where the values are those of several machines
    misplaced: Misplaced | None
    xs: Floats
    ys: Floats
    values: Floats  # machines × ys × xs; only the chosen machine where there is one
    image: NDArray[np.uint32]  # 0xFFRRGGBB for each grid point, the first row lowest
    boundary: Lines
    margins: Lines
    even: Lines  # where P = ½
    curves: tuple[tuple[int, Floats], ...]  # with one feature: class slot (−1 for none) and the graph of an f
    contours: Lines = ()  # of a regression's surface

    @property
    def is_probability(self) -> bool:
        """Whether the shading shows that."""
        is_of_f = self.scale is None or self.scale.machine is not None
        return self.lens.by_probability and self.fit.model.sigmoids is not None and is_of_f
