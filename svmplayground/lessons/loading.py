"""Reads a lesson file. Every mistake gets a message that names the step and the key."""

import tomllib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct, field, structs

from svmplayground.assets import resource
from svmplayground.errors import InputError
from svmplayground.formats.document_limits import MAX_STEPS, Progress, file_bytes
from svmplayground.formats.json_document import Versioned
from svmplayground.formats.schema import checked, refuse
from svmplayground.lessons.comments import COMMENTS, with_comments, without_comments
from svmplayground.lessons.lesson import TEXTS, Lesson, Step, Table
from svmplayground.lessons.scenes import scene_tables
from svmplayground.lessons.steps import TABLE, Macros, cut, read_step
from svmplayground.lessons.versions import VERSION, upgraded
from svmplayground.scene.scene import Scene
from svmplayground.svm.formulations.notation import USUAL, Notation

PREFIX, SUFFIX = "lesson:", ".toml"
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
    "nu": "ν in place of C",
    "outliers": "Finding outliers",
    "regression": "Regression",
    "words": "Sorting sentences",
}
# Lessons that are made of the steps of the others.
COURSES = {"course-margins": "Course: margins", "course-kernels": "Course: duals and kernels"}
_DEEPEST = 5
_ENDLESS = "it is nested too deeply, or has an endless number."


_Letter = Annotated[str, Meta(pattern=r"^[A-Za-zα-ρσ-ω]$", description="one Latin or small Greek letter")]


class _WrittenSymbols(Struct, forbid_unknown_fields=True):
    with_half: bool = USUAL.with_half
    alpha: _Letter = USUAL.alpha
    mu: _Letter = USUAL.mu
    n: _Letter = USUAL.n
    z: _Letter = USUAL.z
    norm: Literal["‖w‖²", "wᵀw"] = USUAL.norm
    dual: Literal["matrix", "sums", "minimised"] = USUAL.dual
    kernels: Literal["gamma", "ab"] = USUAL.kernels
    with_sigma: bool = USUAL.with_sigma


class _Borrowing(Struct, forbid_unknown_fields=True):
    source: str = field(name="from")
    steps: tuple[int, ...] | None = None


class _WrittenLesson(Versioned, forbid_unknown_fields=True):
    title: str
    step: list[Any]  # checked one by one, since a teacher counts steps from 1
    symbols: _WrittenSymbols | None = None
    macros: Macros = ""


class Written(NamedTuple):
    """A lesson's file, in the newest version."""

    document: Table  # with the steps that it takes from other lessons in their places
    borrowed: tuple[
        tuple[Table, tuple[Table, ...]], ...
    ]  # ways to write steps with `from`, and what each brings


def load_lesson(source: str, progress: Progress = lambda _: None) -> Lesson:
    """From a path, or lesson:NAME."""
    return load_document(source, progress)[0]


def load_document(source: str, progress: Progress = lambda _: None) -> tuple[Lesson, Written]:
    """Return the lesson, and the tables that it is written as."""
    return _load((source,), progress)


def _load(sources: tuple[str, ...], progress: Progress) -> tuple[Lesson, Written]:
    """The last source is loaded. Each one before it takes steps from the next."""
    text, name = _text_of(sources[-1], progress)
    try:
        written = _with_borrowed_steps(_parsed(text, progress), text, sources, progress)
        return replace(lesson_of(written.document, name, progress), address=sources[-1]), written
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{name}: {_ENDLESS}") from None


def _text_of(source: str, progress: Progress) -> tuple[str, str]:
    """Return the file's text and its name."""
    path = Path(source)
    if source.startswith(PREFIX):
        if (name := source.removeprefix(PREFIX)) not in BUNDLED | COURSES:
            raise InputError(f"There is no lesson {name!r}. The lessons are {', '.join(BUNDLED | COURSES)}.")
        path = resource("lessons", name + SUFFIX)
    try:
        return file_bytes(path, "lesson", progress).decode("utf-8-sig"), path.name
    except UnicodeDecodeError as error:
        raise InputError(
            f"{path.name}: byte {error.start + 1} is not UTF-8. Save the lesson as UTF-8."
        ) from None


def _parsed(text: str, progress: Progress) -> Table:
    def parse_float(number: str) -> float:
        progress(0.0)  # the parser's only call to us, and so the only chance to end it
        return float(number)

    try:
        return tomllib.loads(text, parse_float=parse_float)
    except tomllib.TOMLDecodeError as error:
        raise InputError(str(error)) from None


def _with_borrowed_steps(document: Table, text: str, sources: tuple[str, ...], progress: Progress) -> Written:
    _check_the_outline(document)
    document = with_comments(upgraded(document), text)
    steps: list[Any] = []
    borrowed = []
    for number, table in enumerate(document["step"], 1):
        if isinstance(table, dict) and "from" in table and len(steps) <= MAX_STEPS:
            brought = _borrowed(table, f"step {number}", sources, progress)
            borrowed.append((table, brought))
            for at, own in enumerate(
                table.get("steps", range(1, len(brought) + 1))
            ):  # for when another is changed
                borrowed.append(
                    ((without_comments(table) if at else table) | {"steps": [own]}, brought[at : at + 1])
                )
            steps += brought
        else:
            steps.append(table)
    return Written(document | {"step": steps}, tuple(borrowed))


def _borrowed(table: Table, place: str, sources: tuple[str, ...], progress: Progress) -> tuple[Table, ...]:
    wanted: _Borrowing = checked(without_comments(table), _Borrowing, place, TABLE)
    source = (
        wanted.source if wanted.source.startswith(PREFIX) else str(Path(sources[-1]).parent / wanted.source)
    )
    if source in sources or len(sources) > _DEEPEST:
        raise InputError(
            f"{place}.from: lessons take steps from each other in a circle, or over {_DEEPEST} deep."
        )
    if not source.startswith(PREFIX) and not source.lower().endswith(SUFFIX):
        refuse(f"{place}.from", f"{PREFIX}NAME or the path of a {SUFFIX} file", wanted.source)
    try:
        document = _load((*sources, source), lambda _: progress(0.0))[1].document
    except InputError as error:
        raise InputError(f"{place}.from: {error}") from None
    steps = [without_comments(step) for step in standing_alone(document["step"])]
    if macros := document.get("macros"):
        steps = [step | {"macros": macros + step.get("macros", "")} for step in steps]
    for number in wanted.steps or ():
        if not 1 <= number <= len(steps):
            raise InputError(f"{place}.steps: {wanted.source} has no step {number}. It has {len(steps):,}.")
    steps = steps if wanted.steps is None else [steps[number - 1] for number in wanted.steps]
    comments = {COMMENTS: table[COMMENTS]} if COMMENTS in table else {}
    return (*(step | comments for step in steps[:1]), *steps[1:])


def _check_the_outline(document: Table) -> _WrittenLesson:
    if checked(document, Versioned, "", TABLE).version > VERSION:
        raise InputError(f"it is written for a newer SVM Playground; this one reads version {VERSION}.")
    written: _WrittenLesson = checked(document, _WrittenLesson, "", TABLE)
    if not written.step:
        raise InputError("it has no [[step]].")
    if len(written.step) > MAX_STEPS:
        raise InputError(f"it has {len(written.step):,} steps, and the limit is {MAX_STEPS:,}.")
    if written.symbols and written.symbols.alpha == written.symbols.mu:
        raise InputError(f"symbols: alpha and mu are both {written.symbols.mu}. Give mu another letter.")
    return written


def lesson_of(document: Table, source: str, progress: Progress = lambda _: None) -> Lesson:
    """Return the lesson that these tables, of the newest version, describe."""
    written = _check_the_outline(without_comments(document))
    title, symbols = (
        cut(written.title),
        Notation(**structs.asdict(written.symbols)) if written.symbols else None,
    )
    steps: list[Step] = []
    for number, table in enumerate(written.step, 1):
        place, before = f"step {number}", steps[-1].scene if steps else None
        step = read_step(without_comments(table), place, before, title)
        steps.append(replace(step, symbols=symbols, macros=written.macros + step.macros))
        progress(number / len(written.step))
    return Lesson(title, tuple(steps), source)


def standing_alone(steps: Iterable[Table]) -> list[Table]:
    """Return steps that the loader accepts, each with its own data and settings."""
    alone: list[Table] = []
    for written in steps:
        step: Table = written | {key: " ".join(written[key].split()) for key in TEXTS if key in written}
        if "data" not in step:
            before = alone[-1] if alone else scene_tables(Scene.empty())
            step |= {
                "data": before["data"],
                "settings": before.get("settings", {}) | step.get("settings", {}),
            }
        if reveal := step.pop("reveal", None):
            perform = step.get("perform", {})
            step["perform"] = perform | {"settings": reveal | perform.get("settings", {})}
        alone.append(step)
    return alone
