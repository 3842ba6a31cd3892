"""Kernel: K(x, ·) around the cursor with each support vector's share of f, and the Gram matrix."""

from collections.abc import Mapping
from typing import Any, ClassVar

from svmplayground.ui.views.base import DrawerView, Obstacle, Workbench, needs_problem
from svmplayground.ui.views.kernel.cursor_page import CursorPage
from svmplayground.ui.views.kernel.gram_page import GramPage
from svmplayground.ui.widgets.basics import column
from svmplayground.ui.widgets.segments import Segments

_PAGES = (
    (
        "cursor",
        "At the cursor",
        "How alike the kernel finds x and every other place, and how that adds up to f.",
    ),
    ("gram", "Gram matrix", "K for every pair of points, its eigenvalues, and Mercer's condition."),
)
_REST_AFTER_AN_EDIT = {"cursor": 0.09, "gram": 0.3}


class KernelView(DrawerView):
    OPTIONS: ClassVar = {"page": tuple(page for page, *_ in _PAGES)}

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._scene = self.store.scene
        self.pages = Segments(_PAGES, lambda page: self.configure({"page": page}))
        self.at_cursor, self.gram = CursorPage(bench), GramPage(self.store)
        self._pages: dict[str, CursorPage | GramPage] = {"cursor": self.at_cursor, "gram": self.gram}
        for page in self._pages.values():
            page.changed.connect(self.changed)
        self.overlay = self.at_cursor.overlay
        self.setLayout(column(self.pages, self.at_cursor, self.gram))
        self.configure({})

    def state(self) -> dict[str, bool | int | float | str]:
        seen, gram = self.at_cursor.influence, self.gram.gram
        return {
            "page": self.pages.value,
            "pointed": seen is not None and self.store.cursor is not None,
            "f": seen.f if seen else 0.0,
            "mercer": self.gram.finding,
            "negative_eigenvalues": gram.negatives if gram else 0,
            "sample_size": len(gram.rows) if gram else 0,
            "points_chosen": min(2, len(self.store.selection)),
        }

    def configure(self, options: Mapping[str, Any]) -> None:
        self.pages.set_value(options.get("page", self.pages.value))
        self.follows_cursor = self.pages.value == "cursor"
        for name, page in self._pages.items():
            page.setVisible(name == self.pages.value)
            if name != self.pages.value:
                page.stop()
        self.changed.emit()

    def obstacle(self) -> Obstacle | None:
        # Not needs_solution: the Gram matrix is what explains a fit that an indefinite kernel has broken.
        refusal = self.store.refusal
        return needs_problem(self.store) or (Obstacle(str(refusal)) if refusal else None)

    @property
    def speaks_of_canvas(self) -> bool:
        return self.pages.value == "cursor"

    def page_obstacle(self) -> Obstacle | None:
        return self.at_cursor.offer.obstacle if self.pages.value == "cursor" else None

    def deactivate(self) -> None:
        for page in self._pages.values():
            page.stop()

    def refresh(self) -> None:
        # Pointing is followed closely; edits at leisure, so that a drag stays smooth.
        edited, self._scene = self.store.scene is not self._scene, self.store.scene
        self.rest_seconds = _REST_AFTER_AN_EDIT[self.pages.value] if edited else 0.0
        self._pages[self.pages.value].refresh()
