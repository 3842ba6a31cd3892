"""Fills the graded page's template. It words each question itself, since the lesson's words are about other points."""

from typing import Any

from svmplayground import __version__
from svmplayground.formats.json_document import format_name
from svmplayground.formats.web import filled, policy_for
from svmplayground.lessons.handout.content import Chapter, Handout
from svmplayground.lessons.handout.page import address, as_html, packed, template_part
from svmplayground.lessons.homework.marks import KIND, VERSION
from svmplayground.lessons.homework.variants import (
    allowed_moves,
    classes_of,
    column_names,
    fingerprint,
    weights_of,
)
from svmplayground.lessons.lesson import Lesson
from svmplayground.lessons.questions import PICKS
from svmplayground.svm.formulations.notation import USUAL
from svmplayground.svm.formulations.statement import Letters
from svmplayground.svm.insight.conditions import spelt
from svmplayground.svm.kernels.typesetting import plain_text

_SCRIPTS = ("numbers.js", "memory.js", "variant.js", "graph_paper.js", "graded.js")
_UNKNOWNS = {
    "w": "w",
    "b": "b",
    "alpha": "the multiplier {alpha} of each point, in the order of the table",
    "margin": "the width of the margin, 2/‖w‖",
    "f": "f at the place that is named below",
}
_KERNELS = {
    "linear": "xᵀz",
    "poly": "(γ xᵀz + c₀)ᵖ",
    "rbf": "exp(−γ ‖x − z‖²)",
    "sigmoid": "tanh(γ xᵀz + c₀)",
}


def graded_bytes(lesson: Lesson, handout: Handout) -> bytes:
    """`handout` has a chapter for each step with an answer."""
    script = "".join(map(template_part, _SCRIPTS))
    head = {
        "format": format_name(KIND),
        "version": VERSION,
        "lesson": fingerprint(lesson),
        "title": lesson.title,
    }
    questions = {chapter.number: _question(chapter) for chapter in handout.chapters if chapter.step.question}
    return filled(
        "handout/graded.html",
        handout=handout,
        version=__version__,
        words=lambda pieces: as_html(pieces, handout.maths),
        address=address,
        problem=_problem,
        task=_task,
        given=packed({"head": head, "questions": questions}),
        style=template_part("style.css"),
        script=script,
        policy=policy_for(script),
    )


def _question(chapter: Chapter) -> dict[str, Any]:
    scene, question = chapter.step.scene, chapter.step.question
    assert question
    weights = weights_of(scene)
    return {
        "points": scene.problem.X.tolist(),
        "sign": (2 * classes_of(scene) - 1).tolist(),
        "weights": None if weights is None else weights.tolist(),
        "columns": column_names(scene),
        "at": question.at,
        "moves": allowed_moves(scene),
        "labels": question.labels(chapter.notation) | ({"f": "f"} if question.at else {}),
        "withHalf": chapter.notation.with_half,
    }


def _problem(chapter: Chapter) -> str:
    problem, notation = chapter.step.scene.problem, chapter.notation
    params = problem.params
    if params.hard_margin:
        sentences = [f"Minimise {notation.regulariser} with a hard margin: every point must have y·f ≥ 1."]
    else:
        penalty = params.formulation.statement(Letters(notation, problem.own_prices)).penalty
        sentences = [
            f"Minimise {notation.regulariser} + {penalty}, with C = {spelt(notation.factor * params.C)}."
        ]
    parameters = params.make_kernel().parameters.items()
    values = ", ".join(
        f"{USUAL.parameter(name, params.kernel)} = {spelt(value, 7)}" for name, value in parameters
    )
    formula = _KERNELS.get(params.kernel) or plain_text(params.kernel_kind.formula)
    sentences.append(f"The kernel is K(x, z) = {formula}" + (f", with {values}." if values else "."))
    if problem.encoder.scale != "none":
        sentences.append(f"First scale the columns: {problem.encoder.scale}.")
    return " ".join(sentences)


def _task(chapter: Chapter) -> str:
    question = chapter.step.question
    assert question
    if question.pick:
        return f"Give the numbers of {PICKS[question.pick]}." + (
            "" if question.pick == "support" else " For none, type {}."
        )
    return f"Find {', and '.join(_UNKNOWNS[name] for name in question.find).format(alpha=chapter.notation.alpha)}."
