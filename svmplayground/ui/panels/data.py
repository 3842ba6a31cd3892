"""Where the points come from, and how their columns and classes are treated."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from svmplayground.phrases import counted
from svmplayground.scene.dataset import Dataset, is_table
from svmplayground.scene.samples import TITLES, generate
from svmplayground.scene.scene import SampleSource
from svmplayground.scene.view import COLUMNS
from svmplayground.svm.encoding.sparse_levels import Sentences
from svmplayground.svm.models.class_weights import NamedWeights
from svmplayground.ui import vocabulary
from svmplayground.ui.panels.class_weights import ask_class_weights
from svmplayground.ui.store import Store
from svmplayground.ui.text import one_line
from svmplayground.ui.widgets.basics import SPACER, Choice, button, column, label, row
from svmplayground.ui.widgets.number_slider import NumberSlider
from svmplayground.work.drawing.tracing import PROJECTIONS

_ASK = "ask"  # in place of class weights: have them typed
_FEWEST_POINTS, _MOST_POINTS = 6, 200_000


def _about_row_weights(data: Dataset) -> list[str]:
    if data.weights is None:
        return []
    weightless = int(((data.weights == 0) & ~data.held_out).sum())
    left_out = f" Left out of training: {counted(weightless, 'point')} of weight 0." * bool(weightless)
    return [f"Trained with {vocabulary.row_weights(data)}.{left_out}"]


class DataPanel(QWidget):
    columns_wanted = Signal()
    samples_wanted = Signal()
    words_wanted = Signal()

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._shown: tuple[object, ...] = ()
        self.sample = button(
            "Sample", "Choose a ready-made data set in the gallery.", self.samples_wanted.emit
        )
        self.redraw = button("Redraw", "Redraw: the same shape with the next seed.", self._next_seed)
        self.redraw.setText("↻")  # the word would leave no room for a sample's name
        self.size_slider = NumberSlider(
            "Points", "How many points the sample has.", self._resize, 10, 20_000, True
        )
        self.noise = NumberSlider("Noise", "The spread added to each point.", self._set_noise, 0, 2, steps=40)
        self.columns = button(
            "Columns…",
            "See every column, and choose the label, the features and the weights.",
            self.columns_wanted.emit,
        )
        self.words = button(
            "Read and try them…", "The words that pull most each way.", self.words_wanted.emit
        )
        self.projection = Choice(
            "Picture",
            " ".join(f"{kind.title}: {kind.summary}" for kind in PROJECTIONS.values()),
            lambda name: self._set_view(projection=name),
        )
        self.x_axis = Choice("Horizontal axis", "The column drawn across.", lambda c: self._set_axis(0, c))
        self.y_axis = Choice("Vertical axis", "The column drawn upwards.", lambda c: self._set_axis(1, c))
        self.train_on = Choice(
            "Train on",
            "On the two columns shown the picture is exact. On all of them the model is usually better, "
            "and the picture is a slice through it.",
            lambda everything: self._set_view(train_on_all=everything),
        )
        self.slice = Choice(
            "Slice through",
            "Where the columns that are not shown are held.",
            lambda point_id: self._set_view(slice_id=point_id),
        )
        self.scaling = Choice(
            "Scaling",
            vocabulary.ABOUT_SCALING,
            lambda kind: store.set_params(scale=kind),
            vocabulary.SCALES.items(),
        )
        self.weights = Choice("Class weights", vocabulary.ABOUT_WEIGHTS, self._set_weights)
        self.summary, self.notes = label(), label(role="note")
        self._form = QFormLayout(verticalSpacing=7, horizontalSpacing=8)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        sample = row(self.sample, self.redraw)
        sample.setStretchFactor(self.sample, 1)
        self._form.addRow("Sample", sample)
        for name, widget in (
            ("Points", self.size_slider),
            ("Noise", self.noise),
            ("Columns", self.columns),
            ("Words", self.words),
            ("Picture", self.projection),
            ("Across", self.x_axis),
            ("Up", self.y_axis),
            ("Train on", self.train_on),
            ("Slice at", self.slice),
            ("Scaling", self.scaling),
            ("Weights", self.weights),
        ):
            self._form.addRow(name, widget)
        self.setLayout(column(self._form, self.summary, self.notes, SPACER, spacing=10))
        store.scene_changed.connect(self._refresh)
        store.selection_changed.connect(self._refresh)
        self._refresh()

    def _set_weights(self, chosen: str | NamedWeights) -> None:
        if chosen == _ASK:
            self._refresh_weights()  # the dialog may be cancelled
            ask_class_weights(self, self._store)
        else:
            self._store.set_params(class_weight=chosen)

    def _refresh_weights(self) -> None:
        params = self._store.scene.params
        given = params.class_weight
        named = [] if isinstance(given, str) else [(given, vocabulary.class_weights(params))]
        self.weights.set_options([*vocabulary.CLASS_WEIGHTS.items(), *named, (_ASK, "By class…")])
        self.weights.set_value(given)

    def _next_seed(self) -> None:
        if recipe := self._store.scene.sample:
            self._generate(recipe._replace(seed=recipe.seed + 1), None)

    def _resize(self, size: float, gesture: object) -> None:
        if not _FEWEST_POINTS <= size <= _MOST_POINTS:
            self._store.notice.emit(f"A sample has {_FEWEST_POINTS} to {_MOST_POINTS:,} points.")
        elif recipe := self._store.scene.sample:
            self._generate(recipe._replace(size=round(size)), gesture)

    def _set_noise(self, noise: float, gesture: object) -> None:
        if not 0 <= noise <= 100:
            self._store.notice.emit("The noise is a number from 0 to 100.")
        elif recipe := self._store.scene.sample:
            self._generate(recipe._replace(noise=noise), gesture)

    def _generate(self, recipe: SampleSource, gesture: object) -> None:
        scene = self._store.scene
        if recipe != scene.sample:
            data = replace(generate(*recipe), class_names=scene.data.class_names, target=scene.data.target)
            self._store.apply(replace(scene.with_held_out(data), sample=recipe), "Redraw Sample", gesture)

    def _set_axis(self, position: int, chosen: int) -> None:
        axes = list(self._store.scene.view.axes)
        if axes[1 - position] == chosen:
            axes[1 - position] = axes[position]
        axes[position] = chosen
        self._set_view(axes=tuple(axes))

    def _set_view(self, **changes: object) -> None:
        scene = self._store.scene.with_view(**changes)
        if scene.view != self._store.scene.view:
            self._store.apply(scene, "Change Picture" if "projection" in changes else "Change Columns")

    def _refresh(self) -> None:
        scene, selected = self._store.scene, self._store.selection[:1].tolist()
        data, view, recipe = scene.data, scene.view, scene.sample
        counts = data.class_counts().tolist()
        tested = int(data.held_out.sum())
        looks = (view.shows, view.train_on_all, view.slice_id, selected if scene.is_slice else None)
        remarks = [*filter(None, [vocabulary.difference(data)]), *_about_row_weights(data)]
        shown = (scene.document, scene.params, recipe, looks, counts, tested, data.class_names, remarks)
        if shown == self._shown:
            return
        self._shown = shown
        is_sample = bool(recipe) or scene.title in TITLES.values()
        self.sample.setText(f"{TITLES[recipe.name] if recipe else scene.title}…" if is_sample else "Choose…")
        self.redraw.setVisible(bool(recipe))
        if recipe:
            self.size_slider.set_value(recipe.size)
            self.noise.set_value(recipe.noise)
        self.columns.setText(f"{counted(scene.n_inputs, 'feature')}: choose…")
        wide = data.n_features > 2 and not data.is_sparse  # that has only the model's view
        by_columns = view.projection == COLUMNS
        classifies = scene.params.task.has_classes
        self.projection.set_options(
            (name, kind.title) for name, kind in PROJECTIONS.items() if classifies or not kind.needs_classes
        )
        self.projection.set_value(view.projection)
        if wide and by_columns:
            self._refresh_columns(selected)
        for widgets, visible in (
            ((self.size_slider, self.noise), bool(recipe)),
            ((self.projection,), wide),
            ((self.weights,), classifies),
            ((self.x_axis, self.y_axis), wide and by_columns),
            ((self.train_on,), by_columns and len({scene.target, *view.axes} - {None}) < data.n_features),
            ((self.columns,), is_table(data)),
            ((self.words,), any(isinstance(own, Sentences) for own in data.levels)),
            ((self.slice,), scene.is_slice and by_columns),
        ):
            for widget in widgets:
                self._form.setRowVisible(widget, visible)
        self.scaling.set_value(scene.params.scale)
        self._refresh_weights()
        classes = [
            f"{count:,} in “{one_line(name, 30)}”"
            for name, count in zip(data.class_names, counts, strict=True)
        ]
        listed = ": " + ", ".join(classes[:8] + ["…"] * (len(classes) > 8)) if classifies else ""
        held_out = f", {tested:,} held out" if tested else ""
        self.summary.setText(f"{counted(len(data), 'point')}{held_out}{listed}" if len(data) else "")
        self.notes.setText("\n".join([*remarks, *(note.sentence for note in scene.notes)]))

    def _refresh_columns(self, selected: list[int]) -> None:
        scene = self._store.scene
        data, view = scene.data, scene.view
        names = [data.feature_title(column) for column in range(data.n_features)]
        for choice, axis in zip((self.x_axis, self.y_axis), view.axes, strict=True):
            choice.set_options(enumerate(names))
            choice.set_value(axis)
        shown = "The one shown" if scene.target in view.axes else "The two shown"
        self.train_on.set_options(
            [
                (True, f"All {scene.n_inputs} columns" if scene.n_inputs > 2 else "Both columns"),
                (False, shown),
            ]
        )
        self.train_on.set_value(view.train_on_all)
        offered = dict.fromkeys(([] if view.slice_id is None else [view.slice_id]) + selected)
        points = [
            (each, vocabulary.row_name(data, row).capitalize())
            for each in offered
            if (row := int(data.rows_of(each))) >= 0
        ]
        typical = vocabulary.typical_name(data).capitalize()
        hint = "" if points else " (or select one)" if data.levels else " (or select a point)"
        self.slice.set_options([(None, typical + hint), *points])
        self.slice.set_value(view.slice_id if view.slice_id in dict(points) else None)
