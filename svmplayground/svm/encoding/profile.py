"""What a model remembers of its training rows: each column's typical value and range."""

from functools import cached_property

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.encoding.preparation import UNSEEN, Levels, median
from svmplayground.svm.encoding.sparse_levels import SparseLevels


class Profile:
    """Worked out on first use, so that a fit which never needs it does not pay for it."""

    def __init__(self, X: Floats, levels: Levels = ()) -> None:
        self._X, self._levels = X, levels

    @classmethod
    def known(cls, typical: Floats, low: Floats, high: Floats) -> "Profile":
        profile = cls(np.empty((0, len(typical))))
        profile.typical, profile.low, profile.high = typical, low, high
        return profile

    @cached_property
    def low(self) -> Floats:
        return np.nan_to_num(np.fmin.reduce(self._X))

    @cached_property
    def high(self) -> Floats:
        return np.nan_to_num(np.fmax.reduce(self._X))

    @cached_property
    def typical(self) -> Floats:
        """The median of each number, and the commonest value of each text. 0 for a column with no value.

        The typical cell of words or sparse rows is an empty one.
        """
        typical = median(self._X)
        for at in np.flatnonzero(np.isnan(typical)).tolist():
            typical[at] = median(self._X[~np.isnan(self._X[:, at]), at])
        for at in (at for at, own in enumerate(self._levels) if own is not None):
            commonest = np.bincount(self._X[:, at].astype(np.int64).clip(0), minlength=1).argmax()
            typical[at] = UNSEEN if isinstance(self._levels[at], SparseLevels) else commonest
        return typical
