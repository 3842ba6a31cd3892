"""Training error, held-out error and the share of support vectors, against C or γ."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtGui import QColor

from svmplayground.svm.base.outcome import Pause
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.figures.marks import prompt
from svmplayground.ui.text import fixed, percent
from svmplayground.ui.views.base import Obstacle, Workbench
from svmplayground.ui.views.tune.sweep import Question, Sweep, SweepPage
from svmplayground.ui.widgets.chart import Axis, Chart, Curve, Dots
from svmplayground.ui.widgets.segments import Segments
from svmplayground.work.insight.sweeps import COARSE, Errors, errors_along

AGAINST = [
    ("C", "As C grows", "Vary the price of slack, or ν where that replaces it, and keep the other settings."),
    ("gamma", "As γ grows", "Vary the kernel's γ, and keep the other settings."),
]


class OverfittingPage(SweepPage):
    rungs = COARSE

    def __init__(self, bench: Workbench) -> None:
        super().__init__(
            bench,
            "Errors against a setting",
            "A model overfits where its training error falls and its held-out error rises. "
            "The dashed upright line is the value in use; click to use another.",
        )
        self.against = Segments(AGAINST, lambda _: self.changed.emit())
        self.rows.insertWidget(0, self.against)

    def obstacle(self) -> Obstacle | None:
        if self.against.value == "C":
            return None
        if "gamma" in self.store.scene.params.kernel_kind.parameter_names():
            return None
        return Obstacle("This kernel has no γ.", "Use RBF", partial(self.store.set_params, kernel="rbf"))

    def state(self) -> dict[str, bool | int | float | str]:
        """An error is −1 until it is known, and between the chart's values."""
        here, least = Errors(), np.nan
        if sweep := self.current:
            here = dict(zip(sweep.values, sweep.found, strict=True)).get(self.in_use(sweep), here)
            least = np.nan if (best := _best(sweep)) is None else sweep.found[best].held_out
        names = ("training_error", "held_out_error", "support_share", "least_error")
        shares = {name: -1 if np.isnan(own) else own for name, own in zip(names, (*here, least), strict=True)}
        return {"against": self.against.value, "at_least_error": bool(here.held_out == least), **shares}

    def question(self) -> Question:
        is_nu = self.against.value == "C" and not self.store.scene.params.formulation.has_C
        return Question("nu" if is_nu else self.against.value)

    def refresh(self) -> None:
        params, display, buttons = self.store.scene.params, self.store.display, self.against.buttons
        buttons["C"].setText(f"As {'C' if params.formulation.has_C else 'ν'} grows")
        buttons["gamma"].setText("As σ shrinks" if display.shows_sigma(params) else "As γ grows")
        super().refresh()

    def along(self, sweep: Sweep, values: list[float], pause: Pause) -> Iterator[Errors]:
        return errors_along(sweep.scene, sweep.question.setting, values, pause)

    def figure(self, sweep: Sweep) -> Chart:
        theme, (across, factor) = self.store.display.theme, self.across(sweep)
        classifies = sweep.scene.params.task.has_classes
        error = "error" if classifies else "1 − R²"
        x = factor * np.array(sweep.values[: len(sweep.found)])
        training, held_out, support = np.transpose(sweep.found).clip(None, 1)
        most = np.nan_to_num([training, held_out, support]).max()
        top = next(top for top in (0.25, 0.5, 1.0) if most <= top)
        title = "share of the points" if classifies else "share"
        up = Axis(title, 0, top, worded=lambda share: f"{share:.0%}")
        curves = [
            Curve(x, training, pen(theme.ink, 1.8 * theme.scale), f"training {error}"),
            Curve(x, held_out, pen(theme.warning, 2.4 * theme.scale), f"held-out {error}"),
            Curve(x, support, pen(theme.muted, 1.5 * theme.scale, (2, 2)), "support vectors"),
            self.marker(sweep, up),
        ]
        dots = [Dots(x, held_out, QColor(theme.warning), 2.5)]
        if sweep.complete and (best := _best(sweep)) is not None:
            dots.append(Dots(x[[best]], held_out[[best]], QColor(0, 0, 0, 0), 6, QColor(theme.ink)))
        return Chart(theme, across, up, curves, dots)

    def words(self, sweep: Sweep) -> str:
        if (best := _best(sweep)) is None:
            return "No value has a held-out error, since some model found no solution at each" + (
                "." if sweep.scene.params.task.has_classes else ", or the target is constant."
            )
        (across, factor), tested = self.across(sweep), int(sweep.scene.data.held_out.sum())
        source = f"on the {tested:,} test points" if tested else "by cross-validation"
        gaps = " A gap is where a model found no solution." * bool(np.isnan(sweep.found).any())
        least = sweep.found[best].held_out
        found = f"Least held-out error, {source}: {percent(least)}"
        if not sweep.scene.params.task.has_classes:
            found = f"Best R², {source}: {fixed(1 - least, 3)}"
            gaps += " A model that is worse than the mean is drawn at the top." * any(
                own.held_out > 1 for own in sweep.found
            )
        return (
            f"{found} at "
            f"{across.title}\u00a0=\u00a0{across.worded(factor * sweep.values[best])}. "
            f"{prompt('Click to use a value.')}{gaps}"
        )


def _best(sweep: Sweep) -> int | None:
    """Of equals, the smoothest model."""
    held_out = np.array([errors.held_out for errors in sweep.found])
    if np.isnan(held_out).all():
        return None
    return int(np.flatnonzero(held_out == np.nanmin(held_out))[-1 if sweep.question.setting == "nu" else 0])
