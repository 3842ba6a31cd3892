"""Captions and explanations that both the panels and the menus use."""

KERNELS = {
    "linear": ("Linear", "The plain inner product: the boundary is a straight line."),
    "poly": ("Poly", "Products of up to p coordinates: the boundary is a polynomial curve."),
    "rbf": ("RBF", "A bell around each support vector: the boundary can take any shape."),
    "sigmoid": ("Sigmoid", "A neuron's tanh. In general it is no inner product, so ‖w‖ may have no meaning."),
}
MULTICLASS = {"ovo": "One vs one", "ovr": "One vs rest", "joint": "Joint"}
SCALES = {"none": "None", "standard": "Standardise", "minmax": "To −1 … 1"}
CLASS_WEIGHTS = {"none": "Equal", "balanced": "Balanced"}

HARD_MARGIN = (
    "A hard margin, C = ∞: no point may be inside it. It exists only if the classes can be separated."
)
AUTO_GAMMA = "Set γ to 1 / the sum of the columns' variances. It then stays put while you edit points."
ABOUT_MULTICLASS = (
    "One vs one: a machine for each pair of classes, and they vote. One vs rest: a machine for each class, "
    "and the largest f wins. Joint: one objective for all classes."
)
ABOUT_MACHINE = "Show one machine alone, with its margins and support vectors."
ABOUT_SCALING = (
    "Puts the columns on one scale before the kernel sees them; the axes keep your units. "
    "It is fitted when you choose it, and held while you edit points."
)
ABOUT_WEIGHTS = "Balanced makes an error on a small class cost more, so that each class counts the same."
