"""Marks the files that students hand in, each against its student's own variant."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from svmplayground.errors import InputError
from svmplayground.formats.csv_out import csv_text
from svmplayground.formats.document_limits import Progress, file_bytes
from svmplayground.formats.json_document import parse_document
from svmplayground.lessons.homework.variants import fingerprint, graded_steps, plain_id, varied
from svmplayground.lessons.lesson import Lesson, Step
from svmplayground.lessons.marking import Marker
from svmplayground.svm.formulations.notation import USUAL
from svmplayground.tables.cells.guards import guarded

KIND, VERSION = "hand-in", 1
_Short = Annotated[str, Meta(max_length=200)]


class _Answer(Struct):
    choice: int | None = None  # counted from 1
    texts: dict[str, str] = {}
    with_half: bool = True


class _HandIn(Struct):
    lesson: str
    title: str
    student: _Short
    saved: _Short  # in ISO 8601, so that the latest sorts last
    answers: dict[str, _Answer]


class Line(NamedTuple):
    """One file's line in the table of marks."""

    student: str
    file: Path
    marks: tuple[int, ...] = ()  # empty where the file is not marked
    problem: str = ""


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Return the files, with each folder replaced by all that is in it but hidden files."""

    def within(folder: Path) -> Iterator[Path]:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and not any(part.startswith(".") for part in path.relative_to(folder).parts):
                yield path

    files = [file for path in paths for file in (within(path) if path.is_dir() else [path])]
    if not files:
        raise InputError("There are no files to mark in that folder.")
    return list(dict.fromkeys(files))


def marked(lesson: Lesson, files: list[Path], progress: Progress = lambda _: None) -> list[Line]:
    """Return a line for each file. Of several files from one student, the one that was saved last is marked."""
    steps, code = graded_steps(lesson), fingerprint(lesson)
    lines: dict[Path, Line] = {}
    handed: dict[Path, _HandIn] = {}
    for file in files:
        try:
            own = parse_document(
                file_bytes(file, KIND), file.name, KIND, VERSION, _HandIn, lambda saved: saved
            )
        except InputError as error:
            lines[file] = Line("", file, problem=str(error))
            continue
        if own.lesson != code:
            problem = f"It answers other questions, from a page called “{own.title[:80]}”."
            lines[file] = Line(own.student, file, problem=problem)
        elif not plain_id(own.student):
            lines[file] = Line("", file, problem="It has no student's id.")
        else:
            handed[file] = own
    latest = {
        plain_id(handed[file].student): file for file in sorted(handed, key=lambda file: handed[file].saved)
    }
    for done, (file, own) in enumerate(handed.items()):
        progress(done / len(handed))
        if (last := latest[plain_id(own.student)]) == file:
            lines[file] = _line(steps, file, own)
        else:
            lines[file] = Line(
                own.student, file, problem=f"Repeated: this student's {last.name} is marked instead."
            )
    return [lines[file] for file in files]


def marks_csv(lesson: Lesson, lines: list[Line]) -> str:
    steps = graded_steps(lesson)
    rows: list[list[str | float | None]] = [
        ["student", "file", *(f"step {own}" for own in steps), "total", "problem"]
    ]
    for student, file, marks, problem in lines:
        numbers = [*marks, sum(marks)] if marks else [None] * (len(steps) + 1)
        rows.append([guarded(student) or None, guarded(str(file)), *numbers, guarded(problem) or None])
    return csv_text(rows, (cell for row in rows for cell in row if isinstance(cell, str)))


def _line(steps: dict[int, Step], file: Path, handed: _HandIn) -> Line:
    marks, problems = [], []
    for number, step in steps.items():
        answer, is_right = handed.answers.get(str(number), _Answer()), False
        if step.answer is not None:
            is_right = answer.choice == step.answer + 1
        elif any(text.strip() for text in answer.texts.values()):
            try:
                marker = Marker.of(*varied(step, handed.student))
                is_right = marker.mark_typed(answer.texts, USUAL.switched(answer.with_half)).is_right
            except InputError as error:
                problems.append(f"Step {number}: {error}")
        marks.append(int(is_right))
    return Line(handed.student, file, tuple(marks), " ".join(problems))
