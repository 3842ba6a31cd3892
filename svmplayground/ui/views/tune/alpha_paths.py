"""The path of each point's multiplier as C grows."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from svmplayground.arrays import Floats, Ints
from svmplayground.phrases import number
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.formulations.statement import Letters
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.figures.marks import prompt
from svmplayground.ui.theme import tinted
from svmplayground.ui.views.base import Obstacle, Workbench, slots_of
from svmplayground.ui.views.one_machine import needs_one_machine
from svmplayground.ui.views.tune.sweep import Question, Sweep, SweepPage
from svmplayground.ui.widgets.chart import Axis, Chart, Curve, Dots
from svmplayground.work.insight.sweeps import FINE, alphas_along

_MOST_PATHS, _MOST_SELECTED = 200, 30
_REACH = 6  # pixels


class AlphaPathsPage(SweepPage):
    rungs = FINE

    def __init__(self, bench: Workbench) -> None:
        super().__init__(
            bench,
            "The path of each multiplier",
            "One line for each point. It climbs with C while the point pays for slack, and falls to 0 once the "
            "point is clear of the margin, or inside the tube. Click a line to select its point, or elsewhere to use "
            "that C.",
        )

    def obstacle(self) -> Obstacle | None:
        if not self.store.scene.params.formulation.has_C:
            return Obstacle(
                "This varies C, which ν replaces.", "Use C", partial(self.store.set_params, nu=None)
            )
        return needs_one_machine(self.store)

    def state(self) -> dict[str, bool | int | float | str]:
        """How the path of the one selected point ends."""
        sweep, ending = self.current, ""
        if sweep and len(self.store.selection) == len(rows := self._selected(sweep)) == 1:
            before, last = (alpha[rows[0]] for alpha in sweep.found[-2:])
            ending = (
                "zero" if last == 0 else "rising" if last > 1.01 * before else "level" if last > 0 else ""
            )
        return {"selected_path": ending}

    def question(self) -> Question:
        several = len(self.store.scene.problem.classes) > 2
        return Question("C", (self.store.display.machine or 0) * several)

    def along(self, sweep: Sweep, values: list[float], pause: Pause) -> Iterator[Floats]:
        return alphas_along(sweep.scene, sweep.question.machine, values, pause)

    def figure(self, sweep: Sweep) -> Chart:
        theme, (across, _), problem = self.store.display.theme, self.across(sweep), sweep.scene.problem
        drawn, chosen, floor = self._drawn(sweep), self._selected(sweep), self._floor(sweep)
        x, y = self._paths(sweep, drawn)
        top = float(np.nanmax(y, initial=across.high))
        name = self._name(sweep)
        up = Axis(name, floor, top, True, lambda value: number(value) if value > 1.01 * floor else "0")
        strength = (0.9 if len(drawn) <= 60 else 0.55) * (0.6 if len(chosen) else 1)
        ends = [across.low, across.high]
        ceiling = Curve(ends, ends, pen(theme.muted, theme.scale, (2, 3)), f"{name} = {across.title}")
        curves = [
            Curve(x, path, pen(tinted(theme.class_colour(slot), strength), theme.scale))
            for path, slot in zip(y, slots_of(sweep.scene, problem.rows[drawn]).tolist(), strict=True)
        ]
        own = self._paths(sweep, chosen)[1]
        curves += [
            ceiling,
            self.marker(sweep, up),
            *(Curve(x, path, pen(theme.ink, 2.4 * theme.scale)) for path in own),
        ]
        last = Dots(x[-1], own[:, -1], QColor(theme.ink), 3.5)
        return Chart(theme, across, up, curves, [last])

    def words(self, sweep: Sweep) -> str:
        notation, rows = self.store.display.notation, self._selected(sweep)
        last, price = sweep.found[-1], notation.price(sweep.values[-1])
        if np.isnan(last).all():
            return "The paths break off where the model found no solution."
        if len(rows) == 1 and not np.isnan(alpha := last[rows[0]]):
            return f"The selected point ends at {self._name(sweep)} = {number(notation.factor * alpha)}, at {price}."
        count, drawn = len(self._members(sweep)), len(self._drawn(sweep))
        sampled = f" Showing {drawn} of {count:,} paths." if drawn < count else ""
        return prompt("Click a path to select its point, or elsewhere to use that C.") + sampled

    def _name(self, sweep: Sweep) -> str:
        params = sweep.scene.params
        name = params.formulation.statement(Letters(self.store.display.notation)).multiplier
        return name if params.task.has_classes else f"|{name}|"

    def _members(self, sweep: Sweep) -> Ints:
        return np.flatnonzero(~np.isnan(sweep.found[0]))

    def _drawn(self, sweep: Sweep) -> Ints:
        rows = self._members(sweep)
        return np.union1d(rows[:: -(-len(rows) // _MOST_PATHS) or 1], self._selected(sweep))

    def _selected(self, sweep: Sweep) -> Ints:
        return np.flatnonzero(np.isin(sweep.scene.problem.ids, self.store.selection))[:_MOST_SELECTED]

    def _floor(self, sweep: Sweep) -> float:
        """The power of ten that stands for 0 on the logarithmic axis: well under the smallest C."""
        return float(10.0 ** (np.floor(np.log10(self.across(sweep)[0].low) + 1e-9) - 2))

    def _paths(self, sweep: Sweep, rows: Ints) -> tuple[Floats, Floats]:
        """C, and points × C of α, as they are drawn."""
        factor, floor = self.across(sweep)[1], self._floor(sweep)
        alpha = factor * np.transpose([each[rows] for each in sweep.found])
        lifted = np.where(alpha == 0, floor, np.maximum(alpha, 2 * floor))  # only a true 0 touches the floor
        return factor * np.array(sweep.values[: len(sweep.found)]), lifted

    def _click(self, at: QPointF) -> None:
        if (sweep := self.shown) and len(sweep.found) > 1 and len(drawn := self._drawn(sweep)):
            corners = self.chart.pixels(*self._paths(sweep, drawn)) - (at.x(), at.y())
            start, step = corners[:, :-1], np.diff(corners, axis=1)
            along = (-(start * step).sum(axis=2) / (step**2).sum(axis=2)).clip(0, 1)
            distances = np.nan_to_num(np.linalg.norm(start + along[..., None] * step, axis=2), nan=np.inf)
            if distances.min() <= _REACH:
                # Paths often coincide, so each further click takes the next of them.
                ids = sweep.scene.problem.ids[drawn[distances.min(axis=1) <= distances.min() + 0.5]]
                after = np.flatnonzero(np.isin(ids, self.store.selection)).max(initial=-1) + 1
                self.store.select([ids[after % len(ids)]])
                return
        super()._click(at)
