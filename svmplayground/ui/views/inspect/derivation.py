"""One way through the theory: the primal, the Lagrangian a step at a time, the dual, and w built up."""

from collections.abc import Callable
from typing import Any

from svmplayground.svm.formulations.notation import Notation
from svmplayground.ui.store import Store
from svmplayground.ui.views.inspect.findings import Findings
from svmplayground.ui.views.inspect.lagrangian import STAGES, LagrangianPage
from svmplayground.ui.views.inspect.page import Page, Pager
from svmplayground.ui.views.inspect.programs import PARTS, ProgramsPage
from svmplayground.ui.widgets.basics import column

HALVES = ("qp", "lagrangian")  # what lessons and `render` call its two kinds of page


class DerivationPage(Page):
    def __init__(self, store: Store, changed: Callable[[], object]) -> None:
        super().__init__(store)
        self._changed, self.half = changed, HALVES[0]
        self.programs, self.lagrangian = ProgramsPage(store), LagrangianPage(store)
        self.pager = Pager(_parts(dict.fromkeys(STAGES, "")), self._follow_the_pager)
        self.setLayout(column(self.pager, self.programs, self.lagrangian, spacing=8))

    def configure(self, options: dict[str, Any]) -> None:
        self.half = options["page"] if options.get("page") in HALVES else self.half
        self.programs.part = options.get("program", self.programs.part)
        self.lagrangian.stage = options.get("stage", self.lagrangian.stage)

    def present(self, findings: Findings, notation: Notation) -> None:
        titles, is_program = self.lagrangian.titles(findings, notation), self.half == "qp"
        if self.lagrangian.stage not in titles:
            self.lagrangian.stage = STAGES[0]
        self.pager.set_parts(_parts(titles))
        self.pager.set_value(f"{self.half}:{self.programs.part if is_program else self.lagrangian.stage}")
        shown, other = (self.programs, self.lagrangian) if is_program else (self.lagrangian, self.programs)
        other.hide()
        shown.show()
        shown.present(findings, notation)

    def _follow_the_pager(self) -> None:
        half, _, part = self.pager.value.partition(":")
        self.configure({"page": half, "program" if half == "qp" else "stage": part})
        self._changed()


def _parts(stages: dict[str, str]) -> list[tuple[str, str]]:
    primal, *others = ((f"qp:{name}", title) for name, title in PARTS.items())
    return [primal, *((f"lagrangian:{name}", title) for name, title in stages.items()), *others]
