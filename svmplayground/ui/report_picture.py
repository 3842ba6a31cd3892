"""The report's picture, which is the same from the window as from a command."""

from dataclasses import replace

from svmplayground.formats.report.page import PICTURE_SIZE, Illustration, picture_suffix
from svmplayground.scene.style import Style
from svmplayground.scene.view import COLUMNS, MODEL_VIEW
from svmplayground.svm.base.outcome import Pause
from svmplayground.ui.render import fit_picture
from svmplayground.ui.theme import LIGHT
from svmplayground.work.fit import Fit


def report_picture(fit: Fit, pause: Pause) -> Illustration:
    """All the rows, each on its true side: never a slice, a plane or a zoomed corner."""
    scene = fit.scene
    view = scene.view.changed(projection=MODEL_VIEW if scene.is_slice else COLUMNS, bounds=None)
    shown = replace(scene, view=view, style=Style())  # the caption speaks of the colours and the boundary
    return Illustration(fit_picture(fit, PICTURE_SIZE, picture_suffix(scene), pause, shown), LIGHT.classes)
