"""The notation as the views write it."""

from dataclasses import replace

from svmplayground.phrases import number
from svmplayground.scene.scene import Scene
from svmplayground.svm.formulations.notation import USUAL, Notation
from svmplayground.svm.formulations.statement import Letters
from svmplayground.svm.kernels.standard import sigma_of
from svmplayground.svm.models.params import Params
from svmplayground.ui.store import Display


def as_written(display: Display, params: Params) -> Display:
    """A program with ν has no C to absorb the ½, so it is always written in the usual symbols."""
    usual = USUAL.switched(with_sigma=display.notation.with_sigma)
    return display if params.formulation.has_C else replace(display, notation=usual)


def width(params: Params, display: Display) -> tuple[str, str]:
    """Return the letter of γ or σ, and its value."""
    gamma = float(params.gamma)
    if display.shows_sigma(params):
        return "σ", number(sigma_of(gamma))
    return display.notation.parameter("gamma", params.kernel), number(gamma)


def objective(scene: Scene, notation: Notation) -> str:
    """Return what the primal minimises, as plain text."""
    said = scene.params.formulation.statement(Letters(notation, scene.problem.own_prices))
    return notation.regulariser + ("" if scene.params.hard_margin else f" + {said.penalty}")
