"""What stands beside a typed formula: Mercer's verdict on a kernel, and a map's usual terms and its w."""

import html
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QLabel

from svmplayground.phrases import number
from svmplayground.svm.insight.gram import Gram
from svmplayground.svm.kernels.parsing import parse_map
from svmplayground.svm.kernels.typed import TYPED, FeatureMap, usual_terms
from svmplayground.svm.kernels.typesetting import RICH_TEXT, plain_text
from svmplayground.svm.models.params import Params
from svmplayground.ui.background import Background
from svmplayground.ui.store import Display, Store
from svmplayground.ui.text import weighted_sum
from svmplayground.ui.widgets.basics import button, explained, holding, row, set_role
from svmplayground.ui.widgets.fitted_text import FittedText
from svmplayground.work.fit import Fit
from svmplayground.work.insight.influence import gram_of

_ABOUT_MERCER = (
    "K is an inner product exactly when no points give its Gram matrix a negative eigenvalue. Sums, products, whole "
    "powers and exp of kernels are proved to be kernels. Points can only disprove it: see the Kernel view."
)


def typeset_kernel(display: Display, params: Params) -> str:
    z = "z" if params.kernel in TYPED else display.notation.z  # a typed kernel is shown as it was typed
    return f"<i>K</i>(<i>x</i>, <i>{z}</i>) = {display.typeset_kernel(params, RICH_TEXT, 'x', z)}"


class Verdict(QLabel):
    def __init__(self, store: Store) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        explained(self, "Verdict on Mercer's condition", _ABOUT_MERCER)
        self._store = store
        self._judged: Fit | None = None
        self._background = Background("mercer", self)

    def refresh(self) -> None:
        kernel, fit = self._store.scene.params.make_kernel(), self._store.fit
        if kernel.is_mercer:
            self._say("Mercer: proved, for any points", "proved")
        elif fit is None or fit.model.kernel != kernel:
            self._say("Mercer: not proved", "")
        elif fit is not self._judged and not fit.running:
            self._judged = fit
            self._background.run(
                lambda _: gram_of(fit.scene), partial(self._judge, fit), cancel_running=False
            )
        if kernel.is_mercer or fit is None or fit.model.kernel != kernel:
            self._judged = None

    def _judge(self, fit: Fit, gram: Gram) -> None:
        if fit.model.kernel != self._store.scene.params.make_kernel():
            return
        if gram.negatives:
            self._say(f"Mercer: disproved here (eigenvalue {number(gram.eigenvalues[-1], 2)})", "warning")
        elif fit.model.indefinite:
            self._say("Mercer: disproved on these points", "warning")
        else:
            self._say("Mercer: not proved, nor disproved here", "")

    def _say(self, text: str, role: str) -> None:
        self.setText(text)
        set_role(self, role)


class MapDetails(QObject):
    def __init__(self, store: Store, replace_text: Callable[[str], None]) -> None:
        super().__init__()
        self._store, self._replace_text = store, replace_text
        self._shown: tuple[object, ...] = ()
        self.buttons = {}
        for text in sorted({*usual_terms(1), *usual_terms(2)}, key=[*usual_terms(2), *usual_terms(1)].index):
            caption = plain_text(parse_map(text).terms[0])
            self.buttons[text] = button(
                caption, f"Put {text} in the map, or take it out.", partial(self._tick, text)
            )
            self.buttons[text].setCheckable(True)
        self.ticks = holding(row(*self.buttons.values(), spacing=3))
        self.ticks.setObjectName("tight")
        self.weights = FittedText("w for each term", 38)

    def refresh(self) -> None:
        store = self._store
        kind, features = store.scene.params.kernel_kind, store.scene.problem.encoder.width
        assert issubclass(kind, FeatureMap)
        if (kind, features) != self._shown:
            self._shown = kind, features
            for text, tick in self.buttons.items():
                tick.setVisible(text in usual_terms(features))
                tick.setChecked(parse_map(text).terms[0] in kind.parsed.terms)
        self.weights.set_markup(self._weights(), store.display.theme)

    def _weights(self) -> str:
        fit, display = self._store.fit, self._store.display
        if not (fit and fit.converged and fit.model.kernel.map_terms) or self._store.hides_model:
            return ""
        if (index := fit.machine_index(display.machine)) is None:
            return "Choose one machine to see its <i>w</i>."
        machine = fit.model.machines[index]
        values = [*fit.model.weights_of(machine).tolist(), machine.bias]
        noise = 1e-12 * max(map(abs, values))
        terms = zip((v * (abs(v) > noise) for v in values), [*fit.model.kernel.map_terms, None], strict=True)
        scaled = "" if fit.model.encoder.scale == "none" else " (<i>x</i> scaled)"
        text = html.escape(weighted_sum(terms, 3, with_ones=True))
        return f"<i>w</i><sup>T</sup><i>φ</i> + <i>b</i> = {text}{scaled}"

    def _tick(self, text: str) -> None:
        kind, term = self._store.scene.params.kernel_kind, parse_map(text).terms[0]
        assert issubclass(kind, FeatureMap)
        spelt = zip(kind.parsed.terms, kind.parsed.spans, strict=True)
        others = [kind.text[start:end] for own, (start, end) in spelt if own != term]
        self._shown = ()
        if wanted := others if term in kind.parsed.terms else [*others, text]:
            self._replace_text(", ".join(wanted))
        else:
            self._store.notice.emit("A map needs at least one term.")
            self.refresh()
