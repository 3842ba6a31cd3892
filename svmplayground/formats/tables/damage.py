"""A library's complaint about a file, as a message for the user."""

import contextlib
from collections.abc import Iterator

from svmplayground.errors import InputError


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
