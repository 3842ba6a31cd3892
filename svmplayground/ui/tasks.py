"""What the task control offers, and what choosing does. To the user, ν is a way to classify."""

from typing import NamedTuple

from svmplayground.errors import InputError
from svmplayground.scene.scene import Scene
from svmplayground.scene.task import with_task
from svmplayground.scene.view import DISCRIMINANT, PRINCIPAL
from svmplayground.svm.formulations.nu import largest_nu
from svmplayground.svm.models.multiclass import SCHEMES
from svmplayground.svm.models.params import Params
from svmplayground.svm.models.tasks import CLASSIFY, TASKS, Task
from svmplayground.ui.store import Store

NU = "nu"
_FIRST_NU = 0.3


class Offer(NamedTuple):
    title: str
    noun: str  # within a sentence
    summary: str
    task: Task


def _offer(task: Task) -> Offer:
    return Offer(task.title, task.noun, task.summary, task)


OFFERS = {
    CLASSIFY.name: _offer(CLASSIFY),
    NU: Offer(
        "Classify with ν",
        "classification with ν",
        "the same, with a share of errors in place of C.",
        CLASSIFY,
    ),
} | {name: _offer(task) for name, task in TASKS.items()}
ABOUT_TASK = " ".join(f"{offer.title}: {offer.summary}" for offer in OFFERS.values())


def offer_of(params: Params) -> str:
    return NU if params.task.has_classes and params.nu is not None else params.task.name


def choose_task(store: Store, offer: str) -> None:
    """One step to undo."""
    before = store.scene
    if offer == offer_of(before.params):
        return
    try:
        scene = with_task(before, OFFERS[offer].task)
        if scene.params.task.has_classes:
            scene = _with_nu(scene) if offer == NU else scene.with_params(nu=None)
        elif scene.view.projection == DISCRIMINANT:
            scene = scene.with_view(projection=PRINCIPAL)
    except InputError as error:
        store.notice.emit(str(error))
        return
    (store.apply if scene.document is before.document else store.carry_on_with)(scene, "Change Task")


def _with_nu(scene: Scene) -> Scene:
    """One that the classes' sizes allow. The joint machine has no ν."""
    params = scene.params
    mode = Params.multiclass if SCHEMES[params.multiclass].is_joint else params.multiclass
    scene = scene.with_params(nu=_FIRST_NU, multiclass=mode)
    largest = min(map(largest_nu, scene.problem.subproblems())) if scene.problem.is_solvable else 1.0
    return scene if largest >= _FIRST_NU else scene.with_params(nu=float(f"{0.8 * largest:.2g}") or _FIRST_NU)
