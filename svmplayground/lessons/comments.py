"""Carries a lesson file's comments through the editor. Each stays with the key that it stands above or beside."""

import re
from typing import Any

from svmplayground.lessons.lesson import Table

COMMENTS = (
    "#"  # the key under which a table holds them, by the key that each belongs to; "" is the table itself
)
_TOKEN = re.compile(
    r"(?P<comment>#[^\r\n]*)|(?P<step>\[\[\s*step\s*\]\])|(?P<word>[\w-]+)|(?P<mark>[][{}\n])"
    r'|"""(?:\\.|[^\\])*?"{3,5}|"(?:\\.|[^"\\])*"'
    r"|'{3}.*?'{3,5}|'[^']*'",
    re.DOTALL,
)


def with_comments(document: Table, text: str) -> Table:
    """Return the document that was read from this text, with the text's comments."""
    if "#" not in text:
        return document
    found: list[dict[str, list[str]]] = [{}]  # for the top of the file, and then for each step
    waiting: list[str] = []
    key, depth, starts_line = "", 0, True
    for token in _TOKEN.finditer(text):
        if token["comment"]:
            is_above = starts_line and not depth
            (waiting if is_above else found[-1].setdefault(key, [])).append(token[0].rstrip())
        elif not depth and starts_line and (token["step"] or token["word"]):
            found += [{}] if token["step"] else []
            key = token["word"] or ""
            found[-1].setdefault(key, []).extend(waiting)
            waiting = []
        depth += (token["mark"] in ("[", "{")) - (token["mark"] in ("]", "}"))
        starts_line = token["mark"] == "\n"
    found[-1].setdefault(key, []).extend(waiting)
    top, *of_steps = ({key: lines for key, lines in own.items() if lines} for own in found)
    steps = list(document["step"])
    for at, own in enumerate(of_steps[: len(steps)]):
        steps[at] = steps[at] | {COMMENTS: own} if own else steps[at]
    return document | {"step": steps} | ({COMMENTS: top} if top else {})


def without_comments(table: Any) -> Any:
    return (
        {key: value for key, value in table.items() if key != COMMENTS} if isinstance(table, dict) else table
    )
