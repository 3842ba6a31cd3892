"""The card that says which row of the table a point is."""

import textwrap
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from svmplayground.phrases import number
from svmplayground.scene.cells import Cells, Role
from svmplayground.ui.canvas.axes import text_metrics
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.readout import estimate_text, model_says
from svmplayground.ui.canvas.strokes import pen
from svmplayground.ui.columns.describing import column_title
from svmplayground.ui.text import level_name, one_line
from svmplayground.ui.theme import LEFT
from svmplayground.ui.vocabulary import row_name

_MOST_DIGITS = 6
_MOST_CARRIED, _MOST_FEATURES = 5, 8
_TEXT = 0.92


def _about_its_answer(picture: Picture, row: int) -> list[tuple[str, str]]:
    """The truth, where there is one, and what the model says."""
    scene, data, fit = picture.scene, picture.scene.data, picture.fit
    known = int(fit.scene.data.rows_of(data.ids[row])) if fit and fit.is_scored else -1
    if scene.target is not None:
        target = data.features[scene.target]
        lines = [(one_line(column_title(target.name, data.named_features), 24), cell_text(target, row))]
        if fit and fit.f is not None and known >= 0:
            f = float(fit.f[known])
            residual = float(fit.scene.data.X[known, scene.target]) - f
            lines += [("f(x)", estimate_text(fit.model, f)), ("residual", number(residual))]
        return lines
    if not scene.params.task.has_classes:
        if fit is None or fit.f is None or known < 0:
            return []
        is_on_it = 0 <= fit.f[known] <= fit.model.params.tol and not data.held_out[row]
        side = "on the boundary" if is_on_it else fit.model.classes[int(fit.f[known] >= 0)]
        return [("f(x)", f"{number(float(fit.f[known]))}, {side}")]
    verdict, said = one_line(data.class_names[data.y[row]], 30), []
    if fit and fit.predicted is not None and known >= 0:
        verdict += f", predicted {one_line(fit.scene.data.class_names[fit.predicted[known]], 30)}"
        decision = fit.model.decision(fit.scene.data.X[known].take(fit.scene.columns)[None])
        said = model_says(fit.model, picture.machine, decision) if np.isfinite(decision).all() else []
    return [
        (one_line(column_title(data.label_column, not data.label_column.isdecimal()), 24), verdict),
        *((name.removesuffix(" ="), value) for name, value in said),
    ]


def cell_text(column: Cells, row: int) -> str:
    """A measurement that was worked out has more digits than anyone reads."""
    text = column.text(row)
    is_long = column.kind == "number" and column.role is Role.FEATURE and len(text) > _MOST_DIGITS + 2
    value = float(column.values[row])
    digits = max(_MOST_DIGITS, len(f"{abs(value):.0f}") + 2) if abs(value) < 1e15 else _MOST_DIGITS
    return number(value, digits) if is_long else one_line(level_name(text), 44)


def _text_lines(column: Cells, row: int) -> list[str]:
    is_prose = column.kind == "words" and column.role is Role.FEATURE
    lines = (
        textwrap.wrap(one_line(column.text(row), 400), 44, max_lines=6, placeholder=" …") if is_prose else []
    )
    return lines or [cell_text(column, row)]


def card_lines(picture: Picture, row: int, reasons: Sequence[str] = ()) -> list[tuple[str, str]]:
    """The row, its class and its prediction, the carried columns, and the features with the two shown first."""
    data, axes, target = picture.scene.data, picture.scene.view.axes, picture.scene.target
    others = len(picture.placement.sharing(row)) - 1
    shown = list(dict.fromkeys([*axes, *range(min(data.n_features, _MOST_FEATURES))]))[:_MOST_FEATURES]
    features = [data.feature(at) for at in shown if at != target]
    cells = [
        (" " if place else one_line(column_title(own.name, data.named_features), 24), line)
        for own in (*data.carried[:_MOST_CARRIED], *features)
        for place, line in enumerate(_text_lines(own, row))
    ]
    more = data.n_features - len({*shown, target} - {None}) + len(data.carried[_MOST_CARRIED:])
    return [
        (row_name(data, row).capitalize(), f"and {others:,} more in this place" if others else ""),
        *_about_its_answer(picture, row),
        *(("" if place else "Why", one_line(text, 50)) for place, text in enumerate(reasons)),
        *cells,
        *([(f"and {more:,} more", "")] if more else []),
    ]


def paint_card(painter: QPainter, picture: Picture, row: int, reasons: Sequence[str]) -> None:
    """Beside the point, on the side that has room."""
    theme, rect, lines = picture.theme, picture.viewport.rect, card_lines(picture, row, reasons)
    metrics, pad, at = text_metrics(theme, _TEXT), 8 * theme.scale, QPointF(*picture.pixels[row].tolist())
    names, values = (max(map(metrics.horizontalAdvance, side)) + pad for side in zip(*lines, strict=True))
    step, away = metrics.height() + 1, picture.marker_radius + 12
    box = QRectF(at.x() + away, at.y() + away, names + values + 2 * pad, step * len(lines) + 1.5 * pad)
    if box.right() > rect.right():
        box.moveLeft(max(rect.left() + 2, at.x() - away - box.width()))
    box.moveTop(max(rect.top() + 2, min(box.top(), rect.bottom() - box.height() - 2)))
    painter.setPen(pen(theme.accent, 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(at, picture.marker_radius + 4, picture.marker_radius + 4)
    painter.setPen(pen(theme.rule, 1))
    painter.setBrush(QColor(theme.paper))
    painter.drawRoundedRect(box, 6, 6)
    for index, (name, value) in enumerate(lines):
        line = QRectF(box.left() + pad, box.top() + 0.75 * pad + index * step, box.width() - pad, step)
        painter.setFont(theme.font(_TEXT, bold=not index))
        painter.setPen(QColor(theme.muted if index else theme.ink))
        painter.drawText(line, LEFT, name)
        painter.setPen(QColor(theme.accent if name in ("Why", "") else theme.ink))
        painter.drawText(line.adjusted(names + pad / 2, 0, 0, 0), LEFT, value)
