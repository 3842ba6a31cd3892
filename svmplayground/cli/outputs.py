"""Refuses, before any work is done, an -o that could not or must not be written."""

import os
import stat
from collections.abc import Collection, Iterable
from pathlib import Path

from svmplayground.errors import InputError
from svmplayground.formats.atomic import is_same_file
from svmplayground.formats.models.libsvm_model import LABELS, RANGE


def checked_outputs(
    names: Iterable[str], suffixes: Collection[str], inputs: Iterable[str | None]
) -> list[Path]:
    paths = [Path(name) for name in dict.fromkeys(names)]
    sources = [Path(name) for name in inputs if name]
    for path in paths:
        try:
            problem = _problem(path, suffixes, sources)
        except (OSError, ValueError) as error:
            problem = getattr(error, "strerror", None) or str(error)
        if problem:
            raise InputError(f"Cannot write {path}: {problem}.")
    return paths


def _problem(path: Path, suffixes: Collection[str], sources: list[Path]) -> str | None:
    if (found := _status(path)) and stat.S_ISDIR(found.st_mode):
        return "it is a folder"
    if path.suffix.lower() not in suffixes:
        return f"its suffix must be one of {', '.join(suffixes)}"
    folder = Path(os.path.realpath(path)).parent
    if not ((found := _status(folder)) and stat.S_ISDIR(found.st_mode)):
        return "its folder does not exist"
    if not os.access(folder, os.W_OK):
        return "its folder is read-only"
    companions = (RANGE, LABELS) if path.suffix.lower() == ".model" else ()
    for file in [path, *(Path(f"{path}{suffix}") for suffix in companions)]:
        if not (found := _status(file)):
            continue
        if any(is_same_file(file, source) for source in sources):
            return f"that would overwrite the input {file}"
        if file == path and not stat.S_ISREG(found.st_mode):
            return "it is not an ordinary file"
        if not os.access(file, os.W_OK):
            return f"{file} is read-only"
    return None


def _status(path: Path) -> os.stat_result | None:
    """None only where nothing is there. From Python 3.14, `exists` and `is_dir` hide every other error too."""
    try:
        return path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
