"""A sum of weighted terms, as text."""

from collections.abc import Iterable

from svmplayground.phrases import number
from svmplayground.svm.insight.expansion import multiplied_out
from svmplayground.svm.kernels.expression import Term
from svmplayground.svm.kernels.typesetting import plain_text
from svmplayground.svm.models.model import Machine, Model


def weighted_sum(terms: Iterable[tuple[float, Term | None]], digits: int, with_ones: bool = False) -> str:
    """None stands for the constant. A line breaks only before a sign."""
    pieces = []
    for coefficient, term in terms:
        size, factor = number(abs(coefficient), digits), "" if term is None else plain_text(term)
        if term and (term.name in ("add", "subtract", "negative", "divide") or factor[0].isdigit()):
            factor = f"({factor})"
        size = "" if factor and size == "1" and not with_ones else size + "\u202f" * bool(factor)
        pieces.append(f"{'−' if coefficient < 0 else '+'}\u00a0{size}{factor}")
    text = " ".join(pieces) or "+\u00a00"
    return "−" * text.startswith("−") + text[2:]


def written_out(model: Model, machine: Machine) -> str:
    """f in the data's own units; empty where it is no short sum."""
    expansion = multiplied_out(model, machine)
    units = "" if model.encoder.scale == "none" else ", with x in the data's own units"
    return f"f(x) = {weighted_sum(*expansion)}{units}" if expansion else ""
