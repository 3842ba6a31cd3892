"""Classification with ν, on its own scale, where the margin lies at y·f = ρ."""

from svmplayground.svm.formulations.lagrangian import Sample
from svmplayground.svm.formulations.statement import (
    SUM,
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
    return ("sᵢ", "s_i") if letters.own_prices else ("1/n", r"\tfrac{1}{n}")


def statement(letters: Letters) -> Statement:
    (cap, c), x = _cap(letters), letters.x
    floor = r"\rho - \xi_i,\quad \xi_i \ge 0"
    return Statement(
        Program(rf"{letters.norm} - \nu\rho + {SUM}{c}\xi_i", [rf"y_i(w^\top {x} + b) \ge {floor}"]),
        Program(
            r"{-}\tfrac{1}{2}\,\alpha^\top Q\,\alpha,\quad Q_{ij} = y_i y_j K(x_i, x_j)",
            [rf"{SUM}\alpha_i y_i = 0,\quad {SUM}\alpha_i = \nu", rf"0 \le \alpha_i \le {c}"],
        ),
        {
            "feasible": (rf"y_i f(x_i) \ge {floor}", margin.FEASIBLE),
            "box": (rf"\alpha_i \ge 0,\quad {c} - \alpha_i \ge 0", margin.BOX),
            "margin_slackness": (r"\alpha_i\,(y_i f(x_i) - \rho + \xi_i) = 0", margin.IDLE),
            "bound_slackness": (rf"({c} - \alpha_i)\,\xi_i = 0", margin.BOUNDED),
            "balance": (rf"{SUM}\alpha_i y_i = 0", margin.BALANCE),
            "total": (rf"{SUM}\alpha_i = \nu", "The multipliers add up to ν."),
            "stationary": (rf"w = {SUM}\alpha_i y_i\, {x}", margin.STATIONARY),
        },
        letter=r"\alpha",
        weight=f"{letters.a}_i y_i",
        multiplier="α",
        term=f"{letters.alpha} · y",
        reading="y·f",
        loss="max(0, ρ − y·f)",
        cases=["α = 0  ⇒  y·f ≥ ρ", f"0 < α < {cap}  ⇒  y·f = ρ", f"α = {cap}  ⇒  y·f ≤ ρ"],
        pulls=capped_pulls("α", cap),
        places=margin.PLACES,
        penalty="Σ sᵢξᵢ" if letters.own_prices else "Σξᵢ / n",
        constraint="Each left-hand side is y·(wᵀx + b) for one point, and the solver chooses ρ too.",
        reward="−νρ",
        matrix="Q",
        entry="yᵢ yⱼ K(xᵢ, xⱼ) for each pair of points",
        level=("ρ", r"\rho"),
        note="The canvas and the other views show f/ρ, which is an ordinary machine with a C."
        + " sᵢ is a point's share of all the weight." * letters.own_prices,
    )


def numbers(sample: Sample) -> Numbers:
    constraints, (total,), equalities, _ = margin.numbers(sample, r"\rho")
    nu = numeral(sample.total)
    return Numbers(constraints, [], [*equalities, f"{total} = {nu}"], rf" - {nu}\rho")


def derivation(letters: Letters) -> Derivation:
    cap, c = _cap(letters)
    return Derivation(
        [
            rf"{letters.norm} - \nu\rho + {SUM}({c} - \mu_i)\,\xi_i",
            rf"- {SUM}\alpha_i\,[y_i f(x_i) - \rho + \xi_i]",
        ],
        "Derivatives in b and ρ",
        [
            rf"\partial L/\partial b = {{-}}{SUM}\alpha_i y_i = 0",
            rf"\partial L/\partial \rho = {SUM}\alpha_i - \nu = 0",
        ],
        "The two classes pull equally hard, and ν in all. "
        f"With each α at most {cap}, that takes a share ν of the points.",
        [rf"\partial L/\partial \xi_i = {c} - \alpha_i - \mu_i = 0"],
        cap,
        [
            rf"- b\,{SUM}\alpha_i y_i + \rho\,({SUM}\alpha_i - \nu)",
            rf"+ {SUM}({c} - \alpha_i - \mu_i)\,\xi_i",
        ],
    )
