"""A classifier with a C."""

from svmplayground.svm.formulations.lagrangian import Sample
from svmplayground.svm.formulations.notation import latex_of
from svmplayground.svm.formulations.statement import (
    SUM,
    Constraint,
    Letters,
    Numbers,
    Program,
    Statement,
    capped_pulls,
    combination,
)

FEASIBLE = "Every point clears its margin, or has slack for what is missing."
BOX = "No multiplier is negative, neither a point's nor any of its slack."
IDLE = "A point beyond its margin has no multiplier."
BOUNDED = "A point with slack has the largest multiplier."
BALANCE = "The two classes pull equally hard."
STATIONARY = "w is made of the support vectors."
PLACES = ("outside", "on margin", "on margin", "on margin", "inside", "wrong side")


def statement(letters: Letters, power: tuple[str, str], slack_from_alpha: str, ridge: str) -> Statement:
    """`power` is ξ's, as text and as LaTeX. The last two are empty where α is capped."""
    alpha, C, a, c, hard = letters.alpha, letters.C, letters.a, letters.c, letters.hard
    has_ridge, capped = bool(ridge) and not hard, not (ridge or hard)
    floor = "1" if hard else r"1 - \xi_i,\quad \xi_i \ge 0"
    conditions = {
        "feasible": (rf"y_i f(x_i) \ge {floor}", FEASIBLE),
        "box": (rf"{a}_i \ge 0" + rf",\quad {c} - {a}_i \ge 0" * capped, BOX),
        "margin_slackness": (rf"{a}_i\,(y_i f(x_i) - 1" + r" + \xi_i" * (not hard) + ") = 0", IDLE),
        "bound_slackness": (rf"({c} - {a}_i)\,\xi_i = 0", BOUNDED),
        "slack_price": (
            r"\xi_i = " + slack_from_alpha.format(alpha=f"{a}_i", C=c),
            "A point pulls in proportion to its slack, without limit.",
        ),
        "balance": (rf"{SUM}{a}_i y_i = 0", BALANCE),
        "stationary": (rf"w = {letters.sum}{a}_i y_i\, {letters.x}", STATIONARY),
    }
    gain, entry = rf"{SUM}{a}_i - {letters.quadratic}\,{a}^\top Q\,{a}", "Q_{ij} = y_i y_j K(x_i, x_j)"
    is_minimised = letters.notation.dual == "minimised"
    inside = ("½" if letters.with_half else "¼") if is_minimised else ""
    if is_minimised:
        gain = rf"{a}^\top Q\,{a} - {a}^\top \mathbf{{1}}"
        entry = f"Q_{{ij}} = {letters.quadratic} y_i y_j K(x_i, x_j)"
    allowed = rf"{SUM}{a}_i y_i = 0,\quad " + (rf"0 \le {a}_i \le {c}" if capped else rf"{a}_i \ge 0")
    dual = Program(rf"{gain},\quad {entry}", [allowed])
    ridge = "4{C}" if is_minimised and has_ridge else ridge
    if has_ridge:
        dual = Program(gain, [allowed, rf"{entry} + \delta_{{ij}}/{ridge.format(C=c)}"])
    elif letters.notation.dual == "sums":
        total = rf"{{\textstyle\sum_{{#=1}}^{{{latex_of(letters.notation.n)}}}}}\,"
        over_i, over_j = total.replace("#", "i"), total.replace("#", "j")
        pairs = rf"{over_i}{over_j}{a}_i {a}_j y_i y_j K(x_i, x_j)"
        dual = Program(rf"{over_i}{a}_i - {letters.quadratic}{pairs}", [allowed])
    cases = [f"0 < {alpha} < {C}  ⇒  y·f = 1", f"{alpha} = {C}  ⇒  y·f ≤ 1"]
    if not capped:
        cases = [f"{alpha} > 0  ⇒  y·f = 1" + f" − {slack_from_alpha.format(alpha=alpha, C=C)}" * has_ridge]
    return Statement(
        Program(
            letters.norm + rf" + {SUM}{c}\xi_i{power[1]}" * (not hard),
            [rf"y_i(w^\top {letters.x} + b) \ge {floor}"],
        ),
        dual,
        conditions,
        letter=a,
        weight=f"{a}_i y_i",
        multiplier=alpha,
        term=f"{alpha} · y",
        reading="y·f",
        loss="max(0, 1 − y·f)" + power[0],
        cases=[f"{alpha} = 0  ⇒  y·f ≥ 1", *cases],
        pulls=[f"{alpha} = 0"] * 2 + [f"{alpha} > 0"] * 4 if has_ridge else capped_pulls(alpha, C),
        places=PLACES,
        penalty=(f"Σ {C}ξᵢ" if letters.own_prices else f"{C} Σξᵢ") + power[0],
        constraint="Each left-hand side is y·(wᵀx + b) for one point.",
        matrix="Q",
        is_minimised=is_minimised,
        entry=f"{inside} yᵢ yⱼ K(xᵢ, xⱼ) for each pair of points".lstrip()
        + f", plus 1/{ridge.format(C=C)} on its diagonal" * has_ridge,
    )


def numbers(sample: Sample, floor: str = "1") -> Numbers:
    alphas = sample.each(sample.alpha)
    each = zip(sample.each(""), sample.sides(sample.sign), sample.price, strict=True)
    return Numbers(
        [Constraint(index, side, floor, price) for index, side, price in each],
        [" + ".join(alphas) + sample.dots],
        [combination(sample.sign, alphas) + sample.dots + " = 0"],
    )
