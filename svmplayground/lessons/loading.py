"""Reads a lesson file. Every mistake gets a message that names the step and the key."""

import re
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from svmplayground.assets import resource
from svmplayground.errors import InputError
from svmplayground.formats.document_limits import MAX_STEPS, file_bytes
from svmplayground.formats.json_document import Versioned
from svmplayground.formats.schema import checked
from svmplayground.lessons.lesson import Lesson, Step
from svmplayground.lessons.steps import TABLE, cut, read_step
from svmplayground.tables.columns.table import Progress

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
    "nu": "ν in place of C",
    "outliers": "Finding outliers",
    "regression": "Regression",
    "words": "Sorting sentences",
}
_ENDLESS = "it is nested too deeply, or has an endless number."


class _WrittenLesson(Versioned, forbid_unknown_fields=True):
    title: str
    step: list[Any]  # checked one by one, since a teacher counts steps from 1


def load_lesson(source: str, progress: Progress = lambda _: None) -> Lesson:
    """From a path, or lesson:NAME."""
    return load_document(source, progress)[0]


def load_document(source: str, progress: Progress = lambda _: None) -> tuple[Lesson, dict[str, Any]]:
    """The lesson, and the tables that it is written as."""
    document, name = read_document(source, progress)
    try:
        return replace(lesson_of(document, name, progress), address=source), document
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{name}: {_ENDLESS}") from None


def read_document(source: str, progress: Progress = lambda _: None) -> tuple[dict[str, Any], str]:
    """The file's tables, not yet checked, and its name."""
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
        return tomllib.loads(data.decode("utf-8-sig"), parse_float=parse_float), path.name
    except UnicodeDecodeError as error:
        raise InputError(
            f"{path.name}: byte {error.start + 1} is not UTF-8. Save the lesson as UTF-8."
        ) from None
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path.name}: {error}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path.name}: {_ENDLESS}") from None


def lesson_of(document: dict[str, Any], source: str, progress: Progress = lambda _: None) -> Lesson:
    if checked(document, Versioned, "", TABLE).version > VERSION:
        raise InputError(f"it is written for a newer SVM Playground; this one reads version {VERSION}.")
    written: _WrittenLesson = checked(upgraded(document), _WrittenLesson, "", TABLE)
    if not written.step:
        raise InputError("it has no [[step]].")
    if len(written.step) > MAX_STEPS:
        raise InputError(f"it has {len(written.step):,} steps, and the limit is {MAX_STEPS:,}.")
    title = cut(written.title)
    steps: list[Step] = []
    for number, table in enumerate(written.step, 1):
        place, before = f"step {number}", steps[-1].scene if steps else None
        steps.append(read_step(table, place, before, title))
        progress(number / len(written.step))
    return Lesson(title, tuple(steps), source)


def upgraded(document: dict[str, Any]) -> dict[str, Any]:
    """Return a lesson's tables in the newest version. Mistakes in them are left for the loader to name."""
    if document["version"] > 1 or not isinstance(document.get("step"), list):
        return document
    return document | {"version": VERSION, "step": [*map(_from_version_1, document["step"])]}


def _from_version_1(step: Any) -> Any:
    """There a step is shown in its own notation, and $ and { are only letters, outside a live value."""
    if not isinstance(step, dict):
        return step
    texts = {key: step[key] for key in ("text", "ask", "then") if isinstance(step.get(key), str)}
    step = step | {
        key: re.sub(r"\$|\{(?![A-Za-z_][\w.]*\})", r"\\\g<0>", text) for key, text in texts.items()
    }
    if isinstance(choices := step.get("choices"), list):
        step["choices"] = [
            re.sub(r"[${]", r"\\\g<0>", own) if isinstance(own, str) else own for own in choices
        ]
    return step | {"about_notation": True}
