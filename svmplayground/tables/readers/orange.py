"""Orange's headers, which say what each column is: on two further lines, or before a # in its name."""

import re
from dataclasses import dataclass, replace

from svmplayground.tables.cells.numbers import is_number
from svmplayground.tables.columns.table import Column, Kind, Row, SuggestedRole

_ROLES: dict[str, SuggestedRole] = {"c": "label", "m": "carried", "i": "ignored", "w": "weight"}
_TYPE = re.compile(r"[cdst]|continuous|discrete|string|text|time")
_FLAG = re.compile(r"[cmiw]|class|meta|ignore|weight")
_SETTING = re.compile(r"[^=]+=.*|-dc")
_UNESCAPED_SPACE = re.compile(r"(?<!\\) +")
_FLAGGED_NAME = re.compile(r"([cmiw][CDST]?|[CDST][cmiw]?)#([^\s\d].*)")  # C#4 is a note of music


@dataclass(frozen=True)
class Declaration:
    type: str = ""  # c for continuous, d for discrete, s for string, t for time
    role: SuggestedRole | None = None

    def applied(self, column: Column, for_model: bool) -> Column:
        """A model decides for itself whether a column of numbers is text."""
        column = replace(column, suggested_role=self.role)
        if self.type == "c" and column.kind == Kind.ID and column.numeric and not self.role:
            return replace(column, kind=Kind.NUMBER)
        if self.type in ("d", "s") and column.kind == Kind.NUMBER and not for_model:
            return replace(column, kind=Kind.TEXT, numeric=False)
        return column


def declared_below(sample: list[Row]) -> list[Declaration]:
    """What a line of types and a line of flags under the first row say, if they are there."""
    if len(sample) < 3:
        return []
    top, names = sample[0]
    below = {line - top: [cell.strip() for cell in cells] for line, cells in sample[1:3]}
    types, flags = ((below.get(offset, []) + [""] * len(names))[: len(names)] for offset in (1, 2))
    words = [[word for word in _UNESCAPED_SPACE.split(cell) if word] for cell in flags]
    every = [word for cell in words for word in cell if not _SETTING.fullmatch(word)]
    named_types = [cell for cell in types if _TYPE.fullmatch(cell)]
    if all(map(is_number, names)) or not all(map(_FLAG.fullmatch, every)):
        return []
    if any(cell and " " not in cell and not _TYPE.fullmatch(cell) for cell in types):  # spaces list values
        return []
    # Single letters could be data, but then the flags would not have gaps under a full line of types.
    spelt_out = any(len(word) > 1 for word in every + named_types)
    if not (spelt_out and any(types)) and not (named_types and all(types) and not all(flags)):
        return []
    roles = [next((_ROLES[word[0]] for word in cell if _FLAG.fullmatch(word)), None) for cell in words]
    return [
        Declaration("d" if " " in cell else "s" if cell == "text" else cell[:1], role)
        for cell, role in zip(types, roles, strict=True)
    ]


def declared_in_names(header: list[str]) -> tuple[list[str], list[Declaration]]:
    """The names without flags such as cD#, and what those say."""
    found = [_FLAGGED_NAME.fullmatch(name) for name in header]
    if not any(found):
        return header, []
    names = [match[2] if match else name for match, name in zip(found, header, strict=True)]
    flags = [match[1] if match else "" for match in found]
    return names, [Declaration(flag.strip("cmiw").lower(), _ROLES.get(flag.strip("CDST"))) for flag in flags]
