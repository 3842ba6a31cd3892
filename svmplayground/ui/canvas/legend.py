"""The line above the plot that says what each mark means, and the caption that says what the picture leaves out."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen

from svmplayground.arrays import Ints
from svmplayground.phrases import number
from svmplayground.svm.formulations.statement import Letters
from svmplayground.ui.canvas.axes import text_metrics
from svmplayground.ui.canvas.field_layer import boundary_pen, even_pen, margin_pen
from svmplayground.ui.canvas.markers import Mark, class_pen, draw_mark
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.point_labels import labels_caption
from svmplayground.ui.canvas.points_layer import HEIGHTS, OUTLIER_SHAPE
from svmplayground.ui.canvas.strokes import paint_label
from svmplayground.ui.canvas.tube import slack_lines, slack_pen
from svmplayground.ui.store import NO_ADDING
from svmplayground.ui.text import one_line
from svmplayground.ui.vocabulary import row_name, typical_name
from svmplayground.work.drawing.regression import target_range

_PLAIN = {
    "boundary": "boundary",
    "margin": "margin",
    "free SV": "support vector on the margin",
    "bounded SV": "other support vector",
    "wrong": "wrong side",
}


class Entry(NamedTuple):
    symbol: Mark | QPen | tuple[str, ...]  # the last: a run of colours
    label: str
    short_label: str


def class_entries(picture: Picture) -> list[Entry]:
    theme, data = picture.theme, picture.scene.data
    if not picture.scene.params.task.has_classes:
        return []
    names = {slot: one_line(data.class_names[slot]) for slot in data.class_counts().nonzero()[0].tolist()}
    return [
        Entry(Mark("point", 5 * theme.scale, theme, at), name, one_line(name, 13))
        for at, name in names.items()
    ]


def legend_entries(picture: Picture, marked: dict[str, Ints]) -> list[Entry]:
    theme, data, frame = picture.theme, picture.scene.data, picture.frame
    entries = class_entries(picture) if picture.standalone else []

    def mark(kind: str, label: str, short_label: str, slot: int = 0) -> None:
        radius = (2.2 if kind == "flagged" else 4.0 if kind in ("free", "bounded") else 5.0) * theme.scale
        entries.append(Entry(Mark(kind, radius, theme, slot), label, short_label))

    scale, is_graph = frame.scale if frame else None, picture.projection.target_axis is not None
    if picture.is_surface and len(data):
        ends = " to ".join(map(number, target_range(picture.scene)))
        name = one_line(picture.scene.problem.label_name or "", 24) if data.named_features else "target"
        entries.append(Entry(HEIGHTS, f"{name} and f(x), {ends}", ends))
    if frame and frame.boundary:
        label = scale.boundary_label if scale else "boundary"
        entries.append(Entry(boundary_pen(theme), label, label if frame.even or is_graph else "boundary"))
    if frame and frame.even:
        entries.append(Entry(even_pen(theme), "P = ½", "P = ½"))
    if frame and frame.margins and scale:
        entries.append(Entry(margin_pen(theme), scale.margin_label, "ε-tube" if is_graph else "margin"))
    for slot, _ in frame.curves if frame and theme.is_print and not frame.fit.model.scheme.by_votes else ():
        if slot >= 0:  # no colour ties a curve to its class
            label = f"f of {one_line(data.class_names[slot], 13)}"
            entries.append(Entry(class_pen(theme, slot), label, label))
    if len(slack_lines(picture)):
        entries.append(Entry(slack_pen(theme), "slack ξ", "slack"))
    if len(marked.get("outlier", ())):
        outlier = Mark("point", 5 * theme.scale, theme, OUTLIER_SHAPE, colour=theme.warning)
        entries.append(Entry(outlier, "outlier, f < 0", "outlier"))
    problem = (picture.fit.scene if picture.fit else picture.scene).problem
    said = problem.params.formulation.statement(Letters(picture.display.notation, problem.own_prices))
    at_bound = said.pulls[-1]
    for kind, label, short_label in (
        ("free", "support vector", "SV")
        if problem.params.hard_margin or not problem.params.formulation.caps_alpha
        else ("free", f"free support vector, {at_bound.replace('=', '<')}", "free SV"),
        ("bounded", f"bounded, {at_bound}", "bounded SV"),
        ("wrong", "misclassified", "wrong"),
        ("flagged", "points in conflict", "conflict"),
    ):
        if len(marked.get(kind, ())):
            mark(kind, label, short_label)
    if data.held_out.any():
        mark("test", "test point", "test", -1)
    if picture.crowd.has_piles and not picture.display.size_by_alpha:
        entries.append(Entry(Mark("pile", 6.5 * theme.scale, theme), "larger: rows in one place", "repeated"))
    if picture.display.plain_words:
        plain = (_PLAIN.get(entry.short_label) for entry in entries)
        entries = [
            entry._replace(label=own) if own else entry for entry, own in zip(entries, plain, strict=True)
        ]
    has_no_toolbar = picture.display.presenting or picture.display.guard == NO_ADDING
    if has_no_toolbar and not picture.standalone:  # it is what names the classes
        entries += class_entries(picture)
    return entries


def paint_legend(painter: QPainter, picture: Picture, entries: list[Entry]) -> None:
    """With long labels where they fit, then short ones, then smaller type; what is left over is dropped."""
    theme, rect = picture.theme, picture.viewport.rect
    for size, short in ((0.95, False), (0.95, True), (0.8, True)):
        symbol, gap = 24 * theme.scale * size, 14 * theme.scale * size
        labels = [entry.short_label if short else entry.label for entry in entries]
        widths = [text_metrics(theme, size).horizontalAdvance(label) for label in labels]
        if sum(widths) + len(widths) * (symbol + gap) <= rect.width() + gap:
            break
    painter.setFont(theme.font(size))
    x, y = rect.left(), rect.top() / 2
    for entry, label, width in zip(entries, labels, widths, strict=True):
        if x + symbol + width > rect.right() + 1:
            break
        if isinstance(entry.symbol, Mark):
            draw_mark(painter, entry.symbol, QPointF(x + symbol * 0.45, y))
        elif isinstance(entry.symbol, tuple):
            run = QLinearGradient(x, 0, x + symbol - 4, 0)
            for at, colour in enumerate(entry.symbol):
                run.setColorAt(at / (len(entry.symbol) - 1), theme.shown(str(colour)))
            painter.fillRect(QRectF(x, y - symbol / 4, symbol - 4, symbol / 2), run)
        else:
            painter.setPen(entry.symbol)
            painter.drawLine(QLineF(x, y, x + symbol - 6, y))
        painter.setPen(QColor(theme.ink))
        painter.drawText(QRectF(x + symbol, 0, width + 2, rect.top()), Qt.AlignmentFlag.AlignVCenter, label)
        x += symbol + width + gap


def caption(picture: Picture) -> str:
    """The machine that is shown alone, and what the projection leaves out."""
    fit, machine, frame, data = picture.fit, picture.machine, picture.frame, picture.scene.data
    alone = (
        fit.machine_titles[machine] if fit and machine is not None and not fit.model.scheme.is_single else ""
    )
    left_out = picture.projection.caption(
        lambda row: typical_name(data) if row < 0 else row_name(data, row), frame.misplaced if frame else None
    )
    if picture.projection.name != picture.scene.view.projection:
        why = (
            "until there is a boundary to show"
            if picture.scene.style.solution
            else "while the solution is hidden"
        )
        left_out = f"Two of {data.n_features:,} columns, {why}"
    shading = "shaded by probability" * bool(frame and frame.is_probability and picture.scene.style.shading)
    return " · ".join(filter(None, (one_line(alone), left_out, shading, labels_caption(picture))))


def paint_caption(painter: QPainter, picture: Picture) -> None:
    if text := caption(picture):
        rect = picture.viewport.rect
        paint_label(painter, picture.theme, text, rect.bottomRight(), rect)
