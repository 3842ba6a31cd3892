"""The facts of what the window shows now."""

from collections.abc import Iterable

from svmplayground.lessons.facts import Situation, Start
from svmplayground.lessons.lesson import VIEW_PREFIX
from svmplayground.lessons.wording import Facts, Value
from svmplayground.scene.scene import Scene
from svmplayground.ui.drawer import Drawer
from svmplayground.ui.store import Store

_DOUBLED_WITHOUT_HALF = ("C_tilde", "upper_bound", "lower_bound")  # of the views' facts


def live_facts(
    store: Store, drawer: Drawer, view: str | None, start: Start, names: Iterable[str], with_half: bool
) -> tuple[Scene, Facts]:
    """The scene that they are true of, and the named facts with all those of `view` if it is on show."""
    # A fit that is an edit behind is judged with its own scene, never with the newer one.
    fit = None if store.late or store.refusal else store.fit
    scene, display = fit.scene if fit else store.scene, store.display
    shown = drawer.view if drawer.key == view and not drawer.obstacle else None
    factor = 2.0 ** (display.with_half - with_half)
    of_the_view: dict[str, Value] = {
        VIEW_PREFIX + key: factor * float(value) if key in _DOUBLED_WITHOUT_HALF else value
        for key, value in (shown.state() if shown else {}).items()
    }
    now = Situation(start, scene, fit, store.selection, display.machine, with_half)
    return scene, of_the_view | now.read(names) | {"with_half": display.with_half}
