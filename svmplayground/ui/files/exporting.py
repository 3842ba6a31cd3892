"""Exporting the model, the points, the picture and the report: to files, and to the clipboard."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from svmplayground.errors import InputError
from svmplayground.formats import scene_file
from svmplayground.formats.atomic import write_atomically
from svmplayground.formats.csv_out import points_csv
from svmplayground.formats.models import FORMATS, save_model
from svmplayground.formats.playground import PICTURE_SIZE, embedded_bytes, why_not_live
from svmplayground.formats.report import REPORT
from svmplayground.formats.sklearn_script import sklearn_script
from svmplayground.pipeline.study import UNSCORED
from svmplayground.scene.roles import without_private_columns
from svmplayground.svm.base.outcome import Pause
from svmplayground.ui.background import Background
from svmplayground.ui.canvas.canvas import Canvas
from svmplayground.ui.dialogs import ask_to_save, complain, pop_up
from svmplayground.ui.drawer import Drawer
from svmplayground.ui.files.export_dialog import (
    OFFERS,
    PICTURES,
    PLAYGROUND,
    POINTS,
    ExportDialog,
    suggested_name,
)
from svmplayground.ui.files.readiness import Readiness
from svmplayground.ui.files.snapshots import Look, Snapshot
from svmplayground.ui.files.waiting import WorkDialog
from svmplayground.ui.files.writes import Writes
from svmplayground.ui.scheduler import Scheduler
from svmplayground.ui.store import Store
from svmplayground.work.fit import Fit


class Exporter(QObject):
    """What is written is taken from the scene as it is once the file has its name, never earlier."""

    def __init__(
        self, window: QWidget, store: Store, canvas: Canvas, scheduler: Scheduler, drawer: Drawer
    ) -> None:
        super().__init__(window)
        self._window, self._store, self._canvas, self._drawer = window, store, canvas, drawer
        self._look = Look()
        self.readiness, self.writes = Readiness(window, store, scheduler), Writes(window, store)
        self.background = self.writes.background
        self._suffix = next(iter(OFFERS))  # the last one chosen
        self._copying = Background("copy", self)
        self._copying.failed.connect(partial(complain, window))
        reporting = Background("report", self)
        self._report_dialog = WorkDialog(window, reporting)
        reporting.failed.connect(partial(complain, window))

    def export(self) -> None:
        dialog = ExportDialog(
            self._window, self._store, self.readiness, self._snapshot, self._suffix, self._look, self._drawer
        )

        def go_on() -> None:
            self._suffix, self._look = dialog.suffix, dialog.look
            self._ask_where(dialog.suffix)

        dialog.accepted.connect(go_on)
        pop_up(dialog)

    def export_points(self) -> None:
        self._look = self._look._replace(of_view=False)  # a picture's name may be typed there too
        self._ask_where(POINTS)

    def copy_picture(self) -> None:
        def paint() -> None:
            snapshot = self._snapshot(self._look)
            self._copying.run(lambda job: snapshot.image(job.pause), deliver)

        def deliver(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self._store.notice.emit(f"Copied the picture, {image.width()} × {image.height()} pixels.")

        self.readiness.when_solved(paint)

    def copy_view(self) -> None:
        try:
            QGuiApplication.clipboard().setImage(self._drawer.sheet().image())
        except InputError as error:
            self._store.notice.emit(str(error))
        else:
            self._store.notice.emit("Copied the view as a picture.")

    def copy_code(self) -> None:
        def deliver(script: str) -> None:
            QGuiApplication.clipboard().setText(script)
            self._store.notice.emit("Copied a script that trains this model with scikit-learn.")

        scene = self._store.scene
        self._copying.run(lambda _: sklearn_script(scene), deliver)

    def _snapshot(self, look: Look) -> Snapshot:
        return Snapshot.of(self._store, self.readiness.fit, self._canvas.overlays, look)

    def _ask_where(self, suffix: str) -> None:
        name = suggested_name(self._store.scene.title, suffix)
        ask_to_save(self._window, f"Export {OFFERS[suffix].title}", name, partial(self._write, suffix))

    def _write(self, chosen: str, path: Path) -> None:
        if path.suffix.lower() not in (*OFFERS, scene_file.SUFFIX):  # such as the .5 of gamma0.5
            path = path.with_name(path.name + chosen)
            if os.path.lexists(path):  # the file dialog asked about another name
                complain(self._window, f"{path.name} exists already. To replace it, type its whole name.")
                return
        suffix, scene = path.suffix.lower(), self._store.scene
        if suffix in FORMATS:
            self.readiness.with_converged_fit(partial(self._write_model, path))
        elif suffix == REPORT and (chosen == PLAYGROUND or path.name.endswith(PLAYGROUND)):
            self.readiness.when_solved(partial(self._write_playground, path))
        elif suffix == REPORT:
            self.readiness.with_converged_fit(partial(self._write_report, path))
        elif suffix in PICTURES and self._look.of_view:
            self._write_view(path)
        elif suffix in PICTURES:
            self.readiness.when_solved(partial(self._write_picture, path))
        elif suffix == POINTS:
            self.writes.add(path, lambda pause: write_atomically(path, points_csv(scene.data, pause)))
        else:
            self.writes.add(
                path,
                lambda pause: write_atomically(
                    path, scene_file.scene_bytes(without_private_columns(scene), pause)
                ),
            )

    def _write_model(self, path: Path, fit: Fit) -> None:
        findings = [finding.sentence for finding in fit.findings if finding.kind != UNSCORED]
        self.writes.add(
            path, lambda pause: save_model(fit.model, path, findings, None, fit.scene.problem.X, pause)
        )

    def _write_report(self, path: Path, fit: Fit) -> None:
        from svmplayground.ui.report_picture import report_of  # the window opens without jinja2

        self._report_dialog.run(
            f"Scoring the model and ranking its columns for {path.name}…",
            partial(report_of, replace(fit, scene=self._store.scene), path.name, self._store.metric),
            lambda page: self.writes.add(path, lambda _: write_atomically(path, page)),
        )

    def _write_playground(self, path: Path) -> None:
        scene, snapshot = self._store.scene, self._snapshot(Look(PICTURE_SIZE))

        def write(pause: Pause) -> None:
            picture = snapshot.file_content(".png", pause) if why_not_live(scene) else b""
            write_atomically(path, embedded_bytes(scene, picture))

        self.writes.add(path, write)

    def _write_view(self, path: Path) -> None:
        try:
            content = self._drawer.sheet().file_content(path.suffix.lower())
        except InputError as error:
            complain(self._window, str(error))
        else:
            self.writes.add(path, lambda _: write_atomically(path, content))

    def _write_picture(self, path: Path) -> None:
        snapshot = self._snapshot(self._look)
        self.writes.add(
            path, lambda pause: write_atomically(path, snapshot.file_content(path.suffix.lower(), pause))
        )
