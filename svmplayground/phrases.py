"""Numbers, names and lists as they stand in a sentence."""

import math
from collections.abc import Iterable, Sequence


def quoted(text: str) -> str:
    """The user's text, short and on one line."""
    shown = "".join(char if char.isprintable() else " " for char in text[:40])
    return f'"{shown}…"' if len(text) > 40 else f'"{shown}"'


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[object], most: int = 8) -> str:
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def on_lines(lines: Sequence[int], word: str = "line") -> str:
    return f"{word if len(lines) == 1 else word + 's'} {listed(lines, 5)}"


NOTHING = "–"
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


def vector(values: Iterable[float], digits: int = 3, most: int = 8) -> str:
    """(a, b, …). An entry that is only rounding beside the largest shows as 0."""
    entries = [float(value) for value in values]
    noise = 1e-12 * max(map(abs, entries), default=0.0)
    shown = [number(value, digits, noise) for value in entries[:most]]
    return f"({', '.join(shown + ['…'] * (len(entries) > most))})"


def amount(value: float | None) -> str:
    """A value in a table's own units, such as a price: 174,560, and never 1.7456e+05."""
    if value is None:
        return NOTHING
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
