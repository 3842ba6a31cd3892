"""Versioned JSON documents: written in small pieces, and read with messages that name the place."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.errors import InputError

T = TypeVar("T")

LARGEST_WHOLE = 2**63 - 1

_MAKER = "svmplayground "
_NUMBERS_AT_ONCE = 2000  # about a millisecond, after which another thread can have the interpreter

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=np.generic.item).encode


def format_name(kind: str) -> str:
    return _MAKER + kind


def document_bytes(kind: str, version: int, fields: dict[str, Any]) -> bytes:
    pieces = chain(_pieces({"format": format_name(kind), "version": version, **fields}, "\n"), "\n")
    written = bytearray()
    for piece in pieces:
        written += piece.encode("utf-8", "backslashreplace")  # a lone surrogate becomes its JSON escape
    return bytes(written)


def _pieces(value: Any, margin: str) -> Iterator[str]:
    inner = margin + "  "
    if isinstance(value, dict):
        for index, (key, member) in enumerate(value.items()):
            yield f"{',' if index else '{'}{inner}{_encode(key)}: "
            yield from _pieces(member, inner)
        yield margin + "}"
    elif isinstance(value, list) and value and isinstance(value[0], dict):
        for index, member in enumerate(value):
            yield ("," if index else "[") + inner
            yield from _pieces(member, inner)
        yield margin + "]"
    elif isinstance(value, np.ndarray):
        step = max(1, _NUMBERS_AT_ONCE // math.prod(value.shape[1:]))
        opening, between, closing = (inner, "," + inner, margin) if value.ndim == 2 else ("", ", ", "")
        yield "["
        for first in range(0, len(value), step):
            text = _encode(value[first : first + step].tolist())[1:-1]
            yield (between if first else opening) + text.replace("], [", f"],{inner}[")
        yield closing + "]"
    else:
        yield _encode(value)


def file_bytes(path: Path | str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error


def parse_document(data: bytes, source: str, kind: str, version: int, build: Callable[["Field"], T]) -> T:
    """What `build` makes of a document of this kind, whose version may be no newer than `version`."""
    damaged = f"{source} is damaged, or is not an SVM Playground {kind}"
    if not data.strip():
        raise InputError(f"{damaged}: it is empty.")
    try:
        value = json.loads(data)
    except json.JSONDecodeError as error:
        cut_short = error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated")
        fault = "breaks off" if cut_short else "is not valid"
        raise InputError(
            f"{damaged}: its JSON {fault} at line {error.lineno}, column {error.colno}."
        ) from None
    except UnicodeDecodeError as error:
        raise InputError(f"{damaged}: byte {error.start + 1} is not text.") from None
    except (RecursionError, ValueError):
        raise InputError(f"{damaged}: its JSON is nested too deeply or has an endless number.") from None
    found = value.get("format") if isinstance(value, dict) else None
    if found != format_name(kind):
        if found in (format_name("scene"), format_name("model")):
            raise InputError(f"{source} is a {found.removeprefix(_MAKER)}, not a {kind}.")
        raise InputError(f'{damaged}: it lacks "format": "{format_name(kind)}".')
    root = Field(value, "")
    try:
        if (written := root["version"].whole(1)) <= version:
            return build(root)
    except InputError as error:
        raise InputError(f"{source} is damaged: {error}") from None
    raise InputError(
        f"{source} was saved by a newer SVM Playground: its {kind} format is version {written}, "
        f"and this release reads up to version {version}. Upgrade to open it."
    )


@dataclass(frozen=True)
class Field:
    """A JSON value and its place, such as `machines[2].b`. Each method gives the value or refuses it."""

    value: Any
    place: str

    def refuse(self, expected: str) -> NoReturn:
        value = self.value
        if isinstance(value, list | dict):
            found = f"a list of {len(value)}" if isinstance(value, list) else "an object"
        else:
            found = json.dumps(value, default=str)
            found = found if len(found) <= 40 else found[:39] + "…"
        raise InputError(f"{self.place} must be {expected}, not {found}.")

    def __getitem__(self, key: str) -> "Field":
        if not isinstance(self.value, dict):
            self.refuse("an object")
        place = f"{self.place}.{key}".removeprefix(".")
        if key not in self.value:
            raise InputError(f"{place} is missing.")
        return Field(self.value[key], place)

    def or_none(self, read: Callable[["Field"], T]) -> T | None:
        return None if self.value is None else read(self)

    def text(self) -> str:
        return self.value if isinstance(self.value, str) else self.refuse("text")

    def flag(self) -> bool:
        return self.value if isinstance(self.value, bool) else self.refuse("true or false")

    def number(self) -> float:
        if type(self.value) not in (int, float) or not abs(self.value) <= float(np.finfo(float).max):
            self.refuse("a finite number")
        return float(self.value)

    def whole(self, least: int = 0, most: int = LARGEST_WHOLE) -> int:
        if type(self.value) is not int or not least <= self.value <= most:
            self.refuse(f"a whole number from {least}" + ("" if most == LARGEST_WHOLE else f" to {most}"))
        return int(self.value)

    def items(self, count: int | None = None) -> list["Field"]:
        return [Field(value, f"{self.place}[{index}]") for index, value in enumerate(self._list(count))]

    def texts(self) -> tuple[str, ...]:
        return tuple(item.text() for item in self.items())

    def names(self, least: int, most: int) -> tuple[str, ...]:
        """Texts of which no two are the same."""
        if not least <= len(self._list()) <= most:
            self.refuse(f"a list of {least} to {most:,} names")
        names = self.texts()
        self._refuse_repeats(names)
        return names

    def numbers(self, count: int) -> Floats:
        numbers = _finite(self._list(count))
        return np.array([item.number() for item in self.items()]) if numbers is None else numbers

    def matrix(self, rows: int | None, columns: int) -> Floats:
        values, numbers = self._list(rows), None
        if all(type(row) is list and len(row) == columns for row in values):
            numbers = _finite(list(chain.from_iterable(values)))
        if numbers is None:
            numbers = np.array([row.numbers(columns) for row in self.items()])
        return numbers.reshape(len(values), columns)

    def indices(self, below: int, count: int | None = None) -> Ints:
        values = self._list(count)
        if not all(type(value) is int and 0 <= value < below for value in values):
            values = [item.whole(0, below - 1) for item in self.items()]
        return np.array(values, dtype=np.int64)

    def distinct_indices(self, below: int, count: int | None = None) -> Ints:
        indices = self.indices(below, count)
        self._refuse_repeats(self.value)
        return indices

    def _list(self, count: int | None = None) -> list[Any]:
        if not isinstance(self.value, list) or count not in (None, len(self.value)):
            self.refuse("a list" if count is None else f"a list of {count}")
        return self.value

    def _refuse_repeats(self, values: Sequence[Any]) -> None:
        first: dict[Any, int] = {}
        for index, value in enumerate(values):
            if first.setdefault(value, index) != index:
                raise InputError(f"{self.place}[{index}] repeats {self.place}[{first[value]}].")


def _finite(values: list[Any]) -> Floats | None:
    """The quick way through a long list; None where it must be searched for the fault."""
    if not set(map(type, values)) <= {int, float}:
        return None
    try:
        numbers = np.array(values, dtype=np.float64)
    except OverflowError:
        return None
    return numbers if np.isfinite(numbers).all() else None
