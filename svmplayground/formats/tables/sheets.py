"""What is said where a file holds several tables."""

from collections.abc import Sequence

from svmplayground.errors import InputError
from svmplayground.formats.tables.phrases import listed


def choice_note(noun: str, chosen: str, others: Sequence[str]) -> tuple[str, ...]:
    if not others:
        return ()
    return (
        f"Read only the {noun} {_whole([chosen])}. "
        f"Choose another with --sheet or in the import dialog: {_whole(others)}.",
    )


def no_such(noun: str, wanted: str, names: Sequence[str]) -> InputError:
    return InputError(f"There is no {noun} {_whole([wanted])}, only {_whole(names)}.")


def _whole(names: Sequence[str]) -> str:
    """Long enough to be typed back."""
    return listed(['"' + "".join(filter(str.isprintable, name[:200])) + '"' for name in names], 20)
