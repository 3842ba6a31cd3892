"""What every view of the drawer is, and the reasons that several share for not applying."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice, product
from typing import Any, ClassVar, NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from svmplayground.arrays import Ints
from svmplayground.scene.edits import hold_out
from svmplayground.scene.samples import sample_scene
from svmplayground.scene.scene import Scene
from svmplayground.scene.view import COLUMNS
from svmplayground.svm.insight.growth import fair_order
from svmplayground.svm.models.tasks import CLASSIFY
from svmplayground.ui.canvas.canvas import Canvas, Stage
from svmplayground.ui.canvas.overlay import Overlay
from svmplayground.ui.scoring.examiner import Examiner
from svmplayground.ui.store import Store
from svmplayground.ui.tasks import OFFERS, choose_task, offer_of
from svmplayground.ui.widgets.basics import explained, label, row


@dataclass(frozen=True)
class Workbench:
    store: Store
    canvas: Canvas
    stage: Stage
    examiner: Examiner


class Obstacle(NamedTuple):
    """Why a view does not apply, and the step that makes it apply."""

    sentence: str
    button: str = ""
    action: Callable[[], object] | None = None


class _AnyText(tuple[str, ...]):
    def __contains__(self, value: object) -> bool:
        return isinstance(value, str)


ANY_TEXT = _AnyText()  # for an option that takes any text


class DrawerView(QWidget):
    """The drawer calls these methods; a view connects to none of the store's signals, so hidden it costs nothing."""

    changed = Signal()  # emit it to be refreshed, with the canvas, after a change of the view's own state
    leads_to = Signal(str)  # emit another view's key to open that
    follows_cursor = False  # whether to be refreshed as the pointer moves over the canvas
    rest_seconds = 0.0  # the least time to the next refresh, where the cost is in painting or on a worker
    TASKS: ClassVar[Collection[str]] = (
        OFFERS  # or its listing's, unless `obstacle` itself explains the others
    )
    SERVES_SPARSE = False  # words and sparse rows
    WHY_NOT_OTHERS = ""  # a sentence
    OPTIONS: ClassVar[Mapping[str, Collection[Any]]] = {}  # what a lesson may preset, and to what
    PAGED_BY = "page"  # the option that turns its pages
    PARTS: ClassVar[Mapping[str, Collection[str]]] = {}  # options that divide pages further, and which pages

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench, self.store = bench, bench.store
        self.overlay: Overlay | None = None  # on the canvas while the view is active

    def title(self, listed: str) -> str:
        """Return its heading, which is the listed one unless the task would make that wrong."""
        return listed

    def hindrance(self) -> Obstacle | None:
        """What the drawer asks: the task first, so that `obstacle` sees only those of TASKS."""
        if self.store.scene.data.is_sparse and not self.SERVES_SPARSE:
            sentence = "This view is for columns of numbers. It cannot show words or sparse rows."
            return Obstacle(sentence, "Open a sample", partial(open_plane, self.store))
        if (offer := offer_of(self.store.scene.params)) in self.TASKS:
            return self.obstacle()
        sentence = f"This view does not apply to {OFFERS[offer].noun}. {self.WHY_NOT_OTHERS}".strip()
        return Obstacle(sentence, "Classify with C", partial(choose_task, self.store, CLASSIFY.name))

    @classmethod
    def named_pages(cls) -> dict[str, dict[str, Any]]:
        """Each page's name, such as qp or qp:dual, and the options that turn to it."""
        pages = {page: {cls.PAGED_BY: page} for page in cls.OPTIONS.get(cls.PAGED_BY, ())}
        for option, divided in cls.PARTS.items():
            for page, part in product(divided, cls.OPTIONS[option]):
                pages[f"{page}:{part}"] = {cls.PAGED_BY: page, option: part}
        return pages

    @classmethod
    def at_rest(cls, options: Mapping[str, Any]) -> Mapping[str, Any]:
        """A lesson's presets for a still picture: whatever they would set going has ended."""
        return options

    @property
    def shows_times(self) -> bool:
        """Whether this page has measured times, which differ from one run to the next."""
        return False

    @property
    def speaks_of_canvas(self) -> bool:
        """Whether a figure of this page needs the canvas beside it."""
        return self.overlay is not None

    def film(self, count: int, settle: Callable[[], None]) -> Iterator[None]:
        """Take this many poses, and yield at each. `settle` waits for the view's work. Most views have no film."""
        yield from ()

    def obstacle(self) -> Obstacle | None:
        return needs_solution(self.store)

    def page_obstacle(self) -> Obstacle | None:
        """Why this page has nothing for a figure, though the view applies."""
        return None

    def activate(self) -> None:
        """The view is on show and has no obstacle."""

    def take_the_keys(self) -> None:
        """It has just been opened. One that asks for typing gives its field the focus, or digits work shortcuts."""

    def deactivate(self) -> None:
        """Stop all work, and undo whatever `activate` did to the display or the stage."""

    def refresh(self) -> None:
        """Something changed while active. During a drag calls are spaced out by how long they take."""

    def state(self) -> Mapping[str, bool | int | float | str]:
        """What the user has done or sees, for lessons to watch. Always the same keys."""
        return {}

    def configure(self, options: dict[str, Any]) -> None:
        """A lesson's presets, already checked against OPTIONS."""


def needs_problem(store: Store) -> Obstacle | None:
    if store.scene.problem.is_solvable:
        return None
    return Obstacle(
        f"This needs {store.scene.params.task.needs}.", "Open a sample", partial(open_plane, store)
    )


def needs_solution(store: Store) -> Obstacle | None:
    """Without an obstacle `store.fit` is converged. In a drag it can be an edit behind: read `fit.scene`."""
    fit = store.fit
    if obstacle := needs_problem(store):
        return obstacle
    if store.refusal:
        return Obstacle(str(store.refusal))
    if fit is None or store.late:
        return Obstacle("Waiting for the solver…")
    if fit.converged:
        return None
    sentence, remedy = fit.findings[0].sentence, fit.findings[0].remedy
    if remedy is None:
        return Obstacle(sentence)
    return Obstacle(sentence, remedy.label, partial(store.set_params, **remedy.changes))


def needs_columns(store: Store) -> Obstacle | None:
    """For views that take a place on the canvas for a point of the data."""
    if store.scene.view.projection == COLUMNS:
        return None
    return Obstacle(
        "This follows the pointer over two of the columns, and the picture blends them all.",
        "Show two columns",
        lambda: store.apply(store.scene.with_view(projection=COLUMNS), "Change Picture"),
    )


def needs_plane(store: Store) -> Obstacle | None:
    """For views whose picture is true only when the model sees just the two columns shown."""
    scene = store.scene
    if len(scene.view.axes) < 2:
        return Obstacle("This needs two features.", "Open a sample", partial(open_plane, store))
    if not scene.encoder.of_columns(scene.view.axes).keeps_columns:
        return _needs_plain_axes(store)
    if not scene.is_slice:
        return None
    sentence = f"This is drawn for two features, and the model has {scene.data.n_features}."
    flatten = partial(store.apply, scene.with_view(train_on_all=False), "Change Columns")
    return Obstacle(
        sentence,
        "Train on the two shown" if scene.view.projection == COLUMNS else "Train on two columns",
        flatten,
    )


def _needs_plain_axes(store: Store) -> Obstacle:
    scene = store.scene
    sentence = (
        "This is drawn for two columns of numbers without gaps. Text and gaps give the model "
        "indicators, which are further dimensions."
    )
    plain = (at for at in range(scene.data.n_features) if scene.encoder.of_columns([at]).keeps_columns)
    if len(pair := tuple(islice(plain, 2))) < 2:
        return Obstacle(sentence, "Open a sample", partial(open_plane, store))

    def flatten() -> None:
        store.apply(store.scene.with_view(axes=pair, train_on_all=False), "Change Columns")

    return Obstacle(sentence, "Train on two such columns", flatten)


def needs_at_most(store: Store, most: int, why: str) -> Obstacle | None:
    """For views that are too slow on many points. The way out holds the others out, so none is lost."""
    scene = store.scene
    count, kept = len(scene.problem.rows), most // 5
    if count <= most:
        return None

    def thin() -> None:
        held_out = np.ones(len(scene.data), dtype=bool)
        held_out[scene.problem.rows[fair_order(slots_of(scene, scene.problem.rows))[:kept]]] = False
        store.apply(scene.with_held_out(hold_out(scene.data, held_out)), "Hold Out Points")

    sentence = f"{why}, which suits up to {most:,} training points. There are {count:,}."
    return Obstacle(sentence, f"Train on {kept:,}, test on the rest", thin)


def open_example(store: Store, name: str) -> None:
    store.apply(sample_scene(name), "Open Sample")


def open_plane(store: Store) -> None:
    """A sample of the present task, with two features."""
    open_example(store, store.scene.params.task.sample)


def slots_of(scene: Scene, rows: Ints) -> Ints:
    """The class slots that these rows are drawn with. Only a classifier heeds classes."""
    return scene.data.y[rows] if scene.params.task.has_classes else np.zeros(len(rows), dtype=np.int64)


class WayOut(QPushButton):
    def __init__(self, ask: Callable[[], Obstacle | None], role: str = "") -> None:
        """A click asks for the obstacle again, since the one on show can be an edit behind."""
        super().__init__()
        self._ask = ask
        self.setProperty("role", role)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.clicked.connect(self._take)
        self.present(None)

    def present(self, obstacle: Obstacle | None) -> None:
        self.setText(obstacle.button if obstacle else "")
        explained(self, self.text() or "Make it apply", "Take the step that makes this apply.")
        self.setVisible(bool(obstacle and obstacle.action))

    def _take(self) -> None:
        if (obstacle := self._ask()) and obstacle.action:
            obstacle.action()


class Offer(QWidget):
    """An obstacle to just a part of a view. Hidden while there is none."""

    def __init__(self) -> None:
        super().__init__()
        self.obstacle: Obstacle | None = None
        self.reason, self.way_out = label(role="note"), WayOut(lambda: self.obstacle)
        self.setLayout(row(self.reason, self.way_out))
        self.hide()

    def set_obstacle(self, obstacle: Obstacle | None) -> None:
        self.obstacle = obstacle
        self.reason.setText(obstacle.sentence if obstacle else "")
        self.way_out.present(obstacle)
        self.setVisible(obstacle is not None)
