"""Versioned JSON documents: written in small pieces, and read with messages that name the place."""

import codecs
import io
import json
import math
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Annotated, Any, TypeVar

import numpy as np
from msgspec import Meta, Struct
from msgspec.json import encode

from svmplayground.errors import InputError
from svmplayground.formats.document_limits import Progress, TooLargeError, check_bytes
from svmplayground.formats.schema import LARGEST_WHOLE, checked
from svmplayground.svm.base.outcome import Pause

Saved = TypeVar("Saved", bound=Struct)
T = TypeVar("T")

_MAKER = "svmplayground "
_NUMBERS_AT_ONCE = 8000  # about a millisecond, after which another thread can have the interpreter
_BYTES_AT_ONCE = 1 << 20
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=np.generic.item).encode


class Versioned(Struct):
    """Read first, since the rest of a newer file need not fit today's schema."""

    version: Annotated[int, Meta(ge=1, le=LARGEST_WHOLE)]


def format_name(kind: str) -> str:
    return _MAKER + kind


def document_bytes(kind: str, version: int, fields: dict[str, Any], pause: Pause = lambda: None) -> bytes:
    pieces = chain(_pieces({"format": format_name(kind), "version": version, **fields}, "\n"), "\n")
    written = io.BytesIO()  # it gives its bytes without a copy, which would hold up every other thread
    for piece in pieces:
        pause()
        written.write(piece.encode("utf-8", "backslashreplace"))  # a lone surrogate becomes its JSON escape
    check_bytes(written.tell(), kind, "The file")  # it would not open again
    return written.getvalue()


def _pieces(value: Any, margin: str) -> Iterator[str]:
    inner = margin + "  "
    if isinstance(value, dict) and value:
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
            text = _numbers(value[first : first + step])
            yield (between if first else opening) + text.replace("], [", f"],{inner}[")
        yield closing + "]"
    else:
        yield _encode(value)


def _numbers(block: np.ndarray) -> str:
    """Without the outer brackets. msgspec finds the same shortest digits as `json`, several times faster."""
    if np.isinf(block).any():  # a gap becomes null
        raise ValueError("JSON cannot hold an infinite number.")
    return encode(block.tolist())[1:-1].decode().replace(",", ", ")


def parse_document(
    data: bytes | bytearray,
    source: str,
    kind: str,
    version: int,
    schema: type[Saved],
    build: Callable[[Saved], T],
    progress: Progress | None = None,
) -> T:
    """What `build` makes of a document of this kind, whose version may be no newer than `version`."""
    damaged = f"{source} is damaged, or is not an SVM Playground {kind}"
    if not data or data.isspace():
        raise InputError(f"{damaged}: it is empty.")
    try:
        value = json.loads(_text(data), **_reporting_parsers(len(data), progress) if progress else {})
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
    try:
        if (written := checked(value, Versioned).version) <= version:
            saved = checked(value, schema)
            value.clear()  # `build` can then free the long lists bit by bit
            return build(saved)
    except TooLargeError:
        raise
    except InputError as error:
        raise InputError(f"{source} is damaged: {error}") from None
    raise InputError(
        f"{source} was saved by a newer SVM Playground: its {kind} format is version {written}, "
        f"and this release reads up to version {version}. Upgrade to open it."
    )


def count_marks(data: bytes | bytearray, mark: bytes, enough: int) -> int:
    """How often a bracket or a comma occurs, without parsing. Above `enough`, those in strings are left out."""
    starts = range(0, len(data), _BYTES_AT_ONCE)
    count = sum(data.count(mark, start, start + _BYTES_AT_ONCE) for start in starts)
    if count > enough:
        count -= sum(string[0].count(mark) for string in _STRING.finditer(data))
    return count


def _text(data: bytes | bytearray) -> str:
    """Decoded as `json.loads` would, but in pieces: a large file at once holds the interpreter for a second."""
    decoder, text = codecs.getincrementaldecoder(json.detect_encoding(data))("surrogatepass"), ""
    for start in range(0, len(data), _BYTES_AT_ONCE):
        end = min(start + _BYTES_AT_ONCE, len(data))
        try:
            text += decoder.decode(data[start:end], end == len(data))
        except UnicodeDecodeError as error:
            error.start += end - len(error.object)  # its place in the whole file
            raise
    return text


def _reporting_parsers(size: int, progress: Progress) -> dict[str, Any]:
    """The JSON parser holds the interpreter until it ends, except while it calls Python functions like these."""
    read = due = 0

    def parser(kind: Callable[[str], float]) -> Callable[[str], float]:
        def parse(text: str) -> float:
            nonlocal read, due
            read += len(text) + 2
            if read > due:
                due = read + _BYTES_AT_ONCE // 8
                progress(min(1.0, read / size))
            return kind(text)

        return parse

    return {"parse_float": parser(float), "parse_int": parser(int)}
