"""A column's values by class, in a few bars."""

from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats, Ints

MOST_BARS = 14
_MOST_ROWS = 5000


class Portrait(NamedTuple):
    bars: Ints  # bars × classes
    gaps: Ints  # for each class


def sampled_rows(count: int) -> Ints:
    """Enough for a picture this small. Drawn at random, since a stride could fall in step with the classes."""
    if count <= _MOST_ROWS:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, _MOST_ROWS, replace=False))


def portrait(values: Floats, y: Ints, is_text: bool) -> Portrait:
    """A bar for each value where there are few; else a histogram, or the commonest texts. NaN is a gap."""
    classes, known = int(y.max(initial=0)) + 1, np.isfinite(values)
    distinct, bar, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    if len(distinct) > MOST_BARS and is_text:
        bar = np.argsort(np.argsort(-counts, kind="stable"))[bar]
    elif len(distinct) > MOST_BARS:
        halves = distinct / 2 - distinct[0] / 2  # whose span cannot overflow
        bar = np.minimum(halves / halves[-1] * MOST_BARS, MOST_BARS - 1).astype(np.int64)[bar]
    shown, width = bar < MOST_BARS, min(len(distinct), MOST_BARS)
    bars = np.bincount((bar * classes + y[known])[shown], minlength=width * classes)
    return Portrait(bars.reshape(width, classes), np.bincount(y[~known], minlength=classes))
