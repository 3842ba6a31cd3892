"""Searches C and γ in the background, and applies the setting that is chosen."""

from functools import partial
from typing import Any, ClassVar

from PySide6.QtWidgets import QProgressBar

from svmplayground.notes import Remedy
from svmplayground.scene.scene import Scene
from svmplayground.svm.evaluation.advice import search_findings
from svmplayground.svm.evaluation.paths import Progress
from svmplayground.svm.evaluation.tuning import Cell, Grid, Search, best_cell
from svmplayground.ui.background import Background
from svmplayground.ui.figures.marks import starts_work
from svmplayground.ui.tasks import NU, offer_of
from svmplayground.ui.text import score_text
from svmplayground.ui.views.base import DrawerView, Obstacle, Workbench, needs_problem, open_plane
from svmplayground.ui.views.judging import Advice, MetricChoice, needs_truth
from svmplayground.ui.views.tune import pages
from svmplayground.ui.views.tune.score_map import ScoreMap
from svmplayground.ui.views.tune.searching import Results, Searching
from svmplayground.ui.widgets.basics import button, column, explained, holding, label, row, set_role
from svmplayground.work.insight.evidence import is_small, what_changed
from svmplayground.work.runner import Job

_BAR_STEPS = 1000


class TuneView(DrawerView):
    SERVES_SPARSE = True
    TITLES: ClassVar = {NU: "Tune ν and γ"}
    OPTIONS = pages.OPTIONS
    PARTS: ClassVar = {"against": ("overfitting",)}

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.results: Results | None = None
        self._searching: Searching | None = None
        self._subject: object = None
        self._seen = self.store.scene
        self.background = Background("tune", self)
        self.background.failed.connect(self.store.notice)
        self.background.failed.connect(self._stop)
        self.map = ScoreMap()
        self.map.chosen.connect(lambda row, column: self._apply(self.map.cell(row, column)))
        self.progress = explained(
            QProgressBar(textVisible=False),
            "Search progress",
            "The share of the estimated work that is done.",
        )
        self.summary, self.note = label(), label(role="note")
        self.apply_best = button(
            "Apply the best",
            "Use the setting with the highest score; of equals, the one whose neighbours do best.",
            lambda: self._apply(self.results.best if self.results else None),
            "primary",
        )
        self.search = button("Search", "Cross-validate every setting on the map.", self._start)
        self.cancel = button("Cancel", "Stop the search, and keep what it has found.", self._stop)
        self.metrics, self.advice = MetricChoice(self.store, self._ask_again), Advice(self._cure)
        buttons = row(self.apply_best, self.metrics, starts_work(self.search), self.cancel)
        search_page = column(self.map, self.progress, self.summary, self.advice, buttons, self.note)
        self.pages = pages.Pages(bench, holding(search_page))
        self.pages.changed.connect(self.changed)
        self.setLayout(column(self.pages))

    def state(self) -> dict[str, bool | int | float | str]:
        results, outdated = self.results, bool(self._outdated())
        best = results.best if results else None
        return self.pages.state() | {
            "running": bool(results and results.running),
            "complete": bool(results and results.complete),
            "outdated": outdated,
            "cells": len(results.cells) if results else 0,
            "best_accuracy": (best.score or 0.0) if best else 0.0,
            "best_applied": not outdated and best is not None and self._is_current(best),
        }

    def configure(self, options: dict[str, Any]) -> None:
        self.pages.configure(options)

    def obstacle(self) -> Obstacle | None:
        store = self.store
        if not store.scene.params.task.has_truth and self.pages.page == "paths":
            sentence = "The paths follow the price of slack, and a one-class machine has ν in its place."
            return Obstacle(sentence, "Compare values of ν", partial(self.leads_to.emit, "compare"))
        return needs_truth(store, self.leads_to.emit) or needs_problem(store) or self._needs_rows()

    def page_obstacle(self) -> Obstacle | None:
        return self.pages.page_obstacle()

    def activate(self) -> None:
        self._subject = None

    def deactivate(self) -> None:
        self._stop()
        self.pages.deactivate()

    def refresh(self) -> None:
        self.pages.refresh()
        self.rest_seconds = self.pages.rest_seconds
        if not self.pages.shows_map:
            self._stop()
            self._subject = None
            return
        scene = self.store.scene
        if self._outdated():
            self._stop()
        # On larger data the fits run outside the interpreter, and a dropped row would be a real loss.
        if scene is not self._seen and self._searching and is_small(scene):
            self._searching.wait_for_quiet()
        self._seen = scene
        if _subject(scene) != self._subject:  # the view, other data or another task has just been opened
            self._subject = _subject(scene)
            if self.results and _subject(self.results.scene) != self._subject:
                self._stop()
                self.results = None
            if is_small(scene) and (not self.results or not self.results.complete or self._outdated()):
                self._start()
        self._show()

    def _needs_rows(self) -> Obstacle | None:
        if len(self.store.scene.problem.rows) > 1:
            return None
        return Obstacle(
            "Cross-validation needs two points at least.", "Open a sample", partial(open_plane, self.store)
        )

    def _outdated(self) -> str:
        if (results := self.results) is None:
            return ""
        if offer_of(results.scene.params) != offer_of(self.store.scene.params):
            return "the task has changed"
        idle = ("C", "nu", "gamma", *["threshold"] * results.metric.needs_ranking)
        same_metric = results.metric is self.store.metric
        return what_changed(results.scene, self.store.scene, idle) or "the metric has changed" * (
            not same_metric
        )

    def _ask_again(self) -> None:
        if self._outdated() and is_small(self.store.scene):
            self._start()

    def _cure(self, remedy: Remedy) -> None:
        self.store.set_params(**remedy.changes)
        self._ask_again()

    def _is_current(self, cell: Cell) -> bool:
        return all(getattr(self.store.scene.params, name) == value for name, value in cell.changes.items())

    def _apply(self, cell: Cell | None) -> None:
        if cell and not self._outdated():
            found = self.results.search if self.results else None
            if found and cell == found.best:
                self.store.apply(self.store.scene.with_search(found), "Change Settings")
            else:
                self.store.set_params(**cell.changes)
            self.changed.emit()

    def _start(self) -> None:
        self.results = results = Results(self.store.scene, self.store.metric)
        self._searching = searching = Searching(results.scene.problem, results.metric)
        post = self.background.post_for

        def work(job: Job) -> Search:
            return searching.run(
                job, partial(post, job, lay_out), partial(post, job, add), partial(post, job, advance)
            )

        def lay_out(grid: Grid) -> None:
            results.grid = grid
            self.changed.emit()

        def add(cell: Cell) -> None:
            results.cells[cell.row, cell.column] = cell
            self.changed.emit()

        def advance(progress: Progress) -> None:
            results.progress = progress
            if results is self.results and results.running:
                self._show_progress()
                self.summary.setText(self._summary())

        def finish(found: Search) -> None:
            results.running, results.best, results.search = False, found.best, found
            results.finding = next(iter(search_findings(found, results.scene.params)), None)
            results.baseline = found.metric.of(found.answers.baseline()) if found.answers else None
            self.changed.emit()

        self.background.run(work, finish)
        self.changed.emit()

    def _stop(self) -> None:
        if not ((results := self.results) and results.running):
            return
        self.background.cancel()
        results.running = False
        if results.cells:
            results.best = best_cell(list(results.cells.values()))
        self.changed.emit()

    def _show(self) -> None:
        results, outdated = self.results, self._outdated()
        running = bool(results and results.running)
        self.map.show_results(results, self.store.display, None if outdated else self.store.scene.params)
        self.progress.setVisible(running)
        self._show_progress()
        self.cancel.setVisible(running)
        self.search.setVisible(not running and (not results or not results.complete or bool(outdated)))
        self.search.setText("Search again" if results else "Search")
        best = results.best if results and not outdated else None
        self.apply_best.setEnabled(best is not None and not self._is_current(best))
        self.summary.setText(f"Outdated: {outdated} since this search." if outdated else self._summary())
        set_role(self.summary, "warning" if outdated else "")
        self.metrics.present()
        self.advice.present(results.finding if results and not outdated else None)
        is_useless = bool(best and results and not results.starred)
        self.summary.setVisible(not is_useless)
        set_role(self.apply_best, "primary" if self.advice.button.isHidden() and not is_useless else "")
        notes = [] if outdated else self._notes()
        self.note.setText(" ".join(notes))
        self.note.setVisible(bool(notes))

    def _show_progress(self) -> None:
        results = self.results
        self.progress.setMaximum(_BAR_STEPS if results and results.grid else 0)
        self.progress.setValue(round(_BAR_STEPS * results.progress.share) if results else 0)

    def _summary(self) -> str:
        if (results := self.results) is None:
            return "The search trains hundreds of models. On this much data it may take minutes."
        done = f"{len(results.cells)} of {results.grid.size} settings" if results.grid else ""
        if results.running:
            return f"Searching: {done}{_time_left(results.progress)}" if done else "Starting the search…"
        if (best := results.best) is None or best.score is None:
            return "No setting converged." if results.complete else "Cancelled before any setting was scored."
        found = f"{score_text(results.metric, best.score)} at {self.map.setting(best.C, best.gamma)}"
        found += ", now in use." if self._is_current(best) else "."
        if results.baseline is not None:
            found += f" The baseline is {score_text(results.metric, results.baseline)}."
        if results.search:
            return f"Expect {score_text(results.metric, results.search.expected)} on new rows. Best: {found}"
        return f"Cancelled after {done}. Best so far: {found}"

    def _notes(self) -> list[str]:
        if not (self.results and (found := self.results.search)):
            return []
        notes = [
            f"Cross-validated {found.metric.title}, in {found.folds.how}. The best of many scores is partly luck.",
            *(note.sentence for note in found.notes),
        ]
        if self.map.current_place() is None:
            notes.append("The current setting is off the map.")
        return notes


def _subject(scene: Scene) -> object:
    return scene.document, offer_of(scene.params), scene.target


def _time_left(progress: Progress) -> str:
    """Rounded, since it is an estimate and should not flicker."""
    if (seconds := progress.seconds_left) is None:
        return ""
    return (
        f", about {5 * int(seconds / 5 + 1)} s left"
        if seconds < 90
        else f", about {seconds / 60:.0f} min left"
    )
