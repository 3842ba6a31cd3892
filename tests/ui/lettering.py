"""Measures the text that a window really paints, by having each widget paint into Qt's SVG writer."""

import re
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple
from xml.etree import ElementTree

from PySide6.QtCore import QPoint, QRectF
from PySide6.QtGui import QFontMetricsF, QRegion, QTransform
from PySide6.QtWidgets import QAbstractItemView, QWidget

from svmplayground.ui.canvas.canvas import Canvas
from svmplayground.ui.drawing import Drawing
from svmplayground.ui.render import paint_with_overlays
from svmplayground.ui.theme import LIGHT
from svmplayground.ui.views.lift.space import Space
from svmplayground.ui.widgets.formula import SIZE, Formula
from svmplayground.ui.widgets.plot import Plot


class Run(NamedTuple):
    text: str
    pixels: float
    box: QRectF  # from its baseline to the top of a capital, in the widget


def runs(widget):
    def paint(painter):
        if isinstance(widget, Canvas):  # on the screen it goes through a pixmap
            paint_with_overlays(painter, replace(widget.picture, standalone=True), widget.overlays)
        elif isinstance(widget, Plot):
            widget.paint_figure(painter)
        elif not isinstance(widget.parent(), Plot):
            widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.IgnoreMask)

    svg, found = Drawing(paint, widget.size().toTuple(), 1).file_content(".svg"), []
    for group in ElementTree.fromstring(svg).iterfind(".//{*}g[@transform]"):
        moved = QTransform(*map(float, re.findall(r"[-+.\de]+", group.get("transform"))))
        zoom = abs(moved.determinant()) ** 0.5
        if isinstance(widget, Formula) and group.find("{*}path") is not None and not found:
            found.append(Run(widget.latex, SIZE * zoom, QRectF()))
        for each in group.iterfind("{*}text"):
            if text := (each.text or "").rstrip():
                font = LIGHT.font(bold=int(each.get("font-weight")) > 500)
                font.setPixelSize(round(float(each.get("font-size"))))
                metrics = QFontMetricsF(font)
                ink = QRectF(0, -metrics.capHeight(), metrics.horizontalAdvance(text), metrics.capHeight())
                box = moved.mapRect(ink.translated(float(each.get("x")), float(each.get("y"))))
                found.append(Run(text, font.pixelSize() * zoom, box))
    return found


def lettering_faults(window, least):
    """Text under `least` pixels, or two thirds of that for an exponent or an index; cut off, or on other text."""
    found = []
    for widget in window.findChildren(QWidget):
        if not widget.isVisible() or widget.layout() or widget.size().isEmpty():
            continue
        painted, name = runs(widget), type(widget).__name__
        has_scripts = "<su" in getattr(widget, "markup", "") or "<su" in str(widget.property("text"))
        for run in painted:
            if round(run.pixels, 1) < (least * 2 // 3 if has_scripts and len(run.text) < 9 else least):
                found.append(f"{name}: {run.pixels:.1f} px: {run.text[:40]}")
        if isinstance(widget, Canvas | Space) or isinstance(widget.parent(), QAbstractItemView):
            continue  # names follow their points, and rows scroll
        whole = QRectF(widget.rect()).adjusted(-1, -1, 1, 1)
        inks = [run._replace(box=run.box.adjusted(1, 1, -1, -1)) for run in painted if run.box.isValid()]
        found += [f"{name}: cut off: {run.text[:40]}" for run in inks if not whole.contains(run.box)]
        for one, other in combinations(inks, 2):
            if one.box.intersects(other.box) and one != other and not has_scripts:
                found.append(f"{name}: {one.text[:30]} is on {other.text[:30]}")
    return found
