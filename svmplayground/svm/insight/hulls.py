"""Convex hulls in the plane, by quickhull."""

import numpy as np

from svmplayground.arrays import Floats


def convex_hull(points: Floats) -> Floats:
    """The corners, anticlockwise. One or two where the points have no area."""
    x = points[:, 0]
    left, right = points[x == x.min()], points[x == x.max()]
    first, last = left[left[:, 1].argmin()], right[right[:, 1].argmax()]
    if (first == last).all():
        return first[None, :]
    corners, pending = [], [(last, first, points), (first, last, points)]
    while pending:
        start, end, candidates = pending.pop()
        edge, offsets = end - start, candidates - start
        outside = offsets[:, 0] * edge[1] - offsets[:, 1] * edge[0]
        if not len(outside) or outside.max() <= 0:
            corners.append(start)
            continue
        farthest, beyond = candidates[outside.argmax()], candidates[outside > 0]
        pending += [(farthest, end, beyond), (start, farthest, beyond)]
    return np.array(corners)
