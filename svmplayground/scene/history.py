"""Undo and redo, as snapshots of the scene."""

from svmplayground.scene.scene import Scene

_MOST_STEPS = 200
_MOST_BYTES = 500_000_000


class History:
    def __init__(self, scene: Scene) -> None:
        self.current = scene
        self._past: list[tuple[Scene, str]] = []  # each with the name of the edit that left it
        self._future: list[tuple[Scene, str]] = []
        self.gesture: object = None  # of the last edit

    @property
    def undo_name(self) -> str | None:
        return self._past[-1][1] if self._past else None

    @property
    def redo_name(self) -> str | None:
        return self._future[-1][1] if self._future else None

    def record(self, scene: Scene, name: str, gesture: object = None) -> None:
        """Edits in a row with the same gesture, such as the moves of one drag, are one step."""
        if gesture is None or gesture is not self.gesture:
            self._past.append((self.current, name))
            self._forget_the_oldest()
        self.current, self.gesture = scene, gesture
        self._future.clear()

    def undo(self) -> None:
        self._travel(self._past, self._future)

    def redo(self) -> None:
        self._travel(self._future, self._past)

    def _travel(self, source: list[tuple[Scene, str]], destination: list[tuple[Scene, str]]) -> None:
        if not source:
            return
        scene, name = source.pop()
        here = self.current
        destination.append((here, name))
        if scene.document is here.document and scene.view.axes == here.view.axes:
            scene = scene.with_view(bounds=here.view.bounds)  # undoing an edit does not undo a zoom
            if scene.view.projection == here.view.projection:
                scene = scene.with_view(blend_bounds=here.view.blend_bounds)
        self.current, self.gesture = scene, None

    def _forget_the_oldest(self) -> None:
        del self._past[:-_MOST_STEPS]
        while len(self._past) > 3 and sum(_bytes(scene) for scene, _ in self._past) > _MOST_BYTES:
            del self._past[0]


def _bytes(scene: Scene) -> int:
    """A scene that has been solved holds a second copy of its points."""
    return 2 * scene.data.X.nbytes + 8 * len(scene.data) * len(scene.data.spare)
