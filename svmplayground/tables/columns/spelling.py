"""A column's cells as the file spells them, which their values cannot tell: 007, 1.10, a key of 20 digits."""

from array import array
from collections.abc import Sequence

import numpy as np

from svmplayground.arrays import Ints


class Spelling:
    """One string for each batch of cells: a string for each cell would take several times the memory."""

    def __init__(self) -> None:
        self._batches: list[str] = []
        self._starts = array("q", [0])

    def extend(self, cells: Sequence[str]) -> str:
        """Gives the cells joined by NULs, for whoever else would join them."""
        joined = "\0".join(cells)
        if joined.count("\0") >= len(cells):
            joined = "\0".join(cell.replace("\0", "") for cell in cells)
        self._batches.append(joined)
        self._starts.append(self._starts[-1] + len(cells))
        return joined

    def coded(self) -> tuple[list[str], Ints]:
        """The distinct cells, and which of them each row holds."""
        distinct: dict[str, int] = {}
        codes = array("q")
        for batch in self._batches:
            cells = batch.split("\0")
            own = {cell: distinct.setdefault(cell.strip(), len(distinct)) for cell in dict.fromkeys(cells)}
            codes.extend(map(own.__getitem__, cells))
        return list(distinct), np.frombuffer(codes, np.int64)

    def at(self, rows: Ints) -> list[str]:
        """Each batch is split once, in whatever order the rows come."""
        starts = np.frombuffer(self._starts, np.int64)
        batches = np.searchsorted(starts, rows, side="right") - 1
        order = np.argsort(batches, kind="stable")
        found = np.empty(len(rows), dtype=object)
        for places in np.split(order, np.flatnonzero(np.diff(batches[order])) + 1) if len(rows) else ():
            batch = batches[places[0]]
            cells = self._batches[batch].split("\0")
            found[places] = [cells[row].strip() for row in (rows[places] - starts[batch]).tolist()]
        return found.tolist()
