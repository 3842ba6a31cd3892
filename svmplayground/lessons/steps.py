"""Reads one step's table."""

import math
import re
from dataclasses import replace
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from svmplayground.errors import InputError
from svmplayground.formats.schema import Finite, checked, refuse, require_distinct, require_known
from svmplayground.lessons.facts import FACTS, WORDS
from svmplayground.lessons.lesson import (
    COMPARISONS,
    CONTROLS,
    NOTHING_HIDDEN,
    SLIDERS,
    SOLUTION_HIDDEN,
    VIEW_PREFIX,
    Condition,
    Performance,
    Slider,
    Step,
)
from svmplayground.lessons.questions import WrittenQuestion, read_question
from svmplayground.lessons.scenes import WrittenData, WrittenEdits, edited, ids_of, read_data, with_settings
from svmplayground.scene.scene import Scene
from svmplayground.scene.view import Style

TABLE = "a table"
_LONGEST_TEXT = 5000  # more than a screen holds; laying out megabytes would freeze the window
_CONDITION = re.compile(rf"\s*([\w.]+)\s*({'|'.join(COMPARISONS)})\s*(\S.*?)\s*")


Macros = Annotated[str, Meta(max_length=2000)]


class _WrittenDisplay(Struct, forbid_unknown_fields=True):
    with_half: bool | None = None
    with_sigma: bool | None = None


class _WrittenStepDisplay(_WrittenDisplay, forbid_unknown_fields=True):
    """With the keys of the scene's style."""

    grid: bool | None = None
    snap: bool | None = None
    origin_axes: bool | None = None
    numbered: bool | None = None
    named: bool | None = None
    solution: bool | None = None
    shading: bool | None = None
    black_and_white: bool | None = None


class _WrittenPerformance(WrittenEdits, Struct, forbid_unknown_fields=True):
    settings: dict[str, Any] = {}
    select: tuple[int, ...] = ()
    point_at: tuple[Finite, Finite] | None = None
    view_options: dict[str, Any] = {}
    display: _WrittenDisplay | None = None


class _WrittenSlider(Struct, forbid_unknown_fields=True):
    setting: str
    range: tuple[Finite, Finite]


class _WrittenStep(Struct, forbid_unknown_fields=True):
    text: str
    ask: str = ""
    then: str = ""
    done: tuple[str, ...] | None = None
    choices: Annotated[tuple[str, ...], Meta(min_length=2, max_length=4)] = ()
    answer: Any = None  # its range follows from the choices
    reasons: tuple[str, ...] = ()
    reveal: dict[str, Any] | None = None
    question: WrittenQuestion | None = None
    hide: Literal["nothing", "views", "solution"] | None = None
    perform: _WrittenPerformance | None = None
    slider: _WrittenSlider | None = None
    data: WrittenData | None = None
    settings: dict[str, Any] = {}
    controls: tuple[str, ...] = ()
    view: str | None = None
    view_options: dict[str, Any] = {}
    display: _WrittenStepDisplay | None = None
    about_notation: bool = False
    panel: bool = True
    macros: Macros = ""


def cut(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "…"


def read_step(table: Any, place: str, before: Scene | None, title: str) -> Step:
    """`before` is the scene that the step before was written with."""
    written: _WrittenStep = checked(table, _WrittenStep, place, TABLE)
    scene = before if written.data is None else read_data(written.data, f"{place}.data")
    if scene is None:
        if table.keys() & {"done", "question", "perform"}:
            raise InputError(f"{place}.data is missing.")
        scene = Scene.empty()
    style = _given(written.display)
    notation = {key: style.pop(key) for key in _WrittenDisplay.__struct_fields__ if key in style}
    if written.question:
        style = {"numbered": True} | style  # hints call points by their numbers
    scene = with_settings(
        replace(scene, title=title, style=Style(**style)), written.settings, f"{place}.settings"
    )
    for at, control in enumerate(written.controls):
        require_known(control, CONTROLS, f"{place}.controls[{at}]", "control")
    text, ask, then = (
        cut(" ".join(words.split(maxsplit=_LONGEST_TEXT)))
        for words in (written.text, written.ask, written.then)
    )
    step = Step(
        scene,
        text,
        ask,
        then,
        done=tuple(read_condition(line, f"{place}.done[{at}]") for at, line in enumerate(written.done or ())),
        choices=tuple(map(cut, written.choices)),
        answer=_answer(written, place),
        question=read_question(written.question, scene, f"{place}.question") if written.question else None,
        hide=written.hide or (SOLUTION_HIDDEN if written.question else NOTHING_HIDDEN),
        performance=_performance(written, scene, place),
        slider=_slider(written.slider, scene, f"{place}.slider") if written.slider else None,
        controls=frozenset(written.controls),
        view=written.view,
        view_options=written.view_options,
        display=notation,
        about_notation=written.about_notation,
        panel=written.panel,
        reasons=tuple(map(cut, written.reasons)),
        macros=written.macros,
    )
    if step.reasons and len(step.reasons) != len(step.choices):
        raise InputError(f'{place}.reasons needs one text for each choice. That of the right choice is "".')
    if step.question and step.choices:
        raise InputError(f"{place} has choices and a question. Make it two steps.")
    if step.hide != NOTHING_HIDDEN and not step.wants_an_answer:
        raise InputError(f"{place}.hide needs choices or a question, whose answer ends the hiding.")
    for key, names in step.facts_used().items():
        for name in names:
            if not (step.view and name.startswith(VIEW_PREFIX)):  # the window checks a view's own
                require_known(name, FACTS, f"{place}.{key}", "fact")
    return step


def _given(display: _WrittenDisplay | None) -> dict[str, bool]:
    keys = structs.asdict(display or _WrittenDisplay())
    return {key: value for key, value in keys.items() if value is not None}


def _answer(written: _WrittenStep, place: str) -> int | None:
    if written.choices:
        require_distinct(written.choices, f"{place}.choices")
        if written.answer is None:
            raise InputError(f"{place}.answer is missing.")
        choice = Annotated[int, Meta(ge=1, le=len(written.choices))]
        return int(checked(written.answer, choice, f"{place}.answer", TABLE)) - 1
    if written.answer is not None or written.reveal is not None:
        raise InputError(f"{place}: answer and reveal belong to a prediction, which needs choices.")
    return None


def _performance(written: _WrittenStep, scene: Scene, place: str) -> Performance:
    perform, reveal = written.perform or _WrittenPerformance(), written.reveal or {}
    after = with_settings(edited(scene, perform, f"{place}.perform"), reveal, f"{place}.reveal")
    if (written.question or written.choices) and not after.style.solution:
        after = after.with_style(solution=True)
    return Performance(
        with_settings(after, perform.settings, f"{place}.perform.settings"),
        reveal | perform.settings,
        tuple(ids_of(scene, perform.select, f"{place}.perform.select")),
        perform.point_at,
        perform.view_options,
        _given(perform.display),
    )


def _slider(written: _WrittenSlider, scene: Scene, place: str) -> Slider:
    require_known(written.setting, SLIDERS, f"{place}.setting", "setting")
    if written.range[0] >= written.range[1]:
        raise InputError(f"{place}.range must be [low, high] with low < high.")
    for end in written.range:
        with_settings(scene, {written.setting: end}, f"{place}.range")
    return Slider(written.setting, *written.range)


def read_condition(line: str, place: str) -> Condition:
    if not (match := _CONDITION.fullmatch(line)):
        refuse(place, 'a comparison such as "margin > 2"', line)
    fact, comparison, written = match.groups()
    value: bool | float | str = {"true": True, "false": False}.get(written, written)
    try:
        value = value if math.isnan(number := float(written)) else number
    except ValueError:
        if isinstance(value, str) and comparison not in ("==", "!="):
            refuse(place, "a comparison with a number, or == or != with a word", line)
    if fact in WORDS:
        value = written
        if WORDS[fact]:
            require_known(written, WORDS[fact], place, f"{fact} called")
    elif fact == "w" or (fact in FACTS and isinstance(value, str)):
        refuse(place, "a comparison of one number with another", line)
    return Condition(fact, comparison, value)
