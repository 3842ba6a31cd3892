"""Which steps a page can play on <svm-playground>, and what it needs for that."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np

from svmplayground.formats.playground import scene_text, why_not_live
from svmplayground.lessons.facts import PAGE_FACTS
from svmplayground.lessons.glossary import explained_terms
from svmplayground.lessons.lesson import CONTROLS, SOLUTION_HIDDEN, Condition, Step
from svmplayground.lessons.wording import LiveValue, Piece, sentences_of
from svmplayground.scene.view import Style
from svmplayground.svm.formulations.notation import Notation

_FIRST_NEW_ID = 100_000


def why_watched(step: Step) -> str:
    """Return what the page lacks for this step, as a clause. It is empty where the step can be live."""
    scene, performance = step.scene, step.performance
    moves_all = len(scene.data) > 1 and np.array_equal(scene.data.ids, performance.scene.data.ids)
    moves_all = moves_all and bool((scene.data.X != performance.scene.data.X).any(axis=1).all())
    unknown = sorted(set().union(*step.facts_used().values()) - PAGE_FACTS)
    lacks = {
        "has no views": step.view is not None,
        f"does not work out {', '.join(unknown)}": bool(unknown),
        "has no grid, numbers or other figure settings": scene.style != Style(),
        "moves one point at a time": moves_all,
        "has one notation": bool(performance.display),
        "has no Data settings": "data" in step.needed_controls != frozenset(CONTROLS),
    }
    lack = next((f"the page {own}" for own, is_met in lacks.items() if is_met), "")
    return lack or why_not_live(scene) or why_not_live(performance.scene)


def live_part(step: Step, notation: Notation, html: Callable[[Piece], str]) -> dict[str, Any]:
    """Return the step as `live.js` reads it."""
    start, performed = step.scene, step.performance.scene
    rows = start.data.rows_of(performed.data.ids).tolist()
    controls = step.needed_controls | {
        *step.performance.settings,
        *([step.slider.setting] if step.slider else []),
    }
    settings = [
        Condition(name, "==", value)
        for name, value in step.performance.settings.items()
        if name in PAGE_FACTS
    ]

    def sentences(text: str) -> list[list[dict[str, str]]]:
        return [
            [{"fact": part.fact} if isinstance(part, LiveValue) else {"html": html(part)} for part in own]
            for own in explained_sentences(sentences_of(text, notation, step.macros), notation)
        ]

    return {
        "scene": scene_text(start),
        "performed": scene_text(performed),
        "ids": [_FIRST_NEW_ID + at if row < 0 else row for at, row in enumerate(rows)],
        "offered": {
            "only": None if controls >= {*CONTROLS} else sorted(controls),
            "ranges": {step.slider.setting: step.slider[1:]} if step.slider else {},
            "withHalf": notation.with_half,
            "withSigma": notation.with_sigma,
            "alpha": notation.alpha,
        },
        "isAsked": step.wants_an_answer,
        "hidesModel": step.hide == SOLUTION_HIDDEN,
        "done": [_check(own, notation.factor / step.notation.factor) for own in step.done],
        "settings": [_check(own, notation.factor) for own in settings],
        "text": sentences(step.text),
        "then": sentences(step.then),
    }


def explained_sentences(
    sentences: list[list[Piece | LiveValue]], notation: Notation
) -> list[list[Piece | LiveValue]]:
    seen: set[str] = set()
    return [
        [
            own
            for part in parts
            for own in ([part] if isinstance(part, LiveValue) else explained_terms([part], notation, seen))
        ]
        for parts in sentences
    ]


def _check(condition: Condition, factor_of_C: float) -> tuple[str, str, str, bool]:
    """A number goes as text, since JSON has no infinity."""
    fact, comparison, value = condition
    if isinstance(value, str):
        return fact, comparison, value, True
    return fact, comparison, json.dumps(value * (factor_of_C if fact == "C" else 1.0)), False
