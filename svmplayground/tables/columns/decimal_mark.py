"""Tells whether 1,234 is a little over one or a little over a thousand."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from svmplayground.notes import Note, Remedy
from svmplayground.phrases import quoted
from svmplayground.svm.encoding.readings import PLAIN, Reading
from svmplayground.tables.cells.numbers import marks_that_fit
from svmplayground.tables.columns.table import Row

_ENOUGH_VOTES = 500
_ENOUGH_DOUBTS, _MOST_CELLS = 2000, 200_000


@dataclass(frozen=True)
class Marks:
    usual: str
    by_column: dict[int, str] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    is_seen: bool = False  # or else no cell had a mark, and any would have done

    def reading(self, index: int) -> Reading:
        mark: Any = self.by_column.get(index, self.usual)
        return Reading(decimal=mark) if self.is_seen else PLAIN


def guess_marks(rows: Iterable[Row], separator: str | None, expected: str = "") -> Marks:
    """Cells that can be read only one way decide: a column's own first, else the whole table's, else a model's."""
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
                possible = marks_that_fit(cell)
                if len(possible) == 1:
                    votes[index][possible[0]] += 1
                    total[possible[0]] += 1
                elif possible:
                    key = index, "," if "," in cell else "."
                    doubts[key] += 1
                    n_doubts += 1
                    examples.setdefault(key, (line, cell.strip()))
        if (count >= 20 or total.total() > 4 * _ENOUGH_VOTES) and (
            total.total() >= _ENOUGH_VOTES or n_doubts >= _ENOUGH_DOUBTS or count * len(cells) > _MOST_CELLS
        ):
            break
    if not total:
        first = {sign: example for (_, sign), example in reversed(examples.items())}
        mark = expected or ("," if separator == ";" and ("," in first or not first) else ".")
        mixed = next((examples[key] for key in examples if key[0] in hundreds), None)
        example = first.get(",") or (first.get(".") if separator == ";" else mixed)
        is_settled = bool(expected) and (separator, expected) != (";", ".")
        return Marks(mark, {}, (_doubt(mark, *example),) if example and not is_settled else (), bool(first))
    usual = "," if total[","] > total["."] else "."
    by_column = {index: own.most_common(1)[0][0] for index, own in votes.items()}
    notes = []
    for (index, sign), count in doubts.items():
        # One slip of the finger must not quietly make a whole column a thousand times larger.
        mark = by_column.get(index, usual)
        if sign != mark and total[mark] < min(count, 5):
            notes.append(_doubt(mark, *examples[index, sign]))
    return Marks(usual, by_column, tuple(notes[:1]), True)


def _doubt(mark: str, line: int, cell: str) -> Note:
    taken, other = "a decimal mark", "a thousands separator"
    if mark not in cell:
        taken, other = other, taken
    sign = "comma" if "," in cell else "point"
    sentence = f"The {sign} in {quoted(cell)} on line {line} was read as {taken}, but could be {other}."
    name = "point" if mark == "," else "comma"
    return Note(
        "decimal_mark", sentence, Remedy(f"If so, make the {name} the decimal mark", {"decimal": name})
    )
