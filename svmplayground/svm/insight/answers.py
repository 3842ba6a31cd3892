"""A homework answer as numbers, and the reading of it from what was typed."""

import math
import re
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.svm.kernels.arithmetic import evaluate
from svmplayground.svm.kernels.parsing import FormulaError, parse_constant

MOST_CHARACTERS = 20_000
_LARGEST = 1e100
_ROUNDING = 0.7  # of the last digit: over a half, so that 0.66 may stand for 2/3
_SPELLINGS = dict.fromkeys("−–—‐‑﹣－", "-") | dict.fromkeys("÷⁄∕", "/")
_SPELLINGS |= {"½": "(1/2)", "⅓": "(1/3)", "⅔": "(2/3)", "¼": "(1/4)", "¾": "(3/4)", "⅛": "(1/8)"}
_DECIMAL = re.compile(r"[-+]?([0-9]*)\.([0-9]+)(?:[eE]([-+]?[0-9]{1,3}))?")
_NAMED = re.compile(r"\s*([0-9]{1,9})\s*[:=]")
_MIXED = re.compile(r"^([-+]?)([0-9]+)[ (]+([0-9]+/[0-9]+)\)?$")  # as in 1 1/2
_HOW = "Write numbers such as -2, 0.25, 1/3 or sqrt(2)/2."


class Given(NamedTuple):
    """Numbers, each with how far from it the number that was meant may lie."""

    values: Floats
    leeway: Floats

    @classmethod
    def exactly(cls, values: ArrayLike) -> "Given":
        array = np.atleast_1d(np.asarray(values, dtype=np.float64))
        return cls(array, np.zeros(len(array)))


class Answer(NamedTuple):
    """A student's solution. Needs w with b, or α. Beside α, a missing b is worked out."""

    w: Given | None = None
    b: Given | None = None
    alpha: Given | None = None  # in the notation that it is checked in


class AnswerError(InputError):
    """A typed answer cannot be read. `start` and `end` are the characters at fault."""

    def __init__(self, reason: str, start: int = 0, end: int = 0) -> None:
        super().__init__(reason)
        self.start, self.end = start, end


def read_numbers(text: str, name: str, labels: list[int]) -> Given | None:
    """One number for each label: all in order, or some as “3: 1/2” and the others 0. None for no text."""
    if not text.strip():
        return None
    if len(text) > MOST_CHARACTERS:
        raise AnswerError(f"{name} has over {MOST_CHARACTERS:,} characters.")
    spans = _entries(text, len(labels))
    by_name = bool(_NAMED.match(text, *spans[0])) and len(labels) > 1
    if not by_name and len(spans) != len(labels):
        wanted = "one number" if len(labels) == 1 else f"{len(labels):,} numbers with commas between"
        mark = " The decimal mark is a point." * (len(spans) > len(labels))
        raise AnswerError(f"{name} needs {wanted}, and has {len(spans):,}.{mark}")
    places = {label: place for place, label in enumerate(labels)}
    given = Given.exactly(np.zeros(len(labels)))
    for place, (start, end) in enumerate(spans):
        if by_name:
            if not (named := _NAMED.match(text, start, end)):
                raise AnswerError(f"In {name}, number every entry, as in 3: 1/2, or none.", start, end)
            if (place := places.pop(int(named[1]), -1)) < 0:
                fault = "comes twice" if int(named[1]) in labels else "is not in this problem"
                raise AnswerError(f"In {name}, number {named[1]} {fault}.", start, end)
            start = named.end()
        try:
            given.values[place], given.leeway[place] = _number(text[start:end])
        except FormulaError as error:
            where = name if len(labels) == 1 else f"{name}, entry {labels[place]}"
            raise AnswerError(f"In {where}: {error.reason}", start, end) from None
    return given


def _entries(text: str, wanted: int) -> list[tuple[int, int]]:
    """Between commas or semicolons, or else between spaces; perhaps all in brackets."""
    start, end = len(text) - len(text.lstrip()), len(text.rstrip(" \t\n,;ᵀ"))
    depths = np.cumsum([(each in "([{") - (each in ")]}") for each in text[start:end]])
    if len(depths) > 1 and depths[:-1].min() > 0 and not depths[-1]:
        start, end = start + 1, end - 1
    cuts = [start - 1, *(at for at in range(start, end) if text[at] in ",;"), end]
    words = [found.span() for found in re.compile(r"\S+").finditer(text, start, end)]
    if len(cuts) == 2 and len(words) == wanted and not _NAMED.match(text, start):
        return words
    return [(before + 1, after) for before, after in pairwise(cuts)]


def _number(text: str) -> tuple[float, float]:
    text = "".join(_SPELLINGS.get(each, each) for each in text).strip().lower()
    text = _MIXED.sub(r"\1(\2+\3)", text)
    text = re.sub(r"(?:√|sqrt)\s*([0-9.]+)", r"sqrt(\1)", text).replace("√", "sqrt")
    text = re.sub(r"(?<=[0-9)])\s*(?=sqrt)", "*", text)
    for word in re.findall(r"(?<![0-9.A-Za-z_])[A-Za-z_γ]\w*|(?<=[0-9.])[A-DF-Za-df-z_]\w*", text):
        if word not in ("sqrt", "exp", "log", "pi"):
            raise FormulaError(f"“{word[:30]}” is no number. {_HOW}")
    value = float(evaluate(parse_constant(text), {}, lambda _: np.full((), math.nan)))
    if not abs(value) <= _LARGEST:
        raise FormulaError(f"{text[:30]} {'is too large' if math.isfinite(value) else 'has no value'}.")
    # 0.33 and 7.3 may be rounded. 0.5, 2.0 and fractions are meant as they stand.
    found = _DECIMAL.fullmatch(text)
    if not (found and value) or (len(found[2]) == 1 and not (found[1].strip("0") and found[2] != "0")):
        return value, 0.0
    return value, _ROUNDING * 10.0 ** (int(found[3] or 0) - len(found[2]))
