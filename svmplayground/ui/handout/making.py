"""A lesson in, its page out. Call it on the UI thread of a process that has no window."""

from collections.abc import Iterator

from PySide6.QtCore import QByteArray
from PySide6.QtSvg import QSvgRenderer

from svmplayground.formats.document_limits import Progress
from svmplayground.lessons.handout.content import Chapter, Handout, Made, Maths, Order
from svmplayground.lessons.handout.live import why_watched
from svmplayground.lessons.handout.page import handout_bytes
from svmplayground.lessons.homework.page import graded_bytes
from svmplayground.lessons.review import Remark, review
from svmplayground.lessons.wording import Piece
from svmplayground.ui.handout.rehearsal import Rehearsal
from svmplayground.ui.render import start_qt
from svmplayground.ui.speech import spoken
from svmplayground.ui.widgets.formula import INK, SIZE, typeset_if_latex

_INK, _ENLARGED = b"#1b1f27", 1.1


def make_handout(order: Order, progress: Progress = lambda _: None) -> Made:
    start_qt()
    rehearsal = Rehearsal(order, progress)
    try:
        chapters = tuple(rehearsal.chapters())
    finally:
        rehearsal.discard()
    maths = {piece.latex: _typeset(piece) for chapter in chapters for piece in _maths_in(chapter)}
    handout, remarks = Handout(order.lesson.title, chapters, maths), review(order.lesson)
    if order.graded:
        return Made(graded_bytes(order.lesson, handout), [*map(str, remarks)])
    for chapter in chapters:
        if chapter.is_watched:
            why = why_watched(chapter.step) or "it would give an earlier answer away"
            remarks.append(Remark(chapter.number - 1, f"Students can only watch its task, since {why}."))
    return Made(handout_bytes(handout, order.answers), [*map(str, sorted(remarks))])


def _maths_in(chapter: Chapter) -> Iterator[Piece]:
    for moment in chapter.moments:
        for words in (moment.wording.text, moment.wording.ask, *moment.wording.choices, moment.conclusion):
            yield from (piece for piece in words if piece.is_maths)


def _typeset(piece: Piece) -> Maths | None:
    if not (svg := typeset_if_latex(piece.latex)):
        return None
    box, scale = QSvgRenderer(QByteArray(svg)).viewBoxF(), _ENLARGED / SIZE  # its baseline is at y = 0
    return Maths(
        svg.replace(INK.encode(), _INK), box.width() * scale, box.bottom() * scale, spoken(piece.text)
    )
