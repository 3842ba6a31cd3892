"""Refuses files that cannot be read: those that are no table, are damaged, or are past a limit."""

import contextlib
import re
from collections.abc import Iterator, Sequence

from svmplayground.errors import InputError
from svmplayground.notes import ASK, Note, Remedy
from svmplayground.phrases import listed

_SIGNATURES = {
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd": "a compressed file, but not zip or gzip. Unpack it first",
    rb"(?s).{257}ustar[\0 ]": "a tar archive. Unpack it first",
    rb"MATLAB 7\.3 MAT": "a MATLAB 7.3 file. Save it again with save -v7",
    rb"%PDF-|\x89PNG|\xff\xd8\xff": "a picture or a PDF, not a table",
    rb"""\s*(\[\s*)?\{\s*"[^"]*"\s*:|\s*\[\s*\[""": "JSON, not a table. Save the data as CSV",
    rb"(?i)\s*<(!doctype|html|\?xml)": "a web page or XML, not a table. Download the raw file",
    rb"svm_type ": "a LIBSVM model, not data",
    rb"version https://git-lfs": "a Git LFS pointer, not the data itself",
}


def describe_foreign(data: bytes) -> str | None:
    """What the data is and what to do about it, if it starts like something other than a table."""
    return next((text for signature, text in _SIGNATURES.items() if re.match(signature, data[:300])), None)


@contextlib.contextmanager
def damage_explained(what: str) -> Iterator[None]:
    """Keep calls of `progress` outside, since whatever they raise to cancel would pass for damage."""
    try:
        yield
    except (InputError, MemoryError, GeneratorExit, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in a compiled library is no Exception
        if "password" in str(error).lower():
            raise InputError(f"The {what} is protected by a password. Save it without one.") from error
        raise InputError(f"The {what} is damaged ({error}).") from error


MAX_ROWS = 1_100_000  # a full spreadsheet fits
MAX_COLUMNS = 50_000
MAX_CELLS = 50_000_000
MAX_BYTES = 1_500_000_000
MAX_LINE_LENGTH = 5_000_000


def check_size(rows: int, columns: int) -> None:
    for size, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if size > limit:
            raise InputError(f"The table has {size:,} {unit} or more, and the limit is {limit:,}.")


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"The data is larger than the limit of {MAX_BYTES / 1e9:g} GB.")


def choice_note(noun: str, chosen: str, others: Sequence[str]) -> tuple[Note, ...]:
    sentence = f"Read only the {noun} {_whole([chosen])}, and not {_whole(others)}."
    return (
        (Note("other_tables", sentence, Remedy("You can choose another", {"sheet": ASK})),) if others else ()
    )


def no_such(noun: str, wanted: str, names: Sequence[str]) -> InputError:
    return InputError(f"There is no {noun} {_whole([wanted])}, only {_whole(names)}.")


def _whole(names: Sequence[str]) -> str:
    """Long enough to be typed back."""
    return listed(['"' + "".join(filter(str.isprintable, name[:200])) + '"' for name in names], 20)
