"""Brings the tables of an older lesson up to the newest version. Mistakes are left for the loader to name."""

import re
from collections.abc import Callable
from typing import Any

from svmplayground.lessons.lesson import TEXTS, Table
from svmplayground.lessons.wording import from_version_2

VERSION = 3


def upgraded(document: Table) -> Table:
    steps = document["step"]
    if document["version"] < 2:
        steps = [*map(_from_version_1, steps)]
    if document["version"] < 3:
        steps = [_reworded(step, from_version_2, from_version_2) for step in steps]
    return document | {"version": VERSION, "step": [*map(_with_margins_as_a_chart, steps)]}


def _with_margins_as_a_chart(step: Any) -> Any:
    """In any version, the view "margins" is short for that chart of the scores."""
    if (
        isinstance(step, dict)
        and step.get("view") == "margins"
        and isinstance(own := step.get("view_options", {}), dict)
    ):
        return step | {"view": "scores", "view_options": {"page": "training", **own, "chart": "margins"}}
    return step


def _from_version_1(step: Any) -> Any:
    """There a step is shown in its own notation, and $ and { are only letters, outside a live value."""
    step = _reworded(
        step,
        lambda text: re.sub(r"\$|\{(?![A-Za-z_][\w.]*\})", r"\\\g<0>", text),
        lambda choice: re.sub(r"[${]", r"\\\g<0>", choice),
    )
    return step | {"about_notation": True} if isinstance(step, dict) else step


def _reworded(step: Any, text: Callable[[str], str], choice: Callable[[str], str]) -> Any:
    if not isinstance(step, dict):
        return step
    step = step | {key: text(step[key]) for key in TEXTS if isinstance(step.get(key), str)}
    if isinstance(step.get("choices"), list):
        step["choices"] = [choice(own) if isinstance(own, str) else own for own in step["choices"]]
    return step
