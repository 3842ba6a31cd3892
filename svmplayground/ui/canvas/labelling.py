"""What the tools give a point beside its place: the current class or, on a surface, the current target."""

import math

from svmplayground.arrays import Ints
from svmplayground.scene import edits
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.scene import Scene
from svmplayground.ui.store import Store


def target_range(scene: Scene) -> tuple[float, float]:
    """The targets' own, unless they are all alike."""
    values = scene.data.X[:, scene.target]
    low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)
    room = 0.0 if low < high else max(1.0, abs(low))
    return low - room, high + room


def round_target(scene: Scene, value: float) -> float:
    """To about a hundredth of their range."""
    low, high = target_range(scene)
    return round(value, 2 - math.floor(math.log10(high - low) + 0.5))


def current_target(store: Store) -> float:
    scene, chosen = store.scene, store.display.target
    return round_target(scene, float(scene.data.typical_point[scene.target])) if chosen is None else chosen


def relabel(store: Store, ids: Ints, gesture: object = None) -> None:
    def edit(data: Dataset) -> Dataset:
        if (target := store.scene.target) is None:
            return edits.relabel_points(data, ids, store.display.slot)
        return edits.move_points(data, ids, (target,), [current_target(store)] * len(ids))

    if store.scene.is_surface:  # or the mean would drift under the brush
        store.show(target=current_target(store))
    store.edit("Relabel", edit, gesture)
