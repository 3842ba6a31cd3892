"""The settings of the fit, and stopping it."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from svmplayground.svm.formulations import LOSSES
from svmplayground.svm.kernels import KERNELS
from svmplayground.svm.models.multiclass import SCHEMES
from svmplayground.ui import vocabulary
from svmplayground.ui.dialogs import pop_up
from svmplayground.ui.menus.builder import MenuBuilder
from svmplayground.ui.panels.class_weights import ask_class_weights
from svmplayground.ui.panels.other_settings import OtherSettingsDialog
from svmplayground.ui.panels.own_kernel import OWN_KINDS, choose_kernel
from svmplayground.ui.store import Store
from svmplayground.ui.tasks import OFFERS, choose_task, offer_of

_STEP = 10**0.5


def fill(
    menu: MenuBuilder, store: Store, toggle_hard_margin: Callable[[], None], stop: Callable[[], None]
) -> None:
    tasks = {name: offer.title for name, offer in OFFERS.items()}
    menu.submenu("Task").add_choices(
        "task", tasks, lambda: offer_of(store.scene.params), partial(choose_task, store)
    )
    kernels = {name: kind.title for name, kind in KERNELS.items()}
    kernels |= {name: f"Own {own.caption}" for name, own in OWN_KINDS.items()}
    menu.submenu("Kernel").add_choices(
        "kernel", kernels, partial(_get, store, "kernel"), partial(choose_kernel, store)
    )
    for title, setting, captions in (
        ("Loss", "loss", {name: loss.loss_name.title() for name, loss in LOSSES.items()}),
        ("Multiclass", "multiclass", {name: scheme.title for name, scheme in SCHEMES.items()}),
        ("Scaling", "scale", vocabulary.SCALES),
    ):
        _add_choices(menu.submenu(title, partial(_applies, store, setting)), store, setting, captions)
    weights = menu.submenu("Class Weights", partial(_applies, store, "class_weight"))
    _add_choices(weights, store, "class_weight", vocabulary.CLASS_WEIGHTS)
    weights.add(
        "class_weight-named",
        "By Class…",
        partial(ask_class_weights, menu.owner, store),
        checked=lambda: not isinstance(store.scene.params.class_weight, str),
    )

    menu.add("other-settings", "Other Settings…", lambda: pop_up(OtherSettingsDialog(menu.owner, store)))

    def next_kernel() -> None:
        following = dict(pairwise(KERNELS))
        store.set_params(kernel=following.get(store.scene.params.kernel, next(iter(KERNELS))))

    def is_hard() -> bool:
        return store.scene.params.hard_margin

    def has_gamma() -> bool:
        return "gamma" in store.scene.params.kernel_kind.parameter_names()

    menu.separate()
    menu.add("next-kernel", "Next Kernel", next_kernel, "K")
    menu.add("raise-C", "Raise C", partial(_step, store, "C", _STEP), "C", enabled=lambda: not is_hard())
    menu.add(
        "lower-C", "Lower C", partial(_step, store, "C", 1 / _STEP), "Shift+C", enabled=lambda: not is_hard()
    )
    menu.add("hard-margin", "Hard Margin", toggle_hard_margin, "I", checked=is_hard)
    menu.add("raise-gamma", "Raise γ", partial(_step, store, "gamma", _STEP), "G", enabled=has_gamma)
    menu.add(
        "lower-gamma", "Lower γ", partial(_step, store, "gamma", 1 / _STEP), "Shift+G", enabled=has_gamma
    )
    menu.add(
        "auto-gamma", "Set γ from the Variance", partial(_set, store, "gamma", "variance"), enabled=has_gamma
    )
    menu.separate()
    menu.add("next-machine", "Show Next Machine", partial(_next_machine, store), "M")
    menu.add("stop", "Stop", stop, "Ctrl+.", enabled=lambda: store.can_stop)
    has_C = partial(_applies, store, "C")
    menu.only_where(has_C, "raise-C", "lower-C")
    menu.only_where(lambda: has_C() and store.scene.params.task.has_classes, "hard-margin")
    menu.only_where(partial(_applies, store, "multiclass"), "next-machine")


def _applies(store: Store, setting: str) -> bool:
    return setting not in store.scene.params.idle()


def _add_choices(menu: MenuBuilder, store: Store, setting: str, captions: dict[str, str]) -> None:
    menu.add_choices(setting, captions, partial(_get, store, setting), partial(_set, store, setting))


def _get(store: Store, setting: str) -> object:
    return getattr(store.scene.params, setting)


def _set(store: Store, setting: str, value: object) -> None:
    store.set_params(**{setting: value})


def _step(store: Store, setting: str, factor: float) -> None:
    _set(store, setting, float(f"{getattr(store.scene.params, setting) * factor:.2g}"))


def _next_machine(store: Store) -> None:
    if store.fit and (count := len(store.fit.model.machines)) > 1:
        following = 0 if store.display.machine is None else store.display.machine + 1
        store.show(machine=following if following < count else None)
