"""Regression. A point has α for lying above the tube and α* for below; f needs only β = α − α*."""

from svmplayground.svm.formulations.lagrangian import Sample, long_sum
from svmplayground.svm.formulations.statement import (
    SUM,
    Constraint,
    Letters,
    Numbers,
    Program,
    Statement,
    numeral,
)
from svmplayground.svm.formulations.written import margin
from svmplayground.svm.formulations.written.derivation import Derivation

_EPSILON = r"\varepsilon"


def statement(letters: Letters) -> Statement:
    alpha, C, c, x = letters.alpha, letters.C, letters.c, letters.x
    return Statement(
        Program(
            rf"{letters.norm} + {SUM}{c}(\xi_i + \xi_i^*)",
            [
                rf"y_i - w^\top {x} - b \le {_EPSILON} + \xi_i",
                rf"w^\top {x} + b - y_i \le {_EPSILON} + \xi_i^*",
                r"\xi_i \ge 0,\quad \xi_i^* \ge 0",
            ],
        ),
        Program(
            rf"{SUM}\beta_i y_i - {_EPSILON}{SUM}|\beta_i| - {letters.quadratic}\,\beta^\top K\,\beta",
            [rf"{SUM}\beta_i = 0,\quad |\beta_i| \le {c}"],
        ),
        {
            "feasible": (
                rf"|y_i - f(x_i)| \le {_EPSILON} + \xi_i,\quad \xi_i \ge 0",
                "Every point is in the tube, or has slack for what is missing.",
            ),
            "box": (rf"|\beta_i| \le {c}", f"No point pulls harder than {C}, either way."),
            "direction": (r"\beta_i\,(y_i - f(x_i)) \ge 0", "A point pulls f towards itself."),
            "margin_slackness": (
                rf"\beta_i\,({_EPSILON} + \xi_i - |y_i - f(x_i)|) = 0",
                "A point inside the tube has no multiplier.",
            ),
            "bound_slackness": (rf"({c} - |\beta_i|)\,\xi_i = 0", margin.BOUNDED),
            "balance": (rf"{SUM}\beta_i = 0", "The pulls up and down cancel."),
            "stationary": (rf"w = {letters.sum}\beta_i\, {x}", margin.STATIONARY),
        },
        letter=r"\beta",
        weight=r"\beta_i",
        multiplier="β",
        term="β",
        reading="y − f",
        loss="max(0, |y − f| − ε)",
        cases=["β = 0  ⇒  |y − f| ≤ ε", f"0 < |β| < {C}  ⇒  |y − f| = ε", f"|β| = {C}  ⇒  |y − f| ≥ ε"],
        pulls=["β = 0"] * 2 + ["free"] + [f"|β| = {C}"] * 3,
        places=("in tube", "on edge", "on edge", "on edge", "outside", "outside"),
        penalty=f"Σ {C}ξᵢ" if letters.own_prices else f"{C} Σξᵢ",
        constraint="Each point has two: f is at least y − ε, and at most y + ε. Only one can need slack.",
        level=("ε", _EPSILON),
        slopes=("y − ε − f", "y + ε − f"),
        note=f"β = {alpha} − {alpha}* is positive where a point pulls f up, and negative where it pulls f down.",
    )


def numbers(sample: Sample) -> Numbers:
    betas, ups = sample.each(r"\beta"), [1.0] * len(sample.sign)
    sides = zip(sample.sides(ups), sample.sides([-1.0] * len(ups)), strict=True)
    constraints = []
    for index, (up, down), y, price in zip(sample.each(""), sides, sample.target, sample.price, strict=True):
        constraints.append(Constraint(index, up, numeral(y - sample.level), price))
        constraints.append(Constraint(f"{index}^*", down, numeral(-y - sample.level), price))
    tube = long_sum([-sample.level] * len(ups), [f"|{beta}|" for beta in betas], sample.dots)
    return Numbers(
        constraints,
        [*long_sum(sample.target, betas, sample.dots, True), *tube],
        [f"{' + '.join(betas)}{sample.dots} = 0"],
    )


def derivation(letters: Letters) -> Derivation:
    a, m, c = f"{letters.a}_i", f"{letters.m}_i", letters.c
    return Derivation(
        [
            rf"{letters.norm} + {SUM}({c} - {m})\,\xi_i + {SUM}({c} - {m}^*)\,\xi_i^*",
            rf"- {SUM}{a}\,[f(x_i) - y_i + {_EPSILON} + \xi_i]",
            rf"- {SUM}{a}^*\,[y_i - f(x_i) + {_EPSILON} + \xi_i^*]",
        ],
        "Derivative in b",
        [rf"\partial L/\partial b = {{-}}{SUM}({a} - {a}^*) = {{-}}{SUM}\beta_i = 0"],
        "The pulls up and down cancel. This does not give b: the KKT conditions do.",
        [rf"\partial L/\partial \xi_i{star} = {c} - {a}{star} - {m}{star} = 0" for star in ("", "^*")],
        letters.C,
        [
            rf"+ {SUM}\beta_i y_i - {_EPSILON}{SUM}({a} + {a}^*) - b\,{SUM}\beta_i",
            rf"+ {SUM}({c} - {a} - {m})\,\xi_i + {SUM}({c} - {a}^* - {m}^*)\,\xi_i^*",
        ],
        rf"{SUM}\beta_i y_i - {_EPSILON}{SUM}|\beta_i|",
        " Only one of {a} and {a}* is over 0, so their sum is |β|.",
        "Write β for {a} − {a}*. ",
    )
