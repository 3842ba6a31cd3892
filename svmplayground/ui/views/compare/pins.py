"""The models that can be compared, and the words for them."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

from svmplayground.phrases import counted, number
from svmplayground.scene.scene import Scene
from svmplayground.svm.base.outcome import Stop
from svmplayground.svm.evaluation.metrics import R2
from svmplayground.svm.formulations import LOSSES
from svmplayground.svm.formulations.nu import largest_nu
from svmplayground.svm.kernels import KERNELS
from svmplayground.svm.models.multiclass import SCHEMES
from svmplayground.svm.models.params import Params
from svmplayground.svm.models.tasks import CLASSIFY
from svmplayground.ui import vocabulary
from svmplayground.ui.store import Display, Store
from svmplayground.ui.tasks import choose_task
from svmplayground.ui.text import one_line, percent, score_text
from svmplayground.ui.views.base import Obstacle, open_example
from svmplayground.ui.views.notation import width
from svmplayground.work.fit import Fit

Pin = dict[str, Any]  # the settings that a model holds on to; the others follow the scene

LOGISTIC: Pin = {"loss": "logistic"}  # no setting: it is trained for comparison only

LOSS_PINS: list[Pin] = [*({"loss": loss} for loss in LOSSES), LOGISTIC]
MOST_PRESETS = max(len(KERNELS), len(LOSS_PINS), len(SCHEMES))
_FAILURES = {
    Stop.NOT_SEPARABLE: "Not separable",
    Stop.NU_TOO_LARGE: "ν is too large",
    Stop.NO_MARGIN: "No margin: ρ = 0",
}


def presets(page: str, scene: Scene, display: Display) -> list[Pin]:
    """Round values in the task's own scale, so that an edit mostly leaves them as they are. Empty for pins."""
    params, problem = scene.params, scene.problem
    if page == "kernels":
        return [{"kernel": kernel} for kernel in KERNELS]
    if page == "modes":
        return [
            {"multiclass": name} for name, own in SCHEMES.items() if params.nu is None or not own.is_joint
        ]
    if page in ("losses", "pins"):
        return LOSS_PINS if page == "losses" else []
    if not params.formulation.has_C:
        largest = min(map(largest_nu, problem.subproblems())) if params.task.has_classes else 1.0
        return _rounded("nu", largest, params.task.compared_nus)
    unit = params.task.unit(problem.y)
    if page == "epsilon":
        return _rounded("epsilon", unit, (0.05, 0.3, 0.8))
    shown = _rounded("C", 10.0 ** round(math.log10(unit)), params.task.compared_Cs)
    return [{"C": pin["C"] / display.notation.factor} for pin in shown]  # round in the notation on screen


def _rounded(setting: str, unit: float, factors: tuple[float, ...]) -> list[Pin]:
    return [{setting: float(f"{unit * factor:.1g}")} for factor in factors]


def suits(page: str, params: Params) -> bool:
    """Whether the task has such a choice at all."""
    if page == "epsilon":
        return params.task.has_target
    return params.task.has_classes or page not in ("losses", "modes")


def nothing_to_compare(page: str, store: Store) -> Obstacle | None:
    """Why a preset's models would all be the same, or cannot be trained."""
    params, classes = store.scene.params, len(store.scene.problem.classes)
    if page == "epsilon" and not suits(page, params):
        return Obstacle(
            "Only a regression has a tube.", "Open a regression", partial(open_example, store, "curve")
        )
    if not suits(page, params):
        return Obstacle("These are ways to classify.", "Classify", partial(choose_task, store, CLASSIFY.name))
    if page == "modes" and classes < 3:
        sentence = "With two classes all three ways are the same machine."
        return Obstacle(sentence, "Open three classes", partial(open_example, store, "three-classes"))
    if page != "losses":
        return None
    if params.hard_margin:
        return Obstacle("A hard margin pays no loss.", "Soften it", partial(store.set_params, C=1.0))
    if params.nu is not None:
        return Obstacle("These losses are priced by C, not ν.", "Use C", partial(store.set_params, nu=None))
    if params.scheme(classes).is_joint:
        sentence = "Logistic regression has no joint machine here."
        return Obstacle(sentence, "Use one vs one", partial(store.set_params, multiclass="ovo"))
    return None


def pin_of(params: Params) -> Pin:
    """Every setting but the scaling, which belongs to the points that all the models share."""
    settings = params.in_use() | {"loss": params.loss}  # in_use() leaves the default loss unsaid
    return {name: value for name, value in settings.items() if name != "scale"}


def pinned(scene: Scene, pin: Pin) -> Scene:
    return replace(scene, params=replace(scene.params, **({} if pin is LOGISTIC else pin)))


def title(pin: Pin, scene: Scene, display: Display) -> str:
    if not pin:
        return "Current settings"
    if pin is LOGISTIC:
        return "Logistic regression"
    if set(pin) == {"loss"}:
        return LOSSES[pin["loss"]].loss_name.capitalize()
    phrases = _phrases(pinned(scene, pin), display, set(pin))
    return ", ".join(
        phrase.replace(" = ", "\u00a0=\u00a0") for phrase in phrases
    )  # it wraps between settings


def shared_settings(pin: Pin, scene: Scene, display: Display) -> str:
    """What a preset leaves to the panel."""
    return ", ".join(_phrases(scene, display, set(pin_of(scene.params)) - set(pin)))


def _phrases(scene: Scene, display: Display, names: set[str]) -> list[str]:
    params = scene.params
    own = {
        "gamma": " = ".join(width(params, display)),
        "degree": f"p = {params.degree}",
        "coef0": f"{display.notation.parameter('coef0', params.kernel)} = {number(params.offset)}",
    }
    phrases = {
        "kernel": one_line(getattr(params.kernel_kind, "text", params.kernel_kind.title), 40),
        "C": display.notation.price(params.C),
        "nu": f"ν = {number(params.nu or 0.0)}",
        "epsilon": f"ε = {number(scene.problem.epsilon)}" if params.task.has_target else "",
        "loss": vocabulary.unusual_loss(params),
        **{name: own[name] for name in params.kernel_kind.parameter_names()},
        "multiclass": SCHEMES[params.multiclass].title * (len(scene.data.class_names) > 2),
        "class_weight": vocabulary.class_weights(params),
    }
    names -= params.idle()
    return [phrase for name, phrase in phrases.items() if phrase and name in names]


def figures(fit: Fit | None, display: Display, is_hidden: bool) -> tuple[str, str]:
    """Two short lines: the machine, and how well it does."""
    if fit is None or fit.running:
        return "Solving…", ""
    if not fit.converged:
        return _FAILURES.get(fit.model.stop, "Not converged"), ""
    if is_hidden:
        return "The answer is hidden", ""
    model, chosen = fit.model, fit.machine_index(display.machine)
    if not model.has_margin:
        shape = "No support vectors: every point pulls"
    elif chosen is None:
        machines = "one problem" if model.scheme.is_joint else counted(len(model.machines), "machine")
        shape = f"{counted(len(model.support), 'support vector')} · {machines}"
    else:
        machine = model.machines[chosen]
        shape = counted(len(machine.support), "support vector")
        if (margin := model.margin(machine)) is not None:
            shape += f" · margin {number(margin)}"
        if not model.scheme.is_single:
            shape = f"{one_line(fit.machine_titles[chosen])}: {shape}"
    if estimates := fit.estimates(False):
        parts = (("training R²", estimates), ("test", fit.estimates(True)))
        return shape, " · ".join(f"{name} {score_text(R2, said.r2)}" for name, said in parts if said)
    if fit.f is not None:
        return shape, f"{counted(len(fit.outlier_ids()), 'outlier')} of {len(fit.f):,}"
    scores = (("training accuracy", fit.score(False)), ("test", fit.score(True)))
    return shape, " · ".join(f"{name} {percent(*score)}" for name, score in scores if score)
