"""A sentence that the user types, and its point on the canvas."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter

from svmplayground.arrays import Floats
from svmplayground.phrases import listed, number
from svmplayground.svm.encoding.sparse_columns import Words
from svmplayground.svm.encoding.sparse_levels import Sentences
from svmplayground.svm.encoding.words import words_of
from svmplayground.svm.insight.reasons import typical_row
from svmplayground.svm.models.model import Model
from svmplayground.ui.canvas.overlay import Overlay
from svmplayground.ui.canvas.picture import Picture
from svmplayground.ui.canvas.readout import estimate_text
from svmplayground.ui.canvas.strokes import paint_label, pen
from svmplayground.ui.text import one_line


class Typed(NamedTuple):
    """The typical row, with the sentence in its first column of words."""

    model: Model  # which knows the sentence
    row: Floats
    known: list[str]
    unknown: list[str]

    @classmethod
    def of(cls, model: Model, sentence: str) -> "Typed | None":
        columns = [(at, own) for at, own in enumerate(model.encoder.columns) if isinstance(own, Words)]
        if not (columns and sentence.strip()):
            return None
        (at, column), row, levels = columns[0], typical_row(model)[None].copy(), list(model.encoder.levels)
        row[0, at], levels[at] = 0, Sentences([sentence])
        words, vocabulary = dict.fromkeys(words_of(sentence)), frozenset(column.words)
        known = [word for word in words if word in vocabulary]
        return cls(
            model.reading(tuple(levels)), row, known, [word for word in words if word not in vocabulary]
        )

    @property
    def f(self) -> float:
        return float(self.model.decision(self.row)[0, 0])

    @property
    def answer(self) -> str:
        model = self.model
        if not model.classes:
            return estimate_text(model, self.f)
        name = f"“{one_line(model.classes[model.winners(model.decision(self.row))[0]], 30)}”"
        return f"{name}, f = {number(self.f)}" if model.scheme.is_single else name

    def remark(self) -> str:
        unknown = listed([f"“{one_line(word, 20)}”" for word in self.unknown], 4)
        return f"The model says: {self.answer}." + f" It does not know {unknown}." * bool(self.unknown)


class TypedPoint(Overlay):
    sentence = ""

    def place(self, picture: Picture) -> tuple[Typed, Floats] | None:
        """Return the sentence and where it lies, by the model whose picture is on show."""
        typed = picture.frame and Typed.of(picture.frame.fit.model, self.sentence)
        found = picture.projection.place_of_new(typed.model, typed.row) if typed else None
        return (typed, found) if typed and found is not None and np.isfinite(found).all() else None

    def paint(self, painter: QPainter, picture: Picture) -> None:
        if not (placed := self.place(picture)):
            return
        theme, rect, radius = picture.theme, picture.viewport.rect, picture.marker_radius + 5
        at = picture.viewport.point(placed[1])
        at = QPointF(
            *np.clip([at.x(), at.y()], [rect.left(), rect.top()], [rect.right(), rect.bottom()]).tolist()
        )
        painter.setPen(pen(theme.paper, 3 * theme.scale))
        painter.setBrush(QColor(theme.ink))
        painter.drawEllipse(at, radius, radius)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        above = at - QPointF(0, radius + 16 * theme.scale)
        paint_label(painter, theme, f"“{one_line(self.sentence, 40)}”", above, rect, theme.ink)
