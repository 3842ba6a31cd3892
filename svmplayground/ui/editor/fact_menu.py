"""The live facts as a menu, each with its meaning and its present value."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from svmplayground.lessons.lesson import VIEW_PREFIX
from svmplayground.lessons.wording import Facts, Value, spelt
from svmplayground.ui.text import caption, one_line

_MEANINGS = {
    "The solution": {
        "margin": "Width of the margin",
        "w": "w",
        "b": "b",
        "norm_w": "‖w‖",
        "errors": "Misclassified points",
        "support_vectors": "Support vectors",
        "free_vectors": "Free support vectors",
        "bounded_vectors": "Support vectors at the bound",
        "primal": "Primal objective",
        "dual": "Dual objective",
        "boundary_change": "Change in f during the step",
        "status": "Status of the solver",
        "machines": "Machines",
        "machine": "Machine shown",
    },
    "The points": {
        "points": "Points",
        "classes": "Classes",
        "points_added": "Points added",
        "points_deleted": "Points deleted",
        "points_moved": "Points moved",
        "support_changed": "Support vectors moved or deleted",
    },
    "The selected point": {
        "selected_alpha": "Its multiplier",
        "selected_yf": "Its y·f",
        "selected_slack": "Its slack",
        "selected_case": "Its KKT case",
    },
    "The settings": {
        "C": "C",
        "kernel": "Kernel",
        "gamma": "γ",
        "sigma": "σ",
        "degree": "Degree",
        "coef0": "Kernel's constant",
        "loss": "Loss",
        "multiclass": "Multiclass scheme",
        "proved": "Kernel is proved to be Mercer",
        "indefinite": "Kernel is found indefinite",
        "terms": "Dimension of the feature space",
        "with_half": "Notation has the ½",
    },
}
_OF_THE_VIEW, _OTHERS = "The open view", "Others"
_GROUPS = {name: group for group, meanings in _MEANINGS.items() for name in meanings}


def meaning(name: str) -> str:
    plain = name.removeprefix(VIEW_PREFIX).replace("_", " ")
    return _MEANINGS[_GROUPS[name]][name] if name in _GROUPS else plain[:1].upper() + plain[1:]


def list_facts(menu: QMenu, facts: Facts, choose: Callable[[str, Value], object]) -> None:
    """The solution's come first, and the rest lie in submenus."""
    menus = {next(iter(_MEANINGS)): menu}
    for name in dict.fromkeys([*_GROUPS, *facts]):
        if name in facts:
            group = _GROUPS.get(name, _OF_THE_VIEW if name.startswith(VIEW_PREFIX) else _OTHERS)
            if group not in menus:
                menus[group] = menu.addMenu(group)
            text = f"{meaning(name)}\t{caption(one_line(spelt(facts[name]), 30))}"
            menus[group].addAction(text, partial(choose, name, facts[name])).setToolTip(name)
