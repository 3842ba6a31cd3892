"""Why a classifier gives every point one class, or all but overlooks a rare one."""

from collections.abc import Sequence

import numpy as np

from svmplayground.arrays import Floats, Ints
from svmplayground.notes import Note, Remedy
from svmplayground.svm.base.outcome import Pause
from svmplayground.svm.evaluation.metrics import area_under_roc
from svmplayground.svm.evaluation.remedies import BALANCE, USE_RBF, raised_c
from svmplayground.svm.models.model import Machine, Model
from svmplayground.svm.models.params import Params
from svmplayground.svm.solvers.separability import contradictions

ONE_SIDED = {"flat", "one_class_takes_all", "rare_class"}  # the kinds of finding made here

_HELD_BACK = 0.1
_RARE_RATIO, _FEWEST_RARE = 4, 5  # a rare class is outnumbered so many times, and is more than a stray click
_OVERLOOKED = 1 / 3  # the recall under which it is overlooked
_TO_ONE_SIDE = 0.7  # the AUC along the line between the means
_SAMPLE = 500


def rare_classes(sizes: Ints) -> list[int]:
    """The largest first."""
    rare = np.flatnonzero((sizes >= _FEWEST_RARE) & (sizes * _RARE_RATIO <= sizes.max(initial=0)))
    return sorted(rare.tolist(), key=lambda own: -sizes[own])


def may_balance(params: Params) -> bool:
    """Whether to suggest balanced weights. Not where the user has already said what each class is worth."""
    return params.class_weight == "none" and not params.hard_margin and not params.threshold


def overlooked(subject: str, classes: Sequence[str], found: Ints, sizes: Ints) -> list[Note]:
    """One finding at most. `found` counts each class's rows that are predicted right."""
    return [
        Note(
            "rare_class",
            f"{subject} {f'only {found[own]:,}' if found[own] else 'none'} of the {sizes[own]:,} rows of "
            f"“{classes[own]}”: a class so rare counts for little without balanced class weights.",
            BALANCE,
        )
        for own in rare_classes(sizes)
        if found[own] < _OVERLOOKED * sizes[own]
    ][:1]


def one_sided(model: Model, X: Floats, y: Ints, predicted: Ints | None, pause: Pause) -> Note | None:
    sizes = np.bincount(y, minlength=len(model.classes))
    rare = rare_classes(sizes) if may_balance(model.params) and model.weight_name is None else []
    balance = BALANCE if rare and _could_be_found(model, X, y, rare[0]) else None
    if flat := _flat(model, X, y, balance, pause):
        return flat
    if predicted is None:
        first = model.predict(X[:: len(X) // 64 + 1], pause)
        predicted = model.predict(X, pause) if rare or (first == first[0]).all() else first
    if model.params.hard_margin or not model.kernel.keeps_dual_convex:
        return None
    if (predicted == predicted[0]).all():
        return _one_class_takes_all(model, model.classes[predicted[0]], balance)
    if not rare:
        return None
    found = np.bincount(y[predicted == y], minlength=len(sizes))
    return next(iter(overlooked("The model finds", model.classes, found, sizes)), None)


def _could_be_found(model: Model, X: Floats, y: Ints, own: int) -> bool:
    """A weak kernel can find a class that lies to one side, but no weights help it with one in the middle."""
    if model.kernel.is_radial:
        return True
    sides = [np.flatnonzero(y == own), np.flatnonzero(y != own)]
    rows = np.concatenate([side[:: len(side) // _SAMPLE + 1] for side in sides])
    points, is_own = model.encoder.apply(X[rows]), y[rows] == own
    with np.errstate(over="ignore", invalid="ignore"):
        along = points @ (points[is_own].mean(axis=0) - points[~is_own].mean(axis=0))
    return (area_under_roc(is_own, along) or 0.0) > _TO_ONE_SIDE


def _flat(model: Model, X: Floats, y: Ints, balance: Remedy | None, pause: Pause) -> Note | None:
    machine = next((machine for machine in model.machines if model.is_flat(machine)), None)
    if machine is None or model.scheme.is_joint:
        return None
    where = "" if model.scheme.is_single else f" for {model.title_of(machine)}"
    if balance and model.scheme.is_single and not model.kernel.is_radial:
        sentence = "w = 0: one class is so rare that giving it up costs less than any boundary."
        return Note("flat", sentence, balance)
    sentence = (
        f"w = 0{where}: with this kernel no boundary does better than none, so f is the same everywhere."
    )
    beyond_rbf = model.kernel.is_radial or len(contradictions(X, y, pause)) == len(X)
    return Note("flat", sentence, None if beyond_rbf else USE_RBF)


def _one_class_takes_all(model: Model, winner: str, balance: Remedy | None) -> Note:
    kind, outcome = "one_class_takes_all", f"every point is predicted as {winner}."
    if threshold := model.output.threshold:
        return Note(
            kind, f"With the threshold at {threshold:g}, {outcome}", Remedy("Put it at 0", {"threshold": 0.0})
        )
    if balance:
        cause = "The classes are so lopsided that without balanced class weights"
        return Note(kind, f"{cause} {outcome}", balance)
    if not model.params.formulation.has_C:
        return Note(kind, f"At ν = {model.params.nu:g}, {outcome}")
    if not model.kernel.is_radial and not any(_is_held_back_by_c(model, each) for each in model.machines):
        sentence = f"With this kernel a boundary among the points costs more than it saves, so {outcome}"
        return Note(kind, sentence, USE_RBF)
    weighted = ", times the weights," * model.params.gives_own_prices(model.weight_name is not None)
    cause = f"C = {model.params.C:.3g}{weighted} makes errors so cheap that the widest margin wins"
    return Note(kind, f"{cause}, and {outcome}", raised_c(model))


def _is_held_back_by_c(model: Model, machine: Machine) -> bool:
    """Where a kernel is too weak the hinge gives w = 0, but the squared hinge a short w that no C lengthens.

    Without ½‖w‖², a Newton step would lengthen w by the fraction ‖w‖² over the loss's curvature along w.
    """
    subproblem, solution = machine.subproblem, machine.solution
    if subproblem is None or solution.f is None or model.scheme.is_joint:
        return True
    ridge = model.params.formulation.dual(subproblem.sign, subproblem.price).ridge[solution.support]
    if not ridge.any():
        return True
    f, stiffness = solution.f[solution.support], ridge.min() / ridge
    curvature = stiffness @ (f - np.average(f, weights=stiffness)) ** 2
    return bool((solution.norm_squared or 0.0) * ridge.min() >= _HELD_BACK * curvature)
