"""Lift: the points rise into three dimensions, where a plane cuts them."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any, ClassVar

import numpy as np
from PySide6.QtCore import QEasingCurve, QVariantAnimation
from PySide6.QtWidgets import QStackedWidget

from svmplayground.ui.canvas.canvas import Canvas
from svmplayground.ui.views.base import (
    DrawerView,
    Obstacle,
    Offer,
    Workbench,
    needs_plane,
    needs_problem,
    needs_solution,
    open_plane,
    slots_of,
)
from svmplayground.ui.views.lift import wording
from svmplayground.ui.views.lift.lifter import Lifter
from svmplayground.ui.views.lift.overlay import CutOverlay, Shadow
from svmplayground.ui.views.lift.space import Space
from svmplayground.ui.widgets.basics import button, column, explained, label, row
from svmplayground.ui.widgets.formula import Formula
from svmplayground.ui.widgets.number_slider import JumpSlider
from svmplayground.ui.widgets.segments import Segments
from svmplayground.work.fit import Fit
from svmplayground.work.insight.lift_maps import OWN
from svmplayground.work.insight.lifting import SURFACE, Lift

_STEPS = 100
_RISE_MILLISECONDS = 1600


_FILMED_TURN = 60  # degrees


class LiftView(DrawerView):
    rest_seconds = 0.09  # turning and rising repaint by themselves, and do not wait for this
    PAGED_BY = "map"
    OPTIONS: ClassVar = {
        "map": tuple(kind for kind, *_ in wording.KINDS),
        "risen": (False, True),
        "enlarged": (False, True),
    }

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._chosen: str | None = None  # until the user chooses, the map follows the kernel
        self._active = self._enlarged = False
        self._lifter = Lifter(self.store, self)
        self._lifter.changed.connect(self.changed)
        self.overlay = self._cut = CutOverlay()

        self.kinds = Segments(wording.KINDS, lambda kind: self.configure({"map": kind}))
        self.kinds.setObjectName("tight")
        self.formula = Formula()
        self.space = Space()
        self.space.turned.connect(self.changed)
        self.space.picked.connect(self._pick)
        self.small_canvas = Canvas(self.store, bare=True)  # takes the 3D view's place while that is enlarged
        self.small_canvas.overlays = [self._cut]
        self._shown_small: Fit | None = None
        self._slot = QStackedWidget()
        self._slot.addWidget(self.space)
        self._slot.addWidget(self.small_canvas)
        self.slider = explained(JumpSlider(), "Rise", "From the flat picture to the fully lifted points.")
        self.slider.setRange(0, _STEPS)
        self.slider.setSingleStep(5)
        self.slider.setValue(_STEPS)
        self.slider.valueChanged.connect(self._rise_to)
        self.animation = QVariantAnimation(self, startValue=0, endValue=_STEPS, duration=_RISE_MILLISECONDS)
        self.animation.setEasingCurve(QEasingCurve.Type.InOutSine)
        self.animation.valueChanged.connect(self.slider.setValue)
        self.slider.actionTriggered.connect(lambda: self.animation.stop())
        self.play = button("Rise", "Watch the points rise from the flat picture.", self._play)
        self.enlarge = button(
            "Enlarge",
            "Swap the 3D view with the canvas.",
            lambda: self.configure({"enlarged": not self._enlarged}),
        )
        self.enlarge.setCheckable(True)
        self.adopt = button(
            "Use this K",
            "Give the canvas the kernel (xᵀz)² too, so that both pictures show one model.",
            partial(self.store.set_params, kernel="poly", degree=2, gamma=1.0, coef0=0.0),
        )
        self.pair = explained(label(), "Chosen points", "The first two selected points. Click one in 3D.")
        self.comparison = explained(
            label(role="heading"), "Kernel trick", "The left is computed from φ, and the right without it."
        )
        self.summary, self.offer = label(role="note"), Offer()
        controls = row(self.play, self.slider, self.adopt, self.enlarge)
        layout = column(
            self.kinds,
            self.formula,
            self._slot,
            controls,
            self.pair,
            self.comparison,
            self.summary,
            self.offer,
            spacing=5,
        )
        layout.setStretchFactor(self._slot, 1)
        self.setLayout(layout)

    @property
    def lift(self) -> Lift | None:
        return self._lifter.lift

    @property
    def kind(self) -> str:
        scene = self.store.scene
        fitting = "bowl" if scene.params.kernel_kind.has_weights else SURFACE
        wanted = (
            self._chosen,
            OWN,
            "squares" if wording.has_squares_kernel(scene) else fitting,
            "bowl",
            SURFACE,
        )
        return next(kind for kind in wanted if kind and kind in wording.offered(scene))

    @property
    def speaks_of_canvas(self) -> bool:
        return False

    def state(self) -> dict[str, bool | int | float | str]:
        lift = self.lift
        cut = lift is not None and lift.f is not None
        wrong = wording.plane_errors(lift)[0] if lift and cut else -1
        return {
            "map": self.kind,
            "rise": self.space.rise,
            "yaw": self.space.camera.yaw,
            "pitch": self.space.camera.pitch,
            "enlarged": self._enlarged,
            "has_plane": cut,
            "errors": wrong,
            "separates": wrong == 0,
            "points_chosen": min(2, len(self.store.selection)),
        }

    def configure(self, options: Mapping[str, Any]) -> None:
        self._chosen = options.get("map", self._chosen)
        if options.get("risen") and self._active and not self.slider.value():
            self._play()
        elif "risen" in options:
            self.animation.stop()
            self.slider.setValue(_STEPS * options["risen"])
        self._enlarged = options.get("enlarged", self._enlarged)
        self._place_space()
        self.changed.emit()

    def film(self, count: int, settle: Callable[[], None]) -> Iterator[None]:
        """The points rise, and then the picture turns."""
        camera = self.space.camera
        for share in np.linspace(0, 2, count).tolist():
            self.slider.setValue(round(_STEPS * min(share, 1.0)))
            self.space.turn_to(camera.turned(_FILMED_TURN * max(share - 1, 0.0), 0))
            settle()
            yield

    def obstacle(self) -> Obstacle | None:
        # Not needs_solution: the lift matters most where the flat model has failed.
        scene, refusal = self.store.scene, self.store.refusal
        if scene.target in scene.view.axes:
            sentence = "This raises f over two features, and the picture has the target on an axis already."
            return Obstacle(sentence, "Open a surface", partial(open_plane, self.store))
        is_a_line = (
            len(scene.columns) == 1 and scene.problem.encoder.keeps_columns and scene.params.task.has_classes
        )
        obstacle = needs_problem(self.store) or (None if is_a_line else needs_plane(self.store))
        return obstacle or (Obstacle(str(refusal)) if refusal else None)

    def page_obstacle(self) -> Obstacle | None:
        return self.offer.obstacle

    def activate(self) -> None:
        self._active = True
        self._place_space()

    def deactivate(self) -> None:
        self._lifter.stop()
        if self.animation.state() == QVariantAnimation.State.Running:
            self.animation.setCurrentTime(_RISE_MILLISECONDS)
        self._active = self._enlarged = False
        self._cut.shadow = None
        self._place_space()

    def refresh(self) -> None:
        store, kind = self.store, self.kind
        self.kinds.set_value(kind)
        offered = wording.offered(store.scene)
        for name, choice in self.kinds.buttons.items():
            choice.setVisible(name in offered and len(offered) > 1)
        self.formula.set_latex(*wording.formula(store.scene, kind))
        self.adopt.setVisible(kind == "squares" and not wording.has_squares_kernel(store.scene))
        self._fill_small_canvas()
        # Any fit at all shows that numba is loaded: two threads that import it at once break it.
        waiting = needs_solution(store) if kind == SURFACE or store.fit is None else None
        if waiting:
            self._lifter.stop()
        else:
            canvas = self.small_canvas if self._enlarged else self.bench.canvas
            self._lifter.ask(kind, canvas.picture.viewport.bounds)
        self.offer.set_obstacle(waiting)
        self._show()

    def _show(self) -> None:
        lift, display = self.lift, self.store.display
        pair = self._pair(lift) if lift else ()
        self.space.show_lift(lift, pair, display.theme, wording.caption(lift) if lift else "")
        self._cut.shadow = Shadow(lift, pair, wording.legend(lift)) if lift else None
        points, comparison = wording.pair_lines(lift, pair) if lift else ("\n", "")
        self.pair.setText(points)
        self.comparison.setText(comparison)
        self.comparison.setVisible(self.kind != SURFACE)
        self.summary.setText(wording.summary(lift, display.notation) if lift else self._lifter.failure)
        self.small_canvas.update()

    def _pair(self, lift: Lift) -> tuple[int, ...]:
        """The rows of the first two selected points, made up with the first point of either side."""
        data = lift.scene.data
        slots = slots_of(lift.scene, lift.members)
        other = (slots != slots[0]).argmax()
        rows = [*data.rows_of(self.store.selection[:2]).tolist(), *lift.members[[0, other or -1]].tolist()]
        return tuple(dict.fromkeys(row for row in rows if row >= 0))[:2]

    def _pick(self, point: int) -> None:
        """It becomes x, and the point that was x becomes z."""
        if lift := self.lift:
            before = lift.scene.data.ids[list(self._pair(lift))].tolist()
            self.store.select(list(dict.fromkeys([point, *before]))[:2])

    def _play(self) -> None:
        self.animation.stop()
        self.slider.setValue(0)
        self.animation.start()

    def _rise_to(self, step: int) -> None:
        self.space.rise = step / _STEPS
        self.space.update()
        self.changed.emit()

    def _place_space(self) -> None:
        stage, large = self.bench.stage, self._enlarged and self._active
        self.enlarge.setChecked(self._enlarged)
        if large and stage.indexOf(self.space) < 0:
            self._slot.removeWidget(self.space)
            stage.present(self.space)
            self.space.setFocus()
        elif not large and stage.indexOf(self.space) >= 0:
            stage.present(None)
            stage.removeWidget(self.space)
            self._slot.setCurrentIndex(self._slot.addWidget(self.space))
        self._fill_small_canvas()

    def _fill_small_canvas(self) -> None:
        fit = self.store.fit if self._enlarged and self._active else None
        self.small_canvas.set_late(self.store.late)
        if fit is not self._shown_small:
            self._shown_small = fit
            self.small_canvas.show_fit(fit)
