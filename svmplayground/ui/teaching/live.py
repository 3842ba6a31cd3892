"""A lesson against the window: the facts of what it shows now, and a check of what a lesson asks of the views."""

from collections.abc import Iterable

from svmplayground.errors import InputError
from svmplayground.formats.schema import require_known
from svmplayground.lessons.facts import FACTS, Situation, Start
from svmplayground.lessons.lesson import VIEW_PREFIX, Lesson
from svmplayground.lessons.wording import Facts, Value, spelt
from svmplayground.scene.scene import Scene
from svmplayground.ui.drawer import Drawer
from svmplayground.ui.store import Store
from svmplayground.ui.views import VIEWS

_DOUBLED_WITHOUT_HALF = ("C_tilde", "upper_bound", "lower_bound")  # of the views' facts


def live_facts(
    store: Store, drawer: Drawer, view: str | None, start: Start, names: Iterable[str], with_half: bool
) -> tuple[Scene, Facts]:
    """The scene that they are true of, and the named facts with all those of `view` if it is on show."""
    # A fit that is an edit behind is judged with its own scene, never with the newer one.
    fit = None if store.late or store.refusal else store.fit
    scene, display = fit.scene if fit else store.scene, store.display
    shown = drawer.view if drawer.key == view and not drawer.obstacle else None
    factor = 2.0 ** (display.notation.with_half - with_half)
    of_the_view: dict[str, Value] = {
        VIEW_PREFIX + key: factor * float(value) if key in _DOUBLED_WITHOUT_HALF else value
        for key, value in (shown.state() if shown else {}).items()
    }
    now = Situation(start, scene, fit, store.selection, display.machine, with_half)
    return scene, of_the_view | now.read(names) | {"with_half": display.notation.with_half}


_MOST_LISTED = 12


def check_views(lesson: Lesson, drawer: Drawer) -> None:
    for position, step in enumerate(lesson.steps, 1):
        place = f"{lesson.source}: step {position}"
        presets = {"view_options": step.view_options, "perform.view_options": step.performance.view_options}
        if step.view is None:
            for key, options in presets.items():
                if options:
                    raise InputError(f"{place}: {key} needs a view.")
            continue
        require_known(step.view, VIEWS, f"{place}.view", "view")
        view = drawer.built(step.view)
        for key, options in presets.items():
            for option, value in options.items():
                require_known(option, view.OPTIONS, f"{place}.{key}", "option")
                if value not in view.OPTIONS[option]:
                    allowed = [spelt(each) for each in view.OPTIONS[option]]
                    listed = allowed if len(allowed) <= _MOST_LISTED else [*allowed[:3], "…", allowed[-1]]
                    raise InputError(f"{place}.{key}.{option} must be one of {', '.join(listed)}.")
        known = [*FACTS, *(VIEW_PREFIX + key for key in view.state())]
        for key, names in step.facts_used().items():
            for name in names:
                require_known(name, known, f"{place}.{key}", "fact")
