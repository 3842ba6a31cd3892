"""The kernel with its formula and parameters, C or ν, ε, the loss, and the multiclass mode."""

import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from svmplayground.phrases import number
from svmplayground.svm.formulations import LOSSES
from svmplayground.svm.formulations.regression import deviation_of
from svmplayground.svm.insight.inspection import shares
from svmplayground.svm.kernels import KERNELS
from svmplayground.svm.kernels.standard import sigma_of
from svmplayground.svm.models.multiclass import SCHEMES
from svmplayground.svm.models.params import Params
from svmplayground.ui import vocabulary
from svmplayground.ui.panels.own_details import typeset_kernel
from svmplayground.ui.panels.own_kernel import OWN_KINDS, OwnKernel, choose_kernel
from svmplayground.ui.store import Store
from svmplayground.ui.views.notation import width
from svmplayground.ui.widgets.basics import Choice, button, column, holding, label, row
from svmplayground.ui.widgets.number_slider import NumberSlider
from svmplayground.ui.widgets.segments import Segments

_OWN = "own"
_ABOUT = {
    "C": "The price of a point inside the margin, or outside the tube. A small C allows errors; a large C avoids them.",
    "nu": "At most this share of the points are margin errors or outliers, and at least this share support vectors.",
    "epsilon": "Half the tube's width, in the target's units. Errors up to ε are free. You can drag the tube's edge.",
    "gamma": "How quickly a point's influence fades with distance. A large γ, or a small σ, gives a wigglier boundary.",
    "degree": "The degree p of the polynomial: the higher, the more the boundary can bend.",
    "coef0": "The constant c₀ inside the kernel. In a polynomial it weighs the lower powers; at 0 they vanish.",
}


class ModelPanel(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._shown: tuple[object, ...] = ()
        self._soft_C = 1.0
        self._allowed: frozenset[str] | None = None
        kernels = [(name, kind.title, kind.summary) for name, kind in KERNELS.items()]
        kernels.append((_OWN, "Own", "Type a kernel K(x, z) or a feature map φ(x) of your own."))
        self.kernel = Segments(kernels, self._choose_kernel, most_in_a_row=5)
        self.kernel.setObjectName("tight")
        self.own = OwnKernel(store)
        losses = [(name, f"{loss.title}, ξ{loss.exponent}", loss.summary) for name, loss in LOSSES.items()]
        self.loss = Segments(losses, lambda name: store.set_params(loss=name))
        self._offers_loss = False  # from when another than the default is first in force
        self.formula = QLabel(textFormat=Qt.TextFormat.RichText, alignment=Qt.AlignmentFlag.AlignCenter)
        self.formula.setProperty("role", "large")
        self.C = NumberSlider("C", _ABOUT["C"], self._set_C, 1e-3, 1e6, logarithmic=True, steps=180)
        self.nu = NumberSlider("ν", _ABOUT["nu"], lambda v, g: store.set_params(g, nu=v), 0.01, 1, steps=99)
        self.nu_note = label(role="note")
        self.nu_note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.epsilon = NumberSlider(
            "ε", _ABOUT["epsilon"], lambda v, g: store.set_params(g, epsilon=v), 1e-3, 10, True, 160
        )
        self.gamma = NumberSlider(
            "γ", _ABOUT["gamma"], self._set_gamma, 1e-3, 1e3, logarithmic=True, steps=180
        )
        self.degree = NumberSlider(
            "Degree", _ABOUT["degree"], lambda v, g: store.set_params(g, degree=v), 1, 10, steps=9
        )
        self.coef0 = NumberSlider(
            "c₀", _ABOUT["coef0"], lambda v, g: store.set_params(g, coef0=v), -5, 5, steps=100
        )
        self.hard = button("Hard", vocabulary.HARD_MARGIN, self.toggle_hard_margin)
        self.hard.setAccessibleName("Hard margin")
        self.hard.setCheckable(True)
        self.auto = button("Auto", vocabulary.AUTO_GAMMA, lambda: store.set_params(gamma="variance"))
        self.mode = Choice(
            "Multiclass mode",
            vocabulary.ABOUT_MULTICLASS,
            lambda m: store.set_params(multiclass=m),
            [(name, scheme.title) for name, scheme in SCHEMES.items()],
        )
        self.machine = Choice(
            "Machine shown", vocabulary.ABOUT_MACHINE, lambda index: store.show(machine=index)
        )
        self._multiclass = holding(
            column(label("Several classes", "note"), row(self.mode, self.machine), spacing=2)
        )

        self.names = {
            name: label(text, wrap=False)
            for name, text in zip(_ABOUT, ("C", "ν", "ε", "γ", "p", "c₀"), strict=True)
        }
        self._rows: dict[str, list[QWidget]] = {
            "C": [self.names["C"], self.C, self.hard],
            "nu": [self.names["nu"], self.nu],
            "epsilon": [self.names["epsilon"], self.epsilon],
            "gamma": [self.names["gamma"], self.gamma, self.auto],
            "degree": [self.names["degree"], self.degree],
            "coef0": [self.names["coef0"], self.coef0],
        }
        grid = QGridLayout()
        grid.setHorizontalSpacing(6)
        grid.setVerticalSpacing(4)
        for line, widgets in enumerate(self._rows.values()):
            for place, widget in enumerate(widgets):
                grid.addWidget(widget, line, place)
        self._rows["kernel"], self._rows["multiclass"] = [self.kernel], [self._multiclass]
        self._rows["loss"] = [self.loss]
        self._rows["nu"].append(self.nu_note)
        self.setLayout(
            column(self.kernel, self.formula, self.own, grid, self.nu_note, self.loss, self._multiclass)
        )
        for signal in (store.scene_changed, store.display_changed, store.fit_changed):
            signal.connect(self._refresh)
        self._refresh()

    def toggle_hard_margin(self) -> None:
        self._store.set_params(C=self._soft_C if self._store.scene.params.hard_margin else math.inf)

    def _choose_kernel(self, name: str) -> None:
        choose_kernel(self._store, self.own.kinds.value if name == _OWN else name)

    def show_only(self, controls: frozenset[str] | None) -> None:
        """Some of kernel, C, nu, epsilon, loss, gamma, degree, coef0 and multiclass; None for all."""
        self._allowed = controls
        self._refresh()

    @property
    def _as_sigma(self) -> bool:
        return self._store.display.shows_sigma(self._store.scene.params)

    def _set_C(self, value: float, gesture: object) -> None:
        self._store.set_params(gesture, C=value / self._store.display.notation.factor)

    def _set_gamma(self, value: float, gesture: object) -> None:
        if self._as_sigma and not 1e-150 < value < 1e150:
            self._store.notice.emit("σ must be a positive number.")
        else:
            self._store.set_params(gesture, gamma=0.5 / value**2 if self._as_sigma else value)

    def _refresh(self) -> None:
        self.own.refresh()
        store = self._store
        scene, display, params = store.scene, store.display, store.scene.params
        titles = store.fit.machine_titles if store.fit else ()
        many = len(scene.problem.classes) > 2
        self.nu_note.setText(nu_note(store))
        shown = (
            params,
            scene.auto_gamma,
            scene.document,
            scene.encoder,
            display,
            titles,
            many,
            self._allowed,
        )
        if shown == self._shown:
            return
        self._shown = shown
        is_own = params.kernel in OWN_KINDS
        self.kernel.set_value(_OWN if is_own else params.kernel)
        self.own.setVisible(is_own)
        of_the_kernel = {"kernel", *params.kernel_kind.parameter_names()}
        self.formula.setVisible(not is_own and (self._allowed is None or bool(self._allowed & of_the_kernel)))
        formula = "" if is_own else typeset_kernel(display, params)
        self.formula.setText(f"<span style='font-family: serif'>{formula}</span>")
        self.formula.setFixedHeight(round(28 * display.theme.scale))
        self._soft_C = self._soft_C if params.hard_margin else params.C
        self.hard.setChecked(params.hard_margin)
        self.names["coef0"].setText(display.notation.parameter("coef0", params.kernel))
        self._fit_ranges_to_the_target()
        self.nu.set_value(params.nu or 1.0)
        self.nu_note.setMinimumHeight(2 * self.nu_note.fontMetrics().lineSpacing())  # so that nothing jumps
        self.C.set_value(display.notation.factor * params.C)
        self.loss.set_value(params.loss)
        self.loss.setEnabled(not params.hard_margin)
        self._offers_loss |= params.loss != Params.loss
        self._refresh_gamma()
        self.degree.set_value(params.degree)
        self.coef0.set_value(params.offset)
        self.mode.set_value(params.multiclass)
        self.machine.set_options([(None, "All machines"), *enumerate(titles)])
        self.machine.set_value(display.machine)

        in_use = {
            "kernel",
            "C",
            "epsilon",
            *params.kernel_kind.parameter_names(),
            *(["multiclass"] if many else []),
        }
        if self._offers_loss or self._allowed is not None:
            in_use.add("loss")
        if params.nu is not None:
            in_use.add("nu")
        in_use -= params.idle()
        visible = in_use if self._allowed is None else in_use & self._allowed
        for name, widgets in self._rows.items():
            for widget in widgets:
                widget.setVisible(name in visible and (params.task.has_classes or widget is not self.hard))

    def _fit_ranges_to_the_target(self) -> None:
        scene, unit = self._store.scene, 1.0
        if scene.target is not None:
            unit = 10.0 ** round(math.log10(deviation_of(scene.problem.y)))
            self.epsilon.set_range(unit / 1e3, unit * 10)
            self.epsilon.set_value(scene.problem.epsilon)
        self.C.set_range(unit / 1e3, unit * 1e6)

    def _refresh_gamma(self) -> None:
        scene, gamma = self._store.scene, float(self._store.scene.params.gamma)
        if not self.gamma.slider.isSliderDown():
            # The slider covers six powers of ten around what suits the data's units.
            natural = 10.0 ** round(math.log10(scene.natural_gamma()))
            ends = [natural / 1e3, natural * 1e3]
            self.gamma.set_range(*sorted(map(sigma_of, ends) if self._as_sigma else ends))
        self.names["gamma"].setText(width(scene.params, self._store.display)[0])
        self.gamma.set_value(sigma_of(gamma) if self._as_sigma else gamma)


def nu_note(store: Store) -> str:
    fit, display = store.fit, store.display
    if fit is None or "nu" in fit.model.params.idle() or fit.model.params.nu is None:
        return ""
    if not fit.converged or store.hides_model:
        return ""
    model, chosen = fit.model, fit.machine_index(display.machine)
    machines = model.machines if chosen is None else model.machines[chosen : chosen + 1]
    errors, nu_n, support = (number(count, 4) for count in shares(model, machines))
    kind = "margin error" if model.params.task.has_classes else "outlier"
    promise = f"{errors} {kind}{'s' * (errors != '1')} ≤ νn = {nu_n} ≤ {support} SVs"
    remarks = ["Counted by weight."] * fit.scene.problem.own_prices
    if model.params.task.has_classes:
        prices = [display.notation.factor * machine.solution.price_factor for machine in machines]
        low, high = number(min(prices)), number(max(prices))
        same = f"The same machine as C = {low}."
        remarks.append(f"Over all machines; C = {low} to {high}." if chosen is None else same)
    return f"{promise}\n{' '.join(remarks)}".strip()
