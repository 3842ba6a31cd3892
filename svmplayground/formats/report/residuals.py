"""The charts of a regression's errors."""

import math
from typing import NamedTuple

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.formats.report.charts import Chart, Ticks, places
from svmplayground.svm.evaluation.metrics import Estimates

_MOST_DOTS, _FAR_MISSES = 1500, 50


class _Axis(NamedTuple):
    low: float
    high: float

    @classmethod
    def around(cls, *values: Floats) -> "_Axis":
        low, high = min(float(own.min()) for own in values), max(float(own.max()) for own in values)
        room = max((high - low) / 20, abs(high) * 1e-12) if high > low else abs(high) / 10 or 1.0
        return cls(low - room, high + room)

    def share(self, values: Floats) -> Floats:
        return (values - self.low) / (self.high - self.low)

    def ticks(self) -> tuple[Ticks, str]:
        """With the words that the title needs where the numbers are shortened."""
        span = self.high - self.low
        power = math.floor(math.log10(span / 5))
        step = next(own * 10.0**power for own in (1, 2, 5, 10) if span / (own * 10.0**power) <= 5)
        values: Floats = np.arange(np.ceil(self.low / step), np.floor(self.high / step) + 1) * step
        origin = float(values[0]) if abs(values[0]) > 1000 * step else 0.0
        unit = 1.0 if -3 < power < 3 else 10.0 ** (3 * (power // 3))
        labels = [f"{round((value - origin) / unit, 6) + 0.0:g}".replace("-", "−") for value in values]
        words = f" {'−' if origin > 0 else '+'} {abs(origin):.15g}" * bool(origin)
        words += f" (× {unit:g})" * (unit != 1)
        return list(zip((100 * self.share(values)).round(2).tolist(), labels, strict=True)), words


def residual_charts(said: Estimates) -> list[Chart]:
    """Of many rows a sample, which keeps the worst misses."""
    rows, caption = np.arange(len(said.truth)), "Each dot is a held-out row."
    if len(rows) > _MOST_DOTS:
        worst = np.argsort(-np.abs(said.residuals))[:_FAR_MISSES]
        rows = np.union1d(np.random.default_rng(0).choice(rows, _MOST_DOTS, replace=False), worst)
        caption = f"The dots are a sample of the held-out rows, with the {_FAR_MISSES} worst misses."
    truth, predicted, residuals = said.truth[rows], said.predicted[rows], said.residuals[rows]
    values, errors = _Axis.around(truth, predicted), _Axis.around(residuals, -residuals)
    (ticks, unit), (error_ticks, error_unit) = values.ticks(), errors.ticks()
    across = values.share(predicted)
    return [
        Chart(
            "Actual against predicted",
            f"Predicted{unit}",
            f"Actual{unit}",
            [],
            [(0.0, 100.0), (100.0, 0.0)],
            f"{caption} On the dashed line it was predicted exactly.",
            ticks,
            ticks,
            places(across, values.share(truth)),
        ),
        Chart(
            "Residuals",
            f"Predicted{unit}",
            f"Actual − predicted{error_unit}",
            [],
            [(0.0, 50.0), (100.0, 50.0)],
            "An even band is best. A bend is a pattern that the model missed, and a fan means that the errors grow.",
            ticks,
            error_ticks,
            places(across, errors.share(residuals)),
        ),
    ]
