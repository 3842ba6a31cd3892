"""Writes a lesson's tables as TOML that reads as if it had been typed."""

import textwrap
from collections.abc import Iterator
from typing import Any

import tomlkit
from tomlkit.items import Item

from svmplayground.lessons.comments import COMMENTS, without_comments
from svmplayground.lessons.lesson import TEXTS, Table

_WIDTH = 110
# The scene, then the words, in the order in which a student meets them.
_ORDER = (
    *("version", "title", "symbols", "macros", "from", "steps"),
    *("data", "settings", "display", "about_notation", "view", "view_options", "panel", "controls", "slider"),
    *("text", "ask", "done", "choices", "answer", "reasons", "question", "hide", "reveal", "perform", "then"),
)


def lesson_bytes(document: Table) -> bytes:
    lines = [*_table_lines({key: value for key, value in document.items() if key != "step"}, [])]
    for step in document["step"]:
        lines += ["", *_table_lines(step, ["[[step]]"])]
    return "\n".join([*lines, ""]).encode(errors="replace")


def _table_lines(table: Table, header: list[str]) -> Iterator[str]:
    comments = table.get(COMMENTS, {})
    keys = [
        key for key, value in without_comments(table).items() if value != {} or key in ("reveal", "symbols")
    ]
    # A comment outlives its key.
    yield from (line for key, lines in comments.items() if key not in keys for line in lines)
    yield from header
    for key in sorted(keys, key=lambda key: _ORDER.index(key) if key in _ORDER else len(_ORDER)):
        yield from comments.get(key, ())
        yield from _lines(key, table[key])


def _lines(key: str, value: Any) -> Iterator[str]:
    item = _prose(value) if key in TEXTS else _macros(value) if key == "macros" else _item(value)
    line = f"{key} = {item.as_string()}"
    if isinstance(value, dict) and (len(line) > _WIDTH or key == "perform"):
        for name, inner in value.items():
            yield from _lines(f"{key}.{tomlkit.key(name).as_string()}", inner)
    elif isinstance(value, list) and len(line) > _WIDTH:
        items = [_item(each).as_string() + "," for each in value]
        across = max(1, (_WIDTH - 4) // (max(map(len, items)) + 1))
        yield f"{key} = ["
        yield from ("    " + " ".join(items[at : at + across]) for at in range(0, len(items), across))
        yield "]"
    else:
        yield line


def _item(value: Any) -> Item:
    if not isinstance(value, dict):
        return tomlkit.item(value)
    table = tomlkit.inline_table()
    table.update({key: _item(inner) for key, inner in value.items()})
    return table


def _macros(text: str) -> Item:
    is_plain = text.replace("\n", "").isprintable() and "'" not in text and not text.startswith("\n")
    return tomlkit.string(text, literal=is_plain, multiline=is_plain and "\n" in text)


def _prose(text: str) -> Item:
    """Wrapped, and in single quotes where that keeps LaTeX's backslashes single."""
    text = " ".join(text.split())
    lines = textwrap.wrap(text, _WIDTH, break_long_words=False, break_on_hyphens=False)
    literal = "\\" in text and text.isprintable() and "'''" not in text and not text.endswith("'")
    multiline = len(lines) > 1 or (literal and "'" in text)
    return tomlkit.string("\n".join(lines), literal=literal, multiline=multiline)
