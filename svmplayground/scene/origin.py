"""What ties points to their file: row numbers, the columns and rows not trained on, and the edits since."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from svmplayground.arrays import Bools, Ints
from svmplayground.notes import Note
from svmplayground.scene.cells import Cells, Role

MOVED, RELABELLED, HELD_OUT = 1, 2, 4


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of a table, in any of its columns."""

    numbers: Ints  # in the file, from 1; 0 for a point that was added, and negated for a row of a test file
    edits: Ints  # MOVED and RELABELLED as bits, and for a row that is set aside HELD_OUT
    columns: tuple[Cells, ...]

    @classmethod
    def unedited(cls, numbers: Ints, columns: Sequence[Cells] = ()) -> "Rows":
        return cls(numbers, np.zeros(len(numbers), dtype=np.int8), tuple(columns))

    @property
    def held_out(self) -> Bools:
        return self.edits & HELD_OUT > 0

    def __len__(self) -> int:
        return len(self.numbers)

    def taken(self, rows: Ints | Bools) -> "Rows":
        return Rows(self.numbers[rows], self.edits[rows], tuple(own.taken(rows) for own in self.columns))

    def joined(self, other: "Rows") -> "Rows":
        """The other's rows below its own, with gaps in the columns that they lack."""
        theirs = {column.name: column for column in other.columns}
        columns = tuple(
            own.joined(theirs[own.name]) if own.name in theirs else own.padded(len(other))
            for own in self.columns
        )
        return Rows(np.r_[self.numbers, other.numbers], np.r_[self.edits, other.edits], columns)


@dataclass(frozen=True, eq=False)
class Origin:
    points: Rows  # one for each point, in the columns that are carried along or ignored
    order: tuple[str, ...]  # every column's name, as in the file
    aside: Rows | None = None  # the rows that a gap keeps out, in every column
    is_file: bool = True  # or else a sample or a drawing whose columns have changed roles
    label_was: Role = Role.CARRIED  # what the label goes back to when another column takes its place
    notes: tuple[Note, ...] = ()  # those of the scene's notes that hold under any roles
    deleted: int = 0
    renamed: bool = False  # a class
    truths: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # a column's words for 0 and 1
    apart: tuple[Literal["groups", "time"], str] | None = None  # how folds are made, and by which column

    def with_added(self, count: int) -> "Origin":
        return replace(self, points=self.points.joined(Rows.unedited(np.zeros(count, dtype=np.int64))))

    def with_only(self, kept: Bools) -> "Origin":
        lost = int((self.points.numbers[~kept] > 0).sum())
        return replace(self, points=self.points.taken(kept), deleted=self.deleted + lost)

    def with_edit(self, rows: Ints | Bools, edit: int) -> "Origin":
        edits = self.points.edits.copy()
        edits[rows] |= edit
        return replace(self, points=replace(self.points, edits=edits))

    def with_class_renamed(self, old: str, new: str) -> "Origin":
        aside = self.aside
        if aside is not None:
            columns = tuple(own.renamed(old, new) if own.role is Role.LABEL else own for own in aside.columns)
            aside = replace(aside, columns=columns)
        return replace(self, aside=aside, renamed=True)

    def differences(self) -> str:
        """Such as "1 point added, 2 moved and 5 deleted"; empty where there are none."""
        if not self.is_file:
            return ""
        edits = self.points.edits[self.points.numbers != 0]
        counts = {
            "added": len(self.points) - len(edits),
            "moved": np.count_nonzero(edits & MOVED),
            "relabelled": np.count_nonzero(edits & RELABELLED),
            "deleted": self.deleted,
        }
        parts: list[str] = []
        for how, count in counts.items():
            if count:
                noun = "" if parts else " point" if count == 1 else " points"
                parts.append(f"{count:,}{noun} {how}")
        parts += ["a class renamed"] * self.renamed
        return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
