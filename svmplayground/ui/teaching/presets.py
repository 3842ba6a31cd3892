"""Checks what a lesson asks of the views, which only they know."""

from svmplayground.errors import InputError
from svmplayground.formats.schema import require_known
from svmplayground.lessons.facts import FACTS
from svmplayground.lessons.lesson import VIEW_PREFIX, Lesson
from svmplayground.lessons.wording import spelt
from svmplayground.ui.drawer import Drawer
from svmplayground.ui.views import VIEWS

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
