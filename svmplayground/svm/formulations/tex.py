"""Numbers, sums and tables as LaTeX."""

from collections.abc import Iterable, Sequence

SUM = r"{\textstyle\sum_i}\,"


def numeral(value: float, digits: int = 4) -> str:
    """With a minus that is set as a sign and not as a subtraction."""
    mantissa, _, exponent = f"{abs(value):.{digits}g}".partition("e")
    power = rf"{{\times}}10^{{{int(exponent)}}}" if exponent else ""
    return ("{-}" if value < 0 else "") + mantissa + power


def combination(coefficients: Iterable[float], names: Sequence[str], continued: bool = False) -> str:
    """A `continued` one follows other terms, so it starts with its sign."""
    text = ""
    for value, name in zip(coefficients, names, strict=True):
        if value:
            sign = (" - " if value < 0 else " + ") if text or continued else "{-}" * bool(value < 0)
            text += sign + ("" if abs(value) == 1 else numeral(abs(value))) + name
    return text


def array(alignment: str, lines: Sequence[str]) -> str:
    return rf"\begin{{array}}{{{alignment}}} " + r" \\ ".join(lines) + r" \end{array}"
