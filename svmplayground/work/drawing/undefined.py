"""Takes out of a frame whatever lies where f has no value, as a typed log(x1) has none left of 0."""

from dataclasses import replace

import numpy as np

from svmplayground.arrays import Bools, Floats
from svmplayground.work.drawing.frame import Frame, Lines

_GREY = 0.22  # of the way from the background to a middle grey
_REACH = 2  # grid points: a moving line is traced on every other one


def without_undefined(frame: Frame, undefined: Bools) -> Frame:
    """Those grid points turn grey, and their edge, which is no boundary, loses its lines."""
    near = np.pad(undefined, _REACH)
    for axis in (0, 1):
        near = np.logical_or.reduce([np.roll(near, step, axis) for step in range(-_REACH, _REACH + 1)])
    near = near[_REACH:-_REACH, _REACH:-_REACH]

    def nearest(grid: Floats, values: Floats) -> np.ndarray:
        return np.rint(np.interp(values, grid, np.arange(len(grid)))).astype(np.intp)

    def kept(*lines: Floats) -> Lines:
        return tuple(
            piece
            for line in lines
            for piece in kept_stretches(
                line, ~near[nearest(frame.ys, line[:, 1]), nearest(frame.xs, line[:, 0])]
            )
        )

    red, green, blue = (round(own + _GREY * (128 - own)) for own in frame.lens.background)
    return replace(
        frame,
        image=np.where(undefined, np.uint32(0xFF000000 | red << 16 | green << 8 | blue), frame.image),
        boundary=kept(*frame.boundary),
        margins=kept(*frame.margins),
        even=kept(*frame.even),
        contours=kept(*frame.contours),
        curves=tuple((slot, piece) for slot, curve in frame.curves for piece in kept(curve)),
    )


def kept_stretches(line: Floats, kept: Bools) -> list[Floats]:
    """Its runs of two or more kept vertices."""
    edges = np.flatnonzero(np.diff(kept, prepend=False, append=False))
    return [line[start:end] for start, end in edges.reshape(-1, 2) if end - start > 1]
