"""What is said about a lift."""

import numpy as np

from svmplayground.phrases import counted, number, vector
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Stop
from svmplayground.svm.formulations.notation import Notation
from svmplayground.svm.insight.feature_maps import SQUARED_PRODUCT
from svmplayground.svm.kernels.typesetting import LATEX, plain_text, typeset
from svmplayground.ui.figures.marks import prompt
from svmplayground.ui.text import one_line
from svmplayground.work.insight.lift_maps import OWN, feature_map, features, own_terms
from svmplayground.work.insight.lifting import SURFACE, Lift

_LONGEST_LATEX = 200
KINDS = (
    (OWN, "Your map", "The terms that you typed, and the plane that the model on the canvas is."),
    ("bowl", "Bowl", "An exact map: each point rises by its squared length. A plane cuts out a circle."),
    ("squares", "Squares", "The exact map of the kernel (xᵀz)². A plane cuts out an ellipse or a hyperbola."),
    (SURFACE, "Surface f(x)", "For any kernel: the height is the model's f(x). This is no feature map."),
)
_FORMULAS = {
    "bowl": (
        r"\varphi(x)=(x_1,\ x_2,\ \|x\|^2)\qquad K(x,z)=x^\top z+\|x\|^2\|z\|^2",
        "phi of x is x1, x2 and the squared length of x",
    ),
    "squares": (
        r"\varphi(x)=(x_1^2,\ \sqrt{2}\,x_1x_2,\ x_2^2)\qquad K(x,z)=(x^\top z)^2",
        "phi of x is x1 squared, root 2 x1 x2, and x2 squared",
    ),
    SURFACE: (r"x\mapsto(x_1,\ x_2,\ f(x))", "the height is f of x"),
}


def offered(scene: Scene) -> list[str]:
    """The maps are there to part classes by a plane."""
    if not scene.params.task.has_classes:
        return [SURFACE]
    return [OWN] * bool(own_terms(scene)) + (
        ["bowl", "squares", SURFACE] if len(scene.view.axes) > 1 else ["bowl"]
    )


def formula(scene: Scene, kind: str) -> tuple[str, str]:
    """As LaTeX, and as spoken."""
    if kind == OWN:
        terms = r",\ ".join(typeset(term, LATEX) for term in own_terms(scene))
        short = rf"\varphi(x)=({terms})\qquad " * (len(terms) < _LONGEST_LATEX)
        return rf"{short}K(x,z)=\varphi(x)^\top\varphi(z)", "phi of x is your own map"
    if len(scene.view.axes) == 1:
        return r"\varphi(x)=(x,\ x^2)\qquad K(x,z)=xz+x^2z^2", "phi of x is x and x squared"
    return _FORMULAS[kind]


def has_squares_kernel(scene: Scene) -> bool:
    return scene.params.make_kernel() == SQUARED_PRODUCT


def is_canvas_model(lift: Lift) -> bool:
    """Whether the canvas and the status line are about the same model as the lift."""
    scene = lift.scene
    joint = scene.params.scheme(len(scene.problem.classes)).is_joint
    same_kernel = lift.kind == OWN or (lift.kind == "squares" and has_squares_kernel(scene))
    return lift.kind == SURFACE or (same_kernel and not joint)


def axis_titles(lift: Lift, rise: float) -> tuple[str, str, str]:
    if lift.kind == OWN and rise > 0:
        first, *_, last = titles = [
            one_line(plain_text(term), 18) * (rise == 1) for term in own_terms(lift.scene)
        ]
        return first, titles[1], last
    if lift.is_flat:
        return "x", "", "x²" * (rise == 1)
    across, back = ("x₁", "x₂") if lift.scene.view.axes[0] < lift.scene.view.axes[1] else ("x₂", "x₁")
    if rise == 1 and lift.kind == "squares":
        return "x₁²", "x₂²", "√2 x₁x₂"
    if rise > 0 and lift.kind == "squares":
        return "", "", ""
    return across, back, "" if rise < 1 else "f(x)" if lift.kind == SURFACE else "‖x‖²"


def machine_name(lift: Lift) -> str:
    """Empty where there is only one."""
    if lift.model is None or len(lift.model.machines) == 1:
        return ""
    return one_line(lift.model.title_of(lift.model.machines[lift.machine]))


def caption(lift: Lift) -> str:
    drawn, total = len(lift.drawn), len(lift.members)
    parts = (
        "f(x), not φ(x)" if lift.kind == SURFACE else "",
        machine_name(lift),
        f"{drawn:,} of {total:,} points drawn" if drawn < total else "",
    )
    return " · ".join(filter(None, parts))


def legend(lift: Lift) -> str:
    """For the canvas."""
    name = f" for {machine_name(lift)}" if machine_name(lift) else ""
    if is_canvas_model(lift):
        return f"Purple: the cut at f = 0{name}"
    plane = "line" if lift.is_flat else "plane"
    return f"Purple: the {plane}'s cut{name}. All else: the {lift.scene.params.kernel_kind.title} model"


def plane_errors(lift: Lift) -> tuple[int, int]:
    """The training points on the wrong side, and how many there are in all."""
    trained = ~lift.scene.data.held_out
    return int(trained[lift.wrong].sum()), int(trained[lift.members].sum())


def summary(lift: Lift, notation: Notation) -> str:
    plane = "line" if lift.is_flat else "plane"
    if lift.model is None:
        return f"Training the {plane}…"
    own = lift.model.machines[lift.machine]
    if lift.kind == SURFACE:
        if not lift.levels:
            return "The sheet is the model's f(x), and each point stands at its target. This is no feature map φ."
        levels = "at 0" if len(lift.levels) == 1 else "at 0 (purple) and at ±1 (dashed)"
        return f"The model's f(x), cut {levels}. The height is not a feature map φ."
    if own.solution.stop is Stop.NOT_SEPARABLE:
        return f"No {plane} separates the lifted points. Try another map, or a soft margin."
    if own.solution.stop in (Stop.NO_MARGIN, Stop.NU_TOO_LARGE):
        step = "Raise" if own.solution.stop is Stop.NO_MARGIN else "Lower"
        return f"With this map no {plane} has a margin at this ν. {step} it, or try another map."
    if own.solution.stop is not Stop.CONVERGED:
        return f"The solver found no {plane} for this map. Standardise the columns, or lower C."
    if lift.f is None or own.w is None:
        return f"The best w is 0 here, so there is no {plane}: this map does not tell the classes apart."
    wrong, total = plane_errors(lift)
    params = lift.scene.params
    cost = notation.price(params.C) if params.nu is None else f"ν = {number(params.nu)}"
    noun = "training point" if lift.scene.data.held_out.any() else "point"
    whose = "" if is_canvas_model(lift) else " " + prompt("The status line is about the canvas's model.")
    b = number(own.bias, 3, 1e-12)
    return (
        f"{plane.title()} trained with this K and {cost}: w = {vector(own.w)}, b\u00a0=\u00a0{b}; "
        f"{wrong:,} of {counted(total, noun)} on the wrong side.{whose}"
    )


def pair_lines(lift: Lift, pair: tuple[int, ...]) -> tuple[str, str]:
    """The two points with their images, and the two ways to their kernel value."""
    scene = lift.scene
    points = features(scene, scene.data.X[np.ix_(pair, scene.view.axes)])
    scaled = "" if scene.encoder.scale == "none" else ", scaled"
    if lift.kind == SURFACE:
        assert lift.f is not None
        images = [
            f"f({name}) = {number(lift.f[row], 3, 1e-12 * bool(lift.levels))}"
            for name, row in zip("xz", pair, strict=False)
        ]
        comparison = ""
    else:
        (x, z), (phi, kernel) = points, feature_map(scene, lift.kind)
        images = [f"φ({name}) = {vector(image)}" for name, image in zip("xz", phi(points), strict=True)]
        noise = 1e-14 * float(np.abs(phi(x)) @ np.abs(phi(z)))
        product, direct = (number(value, 5, noise) for value in (float(phi(x) @ phi(z)), kernel(x, z)))
        comparison = f"φ(x)ᵀφ(z) = {product}     K(x, z) = {direct}"
    lines = (
        f"{name} = {vector(point)}{scaled}   →   {image}"
        for name, point, image in zip("xz", points, images, strict=False)
    )
    return "\n".join(lines), comparison
