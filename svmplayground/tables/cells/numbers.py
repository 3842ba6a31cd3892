"""How people and spreadsheets spell numbers."""

import math
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from svmplayground.arrays import Floats

_SIGNS = str.maketrans("−–‐‑’", "----'")
_GROUPERS = {".": ", '", ",": ". '"}


def _spelling(mark: str) -> re.Pattern[str]:
    point = re.escape(mark)
    grouped = rf"[1-9]\d{{0,2}}([{_GROUPERS[mark]}])(?:\d{{3}}\1|\d{{2}}(?=,)\1)*\d{{3}}"
    return re.compile(rf"[+-]?(?:(?:{grouped}|\d+)(?:{point}\d*)?|{point}\d+)(?:[eE][+-]?\d+)?", re.ASCII)


_SPELLINGS = {mark: _spelling(mark) for mark in _GROUPERS}
_TO_PLAIN = {mark: str.maketrans(mark, ".", groupers) for mark, groupers in _GROUPERS.items()}
_DRESSED = re.compile(r"(-?)((?:[A-Z]{0,2}[$€£¥₹])?) ?([-+]?[\d.,' ]*\d) ?([%$€£¥₹°]?[^\W\d_]{0,4}(?:/\w+)?)")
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
    """The value and unit of $5, 12% or 3 kg, or of a negative as accountants write it: (4) or 4-."""
    cell = _tidy(cell)
    negative = cell.endswith("-") or (cell.startswith("(") and cell.endswith(")"))
    if negative:
        cell = cell[:-1].removeprefix("(")
    found = _DRESSED.fullmatch(cell) if len(cell) < 50 else None
    if not found or (value := parse_number(found[3], mark)) is None:
        return None
    return -value if negative or found[1] else value, found[2] + found[4]


def looks_numeric(cell: str) -> bool:
    return is_number(cell) or any(parse_dressed(cell, mark) for mark in _GROUPERS)
