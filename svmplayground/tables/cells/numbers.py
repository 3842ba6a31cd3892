"""How people and spreadsheets spell numbers. Exports carry these functions' source."""

import decimal
import math
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.tables.cells.dates import parse_moment

_SIGNS = str.maketrans("−–‐‑’", "----'")
_GROUPERS = {".": ", '", ",": ". '"}


_SPELLINGS = {
    mark: re.compile(
        rf"[+-]?(?:(?:[1-9]\d{{0,2}}([{groupers}])(?:\d{{3}}\1|\d{{2}}(?=,)\1)*\d{{3}}|\d+)(?:[{mark}]\d*)?"
        rf"|[{mark}]\d+)(?:[eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, groupers in _GROUPERS.items()
}
_TO_PLAIN = {mark: str.maketrans(mark, ".", groupers) for mark, groupers in _GROUPERS.items()}
_CURRENCY = r"[A-Z]{0,2}[$€£¥₹₩₽₺]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|kr\.?|Rs\.?"
_DRESSED = re.compile(
    rf"(?:[<>]=?|[≤≥~])? ?(-?)\(?({_CURRENCY})? ?\(?([-+]?[\d.,' ]*\d|-)\+?\)? ?"
    r"([%$€£¥₹₩₽₺°]?[^\W\d_]{0,4}(?:/\w+)?)\)?(-?)"
)
_SAME_UNITS = {"usd": "$", "us$": "$", "eur": "€", "gbp": "£", "jpy": "¥", "inr": "₹"}
_FULL_WIDTH = re.compile("[\uff01-\uff5e\xa0\u2009\u202f]")


def _tidy(cell: str) -> str:
    if not cell.isascii():
        # Only these are folded: folding everything would turn 10² into 102.
        cell = _FULL_WIDTH.sub(lambda found: unicodedata.normalize("NFKC", found[0]), cell).translate(_SIGNS)
    return cell.strip()


def parse_number(cell: str, mark: str = ".") -> float | None:
    """The finite number in a cell, given the decimal mark."""
    cell = _tidy(cell)
    if not _SPELLINGS[mark].fullmatch(cell):
        return None
    value = float(cell.translate(_TO_PLAIN[mark]))
    return value if math.isfinite(value) else None


def is_number(cell: str) -> bool:
    """Whether it is a number under either decimal mark."""
    return parse_number(cell) is not None or parse_number(cell, ",") is not None


def parse_plain(cells: Sequence[str], mark: str = ".", joined: str = "") -> Floats | None:
    """The quick way, which works only if every cell is a plain finite number."""
    joined = joined or "\0".join(cells)
    if "_" in joined or not joined.isascii():
        return None
    if mark == ",":
        if "." in joined or joined.count("\0") >= len(cells):
            return None
        cells = joined.replace(",", ".").split("\0")
    try:
        values = np.fromiter(map(float, cells), np.float64, len(cells))
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None


def parse_dressed(cell: str, mark: str) -> tuple[float, str] | None:
    """Return the number and the unit of $5, 12% or 3 kg, of a bound such as <5, or of an accountant's (4), 4- or $-."""
    cell = _tidy(cell)
    found = _DRESSED.fullmatch(cell) if len(cell) < 50 and cell.count("(") == cell.count(")") < 2 else None
    if not found:
        return None
    sign, before, digits, after, late_sign = found.groups("")
    if digits == "-":
        return (0.0, before + after) if re.fullmatch(_CURRENCY, before + after) else None
    if (value := parse_number(digits, mark)) is None:
        return None
    return -value if sign or late_sign or "(" in cell else value, before + after


def amount(value: float, unit: str) -> float:
    """Return the number that is trained on: 12% is 0.12, to the digit as a spreadsheet holds it."""
    return float(decimal.Decimal(repr(value)).scaleb(-2)) if unit == "%" else value


def unit_key(unit: str) -> str:
    """Return the same text for two spellings of one unit."""
    return _SAME_UNITS.get(unit.casefold(), unit.casefold())


def marks_that_fit(cell: str) -> list[str]:
    """Return the decimal marks under which the cell is a number."""
    return [mark for mark in ".," if parse_number(cell, mark) is not None or parse_dressed(cell, mark)]


def looks_numeric(cell: str) -> bool:
    return is_number(cell) or bool(marks_that_fit(cell) or parse_moment(cell) or parse_moment(cell, "mdy"))
