"""The points' numbers and names, each put where it covers least."""

from string import ascii_uppercase

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from svmplayground.arrays import Floats, Ints
from svmplayground.scene.dataset import Dataset
from svmplayground.ui.canvas.axes import text_metrics
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.text import one_line
from svmplayground.ui.theme import tinted

MOST_LABELS = 100
_MOST_IN_A_PLACE, _LONGEST_NAME = 3, 24
# In order of preference. The corners come first, since grid lines and axes run through the sides.
_SIDES = np.array([(1, -1), (-1, -1), (1, 1), (-1, 1), (1, 0), (-1, 0), (0, -1), (0, 1)])
_REACHES = _SIDES / np.hypot(*_SIDES.T)[:, None]


def point_name(data: Dataset, row: int) -> str:
    """A letter that names a class names no point."""
    if data.carried:
        return one_line(data.carried[0].text(row), _LONGEST_NAME)
    letters = [letter for letter in ascii_uppercase if letter not in data.class_names] or ascii_uppercase
    turn, letter = divmod(row, len(letters))
    return f"{letters[letter]}{turn or ''}"


def rows_to_label(picture: Picture) -> Ints:
    """Those in the plot, if the style asks for labels."""
    style, rect = picture.scene.style, picture.viewport.rect
    if picture.bare or not (style.numbered or style.named):
        return np.empty(0, dtype=np.int64)
    x, y = picture.pixels.T
    return np.flatnonzero((x >= rect.left()) & (x <= rect.right()) & (y >= rect.top()) & (y <= rect.bottom()))


def labels_caption(picture: Picture) -> str:
    return f"labels need {MOST_LABELS} points or fewer in view" * (len(rows_to_label(picture)) > MOST_LABELS)


def paint_point_labels(painter: QPainter, picture: Picture) -> None:
    if 0 < len(rows := rows_to_label(picture)) <= MOST_LABELS:
        paint_labels(painter, picture, rows, picture.scene.style.numbered)


def paint_labels(painter: QPainter, picture: Picture, rows: Ints, numbered: bool) -> None:
    theme, labels = picture.theme, laid_out(picture, rows, numbered)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tinted(theme.paper, 0.8))
    for _, box in labels:
        painter.drawRoundedRect(box, 3, 3)
    painter.setFont(theme.font())
    painter.setPen(QColor(theme.ink))
    for text, box in labels:
        painter.drawText(box.bottomLeft() + QPointF(2, -2.5), text)


def laid_out(picture: Picture, rows: Ints, numbered: bool) -> list[tuple[str, QRectF]]:
    """The model has no say, so a question and its answer have their labels in the same places."""
    metrics, rect = text_metrics(picture.theme), picture.viewport.rect
    texts = _texts(picture, rows, numbered)
    centres, room = np.array(list(texts)).reshape(-1, 2), 2 * picture.marker_radius + 3  # for a halo
    boxes = np.tile(np.hstack([centres - 0.6 * room, centres + 0.6 * room]), (2, 1))
    labels = []
    for taken, (centre, text) in enumerate(zip(centres, texts.values(), strict=True), len(centres)):
        half = np.array([metrics.horizontalAdvance(text) + 4, metrics.capHeight() + 5]) / 2
        middles = centre + room * _REACHES + half * _SIDES
        middle = middles[least_covering(middles, half, boxes[:taken], rect)]
        boxes[taken] = *(middle - half), *(middle + half)
        labels.append((text, QRectF(*(middle - half).tolist(), *(2 * half).tolist())))
    return labels


def least_covering(middles: Floats, half: Floats, taken: Floats, within: QRectF) -> int:
    """The first of the best places for a box. `taken` has a row of left, top, right and bottom for each other."""
    starts, ends = middles - half, middles + half
    covered = _overlap(starts[:, None], ends[:, None], taken[:, :2], taken[:, 2:]).sum(axis=1)
    inside = _overlap(starts, ends, *np.reshape(within.getCoords(), (2, 2)))  # type: ignore[call-overload]
    return int(np.rint(covered + 2 * (4 * half.prod() - inside)).argmin())


def _texts(picture: Picture, rows: Ints, numbered: bool) -> dict[tuple[float, float], str]:
    """By pixel. Points in one place share a label."""
    data, named = picture.scene.data, picture.scene.style.named
    places: dict[tuple[float, float], list[str]] = {}
    for row, (x, y) in zip(rows.tolist(), picture.pixels[rows].tolist(), strict=True):
        parts = str(row + 1) * numbered, point_name(data, row) if named else ""
        if text := ": ".join(filter(None, parts)):
            places.setdefault((x, y), []).append(text)
    return {
        place: ", ".join(own[:_MOST_IN_A_PLACE] + ["…"] * (len(own) > _MOST_IN_A_PLACE))
        for place, own in places.items()
    }


def _overlap(low: Floats, high: Floats, other_low: Floats, other_high: Floats) -> Floats:
    """The area that boxes share."""
    return np.maximum(np.minimum(high, other_high) - np.maximum(low, other_low), 0).prod(axis=-1)
