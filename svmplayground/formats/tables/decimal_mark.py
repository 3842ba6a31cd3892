"""Tells whether 1,234 is a little over one or a little over a thousand."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from svmplayground.formats.tables.numerals import parse_dressed, parse_number
from svmplayground.formats.tables.phrases import quoted
from svmplayground.formats.tables.table import Row

_ENOUGH_VOTES = 500


@dataclass(frozen=True)
class Marks:
    usual: str
    by_column: dict[int, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


def guess_marks(rows: Iterable[Row], separator: str | None) -> Marks:
    """Cells that can be read only one way decide: a column's own first, else the whole table's."""
    votes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    total: Counter[str] = Counter()
    doubtful: dict[str, tuple[int, str]] = {}
    for count, (line, cells) in enumerate(rows):
        joined = "".join(cells)
        if "," in joined or "." in joined:
            for index, cell in enumerate(cells):
                if "," not in cell and "." not in cell:
                    continue
                possible = [mark for mark in ".," if _fits(cell, mark)]
                if len(possible) == 1:
                    votes[index][possible[0]] += 1
                    total[possible[0]] += 1
                elif possible:
                    doubtful.setdefault("," if "," in cell else ".", (line, cell.strip()))
        if count >= 20 and total.total() >= _ENOUGH_VOTES:
            break
    if total:
        # Between commas, a stray "1,5" says nothing about the other columns.
        usual = "," if total[","] > total["."] and (separator != "," or not total["."]) else "."
        return Marks(usual, {index: own.most_common(1)[0][0] for index, own in votes.items()})
    if "," in doubtful:
        return _doubted("," if separator == ";" else ".", *doubtful[","])
    if "." in doubtful and separator == ";":
        return _doubted(".", *doubtful["."])
    return Marks(".")


def _fits(cell: str, mark: str) -> bool:
    return parse_number(cell, mark) is not None or parse_dressed(cell, mark) is not None


def _doubted(mark: str, line: int, cell: str) -> Marks:
    taken, other = "a decimal mark", "a thousands separator"
    if mark not in cell:
        taken, other = other, taken
    sign = "comma" if "," in cell else "point"
    note = f"The {sign} in {quoted(cell)} on line {line} was read as {taken}, but could be {other}."
    return Marks(mark, notes=(note,))
