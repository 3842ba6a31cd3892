"""A grid of places in feature space."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.encoding.encoder import Encoder
from svmplayground.svm.models.terms import Terms


class ScaledPlane(NamedTuple):
    """A plane in scaled features, as origin + x·right + y·up. The directions are orthonormal, or 0."""

    origin: Floats
    right: Floats
    up: Floats
    xs: Floats
    ys: Floats
    is_oblique: bool = False  # else each direction is along one feature


class GridPlane(NamedTuple):
    """A plane in the data's own units: `anchor`, with one feature run through xs and another through ys."""

    anchor: Floats
    across: int | None
    down: int | None  # None for a model of one feature: every grid row is then the same
    xs: Floats
    ys: Floats

    def scaled(self, encoder: Encoder) -> ScaledPlane:
        """Return it in scaled features. Its axes must be numeric columns."""
        anchor = self.anchor.astype(np.float64)
        anchor[[axis for axis in (self.across, self.down) if axis is not None]] = (
            0.0  # along an axis is no gap
        )
        origin = encoder.apply(anchor)
        directions, axes = np.zeros((2, len(origin))), []
        for direction, feature, values in zip(directions, (self.across, self.down), self[3:], strict=True):
            if feature is None or encoder.starts[feature] == encoder.starts[feature + 1]:
                axes.append(np.zeros(len(values)))
                continue
            along = (values - encoder.shift[feature]) / encoder.spread[feature]
            # Measured from the spot in view nearest to 0, so that neither an offset nor a wide view costs digits.
            made = encoder.starts[feature]
            origin[made] = min(max(0.0, along.min()), along.max())
            direction[made] = 1.0
            axes.append(along - origin[made])
        return ScaledPlane(origin, directions[0], directions[1], axes[0], axes[1])


# Adds each machine's terms to its grid of ys × xs, which a compiled one wants padded to whole groups of lanes.
Painter = Callable[[Terms, ScaledPlane, Floats, Pause], None]
