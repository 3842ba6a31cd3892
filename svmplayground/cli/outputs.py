"""Refuses, before any work is done, an -o that could not or must not be written."""

import os
import stat
from collections.abc import Collection, Iterable
from pathlib import Path

from svmplayground.errors import InputError
from svmplayground.formats.atomic import is_same_file
from svmplayground.formats.models.libsvm_model import LABELS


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
    if path.suffix.lower() == ".model":
        _status(Path(f"{path}{LABELS}"))  # the longer name of a file beside it must be possible too
    if not (found := _status(path)):
        return None
    if any(is_same_file(path, source) for source in sources):
        return f"that would overwrite the input {path}"
    if not stat.S_ISREG(found.st_mode):
        return "it is not an ordinary file"
    return None if os.access(path, os.W_OK) else f"{path} is read-only"


def _status(path: Path) -> os.stat_result | None:
    """None only where nothing is there. From Python 3.14, `exists` and `is_dir` hide every other error too."""
    try:
        return path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
