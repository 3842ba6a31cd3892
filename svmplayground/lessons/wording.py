"""A step's text as it is shown: with its live values, its maths, and the words of one notation."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from svmplayground.phrases import NOTHING, number, vector

Value = bool | float | str | tuple[float, ...] | None  # None: it has no value now
Facts = Mapping[str, Value]

# As in Markdown, so that "$5 or $6" is no maths.
_MATHS = r"\$(?!\s)[^$]++(?<!\s)\$(?!\d)"
_WORDS = rf"(?:{_MATHS}|\{{[\w.]+\}}|[^{{}}|])*+"
_TOKEN = re.compile(
    rf"\\(?P<escaped>[${{])|(?P<maths>{_MATHS})|\{{(?P<fact>[A-Za-z_][\w.]*)\}}"
    rf"|\{{(?P<usual>{_WORDS})\|(?P<other>{_WORDS})\}}|(?P<end>[.?!](?:\s+|$))|(?P<words>[^\\${{.?!]+|.)",
    re.DOTALL,
)


class Notation(NamedTuple):
    with_half: bool = True
    with_sigma: bool = False


class Piece(NamedTuple):
    text: str  # LaTeX if it is maths, and otherwise plain text, never markup
    is_maths: bool = False


def spelt(value: Value) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, tuple):
        return vector(value)
    return NOTHING if value is None else value if isinstance(value, str) else number(value)


def facts_named(text: str) -> list[str]:
    names = []
    for token in _TOKEN.finditer(text):
        if token["fact"]:
            names.append(token["fact"])
        elif token["usual"] is not None:
            names += facts_named(token["usual"]) + facts_named(token["other"])
    return names


def worded(text: str, facts: Facts, notation: Notation) -> list[Piece]:
    """A sentence with a value that is missing is left out."""
    pieces: list[Piece] = []
    sentence: list[Piece] = []
    is_whole = True
    for token in _tokens(text, notation):
        if name := token["fact"]:
            is_whole &= facts.get(name) not in (None, "")
            sentence.append(Piece(spelt(facts.get(name))))
        elif token["maths"]:
            sentence.append(Piece(token["maths"][1:-1], is_maths=True))
        else:
            sentence.append(Piece(token["escaped"] or token[0]))
        if token["end"]:
            pieces += sentence * is_whole
            sentence, is_whole = [], True
    return _joined(pieces + sentence * is_whole)


def as_text(pieces: list[Piece]) -> str:
    return "".join(piece.text for piece in pieces)


def _tokens(text: str, notation: Notation) -> list[re.Match[str]]:
    tokens = []
    for token in _TOKEN.finditer(text):
        if (usual := token["usual"]) is None:
            tokens.append(token)
        else:
            is_of_the_width = "γ" in usual or "gamma" in usual
            is_usual = not notation.with_sigma if is_of_the_width else notation.with_half
            tokens += _tokens(usual if is_usual else token["other"], notation)
    return tokens


def _joined(pieces: list[Piece]) -> list[Piece]:
    joined: list[Piece] = []
    for piece in pieces:
        if joined and not (piece.is_maths or joined[-1].is_maths):
            piece = Piece(joined.pop().text + piece.text)
        joined.append(piece)
    return joined
