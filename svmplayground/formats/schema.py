"""Checks parsed JSON or TOML against msgspec types, and words a fault for the user, with its place."""

import difflib
import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, NoReturn

import msgspec
from msgspec import Meta, inspect

from svmplayground.errors import InputError

LARGEST_WHOLE = 2**63 - 1

Finite = Annotated[float, Meta(ge=-sys.float_info.max, le=sys.float_info.max, description="a finite number")]
Positive = Annotated[float, Meta(gt=0, le=sys.float_info.max, description="a positive number")]
NotNegative = Annotated[float, Meta(ge=0, le=sys.float_info.max, description="a finite number, 0 or more")]
Count = Annotated[int, Meta(ge=0, le=LARGEST_WHOLE)]

_FAULT = re.compile(
    r"(?:Object (?P<fault>missing required|contains unknown) field `(?P<key>.*?)`|.*?)"
    r"(?: - at `\$(?P<path>[\w.\[\]]*)`)?",
    re.DOTALL,
)
_PLAIN_WORDS = {inspect.StrType: "text", inspect.BoolType: "true or false"}


def checked(value: Any, schema: Any, place: str = "", mapping: str = "an object") -> Any:
    """The value as the schema's type. `mapping` is what the file's language calls keys with values."""
    try:
        return msgspec.convert(value, schema)
    except UnicodeEncodeError as error:  # msgspec takes a lone surrogate only in free text
        raise InputError(f"{place or 'it'} holds {_shown(error.object)}, which is not valid text.") from None
    except msgspec.ValidationError as error:
        _explain(str(error), value, schema, place, mapping)


def _explain(fault: str, value: Any, schema: Any, place: str, mapping: str) -> NoReturn:
    found = _FAULT.fullmatch(fault)
    assert found
    path, expected = found["path"] or "", inspect.type_info(schema)
    for key, index in re.findall(r"\.(\w+)|\[(\d+|\.\.\.)\]", path):
        if index == "...":  # msgspec does not say which value of a dictionary is at fault
            holder = (place + path.partition("[...]")[0]).removeprefix(".")
            raise InputError(f"{holder} holds a value of the wrong kind.")
        step = key or int(index)
        value, expected = value[step], _members(expected, step)[step]
    place = (place + path).removeprefix(".")
    if found["fault"] == "missing required":
        raise InputError(f"{place}.{found['key']} is missing.".removeprefix("."))
    if found["fault"]:
        require_known(found["key"], _members(expected, found["key"]), place or "at the top", "key")
    refuse(place, _described(expected, mapping), value, mapping)


def refuse(place: str, expected: str, value: Any, mapping: str = "an object") -> NoReturn:
    raise InputError(
        f"{place} must be {expected}, not {mapping if isinstance(value, dict) else _shown(value)}."
    )


def require_known(name: str, known: Iterable[str], place: str, what: str) -> None:
    known = list(known)
    if name not in known:
        close = difflib.get_close_matches(name := name[:80], known, 1)
        hint = f"Did you mean {close[0]}?" if close else f"There are: {', '.join(known) or 'none'}."
        raise InputError(f"{place}: there is no {what} “{name}”. {hint}")


def require_length(values: Sequence[Any], count: int | None, place: str) -> None:
    if count not in (None, len(values)):
        refuse(place, f"a list of {count}", values)


def require_distinct(values: Iterable[Any], place: str) -> None:
    first: dict[Any, int] = {}
    for index, value in enumerate(values):
        if first.setdefault(value, index) != index:
            raise InputError(f"{place}[{index}] repeats {place}[{first[value]}].")


def _shown(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"a list of {len(value):,}"
    text = json.dumps(value, default=str)
    return text if len(text) <= 40 else text[:39] + "…"


def _members(info: inspect.Type, step: str | int) -> dict[Any, inspect.Type]:
    """The types inside a struct, for a key, or inside a list, for an index."""
    match info, step:
        case inspect.Metadata(type=inner), _:
            return _members(inner, step)
        case inspect.UnionType(types=options), _:
            members = [_members(option, step) for option in options]
            tags = [own[step].values for own in members if isinstance(own.get(step), inspect.LiteralType)]  # type: ignore[attr-defined]
            merged = {key: inner for own in members for key, inner in own.items()}
            return merged | ({step: inspect.LiteralType(sum(tags, ()))} if tags else {})
        case inspect.StructType(fields=fields, tag_field=tag_field, tag=tag), str():
            tagged: dict[str, inspect.Type] = {tag_field: inspect.LiteralType((tag,))} if tag_field else {}
            return tagged | {field.encode_name: field.type for field in fields}
        case inspect.DictType(value_type=item), str():
            return {step: item}
        case inspect.TupleType(item_types=items), int():
            return dict(enumerate(items))
        case inspect.CollectionType(item_type=item), int():
            return {step: item}
    return {}


def _described(info: inspect.Type, mapping: str) -> str:
    match info:
        case inspect.Metadata(extra_json_schema={"description": words}):
            return str(words)
        case inspect.UnionType(types=options):
            wanted = [option for option in options if not isinstance(option, inspect.NoneType)]
            return " or ".join(_described(option, mapping) for option in wanted)
        case inspect.LiteralType(values=values):
            return "one of " + ", ".join(map(str, values))
        case inspect.IntType(ge=least, le=most):
            start = "" if least is None else f" from {least}"
            return f"a whole number{start}" + ("" if most in (None, LARGEST_WHOLE) else f" to {most}")
        case inspect.FloatType():
            return "a number"
        case inspect.TupleType(item_types=items):
            return f"a list of {len(items)}"
        case inspect.CollectionType(min_length=least, max_length=most):
            return "a list" if most is None else f"a list of {least or 0} to {most:,}"
    return _PLAIN_WORDS.get(type(info), mapping)
