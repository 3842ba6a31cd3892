"""A kernel's formula as LaTeX and as Qt's rich text."""

import re
from typing import NamedTuple

from svmplayground.svm.kernels.expression import Term

_SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(5)  # how tightly a piece holds together


class Script(NamedTuple):
    """Patterns for `str.format`. A leaf's get x, z and a coordinate's number k; an operation's, its operands."""

    leaves: dict[str, str]
    operations: dict[str, str]
    letter: str = "{}"


LATEX = Script(
    {
        "dot": r"{x}^\top {z}",
        "squared_distance": r"\|{x} - {z}\|^2",
        "distance": r"\|{x} - {z}\|",
        "l1": r"\|{x} - {z}\|_1",
        "gamma": r"\gamma",
        "sigma": r"\sigma",
        "degree": "p",
        "coef0": "c_0",
        "pi": r"\pi",
        "x": "{{{x}}}_{{{k}}}",
        "z": "{{{z}}}_{{{k}}}",
    },
    {
        "add": "{} + {}",
        "subtract": "{} - {}",
        "multiply": r"{}\, {}",
        "divide": "{} / {}",
        "power": "{}^{{{}}}",
        "negative": "{{-}}{}",
        "exp": r"\exp({})",
        "tanh": r"\tanh({})",
        "sqrt": r"\sqrt{{{}}}",
        "log": r"\log({})",
        "sin": r"\sin({})",
        "cos": r"\cos({})",
        "abs": "|{}|",
        "minimum": r"\min({}, {})",
        "maximum": r"\max({}, {})",
    },
)
RICH_TEXT = Script(
    {
        "dot": "<i>{x}</i><sup>T</sup><i>{z}</i>",
        "squared_distance": "‖<i>{x}</i> − <i>{z}</i>‖<sup>2</sup>",
        "distance": "‖<i>{x}</i> − <i>{z}</i>‖",
        "l1": "‖<i>{x}</i> − <i>{z}</i>‖<sub>1</sub>",
        "gamma": "<i>γ</i>",
        "sigma": "<i>σ</i>",
        "degree": "<i>p</i>",
        "coef0": "<i>c</i><sub>0</sub>",
        "pi": "<i>π</i>",
        "x": "<i>{x}</i><sub>{k}</sub>",
        "z": "<i>{z}</i><sub>{k}</sub>",
    },
    {
        "add": "{} + {}",
        "subtract": "{} − {}",
        "multiply": "{}&thinsp;{}",
        "divide": "{} / {}",
        "power": "{}<sup>{}</sup>",
        "negative": "−{}",
        "exp": "exp({})",
        "tanh": "tanh({})",
        "sqrt": "√({})",
        "log": "log({})",
        "sin": "sin({})",
        "cos": "cos({})",
        "abs": "|{}|",
        "minimum": "min({}, {})",
        "maximum": "max({}, {})",
    },
    "<i>{}</i>",
)

# How tightly each operand must hold to go without brackets, and how tightly the result does.
_BINDING = {
    "add": ((_SUM, _SUM), _SUM),
    "subtract": ((_SUM, _PRODUCT), _SUM),
    "multiply": ((_PRODUCT, _POWER), _PRODUCT),
    "divide": ((_PRODUCT, _PRODUCT), _SUM),  # by convention, a / 2σ² divides by the whole product
    "power": ((_ATOM, _SUM), _POWER),
    "negative": ((_PRODUCT,), _SIGN),
}
_LOWERED, _RAISED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"), str.maketrans("0123456789T", "⁰¹²³⁴⁵⁶⁷⁸⁹ᵀ")


def typeset(formula: Term, script: Script, x: str = "x", z: str = "z") -> str:
    squared_distance = script.leaves["squared_distance"].format(x=x, z=z)

    def leaf(term: Term) -> tuple[str, int]:
        if term.name == "number":
            return f"{term.value:.12g}", _ATOM if term.value >= 0 else _SIGN
        has_script = term.name in ("dot", "squared_distance")
        return script.leaves[term.name].format(x=x, z=z, k=term.index + 1), _POWER if has_script else _ATOM

    def operation(name: str, operands: list[tuple[str, int]]) -> tuple[str, int]:
        if name == "sqrt" and operands[0][0] == squared_distance:
            return script.leaves["distance"].format(x=x, z=z), _ATOM
        needed, binding = _BINDING.get(name, ((_SUM,) * len(operands), _ATOM))
        if name == "multiply" and operands[1][1] == _PRODUCT and not operands[1][0].startswith(("−", "{-}")):
            needed = _PRODUCT, _PRODUCT
        texts = [
            text if own >= least else f"({text})" for (text, own), least in zip(operands, needed, strict=True)
        ]
        if name == "multiply" and texts[1][0].isdigit():  # or 2·3 would read 23
            texts[1] = f"({texts[1]})"
        return script.operations[name].format(*texts), binding

    return formula.walk(leaf, operation)[0]


def plain_text(formula: Term) -> str:
    """Write a formula for where there is no markup, such as x₁²x₂."""
    text = re.sub("</?i>|&thinsp;", "", typeset(formula, RICH_TEXT))
    text = re.sub(r"<sub>(\d+)</sub>", lambda found: found[1].translate(_LOWERED), text)
    text = re.sub(r"<sup>(\d+|T)</sup>", lambda found: found[1].translate(_RAISED), text)
    return text.replace("<sup>", "^(").replace("</sup>", ")")
