"""A step's text as it is shown: with its live values, its maths, and the words of one notation."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from svmplayground.phrases import NOTHING, number, vector
from svmplayground.svm.formulations.notation import Notation

Value = bool | float | str | tuple[float, ...] | None  # None: it has no value now
Facts = Mapping[str, Value]

# As in Markdown, so that "$5 or $6" is no maths.
_MATHS = r"\$(?!\s)[^$]++(?<!\s)\$(?!\d)|\\\(.{1,1000}?\\\)|\\\[.{1,1000}?\\\]"
_LETTERS: dict[str, Callable[[Notation], str]] = {
    "α": lambda notation: notation.alpha,
    "μ": lambda notation: notation.mu,
    "n": lambda notation: notation.n,
    "z": lambda notation: notation.z,
    "‖w‖²": lambda notation: notation.norm,
    "c₀": lambda notation: notation.parameter("coef0", "poly"),
}
_WORDS = rf"(?:{_MATHS}|\{{[\w.‖²₀]+\}}|[^{{}}|])*+"
_TOKEN = re.compile(
    rf"\\(?P<escaped>[${{])|(?P<maths>{_MATHS})|\{{(?P<letter>{'|'.join(_LETTERS)})\}}"
    r"|\{(?P<fact>[A-Za-z_][\w.]*)\}"
    rf"|\{{(?P<usual>{_WORDS})\|(?P<other>{_WORDS})\}}|(?P<end>[.?!](?:\s+|$))|(?P<words>[^\\${{.?!]+|.)",
    re.DOTALL,
)


class Piece(NamedTuple):
    text: str  # LaTeX if it is maths, and otherwise plain text, never markup
    is_maths: bool = False
    macros: str = ""  # the author's, for maths
    meaning: str = ""  # of a term in the glossary

    @property
    def latex(self) -> str:
        return self.macros + self.text


class LiveValue(NamedTuple):
    fact: str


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


def sentences_of(text: str, notation: Notation, macros: str = "") -> list[list[Piece | LiveValue]]:
    """Return each sentence in this notation, with places for its live values."""
    sentences: list[list[Piece | LiveValue]] = [[]]
    for token in _tokens(text, notation):
        if token["fact"]:
            sentences[-1].append(LiveValue(token["fact"]))
        elif maths := token["maths"]:
            sentences[-1].append(Piece(maths[1:-1] if maths[0] == "$" else maths[2:-2].strip(), True, macros))
        elif token["letter"]:
            sentences[-1].append(Piece(_LETTERS[token["letter"]](notation)))
        else:
            sentences[-1].append(Piece(token["escaped"] or token[0]))
        if token["end"]:
            sentences.append([])
    return sentences


def worded(text: str, facts: Facts, notation: Notation, macros: str = "") -> list[Piece]:
    """Return the text as it is shown. A sentence with a value that is missing is left out."""
    return joined(
        Piece(spelt(facts[part.fact])) if isinstance(part, LiveValue) else part
        for sentence in sentences_of(text, notation, macros)
        if all(facts.get(part.fact) not in (None, "") for part in sentence if isinstance(part, LiveValue))
        for part in sentence
    )


def from_version_2(text: str) -> str:
    """There {α} was only letters, and the price without the ½ was called C′."""

    def rewritten(token: re.Match[str]) -> str:
        if token["usual"] is None:
            return "\\" + token[0] if token["letter"] not in (None, "n", "z") else token[0]
        return {"{α|λ}": "{α}", "{C|C′}": "C"}.get(token[0], token[0].replace("C′", "C"))

    return _TOKEN.sub(rewritten, text)


def as_text(pieces: Iterable[Piece]) -> str:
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


def joined(pieces: Iterable[Piece]) -> list[Piece]:
    """Return them with each run of plain words as one piece."""
    runs: list[Piece] = []
    for piece in pieces:
        if runs and not (piece.is_maths or runs[-1].is_maths):
            piece = Piece(runs.pop().text + piece.text)
        runs.append(piece)
    return runs
