"""One column of a table, in a form that can take any role."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property, reduce

import numpy as np

from svmplayground.arrays import Bools, Floats, Ints
from svmplayground.svm.base.labels import TRUTHS, as_number, class_name, sorted_names
from svmplayground.svm.encoding.preparation import GAP
from svmplayground.svm.encoding.readings import PLAIN, Reading
from svmplayground.svm.encoding.sparse_levels import Sentences, SparseLevels, levels_like


class Role(StrEnum):
    LABEL = "label"
    FEATURE = "feature"
    WEIGHT = "weight"
    CARRIED = "carried"  # shown and exported with each point, but never trained on
    IGNORED = "ignored"
    # These two are only shown and chosen. A group is held as carried, and a time as a feature.
    GROUP = "group"
    TIME = "time"


APART = {Role.GROUP: "groups", Role.TIME: "time"}
SPARE_ROLES = (Role.CARRIED, Role.IGNORED)


@dataclass(frozen=True, eq=False)
class Cells:
    name: str
    role: Role
    values: Floats  # one a row: a number or NaN, or in a text column a position in `levels`
    levels: tuple[str, ...] | None = None
    is_id: bool = False
    reading: Reading = PLAIN

    @classmethod
    def of_classes(cls, name: str, y: Ints, names: Sequence[str]) -> "Cells":
        """Numeric if that loses no spelling. A row without a class has −1."""
        numbers = [as_number(own) for own in names]
        if all(
            number is not None and class_name(number) == own
            for number, own in zip(numbers, names, strict=True)
        ):
            return cls(name, Role.LABEL, np.array([*numbers, np.nan])[y])
        return cls(name, Role.LABEL, np.where(y < 0, len(names), y).astype(np.float64), (*names, GAP))

    @property
    def kind(self) -> str:
        """One of "number", "date", "time", "text", "words", "sparse", "id" and "empty"."""
        if self.is_id:
            return "id"
        if isinstance(self.levels, SparseLevels):
            return self.levels.kind
        return (
            "empty"
            if 0 < self.gaps == len(self.values)
            else self.reading.kind
            if self.levels is None
            else "text"
        )

    @cached_property
    def is_gap(self) -> Bools:
        if self.levels is None:
            return np.isnan(self.values)
        return self.values == (self.levels.index(GAP) if GAP in self.levels else -1)

    @cached_property
    def gaps(self) -> int:
        return int(self.is_gap.sum())

    @cached_property
    def distinct(self) -> int:
        """How many different values it has, gaps aside."""
        return len(np.unique(self.values[~self.is_gap]))

    def text(self, row: int) -> str:
        """Empty for a gap."""
        value = float(self.values[row])
        if self.levels is not None:
            return self.levels[int(value)]
        return self._spelt(value)

    def taken(self, rows: Ints | Bools) -> "Cells":
        return replace(self, values=self.values[rows])

    def padded(self, count: int) -> "Cells":
        """With so many gaps at its end."""
        if self.levels is None:
            return replace(self, values=np.r_[self.values, np.full(count, np.nan)])
        levels = self.levels if GAP in self.levels else levels_like(self.levels, (*self.levels, GAP))
        return replace(self, values=np.r_[self.values, np.full(count, levels.index(GAP))], levels=levels)

    def joined(self, other: "Cells") -> "Cells":
        """The other's rows below its own. Its own levels keep their positions."""
        if self.levels == other.levels:
            return replace(self, values=np.r_[self.values, other.values])
        own, levels = self._coded()
        more, others = other._coded()
        position = {level: at for at, level in enumerate(dict.fromkeys((*levels, *others)))}
        moved = np.array([position[level] for level in others], dtype=np.float64)[more]
        return replace(self, values=np.r_[own, moved], levels=levels_like(self.levels, position))

    def as_text(self) -> "Cells":
        """With just the levels that occur, sorted, and the gap last."""
        codes, levels = self._coded()
        present = {levels[code] for code in np.flatnonzero(np.bincount(codes)).tolist()}
        if isinstance(levels, SparseLevels) and len(present) == len(levels):
            return self  # their order means nothing, and they keep what has been worked out of them
        tidy = levels_like(levels, (*sorted_names(present - {GAP}), *(present & {GAP})))
        position = {level: at for at, level in enumerate(tidy)}
        moved = np.array([position.get(level, -1) for level in levels], dtype=np.float64)
        return replace(
            self,
            values=moved[codes],
            levels=tidy,
            reading=Reading(gaps=self.reading.gaps, parts=self.reading.parts),
        )

    def as_words(self, is_prose: bool) -> "Cells":
        """Return it as prose, or else as categories."""
        codes, levels = self._coded()
        return replace(
            self, values=codes.astype(np.float64), levels=(Sentences if is_prose else tuple)(levels)
        ).as_text()

    def as_numbers(self) -> "Cells | None":
        """None if any text is not a number."""
        if self.levels is None:
            return self
        numbers = [np.nan if level == GAP else as_number(level) for level in self.levels]
        if None in numbers:
            return None
        return replace(
            self, values=np.array(numbers, dtype=np.float64)[self.values.astype(np.int64)], levels=None
        )

    def with_gaps(self, marks: Sequence[str]) -> "Cells":
        """Return it with these further spellings of a gap."""
        own = replace(
            self, reading=self.reading._replace(gaps=tuple(dict.fromkeys((*self.reading.gaps, *marks))))
        )
        if own.levels is not None:
            return reduce(lambda column, mark: column.renamed(mark, GAP), {*marks} & {*own.levels}, own)
        numbers = [number for number in map(as_number, marks) if number is not None]
        return replace(own, values=np.where(np.isin(own.values, numbers), np.nan, own.values))

    def renamed(self, old: str, new: str) -> "Cells":
        """With one value spelt anew."""
        codes, levels = self._coded()
        levels = levels_like(levels, (new if level == old else level for level in levels))
        return replace(self, values=codes.astype(np.float64), levels=levels).as_text()

    def as_truths(self, words: tuple[str, str]) -> "Cells":
        """False and True are 0 and 1 to train on, and otherwise words. Any other value keeps it as it is."""
        codes, levels = self._coded()
        meaning = {"0": 0, "1": 1, GAP: 2} | TRUTHS
        truths = np.array([meaning.get(level.lower(), -1) for level in levels], dtype=np.int64)[codes]
        if (truths < 0).any():
            return self
        if self.role in (Role.FEATURE, Role.WEIGHT):
            return replace(self, values=np.array([0, 1, np.nan])[truths], levels=None)
        return replace(self, values=truths.astype(np.float64), levels=(*words, GAP))

    def _coded(self) -> tuple[Ints, tuple[str, ...]]:
        if self.levels is not None:
            return self.values.astype(np.int64), self.levels
        numbers, codes = np.unique(self.values, return_inverse=True)
        return codes, tuple(map(self._spelt, numbers.tolist()))

    def _spelt(self, value: float) -> str:
        if np.isnan(value):
            return GAP
        return self.reading.moment_text(value) if self.reading.is_moment else class_name(value)
