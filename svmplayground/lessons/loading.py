"""Reads a lesson file. Every mistake gets a message that names the step and the key."""

import difflib
import math
import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from svmplayground.assets import resource
from svmplayground.errors import InputError
from svmplayground.formats.json_document import Field, file_bytes
from svmplayground.lessons.facts import FACTS, WORDS
from svmplayground.lessons.lesson import COMPARISONS, CONTROLS, VIEW_PREFIX, Condition, Lesson, Step
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.samples import DEFAULT_SIZE, GENERATED, TABLES, sample_scene
from svmplayground.scene.scene import Bounds, Scene
from svmplayground.svm.labels import MAX_CLASSES, class_name, sorted_names
from svmplayground.svm.params import Params

PREFIX, SUFFIX, VERSION = "lesson:", ".toml", 1
BUNDLED = {
    "hyperplane": "Which hyperplane is best?",
    "geometry": "The geometry of a hyperplane",
    "hard-margin": "The hard margin",
    "soft-margin": "The soft margin",
    "kkt": "The KKT conditions",
    "duality": "Duality",
    "feature-map": "Feature maps",
    "mercer": "Mercer's condition",
    "smo": "SMO",
    "multiclass": "More than two classes",
}
_MOST_POINTS = 5000
_STEP_KEYS = ("text", "ask", "then", "done", "choices", "answer", "reveal", "data", "settings", "controls")
_DISPLAY_KEYS = ("with_half", "with_sigma")
_CONDITION = re.compile(rf"\s*([\w.]+)\s*({'|'.join(COMPARISONS)})\s*(\S.*?)\s*")


def load_lesson(source: str) -> Lesson:
    """From a path, or lesson:NAME."""
    path = Path(source)
    if source.startswith(PREFIX):
        if (name := source.removeprefix(PREFIX)) not in BUNDLED:
            raise InputError(f"There is no lesson {name!r}. The lessons are {', '.join(BUNDLED)}.")
        path = resource("lessons", name + SUFFIX)
    data = file_bytes(path)
    try:
        return _lesson(Field(tomllib.loads(data.decode("utf-8-sig")), ""), path.name)
    except UnicodeDecodeError as error:
        raise InputError(
            f"{path.name}: byte {error.start + 1} is not UTF-8. Save the lesson as UTF-8."
        ) from None
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{path.name}: {error}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path.name}: it is nested too deeply, or has an endless number.") from None


def require_known(name: str, known: Iterable[str], place: str, what: str) -> None:
    known = list(known)
    if name not in known:
        close = difflib.get_close_matches(name, known, 1)
        hint = f"Did you mean {close[0]}?" if close else f"There are: {', '.join(known) or 'none'}."
        raise InputError(f"{place}: there is no {what} “{name}”. {hint}")


def _table(field: Field, keys: Iterable[str]) -> dict[str, Field]:
    if not isinstance(field.value, dict):
        field.refuse("a table")
    for key in field.value:
        require_known(key, keys, field.place or "at the top", "key")
    return {key: field[key] for key in field.value}


def _lesson(root: Field, source: str) -> Lesson:
    if root["version"].whole(1) > VERSION:
        raise InputError(f"it is written for a newer SVM Playground; this one reads version {VERSION}.")
    _table(root, ("version", "title", "step"))
    title, steps = root["title"].text(), []
    scene: Scene | None = None
    for number, item in enumerate(root["step"].items(), 1):
        steps.append(_step(Field(item.value, f"step {number}"), scene, title))
        scene = steps[-1].scene
    if not steps:
        raise InputError("it has no [[step]].")
    return Lesson(title, tuple(steps), source)


def _step(field: Field, before: Scene | None, title: str) -> Step:
    given = _table(field, (*_STEP_KEYS, "view", "view_options", "display"))

    def optional(key: str, default: Any) -> Field:
        return given.get(key, Field(default, f"{field.place}.{key}"))

    scene = _scene(field["data"]) if before is None or "data" in given else before
    scene = _with_settings(replace(scene, title=title), optional("settings", {}))
    _with_settings(scene, optional("reveal", {}))
    choices = given["choices"].names(2, 4) if "choices" in given else ()
    if not choices and ("answer" in given or "reveal" in given):
        raise InputError(f"{field.place}: answer and reveal belong to a prediction, which needs choices.")
    if not choices and "done" not in given:
        raise InputError(f"{field.place} needs done, or choices and an answer, to notice when it is done.")
    for control in optional("controls", []).items():
        require_known(control.text(), CONTROLS, control.place, "control")
    options = optional("view_options", {})
    text, ask, then = (
        " ".join(f.text().split()) for f in (field["text"], field["ask"], optional("then", ""))
    )
    step = Step(
        scene,
        text,
        ask,
        then,
        done=tuple(map(_condition, optional("done", []).items())),
        choices=choices,
        answer=field["answer"].whole(1, len(choices)) - 1 if choices else None,
        reveal=optional("reveal", {}).value,
        controls=frozenset(optional("controls", []).texts()),
        view=given["view"].text() if "view" in given else None,
        view_options=options.value if isinstance(options.value, dict) else options.refuse("a table"),
        display={key: value.flag() for key, value in _table(optional("display", {}), _DISPLAY_KEYS).items()},
    )
    for key, names in step.facts_used().items():
        for name in names:
            if not (step.view and name.startswith(VIEW_PREFIX)):  # the window checks a view's own
                require_known(name, FACTS, f"{field.place}.{key}", "fact")
    return step


def _scene(field: Field) -> Scene:
    given = _table(field, ("sample", "seed", "size", "noise", "points", "bounds"))
    if "points" in given:
        scene = Scene.of(_points(given["points"]), Params(scale="none")).with_view(equal_aspect=True)
    else:
        name = field["sample"].text()
        require_known(name, [*GENERATED, *TABLES], f"{field.place}.sample", "sample")
        seed = given["seed"].whole() if "seed" in given else 0
        size = given["size"].whole(6, _MOST_POINTS) if "size" in given else DEFAULT_SIZE
        noise = given["noise"].number() if "noise" in given else None
        if noise is not None and not 0 <= noise <= 100:
            given["noise"].refuse("a number from 0 to 100")
        scene = sample_scene(name, seed, size, noise)
    if "bounds" not in given:
        return scene
    bounds = Bounds(*given["bounds"].numbers(4).tolist())
    if not (1e-9 < bounds.right - bounds.left < 1e12 and 1e-9 < bounds.top - bounds.bottom < 1e12):
        given["bounds"].refuse("[left, right, bottom, top] with left < right and bottom < top")
    return scene.with_view(bounds=bounds)


def _points(field: Field) -> Dataset:
    rows = [item.items(3) for item in field.items()]
    labels = [
        label.value if isinstance(label.value, str) else class_name(label.number()) for *_, label in rows
    ]
    names = sorted_names(set(labels)) or ["A", "B"]
    if len(rows) > _MOST_POINTS or len(names) > MAX_CLASSES:
        field.refuse(f"at most {_MOST_POINTS:,} points in at most {MAX_CLASSES} classes")
    return Dataset.of([[x.number(), y.number()] for x, y, _ in rows], [names.index(n) for n in labels], names)


def _with_settings(scene: Scene, field: Field) -> Scene:
    settings: Mapping[str, Field] = _table(field, [each.name for each in fields(Params)])
    try:
        return scene.with_params(**{name: value.value for name, value in settings.items()})
    except InputError as error:
        raise InputError(f"{field.place}.{error}") from None


def _condition(field: Field) -> Condition:
    if not (match := _CONDITION.fullmatch(field.text())):
        field.refuse('a comparison such as "margin > 2"')
    fact, comparison, written = match.groups()
    value: bool | float | str = {"true": True, "false": False}.get(written, written)
    try:
        value = value if math.isnan(number := float(written)) else number
    except ValueError:
        if isinstance(value, str) and comparison not in ("==", "!="):
            field.refuse("a comparison with a number, or == or != with a word")
    if fact in WORDS:
        value = written
        if WORDS[fact]:
            require_known(written, WORDS[fact], field.place, f"{fact} called")
    elif fact == "w" or (fact in FACTS and isinstance(value, str)):
        field.refuse("a comparison of one number with another")
    return Condition(fact, comparison, value)
