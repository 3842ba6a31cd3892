"""Finds a number, such as −200 or 9999, that stands for a missing value."""

import re

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.notes import Note, Remedy
from svmplayground.phrases import quoted
from svmplayground.svm.base.labels import class_name

_LIKE_A_MARK = re.compile(r"-[1-9]0+|-?99+(\.9+)?|-9|-32768|65535")
_FEWEST_MARKS, _FEWEST_OTHERS = 3, 5


def suspected_mark(values: Floats) -> str | None:
    """Return a round value that recurs, and lies further from the others than they do from each other."""
    for extreme in (np.fmin.reduce(values), np.fmax.reduce(values)) if len(values) else ():
        if _LIKE_A_MARK.fullmatch(mark := class_name(extreme)) and (values == extreme).sum() >= _FEWEST_MARKS:
            others = np.unique(values[(values != extreme) & ~np.isnan(values)])
            if len(others) >= _FEWEST_OTHERS and np.abs(others - extreme).min() > np.ptp(others):
                return mark
    return None


def suspected_gaps(name: str, values: Floats) -> list[Note]:
    if (mark := suspected_mark(values)) is None:
        return []
    sentence = (
        f"Column {quoted(name)} has {mark} in {(values == float(mark)).sum():,} rows, far from its other values. "
        "That may stand for a missing value."
    )
    return [Note("gap_mark", sentence, Remedy(f"Treat {mark} as a gap", {"gaps": mark}), columns=(name,))]
