"""The values that describe one picture of a model: what is asked for, and what comes back."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from svmplayground.arrays import Floats
from svmplayground.scene.scene import Bounds
from svmplayground.work.fit import Fit

SMALL_CELL = 3.7  # pixels: a moving picture with finer cells than this needs no smoothing

Colour = tuple[int, int, int]
Lines = tuple[Floats, ...]  # each is vertices × 2, in the data's units


class Lens(NamedTuple):
    bounds: Bounds
    size: tuple[int, int]  # in pixels
    axes: tuple[int, ...]  # columns of the dataset
    slice_id: int | None
    machine: int | None  # one machine alone, or None for the whole model
    background: Colour
    colours: tuple[Colour, ...]  # by class slot, repeating


@dataclass(frozen=True, eq=False)
class Frame:
    fit: Fit
    lens: Lens
    fine: bool  # the frame for a picture at rest
    anchor: Floats  # the point, in all the dataset's columns, that the plane goes through
    xs: Floats
    ys: Floats
    values: Floats  # machines × ys × xs; only the chosen machine where there is one
    image: NDArray[np.uint32]  # 0xFFRRGGBB for each grid point, the first row lowest
    boundary: Lines
    margins: Lines
    curves: tuple[tuple[int, Floats], ...]  # with one feature: class slot (−1 for none) and the graph of an f
