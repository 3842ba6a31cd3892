"""From a margin classifier's Lagrangian to its dual, in symbols and with a problem's own numbers."""

from collections.abc import Sequence
from typing import NamedTuple

from svmplayground.svm.formulations.statement import SUM, Letters, array, combination, numeral

_TERMS_IN_A_LINE = 3
_DOUBLE_SUM = r"{\textstyle\sum_{i,j}}\,"


class Sample(NamedTuple):
    """The points that are written out, in the notation on screen."""

    numbers: Sequence[int]
    sign: Sequence[float]
    price: Sequence[float]
    points: Sequence[Sequence[float]] | None  # None where w is not written out
    gram: Sequence[Sequence[float]]
    is_whole: bool  # else dots stand for the other points
    letters: Letters
    target: Sequence[float] = ()  # in regression
    level: float = 1.0  # where slack begins
    total: float = 0.0  # of the multipliers, where that is fixed

    @property
    def alpha(self) -> str:
        return self.letters.a

    @property
    def with_half(self) -> bool:
        return self.letters.with_half

    @property
    def dots(self) -> str:
        return "" if self.is_whole else r" + \cdots"

    def continued(self, subtracted: Sequence[str]) -> list[str]:
        return [*subtracted[:-1], subtracted[-1] + self.dots.replace("+", "-")]

    def each(self, symbol: str) -> list[str]:
        return [f"{symbol}_{{{number}}}" for number in self.numbers]

    @property
    def weights(self) -> list[str]:
        return [f"w_{k + 1}" for k in range(len(self.points[0]))] if self.points else []

    @property
    def norm(self) -> str:
        half = r"\tfrac{1}{2}" * self.with_half
        squares = " + ".join(f"{weight}^2" for weight in self.weights)
        return f"{half}({squares})" if squares else self.letters.norm

    def sides(self, signs: Sequence[float], with_bias: bool = True) -> list[str]:
        """sign·(wᵀx + b) at each point."""
        if self.points:
            rows = zip(signs, self.points, strict=True)
            names = [*self.weights, "b"]
            return [combination([*(y * value for value in x), y * with_bias], names) or "0" for y, x in rows]
        pairs = zip(signs, _vectors(self), strict=True)
        return [combination([y, y * with_bias], [rf"w^\top {x}", "b"]) for y, x in pairs]


class Stage(NamedTuple):
    name: str  # in lessons
    title: str
    general: str  # LaTeX
    own: str  # the same with the sample's numbers
    note: str  # {a} is the multipliers' letter, {m} that of ξ ≥ 0, and {C} the price's


class SlackTerms(NamedTuple):
    """The part of the derivation that depends on what slack costs. As it stands, there is no slack."""

    cost: str = ""  # in L
    own_cost: Sequence[str] = ()  # lines
    derivative: str = ""
    own_derivative: Sequence[str] = ()
    note: str = "A hard margin has no ξ, so there is no third derivative, and nothing bounds {a} from above."
    gathered: str = ""  # all of L that holds ξ
    left: str = ""  # what that leaves in the dual
    own_left: Sequence[str] = ()
    fate: str = ""
    cap: str = ""  # on α
    multipliers: str = "Each point's constraint gets a multiplier {a} ≥ 0."


def linear_slack(sample: Sample) -> SlackTerms:
    a, m, C = f"{sample.alpha}_i", f"{sample.letters.m}_i", sample.letters.c
    slacks, mus = sample.each(r"\xi"), sample.each(sample.letters.m)
    each = zip(sample.each(sample.alpha), mus, sample.price, strict=True)
    floors = [mu + slack for mu, slack in zip(mus, slacks, strict=True)]
    return SlackTerms(
        rf" + {SUM}{C}\xi_i - {SUM}{m}\xi_i",
        [*long_sum(sample.price, slacks, sample.dots), *long_sum([-1.0] * len(mus), floors, sample.dots)],
        rf"\partial L/\partial \xi_i = {C} - {a} - {m} = 0",
        [f"{alpha} + {mu} = {numeral(price)}" for alpha, mu, price in each],
        "{m} is never negative, so {a} can be at most {C}. That is where the dual's box comes from.",
        rf" + {SUM}({C} - {a} - {m})\,\xi_i",
        fate=" So is the factor of each ξ.",
        cap=rf" \le {C}",
        multipliers="Each point's constraint gets a multiplier {a} ≥ 0, and each ξ ≥ 0 gets a {m} ≥ 0.",
    )


def squared_slack(sample: Sample) -> SlackTerms:
    a, C = f"{sample.alpha}_i", sample.letters.c
    slacks, alphas = sample.each(r"\xi"), sample.each(sample.alpha)
    each = zip(slacks, alphas, sample.price, strict=True)
    return SlackTerms(
        rf" + {SUM}{C}\xi_i^2",
        long_sum(sample.price, [f"{slack}^2" for slack in slacks], sample.dots),
        rf"\partial L/\partial \xi_i = 2{C}\xi_i - {a} = 0",
        [f"{slack} = {alpha}/{numeral(2 * price)}" for slack, alpha, price in each],
        "Slack is in proportion to {a}, so {a} has no upper bound.",
        rf" + {SUM}({C}\xi_i - {a})\,\xi_i",
        rf" - {SUM}{a}^2/4{C}",
        long_sum([-0.25 / price for price in sample.price], [f"{alpha}^2" for alpha in alphas], sample.dots),
        " Each ξ is {a}/2{C}.",
        multipliers="Each point's constraint gets a multiplier {a} ≥ 0. ξ ≥ 0 needs none: a negative ξ never pays.",
    )


def margin_stages(sample: Sample, slack: SlackTerms) -> list[Stage]:
    a, x = f"{sample.alpha}_i", sample.letters.x
    twice, share, quarter = "" if sample.with_half else "2", sample.letters.half, sample.letters.quadratic
    norm, pull = sample.letters.norm, rf"{SUM}{a} y_i {x}"
    xi = r" + \xi_i" * bool(slack.cost)
    posed = [f"L = & {norm}{slack.cost}", rf"\; & - {SUM}{a}\,[y_i(w^\top {x} + b) - 1{xi}]"]
    in_w = [rf"\partial L/\partial w = {twice}w - {pull} = 0", rf"w = {share}{pull}"]
    balance = combination(sample.sign, sample.each(sample.alpha)) + sample.dots + " = 0"
    gathered = [rf"L = & {norm} - w^\top {pull} + {SUM}{a}", rf"\; & - b\,{SUM}{a} y_i{slack.gathered}"]
    gathered.append(rf"{{=}} & {SUM}{a} - {norm}{slack.left}")
    pairs = rf"{quarter}{_DOUBLE_SUM}{a}{sample.alpha}_j y_i y_j K(x_i, x_j)"
    dual = [f"D = & {SUM}{a} - {pairs}", *[rf"\; & {slack.left}"] * bool(slack.left)]
    dual.append(rf"\text{{with}} & {SUM}{a} y_i = 0,\quad 0 \le {a}{slack.cap}")
    slacks = [*slack.own_derivative, *[r"\vdots"] * (bool(slack.cost) and not sample.is_whole)]
    saddle = " L is minimised over the other variables, and maximised over the multipliers."
    vanish = f"The first sum is {twice}w, and the factor of b is 0.{slack.fate}"
    vanish += f" Only {{a}} is left, also within {sample.letters.notation.norm}."
    return [
        Stage(
            "L",
            "The Lagrangian",
            array("rl", posed),
            _own_lagrangian(sample, slack),
            slack.multipliers + saddle,
        ),
        Stage(
            "w",
            "Derivative in w",
            array("l", in_w),
            own_weights(sample, sample.each(sample.alpha)),
            "So w is a weighted sum of the points, and one with {a} = 0 has no part in it.",
        ),
        Stage(
            "b",
            "Derivative in b",
            rf"\partial L/\partial b = {{-}}{SUM}{a} y_i = 0",
            balance,
            "The two classes pull equally hard. This does not give b: the KKT conditions do.",
        ),
        Stage("slack", "Derivative in ξ", slack.derivative, array("l", slacks) if slacks else "", slack.note),
        Stage("substitution", "Put them back", array("rl", gathered), _own_norm(sample, norm), vanish),
        Stage(
            "dual",
            "The dual",
            array("rl", dual),
            _own_dual(sample, slack),
            "Maximise D. Any allowed {a} bounds the optimum from below, and the best one reaches it.",
        ),
    ]


def long_sum(
    coefficients: Sequence[float], names: Sequence[str], dots: str, first: bool = False
) -> list[str]:
    """A long sum, a few terms to a line."""
    terms = [(value, name) for value, name in zip(coefficients, names, strict=True) if value]
    lines = []
    for start in range(0, len(terms), _TERMS_IN_A_LINE):
        values, symbols = zip(*terms[start : start + _TERMS_IN_A_LINE], strict=True)
        lines.append(combination(values, symbols, bool(start) or not first))
    return [*lines[:-1], lines[-1] + dots] if lines else ["0" + dots] * first


def equation(left: str, lines: Sequence[str]) -> str:
    return array("rl", [f"{left} = & {lines[0]}", *(rf"\; & {line}" for line in lines[1:])])


def _vectors(sample: Sample) -> list[str]:
    return [rf"\varphi({x})" if sample.letters.mapped else x for x in sample.each("x")]


def _own_lagrangian(sample: Sample, slack: SlackTerms) -> str:
    each = zip(sample.each(sample.alpha), sample.sides(sample.sign), sample.each(r"\xi"), strict=True)
    terms = [f" - {alpha}({side} - 1{f' + {xi}' * bool(slack.cost)})" for alpha, side, xi in each]
    return equation("L", [sample.norm, *slack.own_cost, *sample.continued(terms)])


def own_weights(sample: Sample, alphas: Sequence[str]) -> str:
    twice = "" if sample.with_half else "2"
    if not sample.points:
        terms = [alpha + r"\," + x for alpha, x in zip(alphas, _vectors(sample), strict=True)]
        return equation(f"{twice}w", long_sum(sample.sign, terms, sample.dots, True))
    rows = []
    for k, column in enumerate(zip(*sample.points, strict=True), 1):
        pulls = [y * value for y, value in zip(sample.sign, column, strict=True)]
        first, *rest = long_sum(pulls, alphas, sample.dots, True)
        rows += [f"{twice}w_{k} = & {first}", *(rf"\; & {line}" for line in rest)]
    return array("rl", rows)


def quadratic(sample: Sample, alphas: Sequence[str], times: float, first: bool) -> list[str]:
    """The regulariser in the multipliers, multiplied out."""
    y, gram = sample.sign, sample.gram
    times *= 0.5 if sample.with_half else 0.25
    pairs = [(i, i) for i in range(len(y))] + [(i, j) for i in range(len(y)) for j in range(i + 1, len(y))]
    values = [times * (1 if i == j else 2) * y[i] * y[j] * gram[i][j] for i, j in pairs]
    names = [f"{alphas[i]}^2" if i == j else alphas[i] + alphas[j] for i, j in pairs]
    return long_sum(values, names, sample.dots, first)


def _own_norm(sample: Sample, norm: str) -> str:
    return equation(norm, quadratic(sample, sample.each(sample.alpha), 1.0, True))


def _own_dual(sample: Sample, slack: SlackTerms) -> str:
    total = " + ".join(sample.each(sample.alpha)) + sample.dots
    return equation("D", [total, *quadratic(sample, sample.each(sample.alpha), -1.0, False), *slack.own_left])
