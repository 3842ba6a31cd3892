"""A lesson in, its page out. Call it on the UI thread of a process that has no window."""

from collections.abc import Iterator

from PySide6.QtCore import QByteArray
from PySide6.QtSvg import QSvgRenderer

from svmplayground.formats.document_limits import Progress
from svmplayground.lessons.handout.content import Chapter, Handout, Maths, Order
from svmplayground.lessons.handout.page import handout_bytes
from svmplayground.ui.handout.rehearsal import Rehearsal
from svmplayground.ui.render import start_qt
from svmplayground.ui.widgets.formula import INK, SIZE, typeset_if_latex

_INK, _ENLARGED = b"#1b1f27", 1.1


def make_handout(order: Order, progress: Progress = lambda _: None) -> bytes:
    start_qt()
    rehearsal = Rehearsal(order.lesson, order.notation, progress)
    try:
        chapters = tuple(rehearsal.chapters())
    finally:
        rehearsal.discard()
    maths = {latex: _typeset(latex) for chapter in chapters for latex in _maths_in(chapter)}
    return handout_bytes(Handout(order.lesson.title, chapters, maths), order.answers)


def _maths_in(chapter: Chapter) -> Iterator[str]:
    for moment in chapter.moments:
        for words in (moment.wording.text, moment.wording.ask, *moment.wording.choices, moment.conclusion):
            yield from (piece.text for piece in words if piece.is_maths)


def _typeset(latex: str) -> Maths | None:
    if not (svg := typeset_if_latex(latex)):
        return None
    box, scale = QSvgRenderer(QByteArray(svg)).viewBoxF(), _ENLARGED / SIZE  # its baseline is at y = 0
    return Maths(svg.replace(INK.encode(), _INK), box.width() * scale, box.bottom() * scale)
