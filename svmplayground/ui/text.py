"""Numbers and sums as they are shown, and users' text made safe for Qt."""

import html
import math
from collections.abc import Iterable

from svmplayground.phrases import NOTHING, number
from svmplayground.svm.evaluation.metrics import Metric
from svmplayground.svm.insight.expansion import multiplied_out
from svmplayground.svm.kernels.expression import Term
from svmplayground.svm.kernels.typesetting import plain_text
from svmplayground.svm.models.model import Machine, Model

MISSING = "(missing)"
LARGEST_TYPED = 1e90  # of a point's values: the canvas can show no more


def fixed(value: float, decimals: int) -> str:
    return f"{round(value, decimals) + 0.0:.{max(decimals, 0)}f}".replace("-", "−")


def percent(right: float, total: float = 1.0) -> str:
    """Never rounds a score with an error in it up to 100%."""
    share = 100 * right / total
    return "100%" if right >= total else f"{min(share, 99.9):.1f}%"


def score_text(metric: Metric, score: float | None) -> str:
    return NOTHING if score is None else percent(score) if metric.is_share else fixed(score, 3)


def duration(seconds: float | None) -> str:
    if seconds is None:
        return NOTHING
    return f"{number(1000 * seconds, 2)} ms" if seconds < 1 else f"{number(seconds, 2)} s"


def parse_number(text: str) -> float | None:
    """What a person typed: a fraction, a decimal comma, a true minus sign and ∞ are understood."""
    top, slash, bottom = text.partition("/")
    over, under = _decimal(top), _decimal(bottom) if slash else 1.0
    return None if over is None or not under or math.isinf(under) else over / under


def _decimal(text: str) -> float | None:
    """1,000 is a thousand."""
    text = text.strip().replace("−", "-").replace("∞", "inf").replace(" ", "")
    head, *groups = text.partition(".")[0].split(",")
    thousands = (
        groups and all(len(g) == 3 and g.isdigit() for g in groups) and head.lstrip("+-") not in ("", "0")
    )
    try:
        value = float(text.replace(",", "" if thousands else "."))
    except ValueError:
        return None
    return None if math.isnan(value) or "_" in text else value


def one_line(text: str, longest: int | None = None) -> str:
    line = " ".join(text.split())
    return line if longest is None or len(line) <= longest else line[: longest - 1] + "…"


def level_name(level: str) -> str:
    """A text column's value, of which the empty one is a gap."""
    return one_line(level, 200) or MISSING


def caption(text: str) -> str:
    """For a button or a menu, where & would mark a shortcut."""
    return one_line(text).replace("&", "&&")


def tooltip(text: str) -> str:
    """Tooltips guess at markup, so say outright that this is escaped text. It also makes them wrap."""
    return f"<p>{html.escape(text)}</p>"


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
