"""The report's charts as coordinates in a square of 100, with y downwards. The template draws them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from svmplayground.arrays import Floats
from svmplayground.svm.evaluation.curves import Sweep, calibration, sweeps
from svmplayground.svm.evaluation.importance import Importance
from svmplayground.svm.evaluation.metrics import Answers
from svmplayground.svm.models.model import Model

_MOST_CURVES, _MOST_BARS = 10, 25
_INK = "#1b1f27"

Point = tuple[float, float]
Ticks = Sequence[tuple[float, str]]  # each with its place, from the left or the bottom
_SHARES: Ticks = tuple((at, f"{at}%") for at in range(0, 101, 25))


class ChartSeries(NamedTuple):
    name: str
    colour: str
    points: list[Point]
    dots: list[Point]


class Chart(NamedTuple):
    title: str
    across: str
    up: str
    lines: list[ChartSeries]
    chance: list[Point]  # a dashed line to compare with
    caption: str
    ticks_across: Ticks = _SHARES
    ticks_up: Ticks = _SHARES
    cloud: Sequence[Point] = ()


class Bar(NamedTuple):
    name: str
    figure: str
    start: float  # like the rest, in hundredths of the room
    width: float
    low: float
    high: float


def charts(answers: Answers, model: Model, colours: Mapping[str, str]) -> list[Chart]:
    drawn = sorted(sweeps(answers), key=lambda sweep: -sweep.found[-1])[:_MOST_CURVES]
    drawn.sort(key=lambda sweep: sweep.own)
    diagonal, counts, found = [(0.0, 100.0), (100.0, 0.0)], answers.confusion.counts, []

    def lines(is_roc: bool) -> list[ChartSeries]:
        return [line(sweep, is_roc) for sweep in drawn]

    def line(sweep: Sweep, is_roc: bool) -> ChartSeries:
        name, steps = answers.classes[sweep.own], sweep.drawn()
        hits, flagged = counts[sweep.own, sweep.own], counts[:, sweep.own].sum()
        recall, rate = hits / sweep.found[-1], (flagged - hits) / sweep.false_alarms[-1]
        x, y = (sweep.false_alarm_rate, sweep.recall) if is_roc else (sweep.recall, sweep.precision)
        dots = [_point(rate, recall) if is_roc else _point(recall, hits / max(flagged, 1))]
        marked = len(drawn) == 1 and (is_roc or flagged)
        return ChartSeries(name, colours.get(name, _INK), places(x[steps], y[steps]), dots if marked else [])

    if drawn:
        dot = " The dot is the model as it is set." * (len(drawn) == 1)
        level = [_point(x, drawn[0].prevalence) for x in (0, 1)] if len(drawn) == 1 else []
        roc = f"The nearer the top left, the better. The dashed line is guessing.{dot}"
        price = "To find more of a class, the model must flag rows that it is less sure of."
        found += [
            Chart("ROC", "Others flagged by mistake", "Found", lines(True), diagonal, roc),
            Chart("Precision and recall", "Found", "Right when flagged", lines(False), level, price),
        ]
    if bins := calibration(answers, model):
        name = "the likeliest class" if bins.own is None else answers.classes[bins.own]
        points = places(bins.promised, bins.observed)
        own = ChartSeries(name, _INK if bins.own is None else colours.get(name, _INK), points, points)
        caption = f"Probabilities of {name}. On the dashed line, 70% comes true 7 times in 10."
        found.append(Chart("Calibration", "Probability given", "Came true", [own], diagonal, caption))
    return found


def bars(importance: Importance, names: tuple[str, ...]) -> list[Bar]:
    mean, spread = importance.mean, importance.spread
    least = min(float((mean - spread).min()), 0.0)
    room = (max(float((mean + spread).max()), 0.0) - least) / 100 or 1.0
    unit, digits = (100, 1) if importance.metric.is_share else (1, 3)
    return [
        Bar(
            names[at],
            f"{round(unit * mean[at], digits) + 0.0:.{digits}f} ± {unit * spread[at]:.{digits}f}".replace(
                "-", "−"
            ),
            *(
                round(float(length / room), 2)
                for length in (
                    min(mean[at], 0) - least,
                    abs(mean[at]),
                    mean[at] - spread[at] - least,
                    mean[at] + spread[at] - least,
                )
            ),
        )
        for at in importance.order[:_MOST_BARS]
    ]


def _point(x: float, y: float) -> Point:
    return round(100 * float(x), 2), round(100 - 100 * float(y), 2)


def places(x: Floats, y: Floats) -> list[Point]:
    return list(map(_point, x, y))
