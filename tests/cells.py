"""Pointing at the cells of a painted grid, and holding a worker at a gate."""

import threading
from contextlib import contextmanager

from PySide6.QtTest import QTest

from svmplayground.ui.widgets.plot import Plot
from tests.driver import LEFT


def surface(grid):
    return grid.viewport() if isinstance(grid, Plot) else grid


def click_cell(grid, row, column):
    QTest.mouseClick(surface(grid), LEFT, pos=grid.cell_rect(row, column).center().toPoint())


def hover_cell(grid, row, column):
    QTest.mouseMove(surface(grid), grid.rect().topLeft())
    QTest.mouseMove(surface(grid), grid.cell_rect(row, column).center().toPoint())
    return grid.readout


@contextmanager
def gated(monkeypatch, owner, name, free_calls=0):
    """Calls after the first few wait until the block ends."""
    gate, original, left = threading.Event(), getattr(owner, name), iter(range(free_calls))

    def waiting(*arguments, **keywords):
        if next(left, None) is None:
            gate.wait(60)
        return original(*arguments, **keywords)

    monkeypatch.setattr(owner, name, waiting)
    try:
        yield
    finally:
        gate.set()
