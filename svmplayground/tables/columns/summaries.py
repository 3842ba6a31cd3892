"""Finds the rows that only sum up other rows, and the footers below them.

A caption such as "Total" is no proof, since it may be a value. The row's numbers must add up too, unless it is at the
bottom and cannot be a row of data. The foot is the last rows of a table: totals, footers and blank rows.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from svmplayground.arrays import Bools, Floats
from svmplayground.tables.cells.words import GUARD, is_summary
from svmplayground.tables.columns.table import Column, Kind

_TOTAL = re.compile(r"\b((sub)?total[se]?|sum|(zwischen|gesamt)?summe|gesamt|ergebnis)\b")
_LONGEST_CAPTION = 60
_MOST_COLUMNS, _MOST_WORDS, _MOST_SUBTOTALS, _MOST_IN_A_FOOT = 30, 50_000, 2000, 20
_ROUNDED, _EXACT = 0.005, 1e-4  # how near a sum must be, with a caption and without
_FEWEST_TERMS = 5  # of a sum whose caption is doubtful, or that has none
_LOOKED_AT, _LEAST_TELLING = 200, 20


def rows_without_data(columns: Sequence[Column]) -> tuple[list[int], list[int]]:
    """Return the summary rows, and the other rows that are no data: footers, and blank rows among those."""
    table = _Sums(columns)
    end = table.count
    while end > max(2, table.count - _MOST_IN_A_FOOT) and table.may_be_in_the_foot(end - 1):
        end -= 1
    foot = range(end, table.count)
    table.is_data[end:] = False
    inner = table.totals_among_the_data(end)
    summaries: list[int] = []
    for row in foot:
        if table.sums_up(row):
            summaries.append(row)
        elif table.filled(row) > 1:
            table.is_data[row], summaries = True, []  # so the foot starts later
    start = min(summaries, default=None) or table.start_of_footers(foot)
    while start < table.count and not table.filled(start - 1):
        start -= 1
    return [*inner, *summaries], [row for row in range(start, table.count) if row not in summaries]


class _Sums:
    def __init__(self, columns: Sequence[Column]) -> None:
        self._columns, self.count = columns, len(columns[0].values)
        self._numbers = [own for own in columns if own.numeric and own.kind != Kind.DATE][:_MOST_COLUMNS]
        self._texts = [own for own in columns if not own.numeric]
        self._worded = [own for own in columns if own.words][:_MOST_COLUMNS]
        self.is_data: Bools = np.ones(self.count, bool)

    def filled(self, row: int) -> int:
        """Return how many of the row's cells are not empty."""
        return sum(own.codes is None or bool(own.text(row)) for own in self._columns)

    def may_be_in_the_foot(self, row: int) -> bool:
        if not self.filled(row) or self._is_footer(row) or self._caption(row):
            return True
        return self._is_bare_total(row, slice(row))

    def _is_footer(self, row: int) -> bool:
        has_a_number = any(not np.isnan(own.values[row]) for own in self._numbers)
        return self.filled(row) == 1 < len(self._columns) and not has_a_number

    def start_of_footers(self, foot: range) -> int:
        """Without a total above it, a footer must stand apart and read like a remark."""
        for row in foot[1:]:
            if len(self._columns) > 2 and not self.filled(row - 1) and self.filled(row):
                text = max(own.text(row) for own in self._columns)
                if all(self.filled(own) < 2 for own in range(row, self.count)) and re.search(r":| .* ", text):
                    return row
        return self.count

    def _caption(self, row: int) -> Column | None:
        """Return the column in which the row is called a total or a mean."""
        cells = ((own, own.text(row)) for own in self._worded)
        return next((own for own, text in cells if is_summary(text) or _names_a_total(text)), None)

    def sums_up(self, row: int) -> bool:
        """Whether this row of the foot sums up the data."""
        if (marked := self._caption(row)) is None:
            return self.filled(row) > 1 and self._is_bare_total(row, slice(row))
        caption = marked.text(row)
        if not (is_summary(caption) or (row >= _FEWEST_TERMS and self._is_telling(row))):
            return False
        if (marked.rows_with(caption.__eq__) & self.is_data).any():
            return self._adds_up(row, slice(row)) and _names_a_total(caption)
        if self._adds_up(row, slice(row), caption.lower().startswith(("mean", "average"))):
            return True
        others = [own for own in self._texts if own is not marked]
        lacks_its_texts = bool(others) and not any(own.text(row) for own in others)
        stands_among_numbers = np.isnan(marked.values[:row]).mean() < 0.5
        since = int(np.flatnonzero(~self.is_data[:row]).max(initial=-1)) + 1
        is_a_subtotal = since > 0 and self._adds_up(row, slice(since, row))
        return is_a_subtotal or (is_summary(caption) and bool(lacks_its_texts or stands_among_numbers))

    def totals_among_the_data(self, end: int) -> list[int]:
        """Return a total at the top, and subtotals if every one adds up. They then no longer count as data."""
        is_named = np.zeros(self.count, bool)
        for own in self._worded:
            if len(own.words) < _MOST_WORDS and _TOTAL.search(" ".join(own.words).lower()):
                is_named |= own.rows_with(_names_a_total)
        named = [row for row in np.flatnonzero(is_named[:end])[: _MOST_SUBTOTALS + 1].tolist() if row]
        self.is_data[named] = False
        below = slice(1, end)
        is_total = self._adds_up(0, below) if is_named[0] else self._is_bare_total(0, below)
        top = [0] if is_total and end > _FEWEST_TERMS and self._is_telling(0) else []
        above_each = [slice(before + 1, row) for before, row in pairwise([len(top) - 1, *named])]
        heads = [0] * bool(is_named[0] and not top) + named
        below_each = [slice(row + 1, after) for row, after in pairwise([*heads, end])]
        for rows, spans in ((named, above_each), (heads, below_each)):
            longest = max((own.stop - own.start for own in spans), default=0)
            is_enough = longest >= (2 if len(rows) + is_named[end:].sum() > 1 else _FEWEST_TERMS)
            is_enough = is_enough and len(rows) <= _MOST_SUBTOTALS and any(map(self._is_telling, rows))
            if is_enough and all(map(self._adds_up, rows, spans)):
                self.is_data[[*top, *rows]] = False
                return [*top, *rows]
        self.is_data[named], self.is_data[top] = True, False
        return top

    def _is_telling(self, row: int) -> bool:
        """Whether the row has a large number or a fraction. Small whole numbers often add up by chance."""
        return any(abs(own.values[row]) >= _LEAST_TELLING or own.values[row] % 1 > 0 for own in self._numbers)

    def _terms(self, row: int, span: slice) -> list[tuple[float, Floats]]:
        """Return each of the row's numbers, with the numbers that it would sum up."""
        found = []
        for own in self._numbers:
            if not np.isnan(said := own.values[row]):
                terms = own.values[span][self.is_data[span]]
                found.append((float(said), terms[~np.isnan(terms)]))
        return found

    def _adds_up(self, row: int, span: slice, is_mean: bool = False) -> bool:
        numbers = [(said, terms) for said, terms in self._terms(row, span) if said or terms.any()]
        with np.errstate(all="ignore"):
            right = sum(
                len(terms) > 0 and np.isclose(terms.sum() / (len(terms) if is_mean else 1), said, _ROUNDED, 0)
                for said, terms in numbers
            )
        return bool(2 * right >= max(len(numbers), 1))

    def _is_bare_total(self, row: int, span: slice) -> bool:
        """Whether a row with no caption is a total. At least half of its numbers must be exact sums."""
        starts = ((own.values[row], own.values[span][:_LOOKED_AT]) for own in self._numbers)
        if not any(abs(said) > np.fmax.reduce(np.abs(some), initial=0.0) for said, some in starts):
            return False  # a sum stands out, which spares most tables the adding
        numbers = self._terms(row, span)
        with np.errstate(all="ignore"):
            right = sum(
                said != 0
                and np.count_nonzero(terms) >= _FEWEST_TERMS
                and np.isclose(terms.sum(), said, _EXACT, 0)
                for said, terms in numbers
            )
        lacks_a_text = any(not own.text(row) for own in self._texts)
        return bool(2 * right >= len(numbers) and right + lacks_a_text >= 2)


def _names_a_total(text: str) -> bool:
    return len(text) <= _LONGEST_CAPTION and not text.startswith(GUARD) and bool(_TOTAL.search(text.lower()))
