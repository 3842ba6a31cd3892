"""Scores on training points, test points or across folds, and one chart about them."""

from collections.abc import Collection
from functools import partial
from typing import Any, ClassVar, cast

from PySide6.QtWidgets import QProgressBar

from svmplayground.phrases import counted
from svmplayground.pipeline.study import GIVEAWAY
from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS
from svmplayground.svm.evaluation.metrics import ACCURACY
from svmplayground.ui.figures.marks import control, starts_work
from svmplayground.ui.text import score_text
from svmplayground.ui.views.base import (
    ANY_TEXT,
    DrawerView,
    Obstacle,
    Offer,
    Workbench,
    needs_problem,
    needs_solution,
)
from svmplayground.ui.views.judging import Advice, MetricChoice, needs_truth
from svmplayground.ui.views.scores.counts_page import CountsPage
from svmplayground.ui.views.scores.curves_page import CurvesPage
from svmplayground.ui.views.scores.held_out import SHARES, HeldOutControls
from svmplayground.ui.views.scores.importance_page import ImportancePage
from svmplayground.ui.views.scores.margins_page import MarginsPage
from svmplayground.ui.views.scores.page import Page, Shown
from svmplayground.ui.views.scores.probability_page import ProbabilityPage
from svmplayground.ui.views.scores.residuals_page import ResidualsPage
from svmplayground.ui.views.scores.weights_page import WeightsPage
from svmplayground.ui.widgets.basics import Choice, button, column, explained, holding, label, row, set_role
from svmplayground.work.insight.evidence import TITLES, Evidence, is_small

_ROWS = {"training": "Training", "test": "Test", "folds": "Cross-validated"}
_ABOUT_ROWS = (
    "The points to score. The model has seen the training points, so their score is too good. It has never seen "
    "test points. Cross-validation scores each point with a model that was trained without it."
)
_TITLES = {
    "matrix": "Errors",
    "curves": "Curves",
    "probabilities": "Probabilities",
    "margins": "",  # the task names it
    "importance": "Which columns matter",
    "weights": "Weights w",
}
_UNSCORED = ("margins", "importance", "weights")  # they have no headline score, and no choice of metric
_CHARTS: dict[str, type[Page]] = {
    "matrix": CountsPage,
    "curves": CurvesPage,
    "probabilities": ProbabilityPage,
    "margins": MarginsPage,
    "importance": ImportancePage,
    "weights": WeightsPage,
}
_ABOUT_CLASSES = {
    "curves": "These curves show where to cut f between classes, and a regression's f is its answer.",
    "probabilities": "Probabilities are those of classes, and a regression has none.",
}
_FOLDS = (3, DEFAULT_FOLDS, 10)


class ScoresView(DrawerView):
    OPTIONS: ClassVar[dict[str, Collection[Any]]] = {
        "page": tuple(TITLES),
        "chart": tuple(_CHARTS),
        "folds": _FOLDS,
        "share": SHARES,
        "sentence": ANY_TEXT,
    }
    SERVES_SPARSE = True
    rest_seconds = 0.12  # painting a chart costs more than working it out
    PARTS: ClassVar = {"chart": tuple(TITLES)}

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._document: object = None
        self._paged_for: object = None  # the document for which the first page has been chosen
        self._chart, self._has_chosen_chart = "matrix", False
        self.examiner, self.validation = bench.examiner, bench.examiner.validation
        self.pages = Choice("Points to score", _ABOUT_ROWS, self._turn_to, _ROWS.items())
        self.chart_choice = Choice("Chart", "What to show about the model.", self._choose_chart)
        self.offer = Offer()
        self.held_out = control(HeldOutControls(self.store))
        self.held_out.added.connect(lambda: self.pages.set_value("test"))
        self.charts = {name: kind(bench) for name, kind in _CHARTS.items()}
        self.charts["residuals"] = ResidualsPage(bench)
        self.weights = cast(WeightsPage, self.charts["weights"])
        self.margins = cast(MarginsPage, self.charts["margins"])
        self.overlay = self.weights.point
        for signal in (
            self.held_out.changed,
            self.examiner.changed,
            *(c.changed for c in self.charts.values()),
        ):
            signal.connect(self.changed)
        self.metrics = MetricChoice(self.store)
        self.advice = Advice(lambda remedy: self.store.set_params(**remedy.changes))
        self.folds = Choice(
            "Folds",
            "The training points are dealt into this many folds; any classes are shared out evenly.",
            self._fold,
            [(count, f"{count} folds") for count in _FOLDS],
        )
        self.run = button(
            "Cross-validate", "Score the current points and settings.", self.examiner.validate, "primary"
        )
        starts_work(self.run)
        self.cancel = button("Cancel", "Stop cross-validating.", self.examiner.cancel)
        self._fold_controls = holding(row(self.folds, self.run, self.cancel))
        self.progress = explained(QProgressBar(textVisible=False), "Progress", "The folds scored so far.")
        self.headline, self.note = label(role="heading"), label(role="note")
        first = row(self.chart_choice, self.pages, self.metrics, spacing=3)
        for at, share in enumerate((7, 6, 6)):
            first.setStretch(at, share)
        controls = (first, self.held_out, self._fold_controls, self.offer)
        self.setLayout(
            column(*controls, self.headline, self.progress, self.advice, *self.charts.values(), self.note)
        )
        for chart in self.charts.values():
            self.layout().setStretchFactor(chart, 100)  # type: ignore[union-attr]
        self.layout().addStretch(1)  # type: ignore[union-attr]

    @property
    def chart(self) -> Page:
        """In regression the residuals stand in for the confusion matrix."""
        stands_in = self._chart == "matrix" and self.store.scene.params.task.has_target
        return self.charts["residuals" if stands_in else self._chart]

    @property
    def speaks_of_canvas(self) -> bool:
        return bool(self.weights.point.sentence)

    def take_the_keys(self) -> None:
        if self.weights.sentence.isVisible():
            self.weights.sentence.setFocus()

    def state(self) -> dict[str, bool | int | float | str]:
        evidence = self._evidence()
        return {
            "page": self.pages.value,
            "chart": self._chart,
            **self.margins.state(),
            "test_points": int(self.store.scene.data.held_out.sum()),
            "typed_f": self.weights.typed.f if self.weights.typed else 0.0,
            "running": self.validation.running,
            "scored": evidence is not None,
            "outdated": bool(self._outdated()),
            "accuracy": evidence.right / len(evidence.ids) if evidence and len(evidence.slots) else 0.0,
        }

    def configure(self, options: dict[str, Any]) -> None:
        self.weights.sentence.setText(options.get("sentence", self.weights.sentence.text()))
        if "share" in options and self.held_out.can_split:
            self.held_out.split(options["share"])
        if options.get("folds", self.validation.folds) != self.validation.folds:
            self.validation.folds = options["folds"]
            self.validation.forget()
        self.pages.set_value(options.get("page", self.pages.value))
        if (
            options.keys() - {"chart", "sentence"} or not options
        ):  # a chart alone leaves the choice of rows to the data
            self._document, self._paged_for = None, self.store.scene.document
        self._show_chart(options.get("chart", self._chart))
        self._has_chosen_chart |= "chart" in options

    def obstacle(self) -> Obstacle | None:
        """With test points there is always something to do here, if only to train on them."""
        return None if self.store.scene.data.held_out.any() else needs_problem(self.store)

    def _chart_obstacle(self) -> Obstacle | None:
        """It is shown under the choice of charts, so that another can be chosen."""
        is_about_truth = self._chart not in ("weights", "margins")
        if is_about_truth and (obstacle := needs_truth(self.store, self.leads_to.emit)):
            return obstacle
        if self.store.scene.params.task.has_target and (why := _ABOUT_CLASSES.get(self._chart)):
            return Obstacle(why, "Show the residuals", partial(self._show_chart, "matrix"))
        return self.chart.obstacle()

    def page_obstacle(self) -> Obstacle | None:
        if (
            self._chart == "margins"
            and self.pages.value == "test"
            and not self.store.scene.data.held_out.any()
        ):
            return Obstacle("There are no test points.")
        has_figure = self._chart in _UNSCORED or self._evidence()
        return self._chart_obstacle() or (None if has_figure else Obstacle(self.headline.text()))

    def activate(self) -> None:
        self._document = None

    def deactivate(self) -> None:
        self.held_out.stop()
        self.chart.leave()
        self.examiner.rankings["training"].forget()
        if self.validation.running and self.examiner.leading_source != "folds":
            self.validation.forget()

    def refresh(self) -> None:
        scene, validation = self.store.scene, self.validation
        if not (scene.params.task.has_truth or self._has_chosen_chart):
            self._chart = "margins"  # nothing can be scored
        self.chart_choice.set_options(
            (name, title or scene.params.task.distribution) for name, title in _TITLES.items()
        )
        self.chart_choice.set_value(self._chart)
        self.offer.set_obstacle(self._chart_obstacle())
        if scene.document is not self._paged_for:
            self._paged_for = scene.document
            self.pages.set_value(self.examiner.leading_source or self.pages.value)
        if self._chart == "margins" and self.pages.value == "folds":
            self.pages.set_value("training")  # each fold has a margin of its own
        page = self.pages.value
        if scene.document is not self._document:  # the view, or other data, has just been opened
            self._document = scene.document
            if page == "folds" and is_small(scene) and not validation.is_about(scene):
                self.examiner.validate()
        self.folds.set_value(validation.folds)
        self.metrics.present()
        self.held_out.refresh()
        is_scored = self._chart not in _UNSCORED and self.offer.obstacle is None
        self.pages.setVisible(is_scored or (self._chart == "margins" and bool(scene.data.held_out.any())))
        self.headline.setVisible(is_scored)
        self.held_out.setVisible(is_scored and page != "folds")
        self._fold_controls.setVisible(is_scored and page == "folds")
        self.metrics.setVisible(is_scored and not self.metrics.isHidden())
        self.run.setVisible(not validation.running)
        self.run.setEnabled(not validation.is_about(scene))
        self.cancel.setVisible(validation.running)
        self.progress.setVisible(is_scored and validation.running and page == "folds")
        self.progress.setMaximum(validation.total)
        self.progress.setValue(validation.done)
        evidence, outdated = self._evidence(), self._outdated()
        self.headline.setText(
            f"Outdated: {outdated} since this score." if outdated else self._headline(evidence)
        )
        set_role(self.headline, "warning" if outdated else "heading" if evidence else "")
        is_in_banner = page == self.examiner.leading_source
        self.advice.present(
            None if outdated or is_in_banner or not is_scored else self.examiner.finding(evidence)
        )
        chart = self._present_chart(Shown(page, evidence, bool(outdated)))
        self.note.setText(" ".join(self._notes()))
        self.note.setVisible(is_scored and chart.shows_rows and bool(self.note.text()))

    def _present_chart(self, shown: Shown) -> Page:
        for chart in self.charts.values():
            chart.setVisible(chart is self.chart and self.offer.obstacle is None)
        if self.offer.obstacle:
            self.chart.leave()
        else:
            self.chart.present(shown)
        return self.chart

    def _choose_chart(self, name: str) -> None:
        self._has_chosen_chart = True
        self._show_chart(name)
        self._turn_to(self.pages.value if name not in _UNSCORED else "")

    def _show_chart(self, name: str) -> None:
        self.chart.leave()
        self._chart = name
        self.changed.emit()

    def _turn_to(self, page: str) -> None:
        if page == "folds" and not self.validation.is_about(self.store.scene):
            self.examiner.validate()
        self.changed.emit()

    def _fold(self, folds: int) -> None:
        self.validation.folds = folds
        self.examiner.validate()

    def _outdated(self) -> str:
        return self.validation.outdated(self.store.scene) if self.pages.value == "folds" else ""

    def _evidence(self) -> Evidence | None:
        scene, page = self.store.scene, self.pages.value
        if self._chart == "margins":  # it needs none, and ranking the rows would slow a drag
            return None
        if page == "folds":
            return self.validation.evidence(scene)
        fit = self.examiner.fit or (None if needs_solution(self.store) else self.store.fit)
        return self.examiner.rankings[page].evidence(fit, scene.params.threshold) if fit else None

    def _headline(self, evidence: Evidence | None) -> str:
        page, validation, metric = self.pages.value, self.validation, self.store.metric
        if evidence:
            score, total = score_text(metric, metric.of(evidence.said)), len(evidence.ids)
            rows = f"{evidence.right:,} of {total:,}" if metric is ACCURACY else counted(total, "row")
            found = f"{TITLES[page]} {metric.title} {score} ({rows})"
            expected = self.store.scene.expected(metric, metric.of(evidence.said)) if evidence.folds else None
            return (
                found if expected is None else f"Expect {score_text(metric, expected)} on new rows. {found}"
            )
        if obstacle := (needs_problem if page == "folds" else needs_solution)(self.store):
            return obstacle.sentence
        if page == "folds" and validation.running:
            return f"Cross-validating: {validation.done} of {validation.total} folds done."
        if page == "folds":
            return "No score." if validation.scene else "Not cross-validated yet."
        if (fit := self.store.fit) and not fit.is_scored:
            return fit.findings[0].sentence if fit.findings else f"{fit.phase}…"
        if self.store.scene.data.held_out.any():
            return "Waiting for the solver…"
        return "There are no test points. Hold some out, or open a test file."

    def _notes(self) -> tuple[str, ...]:
        weighted = self.store.scene.data.weights is not None
        return *self._page_notes(), *["Each row counts once here, unless its weight is 0."] * weighted

    def _page_notes(self) -> tuple[str, ...]:
        if self.pages.value == "training":
            return ("A training score flatters: the model has seen these points.",)
        if self.pages.value == "folds":
            fitted = "Scaling and γ are" if self.store.scene.auto_gamma else "Scaling is"
            if "gamma" not in self.store.scene.params.kernel_kind.parameter_names():
                fitted = "Scaling is"
            evidence, notes = (
                self._evidence(),
                [own.sentence for own in self.validation.notes if own.kind != GIVEAWAY],
            )
            notes += [f"Rows were held out in {evidence.folds.how}."] if evidence and evidence.folds else []
            return *notes, f"{fitted} fitted anew in each fold."
        if (origin := self.held_out.origin) is None:
            return ()
        if apart := self.store.scene.problem.apart:
            way = "the latest" if apart.kind == "time" else "whole groups"
            return origin.notes or (f"The hollow points are {way} by “{apart.column}”.",)
        chosen = (
            "Each class gave its share of the hollow points"
            if self.store.scene.params.task.has_classes
            else "The hollow points were picked at random"
        )
        return origin.notes or (f"{chosen}; seed {origin.seed}.",)
