"""Notes and errors in a Python caller's terms: a remedy is spelt as keywords."""

import warnings
from collections.abc import Iterable
from typing import Any

from svmplayground.errors import InputError
from svmplayground.notes import ASK, Note
from svmplayground.pipeline.recipe import OPTIONS
from svmplayground.svm.models.params import SETTINGS

_KEYWORDS = {"map": "feature_map", "label": "y", "weights": "sample_weight"}


def as_keyword(name: str, value: Any) -> str:
    """Empty for an option that concerns reading a file."""
    if name not in SETTINGS and name not in OPTIONS:
        return ""
    return f"{_KEYWORDS.get(name, name)}={'…' if value is ASK else repr(value).replace(chr(39), chr(34))},"


def warn_of(notes: Iterable[Note], category: type[Warning] = UserWarning, stacklevel: int = 3) -> None:
    for note in notes:
        warnings.warn(note.worded(as_keyword), category, stacklevel)


def in_keywords(error: InputError) -> InputError:
    return InputError(error.worded(as_keyword)) if error.remedies else error
