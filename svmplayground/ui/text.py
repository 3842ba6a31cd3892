"""Numbers as they are shown, and users' text made safe for Qt."""

import html
import math
from collections.abc import Iterable

from svmplayground.svm.evaluation.metrics import Metric

NOTHING = "–"
MISSING = "(missing)"
_SUPERSCRIPT = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def number(value: float | None, digits: int = 3, zero_below: float = 0.0) -> str:
    """So many significant digits, with a true minus sign. Whole digits are never rounded away."""
    if value is None or math.isnan(value):
        return NOTHING
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if abs(value) <= zero_below:
        return "0"
    rounded = float(f"{value:.{digits}g}")
    if not 1e-4 <= abs(rounded) < 10 ** max(6, digits):
        mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
        text = f"{float(mantissa):.{digits}g}×10{str(int(exponent)).translate(_SUPERSCRIPT)}"
    else:
        text = f"{value:.0f}" if abs(rounded) >= 10**digits else f"{rounded:.{digits}g}"
    return text.replace("-", "−")


def fixed(value: float, decimals: int) -> str:
    return f"{round(value, decimals) + 0.0:.{max(decimals, 0)}f}".replace("-", "−")


def vector(values: Iterable[float], digits: int = 3, most: int = 8) -> str:
    """(a, b, …). An entry that is only rounding beside the largest shows as 0."""
    entries = [float(value) for value in values]
    noise = 1e-12 * max(map(abs, entries), default=0.0)
    shown = [number(value, digits, noise) for value in entries[:most]]
    return f"({', '.join(shown + ['…'] * (len(entries) > most))})"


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
    """What a person typed: a decimal comma, a true minus sign and ∞ are understood, and 1,000 is a thousand."""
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
