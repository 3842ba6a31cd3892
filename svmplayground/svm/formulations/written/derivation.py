"""From the Lagrangian to the dual, for a formulation whose slack has a linear price."""

from collections.abc import Sequence
from typing import NamedTuple

from svmplayground.svm.formulations.lagrangian import (
    Sample,
    Stage,
    equation,
    long_sum,
    own_weights,
    quadratic,
)
from svmplayground.svm.formulations.statement import SUM, Letters, Numbers, Statement, array, numeral


class Derivation(NamedTuple):
    posed: Sequence[str]  # the lines of L
    offset_title: str
    offset: Sequence[str]  # the derivatives in b or ρ
    offset_note: str
    slack: Sequence[str]
    cap: str  # on a multiplier, as text
    gathered: Sequence[str]  # all of L that does not hold w
    left: str = ""  # what that leaves
    left_note: str = ""
    w_note: str = ""


def stages(sample: Sample, letters: Letters, said: Statement, own: Numbers, steps: Derivation) -> list[Stage]:
    norm, pull = letters.norm, rf"{SUM}{said.weight}\,{letters.x}"
    twice, alphas = "" if letters.with_half else "2", sample.each(said.letter)
    caps = [
        rf"{letters.a}{each.mark} + {letters.m}{each.mark} = {numeral(each.price)}"
        for each in own.constraints
    ]
    gathered = [rf"L = & {norm} - w^\top {pull}", *(rf"\; & {line}" for line in steps.gathered)]
    gathered.append(f"{{=}} & {steps.left} - {norm}" if steps.left else f"{{=}} & {{-}}{norm}")
    dual = [f"D = & {said.dual.objective}", *(rf"\; & {line}" for line in said.dual.constraints)]
    dual[1] = dual[1].replace(r"\;", r"\text{with}", 1)
    return [
        Stage(
            "L",
            "The Lagrangian",
            equation("L", steps.posed),
            _own_lagrangian(sample, letters, own),
            "Each constraint gets a multiplier {a} ≥ 0, and each ξ ≥ 0 gets a {m} ≥ 0. "
            "L is minimised over the other variables, and maximised over the multipliers.",
        ),
        Stage(
            "w",
            "Derivative in w",
            array("l", [rf"\partial L/\partial w = {twice}w - {pull} = 0", said.conditions["stationary"][0]]),
            own_weights(sample, alphas),
            f"{steps.w_note}So w is a weighted sum of the points, "
            f"and one with {said.multiplier} = 0 has no part in it.",
        ),
        Stage(
            "b", steps.offset_title, array("l", steps.offset), array("l", own.equalities), steps.offset_note
        ),
        Stage(
            "slack",
            "Derivative in ξ",
            array("l", steps.slack),
            array("l", caps + [r"\vdots"] * (not sample.is_whole)),
            f"{{m}} is never negative, so {{a}} can be at most {steps.cap}. That is where the dual's box comes from.",
        ),
        Stage(
            "substitution",
            "Put them back",
            array("rl", gathered),
            equation(norm, quadratic(sample, alphas, 1.0, True)),
            f"The first sum is {twice}w, and the derivatives make the other variables' factors 0.{steps.left_note}",
        ),
        Stage(
            "dual",
            "The dual",
            array("rl", dual),
            equation("D", [*own.gain, *quadratic(sample, alphas, -1.0, not own.gain)]),
            f"Maximise D. Any allowed {said.multiplier} bounds the optimum from below, and the best one reaches it.",
        ),
    ]


def _own_lagrangian(sample: Sample, letters: Letters, own: Numbers) -> str:
    indices, prices = [each.mark for each in own.constraints], [each.price for each in own.constraints]
    terms = [
        rf" - {letters.a}{index}({side} {_less(floor)} + \xi{index})"
        for index, side, floor, _ in own.constraints
    ]
    return equation(
        "L",
        [
            sample.norm + own.reward,
            *long_sum(prices, [rf"\xi{index}" for index in indices], sample.dots),
            *long_sum(
                [-1.0] * len(indices), [rf"{letters.m}{index}\xi{index}" for index in indices], sample.dots
            ),
            *sample.continued(terms),
        ],
    )


def _less(term: str) -> str:
    return f"+ {term.removeprefix('{-}')}" if term.startswith("{-}") else f"- {term}"
