"""Tells whether 1,234 is a little over one or a little over a thousand."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from svmplayground.notes import ASK, Note, Remedy
from svmplayground.phrases import quoted
from svmplayground.tables.cells.numbers import parse_dressed, parse_number
from svmplayground.tables.columns.table import Row

_ENOUGH_VOTES = 500
_ENOUGH_DOUBTS = 20_000


@dataclass(frozen=True)
class Marks:
    usual: str
    by_column: dict[int, str] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()


def guess_marks(rows: Iterable[Row], separator: str | None) -> Marks:
    """Cells that can be read only one way decide: a column's own first, else the whole table's."""
    votes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    total: Counter[str] = Counter()
    doubts: Counter[tuple[int, str]] = Counter()  # by column and the sign in the cell
    examples: dict[tuple[int, str], tuple[int, str]] = {}
    hundreds: set[int] = set()  # columns where 850 stands beside 1.250
    n_doubts = 0
    for count, (line, cells) in enumerate(rows):
        if count < _ENOUGH_VOTES and not total:
            hundreds.update(index for index, cell in enumerate(cells) if len(cell) == 3 and cell.isdecimal())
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
                    key = index, "," if "," in cell else "."
                    doubts[key] += 1
                    n_doubts += 1
                    examples.setdefault(key, (line, cell.strip()))
        if count >= 20 and (total.total() >= _ENOUGH_VOTES or n_doubts >= _ENOUGH_DOUBTS):
            break
    if not total:
        first = {sign: example for (_, sign), example in reversed(examples.items())}
        mark = "," if "," in first and separator == ";" else "."
        mixed = next((examples[key] for key in examples if key[0] in hundreds), None)
        example = first.get(",") or (first.get(".") if separator == ";" else mixed)
        return Marks(mark, notes=(_doubt(mark, *example),) if example else ())
    usual = "," if total[","] > total["."] else "."
    by_column = {index: own.most_common(1)[0][0] for index, own in votes.items()}
    notes = []
    for (index, sign), count in doubts.items():
        # One slip of the finger must not quietly make a whole column a thousand times larger.
        mark = by_column.get(index, usual)
        if sign != mark and total[mark] < min(count, 5):
            notes.append(_doubt(mark, *examples[index, sign]))
    return Marks(usual, by_column, tuple(notes[:1]))


def _fits(cell: str, mark: str) -> bool:
    return parse_number(cell, mark) is not None or parse_dressed(cell, mark) is not None


def _doubt(mark: str, line: int, cell: str) -> Note:
    taken, other = "a decimal mark", "a thousands separator"
    if mark not in cell:
        taken, other = other, taken
    sign = "comma" if "," in cell else "point"
    sentence = f"The {sign} in {quoted(cell)} on line {line} was read as {taken}, but could be {other}."
    return Note("decimal_mark", sentence, Remedy("If so, name the decimal mark", {"decimal": ASK}))
