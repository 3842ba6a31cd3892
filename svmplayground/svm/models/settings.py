"""The kinds of value that a setting takes. Each checks a value, and tells the front ends how to ask for one."""

import math
import reprlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, NoReturn

from svmplayground.errors import InputError


@dataclass(frozen=True)
class Setting:
    """Its words, and by default a check that takes any text."""

    about: str  # for --help and tooltips
    usual: str = field(default="", kw_only=True)  # the default in words, where its value says too little
    placeholder = "TEXT"

    def checked(self, name: str, value: Any) -> Any:
        """Return the value in its one type, or raise InputError."""
        return value if isinstance(value, str) else _refuse(name, "text", value)


@dataclass(frozen=True)
class OneOf(Setting):
    choices: Collection[str]
    placeholder = "NAME"

    def checked(self, name: str, value: Any) -> Any:
        if isinstance(value, str) and value in self.choices:
            return value
        return _refuse(name, f"one of {', '.join(self.choices)}", value)


@dataclass(frozen=True)
class Amount(Setting):
    expected: str = "a positive number"
    above: float = 0.0
    at_most: float = 1.7e308
    is_whole: bool = False
    word: str = ""  # which it takes in place of a number
    placeholder = "NUMBER"

    def checked(self, name: str, value: Any) -> Any:
        if self.word and isinstance(value, str) and value == self.word:
            return value
        try:
            number = (
                float(value) + 0.0
                if isinstance(value, str | Real) and not isinstance(value, bool)
                else math.nan
            )
        except (ValueError, OverflowError):
            number = math.nan
        if not self.above < number <= self.at_most or (self.is_whole and not number.is_integer()):
            _refuse(name, self.expected, value)
        return int(number) if self.is_whole else number


@dataclass(frozen=True)
class Switch(Setting):
    def checked(self, name: str, value: Any) -> Any:
        if str(value) not in ("False", "True"):  # numpy's pair will do too
            _refuse(name, "True or False", value)
        return str(value) == "True"


@dataclass(frozen=True)
class Written(Setting):
    parse: Callable[[Any], Any]

    def checked(self, name: str, value: Any) -> Any:
        return self.parse(value)


def setting(default: Any, kind: Setting) -> Any:
    """Declare a field of `Params`."""
    return field(default=default, metadata={"setting": kind})


def _refuse(name: str, expected: str, value: Any) -> NoReturn:
    raise InputError(f"{name} must be {expected}, not {reprlib.repr(value)}.")
