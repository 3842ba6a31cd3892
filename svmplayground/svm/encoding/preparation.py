"""What each column of a table becomes before the kernel sees it.

Tables are held as numbers throughout. A gap in a numeric column is NaN. A text column holds each cell's position
among the column's `Levels`, in which a gap is the empty text; any other number is a value never seen.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.svm.encoding.readings import Reading
from svmplayground.svm.encoding.sparse_columns import Sparse, Words
from svmplayground.svm.encoding.sparse_levels import Pairs, Sentences

MOST_INDICATORS = 50
GAP = ""
UNSEEN = -1

Levels = tuple[tuple[str, ...] | None, ...]  # for each column; None for a numeric one, and () if all are
AddNode = Callable[..., str]  # from an ONNX operator and its inputs to the name of its result


@dataclass(frozen=True)
class Number:
    """The value itself, to be scaled. `fill` stands in for a gap."""

    fill: float | None = None
    marks_gaps: bool = False  # it had gaps in training, so an indicator of them follows it

    levels = None

    @property
    def width(self) -> int:
        return 1 + self.marks_gaps

    def filled(self, values: Floats) -> Floats:
        return values if self.fill is None else np.where(np.isnan(values), self.fill, values)

    def encode(self, values: Floats, shift: float, spread: float, out: Floats) -> None:
        out[:, 0] = (self.filled(values) - shift) / spread
        if self.marks_gaps:
            out[:, 1] = np.isnan(values)

    def decode(self, encoded: Floats, shift: float, spread: float) -> Floats:
        values = encoded[:, 0] * spread + shift
        return np.where(encoded[:, 1] > 0.5, np.nan, values) if self.marks_gaps else values

    def names(self, column: str) -> list[str]:
        return [column, f"{column} is missing"][: self.width]

    def saved(self) -> dict[str, Any]:
        return {"kind": "number", "fill": self.fill, "marks_gaps": self.marks_gaps}

    def python_source(
        self, cells: str, name: str, shift: float, spread: float, reading: Reading
    ) -> list[str]:
        """Return a line that reads the cells into x, and then lines that append what it makes to the list `made`."""
        filled = "x" if self.fill is None else f"np.where(np.isnan(x), {self.fill!r}, x)"
        how = "".join(f", {key}={value!r}" for key, value in reading.unusual().items())
        return [
            f"x = numbers_in({cells}, {name!r}, {self.fill is not None}{how})",
            f"made.append(({filled} - {shift!r}) / {spread!r})",
            *["made.append(np.isnan(x))"] * self.marks_gaps,
        ]

    def onnx_nodes(self, add: AddNode, values: str, shift: float, spread: float) -> list[str]:
        """From rows × 1 values, which for text are positions among `values`, to blocks of any type."""
        known = add("Equal", values, values) if self.fill is not None or self.marks_gaps else None
        filled = values if self.fill is None else add("Where", known, values, self.fill)
        scaled = add("Div", add("Sub", filled, shift), spread)
        return [scaled, add("Not", known)] if self.marks_gaps else [scaled]


@dataclass(frozen=True)
class Text:
    """A 0/1 indicator for each value seen in training. Any other value gives zeros."""

    levels: tuple[str, ...]
    seen: tuple[int, ...]  # among the levels, in the indicators' order

    @property
    def width(self) -> int:
        return len(self.seen)

    @property
    def values(self) -> list[str]:
        return [self.levels[code] for code in self.seen]

    def filled(self, values: Floats) -> Floats:
        return values

    def encode(self, values: Floats, shift: float, spread: float, out: Floats) -> None:
        out[:] = np.rint(values)[:, None] == self.seen

    def decode(self, encoded: Floats, shift: float, spread: float) -> Floats:
        return encoded @ (np.array(self.seen, dtype=np.float64) - UNSEEN) + UNSEEN

    def names(self, column: str) -> list[str]:
        return [f"{column} is missing" if value == GAP else f"{column} = {value}" for value in self.values]

    def saved(self) -> dict[str, Any]:
        return {"kind": "text", "values": tuple(self.values)}

    def python_source(
        self, cells: str, name: str, shift: float, spread: float, reading: Reading
    ) -> list[str]:
        return [
            f"x = positions_in({cells}, {self.values!r}, {reading.gaps!r})  # {name!r}",
            f"made.append(x[:, None] == np.arange({self.width}))",
        ]

    def onnx_nodes(self, add: AddNode, values: str, shift: float, spread: float) -> list[str]:
        return [add("Equal", values, np.arange(self.width, dtype=np.int64))]


@dataclass(frozen=True)
class Empty:
    """A numeric column with no value at all in training is left out."""

    levels, width = None, 0

    def filled(self, values: Floats) -> Floats:
        return np.nan_to_num(values)

    def encode(self, values: Floats, shift: float, spread: float, out: Floats) -> None:
        """It makes nothing."""

    def decode(self, encoded: Floats, shift: float, spread: float) -> Floats:
        return np.full(len(encoded), np.nan)

    def names(self, column: str) -> list[str]:
        return []

    def saved(self) -> dict[str, Any]:
        return {"kind": "empty"}

    def python_source(
        self, cells: str, name: str, shift: float, spread: float, reading: Reading
    ) -> list[str]:
        return []

    def onnx_nodes(self, add: AddNode, values: str, shift: float, spread: float) -> list[str]:
        return []


Preparation: TypeAlias = Number | Text | Empty | Words | Sparse


def fitted_preparation(
    values: Floats, levels: tuple[str, ...] | None, fills: bool, scale: str = "none"
) -> Preparation:
    if isinstance(levels, Sentences):
        return Words.fitted(values, levels)
    if isinstance(levels, Pairs):
        return Sparse.fitted(values, levels, scale)
    if levels is not None:
        counts = np.bincount(values[values >= 0].astype(np.int64), minlength=len(levels))
        present = sorted(np.flatnonzero(counts).tolist(), key=lambda code: (-counts[code], levels[code]))
        return Text(levels, tuple(sorted(present[:MOST_INDICATORS], key=levels.__getitem__)))
    if not fills:
        return Number()
    known = values[~np.isnan(values)]
    if len(values) and not len(known):
        return Empty()
    return Number(float(median(known)), len(known) < len(values))


def median(values: Floats) -> Floats:
    """Return the median along the first axis, or 0 of nothing."""
    if not len(values):
        return np.zeros(values.shape[1:])
    return np.asarray(
        2 * np.median(values / 2, axis=0, overwrite_input=True)
    )  # the middle two could overflow
