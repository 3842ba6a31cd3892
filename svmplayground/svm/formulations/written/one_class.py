"""The one-class machine, whose f is wᵀφ − ρ."""

from svmplayground.svm.formulations.lagrangian import Sample
from svmplayground.svm.formulations.statement import (
    SUM,
    Constraint,
    Letters,
    Numbers,
    Program,
    Statement,
    capped_pulls,
    numeral,
)
from svmplayground.svm.formulations.written import margin
from svmplayground.svm.formulations.written.derivation import Derivation


def _cap(letters: Letters) -> tuple[str, str]:
    return ("sᵢ", "s_i") if letters.own_prices else ("1", "1")


def statement(letters: Letters) -> Statement:
    (cap, c), x, weighted = _cap(letters), letters.x, letters.own_prices
    return Statement(
        Program(
            rf"{letters.norm} - \nu n\rho + {SUM}{c * weighted}\xi_i",
            [rf"w^\top {x} \ge \rho - \xi_i,\quad \xi_i \ge 0"],
        ),
        Program(
            r"{-}\tfrac{1}{2}\,\alpha^\top K\,\alpha",
            [rf"{SUM}\alpha_i = \nu n,\quad 0 \le \alpha_i \le {c}"],
        ),
        {
            "feasible": (
                r"f(x_i) \ge {-}\xi_i,\quad \xi_i \ge 0",
                "Every point is within the boundary, or has slack for what is missing.",
            ),
            "box": (rf"\alpha_i \ge 0,\quad {c} - \alpha_i \ge 0", margin.BOX),
            "margin_slackness": (r"\alpha_i\,(f(x_i) + \xi_i) = 0", "A point well inside has no multiplier."),
            "bound_slackness": (rf"({c} - \alpha_i)\,\xi_i = 0", "An outlier has the largest multiplier."),
            "total": (rf"{SUM}\alpha_i = \nu n", "The multipliers add up to νn."),
            "stationary": (rf"w = {SUM}\alpha_i\, {x}", margin.STATIONARY),
        },
        letter=r"\alpha",
        weight=r"\alpha_i",
        multiplier="α",
        term="α",
        reading="f",
        loss="max(0, −f)",
        cases=["α = 0  ⇒  f ≥ 0", f"0 < α < {cap}  ⇒  f = 0", f"α = {cap}  ⇒  f ≤ 0"],
        pulls=capped_pulls("α", cap),
        places=("inlier", *["on boundary"] * 4, "outlier"),
        penalty="Σ sᵢξᵢ" if weighted else "Σξᵢ",
        constraint="Each left-hand side is wᵀx for one point, and the solver chooses ρ too.",
        reward="−νnρ",
        bias=("ρ", r"\rho", -1),
        slopes=("−f",),
        note="A point with f < 0 is an outlier." + " sᵢ is its weight, and n the sum of those." * weighted,
    )


def numbers(sample: Sample) -> Numbers:
    each = zip(sample.each(""), sample.sides(sample.sign, with_bias=False), sample.price, strict=True)
    total = numeral(sample.total)
    return Numbers(
        [Constraint(index, side, r"\rho", price) for index, side, price in each],
        [],
        [f"{' + '.join(sample.each(sample.alpha))}{sample.dots} = {total}"],
        rf" - {total}\rho",
    )


def derivation(letters: Letters) -> Derivation:
    cap, c = _cap(letters)
    return Derivation(
        [
            rf"{letters.norm} - \nu n\rho + {SUM}({c} - \mu_i)\,\xi_i",
            rf"- {SUM}\alpha_i\,[w^\top {letters.x} - \rho + \xi_i]",
        ],
        "Derivative in ρ",
        [rf"\partial L/\partial \rho = {SUM}\alpha_i - \nu n = 0"],
        f"The multipliers add up to νn. With each at most {cap}, that takes a share ν of the points.",
        [rf"\partial L/\partial \xi_i = {c} - \alpha_i - \mu_i = 0"],
        cap,
        [rf"+ \rho\,({SUM}\alpha_i - \nu n)", rf"+ {SUM}({c} - \alpha_i - \mu_i)\,\xi_i"],
    )
