"""Lines as rows of cells, and the separator that does it best."""

import contextlib
import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from svmplayground.errors import InputError
from svmplayground.tables.cells.numbers import looks_numeric
from svmplayground.tables.cells.words import COMMENT_MARKS
from svmplayground.tables.columns.table import Row
from svmplayground.tables.readers.text import Line

# Each with its name for people. The earlier one wins a tie.
SEPARATORS = {
    "\t": "tab",
    ";": "semicolon",
    ",": "comma",
    "|": "bar",
    " ": "spaces",
    "  ": "two or more spaces",
}

_BETWEEN_SPACES = {" ": r"\S+", "  ": r"\S+(?: \S+)*"}
_SINGLE_QUOTED = re.compile(r"(?:^|[,;|\s])'[^'\n]*'(?=$|[,;|\s])")


class Dialect(NamedTuple):
    separator: str
    quote: str = '"'
    has_row_a_line: bool = False  # every line is as wide as the table, so a stray quote is only a letter

    @property
    def suits_a_library(self) -> bool:
        return self.separator.isascii() and self.separator not in _BETWEEN_SPACES


def split_rows(lines: Iterable[Line], dialect: Dialect, more: Iterable[Line] = ()) -> Iterator[Row]:
    """A blank line gives a row of no cells. A quoted cell may run on into the lines of `more`."""
    separator, quote, has_row_a_line = dialect
    if has_row_a_line:
        return ((number, _split_alone(line, separator, quote)) for number, line in lines)
    if separator in _BETWEEN_SPACES:
        return _split_at_spaces(lines, separator, quote)
    return _split_delimited(lines, separator, quote, iter(more))


def split_cells(lines: Iterable[str], separator: str, quote: str, strict: bool) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=strict)


def _split_alone(line: str, separator: str, quote: str) -> list[str]:
    cells = line.rstrip("\r\n").split(separator) if line.strip(" \r\n") else []
    if quote in line:
        with contextlib.suppress(csv.Error):
            if len(unquoted := next(split_cells([line], separator, quote, strict=True))) == len(cells):
                return unquoted
    return cells


def _split_at_spaces(lines: Iterable[Line], separator: str, quote: str) -> Iterator[Row]:
    """Aligned columns, which the csv module has no dialect for."""
    inside = rf"{quote}((?:[^{quote}]|{quote}{quote})*){quote}(?!\S)"
    spaced = re.compile(rf"{inside}|({_BETWEEN_SPACES[separator]})")
    for number, line in lines:
        if separator == " " and quote not in line:
            yield number, line.split()
        else:
            yield number, [bare or text.replace(quote * 2, quote) for text, bare in spaced.findall(line)]


def _split_delimited(
    lines: Iterable[Line], separator: str, quote: str, more: Iterator[Line]
) -> Iterator[Row]:
    taken: list[Line] = []  # the lines of the row being read

    def feed() -> Iterator[str]:
        for number, line in lines:
            remark = not taken and line.startswith("# ") and line.count(quote) % 2
            taken.append((number, line))
            yield line.replace(quote, "") if remark else line
        while taken and (following := next(more, None)):
            taken.append(following)
            yield following[1]

    try:
        for cells in split_cells(feed(), separator, quote, strict=False):
            number, first = taken[0]
            if len(taken) > 1:
                # A stray quote swallows the lines after it, so a row of several lines must be well formed.
                closed = [line.replace(quote + " ", quote + separator) for _, line in taken]
                next(split_cells(closed, separator, quote, strict=True))
            taken.clear()
            yield number, cells if len(cells) > 1 or first.strip(" \t\r\n\x1a\xa0") else []
    except csv.Error:
        number, first = taken[0]
        if quote in first:
            raise InputError(f"A quote opened on line {number} is never properly closed.") from None
        raise InputError(f"Line {number} has a cell of over {csv.field_size_limit():,} characters.") from None


def guess_quote(sample: list[Line]) -> str:
    data = [line for _, line in sample if not line.startswith(COMMENT_MARKS)]
    single = any(map(_SINGLE_QUOTED.search, data)) and not any('"' in line for line in data)
    return "'" if single and all(line.count("'") % 2 == 0 for line in data) else '"'


def has_even_tabs(sample: list[Line]) -> bool:
    """Whether each line has the same number of tabs, and some."""
    return len(counts := {line.count("\t") for _, line in sample}) == 1 and 0 not in counts


def guess_separator(sample: list[Line], quote: str) -> str:
    """The one that gives rows of equal width with the most numbers in them."""
    scores = {separator: _score(sample, separator, quote) for separator in SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] else ";" if _one_decimal_column(sample) else ","


def usual_width(rows: Iterable[list[str]]) -> int:
    """The commonest number of cells; titles come first, so a later row wins a tie."""
    widths = Counter(reversed([len(cells) for cells in rows if cells]))
    return widths.most_common(1)[0][0] if widths else 0


def _one_decimal_column(sample: list[Line]) -> bool:
    """A one-word header over cells such as 1,5."""
    first, *rest = [line.strip() for _, line in sample if line.strip()] or [""]
    return first.isidentifier() and all(re.fullmatch(r"-?\d+(,\d+)?", line) for line in rest)


def _score(sample: list[Line], separator: str, quote: str) -> float:
    rows = []
    with contextlib.suppress(InputError):  # the sample may end inside a quoted cell
        for _, cells in split_rows(
            sample, Dialect(separator, quote, has_even_tabs(sample) and separator == "\t")
        ):
            if cells:
                rows.append(cells)
    rows = [cells for cells in rows if not cells[0].lstrip().startswith(COMMENT_MARKS)] or rows
    width = usual_width(rows[len(rows) // 2 :])
    if width < 2 or (separator == "," and _one_decimal_column(sample)):
        return 0.0
    regular = [cells for cells in rows if len(cells) == width]
    filled = [cell for cells in regular[-30:] for cell in cells[:50] if cell.strip()]
    numbers = sum(map(looks_numeric, filled)) / max(len(filled), 1)
    # Tabs and semicolons are seldom there by chance, whereas commas and spaces occur inside cells.
    deliberate = 0.3 if numbers and separator in "\t;|" and len(regular) == len(rows) else 0.0
    return len(regular) / len(rows) * (0.2 + numbers + deliberate)
