"""Reads a typed formula into a tree. The text is checked against a list of names, and is never executed."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import NamedTuple, NoReturn

from svmplayground.errors import InputError
from svmplayground.svm.kernels.expression import (
    COEF0,
    DEGREE,
    DISTANCE,
    DOT,
    GAMMA,
    L1,
    PI,
    Term,
    coordinate,
    number,
)

MOST_CHARACTERS = 500
_DEEPEST = 30  # brackets, signs and powers within one another

_FUNCTIONS = {name: name for name in ("exp", "log", "sqrt", "abs", "tanh", "sin", "cos")}
_FUNCTIONS |= {"min": "minimum", "max": "maximum"}
_KERNEL_NAMES = {"dot": DOT, "dist": DISTANCE, "l1": L1, "gamma": GAMMA, "coef0": COEF0, "degree": DEGREE}
_HINTS = {
    "ln": "log",
    "e": "exp(1)",
    "x": "x1",
    "y": "x2",
    "z": "z1",
    "c0": "coef0",
    "p": "degree",
    "pow": "^",
}
# As a formula comes pasted from a book or a slide.
_SPELLINGS = {
    "**": "^",
    "−": "-",
    "–": "-",
    "×": "*",
    "·": "*",
    "⋅": "*",
    "π": "pi",
    "γ": "gamma",
    "√": "sqrt",
}
_SUBSCRIPTS, _EXPONENTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789"), {"²": "2", "³": "3"}
_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_TOKEN = re.compile(rf"{_NUMBER}|[A-Za-z_][A-Za-z_0-9₀-₉]*|\*\*|\S")


class FormulaError(InputError):
    """A typed kernel has a fault. `reason` is about the characters from `start` up to `end`."""

    def __init__(self, reason: str, start: int = 0, end: int = 0, what: str = "formula") -> None:
        where = f", at character {start + 1}" if end else ""
        super().__init__(f"In the {what}{where}: {reason}")
        self.reason, self.start, self.end, self.what = reason, start, end, what

    def __reduce__(self) -> tuple[object, ...]:
        return FormulaError, (self.reason, self.start, self.end, self.what)


class Parsed(NamedTuple):
    terms: tuple[Term, ...]  # one for a kernel
    spans: tuple[tuple[int, int], ...]  # of each in the text
    features: int  # the highest that is named
    features_span: tuple[int, int]
    parts: tuple[tuple[Term, int, int], ...]  # with their spans, each before any that it is part of


class _Token(NamedTuple):
    text: str  # empty at the end
    start: int
    end: int


def parse_kernel(text: str) -> Parsed:
    return _Parser(text, is_map=False).whole()


def parse_map(text: str) -> Parsed:
    return _Parser(text, is_map=True).whole()


def parse_constant(text: str) -> Term:
    return _Parser(text, is_map=False).whole(needs_points=False).terms[0]


def _tokens(text: str) -> Iterator[_Token]:
    for found in _TOKEN.finditer(text):
        own = found[0].translate(_SUBSCRIPTS)
        for part in ("^", _EXPONENTS[own]) if own in _EXPONENTS else (_SPELLINGS.get(own, own),):
            yield _Token(part, *found.span())
    yield _Token("", len(text.rstrip()), len(text.rstrip()) + 1)


class _Parser:
    def __init__(self, text: str, is_map: bool) -> None:
        self._is_map, self._what = is_map, "map" if is_map else "formula"
        if len(text) > MOST_CHARACTERS:
            reason = f"it has {len(text):,} characters, over the limit of {MOST_CHARACTERS}."
            raise FormulaError(reason, MOST_CHARACTERS, len(text), self._what)
        self._tokens, self._at, self._depth = list(_tokens(text)), 0, 0
        self._names = {"pi": PI} | ({} if is_map else _KERNEL_NAMES)
        self._features, self._features_span = 0, (0, 0)
        self._parts: list[tuple[Term, int, int]] = []

    def whole(self, needs_points: bool = True) -> Parsed:
        terms: list[Term] = []
        spans = []
        while not terms or (self._is_map and self._take(",")):
            start = self._next.start
            terms.append(self._sum())
            spans.append((start, self._tokens[self._at - 1].end))
        if self._next.text:
            self._refuse_leftover()
        if needs_points and not any(term.depends_on_points for term in terms):
            raise FormulaError("it does not depend on the points.", 0, spans[-1][1], self._what)
        return Parsed(tuple(terms), tuple(spans), self._features, self._features_span, tuple(self._parts))

    @property
    def _next(self) -> _Token:
        return self._tokens[self._at]

    def _take(self, *texts: str) -> str:
        text = self._next.text if self._next.text in texts else ""
        self._at += bool(text)
        return text

    def _sum(self) -> Term:
        term = self._product()
        while sign := self._take("+", "-"):
            term = term + self._product() if sign == "+" else term - self._product()
        return term

    def _product(self) -> Term:
        start, term = self._next.start, self._signed()
        while sign := self._take("*", "/"):
            term = self._noted(start, term * self._signed() if sign == "*" else term / self._signed())
        return term

    def _noted(self, start: int, term: Term) -> Term:
        self._parts.append((term, start, self._tokens[self._at - 1].end))
        return term

    def _signed(self) -> Term:
        """−x^2 is −(x²), and 2^3^2 is 2⁹."""
        with self._deeper():
            if sign := self._take("+", "-"):
                return self._signed() if sign == "+" else -self._signed()
            start, base = self._next.start, self._atom()
            return self._noted(start, base ** self._signed() if self._take("^") else base)

    @contextmanager
    def _deeper(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > _DEEPEST:
            self._refuse(f"it is nested more than {_DEEPEST} deep.", self._next)
        yield
        self._depth -= 1

    def _atom(self) -> Term:
        token = self._next
        if self._take("("):
            return self._closed(token, several=False)[0]
        if not _is_value(token):
            if token.text not in ("", *"+-*/^),"):
                self._refuse_leftover()
            before = f" before “{token.text}”" if token.text else " at the end"
            self._refuse(f"a number or a name is missing{before}.", token)
        self._at += 1
        if re.fullmatch(_NUMBER, token.text):
            return self._number(token)
        return self._call(token) if token.text in _FUNCTIONS else self._name(token)

    def _number(self, token: _Token) -> Term:
        if math.isinf(value := float(token.text)):
            self._refuse(f"{token.text} is too large a number.", token)
        comma, digits = [*self._tokens[self._at :], self._next][:2]
        if (
            token.text == "0"
            and comma.text == ","
            and digits.text.isdigit()
            and digits.start == token.end + 1
        ):
            self._refuse(f"write 0.{digits.text} for a decimal, or put a space after the comma.", comma)
        return number(value)

    def _call(self, name: _Token) -> Term:
        opening, several = self._next, name.text in ("min", "max")
        if not self._take("("):
            self._refuse(f"{name.text} needs brackets, as in {name.text}(x1{', 1' * several}).", name)
        term, *others = self._closed(opening, several)
        if not several:
            return Term(_FUNCTIONS[name.text], (term,))
        if not others:
            self._refuse(f"{name.text} needs two values or more, as in {name.text}(x1, 1).", name)
        for other in others:
            term = Term(_FUNCTIONS[name.text], (term, other))
        return term

    def _closed(self, opening: _Token, several: bool) -> list[Term]:
        terms = [self._sum()]
        while several and self._take(","):
            terms.append(self._sum())
        if not self._next.text:
            self._refuse("this bracket is never closed.", opening)
        if not self._take(")"):
            self._refuse_leftover()
        return terms

    def _name(self, token: _Token) -> Term:
        name = token.text
        if name in self._names:
            return self._names[name]
        found = re.fullmatch(r"([xz])([0-9]+)", name)
        if self._is_map and (name in _KERNEL_NAMES or (found and found[1] == "z")):
            self._refuse(f"“{name}” belongs in a kernel. A map is of one point: x1, x2, …", token)
        if found and not int(found[2]):
            self._refuse(f"the features are numbered from 1, so the first is {found[1]}1.", token)
        if found:
            if int(found[2]) > self._features:
                self._features, self._features_span = int(found[2]), (token.start, token.end)
            return coordinate(found[1], min(int(found[2]), 2**53) - 1)
        known = [*self._names, *_FUNCTIONS, "x1", "x2", *([] if self._is_map else ["z1", "z2"])]
        factors = re.findall("[xz][0-9]+", name)
        guess = "*".join(factors) if "".join(factors) == name else _HINTS.get(name)
        guess = guess or next(iter(get_close_matches(name.lower(), known, 1)), None)
        advice = f"Did you mean {guess}?" if guess else f"The names are {', '.join(known)}."
        raise FormulaError(f"“{name[:30]}” is an unknown name. {advice}", token.start, token.end, self._what)

    def _refuse_leftover(self) -> NoReturn:
        token = self._next
        if token.text == ")":
            self._refuse("this bracket was never opened.", token)
        if token.text == ",":
            self._refuse("only one value can stand here. The decimal mark is a point.", token)
        if token.text == "(" or _is_value(token):
            self._refuse(f"an operator such as * is missing before “{token.text[:30]}”.", token)
        hint = " Write abs(…), or dist for ‖x − z‖." * (token.text in "|‖")
        shown = token.text if token.text.isprintable() else f"U+{ord(token.text[0]):04X}"
        self._refuse(f"“{shown}” has no meaning here.{hint}", token)

    def _refuse(self, reason: str, token: _Token) -> NoReturn:
        raise FormulaError(reason, token.start, token.end, self._what)


def _is_value(token: _Token) -> bool:
    return bool(re.match(rf"{_NUMBER}|[A-Za-z_]", token.text))
