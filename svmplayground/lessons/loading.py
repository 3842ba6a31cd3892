"""Reads a lesson file. Every mistake gets a message that names the step and the key."""

import math
import re
import tomllib
from dataclasses import fields, replace
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from svmplayground.assets import resource
from svmplayground.errors import InputError
from svmplayground.formats.document_limits import MAX_STEPS, Progress, file_bytes
from svmplayground.formats.json_document import Versioned
from svmplayground.formats.schema import Count, Finite, checked, refuse, require_distinct, require_known
from svmplayground.lessons.facts import FACTS, WORDS
from svmplayground.lessons.lesson import COMPARISONS, CONTROLS, VIEW_PREFIX, Condition, Lesson, Step
from svmplayground.scene.dataset import Dataset
from svmplayground.scene.samples import DEFAULT_SIZE, GENERATED, TABLES, sample_scene
from svmplayground.scene.scene import Bounds, Scene
from svmplayground.svm.labels import MAX_CLASSES, class_name, sorted_names
from svmplayground.svm.params import Params

PREFIX, SUFFIX, VERSION = "lesson:", ".toml", 2
BUNDLED = {
    "hyperplane": "Which hyperplane is best?",
    "geometry": "The geometry of a hyperplane",
    "hard-margin": "The hard margin",
    "soft-margin": "The soft margin",
    "kkt": "The KKT conditions",
    "duality": "Duality",
    "feature-map": "Feature maps",
    "mercer": "Mercer's condition",
    "own-kernel": "A kernel of your own",
    "smo": "SMO",
    "multiclass": "More than two classes",
    "losses": "Prices for slack",
    "overfitting": "Overfitting",
    "lagrangian": "The Lagrangian",
    "homework": "Homework, by hand",
}
_MOST_POINTS = 5000
_LONGEST_TEXT = 5000  # more than a screen holds; laying out megabytes would freeze the window
_TABLE = "a table"
_CONDITION = re.compile(rf"\s*([\w.]+)\s*({'|'.join(COMPARISONS)})\s*(\S.*?)\s*")


class _WrittenData(Struct, forbid_unknown_fields=True):
    sample: str | None = None
    seed: Count = 0
    size: Annotated[int, Meta(ge=6, le=_MOST_POINTS)] = DEFAULT_SIZE
    noise: Annotated[float, Meta(ge=0, le=100, description="a number from 0 to 100")] | None = None
    points: Annotated[list[tuple[Finite, Finite, Finite | str]], Meta(max_length=_MOST_POINTS)] | None = None
    bounds: tuple[Finite, Finite, Finite, Finite] | None = None


class _WrittenDisplay(Struct, forbid_unknown_fields=True):
    with_half: bool | None = None
    with_sigma: bool | None = None


class _WrittenStep(Struct, forbid_unknown_fields=True):
    text: str
    ask: str
    then: str = ""
    done: tuple[str, ...] | None = None
    choices: Annotated[tuple[str, ...], Meta(min_length=2, max_length=4)] = ()
    answer: Any = None  # its range follows from the choices
    reveal: dict[str, Any] | None = None
    data: _WrittenData | None = None
    settings: dict[str, Any] = {}
    controls: tuple[str, ...] = ()
    view: str | None = None
    view_options: dict[str, Any] = {}
    display: _WrittenDisplay | None = None


class _WrittenLesson(Versioned, forbid_unknown_fields=True):
    title: str
    step: list[Any]  # checked one by one, since a teacher counts steps from 1


def load_lesson(source: str, progress: Progress = lambda _: None) -> Lesson:
    """From a path, or lesson:NAME."""
    path = Path(source)
    if source.startswith(PREFIX):
        if (name := source.removeprefix(PREFIX)) not in BUNDLED:
            raise InputError(f"There is no lesson {name!r}. The lessons are {', '.join(BUNDLED)}.")
        path = resource("lessons", name + SUFFIX)
    data = file_bytes(path, "lesson", progress)

    def parse_float(text: str) -> float:
        progress(0.0)  # the parser's only call to us, and so the only chance to end it
        return float(text)

    try:
        return _lesson(tomllib.loads(data.decode("utf-8-sig"), parse_float=parse_float), path.name, progress)
    except UnicodeDecodeError as error:
        raise InputError(
            f"{path.name}: byte {error.start + 1} is not UTF-8. Save the lesson as UTF-8."
        ) from None
    except (tomllib.TOMLDecodeError, InputError) as error:
        raise InputError(f"{path.name}: {error}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path.name}: it is nested too deeply, or has an endless number.") from None


def _lesson(document: dict[str, Any], source: str, progress: Progress) -> Lesson:
    if checked(document, Versioned, "", _TABLE).version > VERSION:
        raise InputError(f"it is written for a newer SVM Playground; this one reads version {VERSION}.")
    written: _WrittenLesson = checked(document, _WrittenLesson, "", _TABLE)
    if not written.step:
        raise InputError("it has no [[step]].")
    if len(written.step) > MAX_STEPS:
        raise InputError(f"it has {len(written.step):,} steps, and the limit is {MAX_STEPS:,}.")
    title = _cut(written.title)
    steps: list[Step] = []
    for number, table in enumerate(written.step, 1):
        place, before = f"step {number}", steps[-1].scene if steps else None
        steps.append(_step(checked(table, _WrittenStep, place, _TABLE), place, before, title))
        progress(number / len(written.step))
    return Lesson(title, tuple(steps), source)


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"


def _step(written: _WrittenStep, place: str, before: Scene | None, title: str) -> Step:
    scene = before if written.data is None else _scene(written.data, f"{place}.data")
    if scene is None:
        raise InputError(f"{place}.data is missing.")
    scene = _with_settings(replace(scene, title=title), written.settings, f"{place}.settings")
    _with_settings(scene, written.reveal or {}, f"{place}.reveal")
    for at, control in enumerate(written.controls):
        require_known(control, CONTROLS, f"{place}.controls[{at}]", "control")
    display = structs.asdict(written.display or _WrittenDisplay())
    text, ask, then = (
        _cut(" ".join(words.split(maxsplit=_LONGEST_TEXT)))
        for words in (written.text, written.ask, written.then)
    )
    step = Step(
        scene,
        text,
        ask,
        then,
        done=tuple(_condition(line, f"{place}.done[{at}]") for at, line in enumerate(written.done or ())),
        choices=tuple(map(_cut, written.choices)),
        answer=_answer(written, place),
        reveal=written.reveal or {},
        controls=frozenset(written.controls),
        view=written.view,
        view_options=written.view_options,
        display={key: value for key, value in display.items() if value is not None},
    )
    for key, names in step.facts_used().items():
        for name in names:
            if not (step.view and name.startswith(VIEW_PREFIX)):  # the window checks a view's own
                require_known(name, FACTS, f"{place}.{key}", "fact")
    return step


def _answer(written: _WrittenStep, place: str) -> int | None:
    if written.choices:
        require_distinct(written.choices, f"{place}.choices")
        if written.answer is None:
            raise InputError(f"{place}.answer is missing.")
        choice = Annotated[int, Meta(ge=1, le=len(written.choices))]
        return int(checked(written.answer, choice, f"{place}.answer", _TABLE)) - 1
    if written.answer is not None or written.reveal is not None:
        raise InputError(f"{place}: answer and reveal belong to a prediction, which needs choices.")
    if written.done is None:
        raise InputError(f"{place} needs done, or choices and an answer, to notice when it is done.")
    return None


def _scene(written: _WrittenData, place: str) -> Scene:
    if written.points is not None:
        data = _points(written.points, f"{place}.points")
        scene = Scene.of(data, Params(scale="none")).with_view(equal_aspect=True)
    elif written.sample is None:
        raise InputError(f"{place}.sample is missing.")
    else:
        require_known(written.sample, [*GENERATED, *TABLES], f"{place}.sample", "sample")
        scene = sample_scene(written.sample, written.seed, written.size, written.noise)
    if written.bounds is None:
        return scene
    bounds = Bounds(*written.bounds)
    if not (1e-9 < bounds.right - bounds.left < 1e12 and 1e-9 < bounds.top - bounds.bottom < 1e12):
        raise InputError(
            f"{place}.bounds must be [left, right, bottom, top] with left < right and bottom < top."
        )
    return scene.with_view(bounds=bounds)


def _points(rows: list[tuple[float, float, float | str]], place: str) -> Dataset:
    labels = [label if isinstance(label, str) else class_name(label) for *_, label in rows]
    names = sorted_names(set(labels)) or ["A", "B"]
    if len(names) > MAX_CLASSES:
        raise InputError(f"{place} has {len(names):,} classes, and the limit is {MAX_CLASSES}.")
    return Dataset.of([[x, y] for x, y, _ in rows], [names.index(label) for label in labels], names)


def _with_settings(scene: Scene, settings: dict[str, Any], place: str) -> Scene:
    for name in settings:
        require_known(name, [each.name for each in fields(Params)], place, "key")
    try:
        return scene.with_params(**settings)
    except InputError as error:
        raise InputError(f"{place}.{error}") from None


def _condition(line: str, place: str) -> Condition:
    if not (match := _CONDITION.fullmatch(line)):
        refuse(place, 'a comparison such as "margin > 2"', line)
    fact, comparison, written = match.groups()
    value: bool | float | str = {"true": True, "false": False}.get(written, written)
    try:
        value = value if math.isnan(number := float(written)) else number
    except ValueError:
        if isinstance(value, str) and comparison not in ("==", "!="):
            refuse(place, "a comparison with a number, or == or != with a word", line)
    if fact in WORDS:
        value = written
        if WORDS[fact]:
            require_known(written, WORDS[fact], place, f"{fact} called")
    elif fact == "w" or (fact in FACTS and isinstance(value, str)):
        refuse(place, "a comparison of one number with another", line)
    return Condition(fact, comparison, value)
