"""Inspect the solution: one machine's multipliers, slack, objectives and optimality conditions."""

import math
from functools import partial
from typing import Any, ClassVar

from svmplayground.svm.base.outcome import NO_ROWS
from svmplayground.svm.formulations.statement import Letters
from svmplayground.svm.insight.inspection import Case
from svmplayground.ui.background import Background
from svmplayground.ui.figures.marks import control
from svmplayground.ui.views.base import DrawerView, Obstacle, Offer, Workbench, needs_plane, needs_solution
from svmplayground.ui.views.inspect.conditions import ConditionsPage
from svmplayground.ui.views.inspect.derivation import HALVES, DerivationPage
from svmplayground.ui.views.inspect.findings import Findings, Sorting
from svmplayground.ui.views.inspect.lagrangian import STAGES
from svmplayground.ui.views.inspect.loss import CURVES, LossPage
from svmplayground.ui.views.inspect.overlay import MOST_SEGMENTS, Drawing, SolutionOverlay
from svmplayground.ui.views.inspect.page import Page
from svmplayground.ui.views.inspect.programs import PARTS
from svmplayground.ui.views.inspect.summary import SummaryPage
from svmplayground.ui.views.inspect.table import TablePage
from svmplayground.ui.views.notation import as_written
from svmplayground.ui.views.one_machine import distortion, needs_linear, needs_one_machine
from svmplayground.ui.widgets.basics import SPACER, check_box, column, holding, label, row
from svmplayground.ui.widgets.segments import Segments

_REST_SECONDS = 0.12
_PAGES = [
    ("solution", "Solution", "w, b, and the primal and dual objectives."),
    ("points", "Points", "Each point's multiplier, slack and KKT case."),
    ("loss", "Loss", "Where the points sit on each price for slack."),
    ("kkt", "KKT", "The conditions that make this the optimum, and how closely they hold."),
    ("derivation", "Derivation", "From the primal, through the Lagrangian, to the dual."),
]
_MARKS = {
    "sizes": ("Size by α", "A marker's area grows with its point's multiplier."),
    "slack": ("Slack", "A segment from each point with slack to its own margin. Its length is ξ/‖w‖."),
    "hulls": (
        "Hulls",
        "A hard margin's boundary bisects the shortest segment between the classes' convex hulls.",
    ),
}
_NOTATIONS = [
    ("usual", "½‖w‖², α", "The objective with ½, and the multipliers α."),
    (
        "margins",
        "‖w‖², λ",
        "Without the ½: C, the multipliers and both objectives double. The boundary is the same.",
    ),
    ("kernels", "½wᵀw, μ", "The objective with ½, and the multipliers μ."),
]
_WIDTHS = [(False, "γ", "The RBF kernel's width as γ."), (True, "σ", "The width as σ, where γ = 1 / 2σ².")]


class InspectView(DrawerView):
    OPTIONS: ClassVar[dict[str, tuple[Any, ...]]] = {
        "page": (*(page for page, _, _ in _PAGES[:-1]), *HALVES),
        "program": tuple(PARTS),
        "stage": STAGES,
        "curves": CURVES,
        "sigma": (0.1, 0.2, 0.5, 1.0, 2.0),
        **dict.fromkeys(_MARKS, (False, True)),
    }
    PARTS: ClassVar = {"program": ("qp",), "stage": ("lagrangian",)}

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        store = self.store
        self._findings: Findings | None = None
        self._sorting: Sorting | None = None
        self._asked: object = None
        self._reported: object = None
        self._wanted = {"sizes": False, "slack": True, "hulls": True}  # large markers would hide the slack
        self._refused: str | None = None  # a mark that the user asked for, though it does not apply
        self._background = Background("inspect", self)
        self._background.failed.connect(store.notice)
        self.overlay = self._overlay = SolutionOverlay()

        self.tabs = Segments(_PAGES, lambda _: self.changed.emit())
        self.tabs.setObjectName("tight")
        self.derivation = DerivationPage(store, self.changed.emit)
        self.programs, self.lagrangian = self.derivation.programs, self.derivation.lagrangian
        self.losses = LossPage(store, self.changed.emit)
        self.pages: dict[str, Page] = {
            "solution": SummaryPage(store),
            "points": TablePage(store, self._sort),
            "loss": self.losses,
            "kkt": ConditionsPage(store),
            "derivation": self.derivation,
        }
        self.marks = {name: check_box(*words, partial(self._want, name)) for name, words in _MARKS.items()}
        self.offer = Offer()
        self._on_canvas = holding(column(row(*self.marks.values(), SPACER, spacing=12), self.offer))
        self.notations = Segments(_NOTATIONS, store.choose_notation)
        self.widths = Segments(_WIDTHS, store.choose_sigma)
        for each in self.widths.buttons.values():
            each.setMinimumWidth(1)

        self.notations.setObjectName("tight")
        self._notation = control(label("Notation", "note"))
        notation = row(self._notation, SPACER, self.notations, self.widths)
        self._body = holding(column(*self.pages.values()))
        layout = column(self.tabs, self._body, self._on_canvas, notation, spacing=8)
        layout.setStretchFactor(self._body, 1)
        self.setLayout(layout)

    @property
    def speaks_of_canvas(self) -> bool:
        return self.tabs.value == "solution"

    def obstacle(self) -> Obstacle | None:
        return needs_one_machine(self.store) or needs_solution(self.store)

    def state(self) -> dict[str, bool | int | float | str]:
        findings, display = self._findings, self.store.display
        counts = findings.inspection.counts.tolist() if findings else [0] * len(Case)
        free, bounded = findings.inspection.support_counts if findings else (0, 0)
        places = findings.places_of(self.store.selection[:1]) if findings else NO_ROWS
        case = Case(findings.inspection.cases[places[0]]).name.lower() if findings and len(places) else ""
        return {
            "page": self.derivation.half if self.tabs.value == "derivation" else self.tabs.value,
            "program": self.programs.part,
            "stage": self.lagrangian.stage,
            **{name: self._is_drawn(name) for name in _MARKS},
            "with_half": display.notation.with_half,
            "with_sigma": display.notation.with_sigma,
            "free": free,
            "bounded": bounded,
            "wrong_side": counts[Case.WRONG_SIDE],
            "selected_case": case,
            **self.losses.state(display.notation),
        }

    def configure(self, options: dict[str, Any]) -> None:
        page = options.get("page", self.tabs.value)
        self.tabs.set_value("derivation" if page in HALVES else page)
        self.derivation.configure(options)
        self.losses.curves = options.get("curves", self.losses.curves)
        if "sigma" in options:
            self.losses.set_sigma(options["sigma"])
        self._wanted = {name: options.get(name, wanted) for name, wanted in self._wanted.items()}
        self.changed.emit()

    def deactivate(self) -> None:
        self._background.cancel()
        self._findings = self._asked = self._refused = None
        self._overlay.drawing = Drawing()
        self.store.show(size_by_alpha=False)

    def refresh(self) -> None:
        store, params = self.store, self.store.scene.params
        self._ask()
        self.rest_seconds = (
            0.0 if self._is_drawn("hulls") else _REST_SECONDS
        )  # hulls must keep up with a drag
        findings = self._findings
        notation = as_written(store.display, findings.fit.model.params if findings else params).notation
        store.show(size_by_alpha=self._wanted["sizes"])
        self._overlay.drawing = Drawing(
            self._is_drawn("slack"), findings if self._is_drawn("hulls") else None
        )
        for name, page in self.pages.items():
            if name != self.tabs.value or findings is None:
                page.hide()
        if findings:
            self.pages[self.tabs.value].show()
            self.pages[self.tabs.value].present(findings, notation)
        self._on_canvas.setVisible(self.tabs.value == "solution")
        self.marks["sizes"].setText(f"Size by {params.formulation.statement(Letters(notation)).multiplier}")
        for name, box in self.marks.items():
            box.setChecked(self._is_drawn(name))
            box.setVisible(name == "sizes" or params.task.has_classes)
        self.offer.set_obstacle(self._remark())
        self.notations.set_value(store.display.notation.name)
        self.notations.setVisible(params.formulation.has_C)
        self.widths.set_value(store.display.notation.with_sigma)
        has_width = self.tabs.value == "solution" and params.kernel_kind.sigma_formula is not None
        self.widths.setVisible(has_width)
        self._notation.setVisible(not (self.notations.isHidden() and self.widths.isHidden()))
        if (state := self.state()) != self._reported:
            self._reported = state
            self.changed.emit()

    def _ask(self) -> None:
        fit, sorting = self.store.fit, self._sorting
        machine = fit.machine_index(self.store.display.machine) if fit else None
        if self._findings and not self.store.is_relevant(self._findings.fit):
            self._findings = None
        # A fit that is an edit behind can still be the joint model, which has no machine to inspect.
        usable = fit is not None and not fit.model.scheme.is_joint
        if usable and fit and machine is not None and (fit, machine, sorting) != self._asked:
            self._asked = fit, machine, sorting
            self._background.run(lambda _: Findings.of(fit, machine, sorting), self._found, False)

    def _found(self, findings: Findings) -> None:
        if self._asked:
            self._findings = findings
            self._overlay.drawing = self._overlay.drawing._replace(
                hulls=findings if self._is_drawn("hulls") else None
            )
            self.changed.emit()

    def _is_drawn(self, mark: str) -> bool:
        has_meaning = mark == "sizes" or self.store.scene.params.task.has_classes
        return self._wanted[mark] and has_meaning and self._obstacle_to(mark) is None

    def _obstacle_to(self, mark: str) -> Obstacle | None:
        store, hard = self.store, self.store.scene.params.hard_margin
        if mark == "sizes":
            return None
        if obstacle := needs_plane(store) or needs_linear(store, "This is drawn for a straight boundary."):
            return obstacle
        if mark == "slack" and hard:
            return Obstacle("A hard margin allows no slack.", "Soften it", partial(store.set_params, C=1.0))
        if mark == "hulls" and not hard:
            harden = partial(store.set_params, C=math.inf, nu=None)
            return Obstacle("The hulls decide only a hard margin.", "Make it hard", harden)
        return None

    def _remark(self) -> Obstacle | None:
        """About what is drawn on the canvas, or cannot be."""
        if (
            self._refused
            and self.store.scene.params.task.has_classes
            and (obstacle := self._obstacle_to(self._refused))
        ):
            return obstacle
        self._refused = None
        if not (self._is_drawn("slack") or self._is_drawn("hulls")):
            return None
        count = int(self._findings.inspection.counts[Case.INSIDE :].sum()) if self._findings else 0
        sampled = Obstacle(f"Slack is drawn for a sample of the {count:,} points that have it.")
        return distortion(self.store) or (sampled if count > MOST_SEGMENTS else None)

    def _want(self, mark: str, wanted: bool) -> None:
        self._wanted[mark], self._refused = wanted, mark if wanted else None
        self.changed.emit()

    def _sort(self, sorting: Sorting) -> None:
        self._sorting = sorting
        self.changed.emit()
