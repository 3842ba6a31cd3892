"""Chooses what to export, and says what each format is for and how to use it."""

from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFontDatabase, QImage, QPixmap
from PySide6.QtWidgets import QDialog, QLabel, QListWidget, QPlainTextEdit, QSizePolicy, QSpinBox, QWidget

from svmplayground.errors import InputError
from svmplayground.formats.models import FORMATS
from svmplayground.formats.models.catalogue import onnx_objection
from svmplayground.formats.models.libsvm_caveats import libsvm_caveats
from svmplayground.formats.models.libsvm_model import libsvm_objection
from svmplayground.formats.playground import why_not_live
from svmplayground.formats.report import REPORT
from svmplayground.formats.sklearn_script import POINTS_FILE
from svmplayground.ui.background import Background
from svmplayground.ui.dialogs import file_stem, size_within
from svmplayground.ui.drawer import Drawer
from svmplayground.ui.files.readiness import Readiness
from svmplayground.ui.files.snapshots import Look, Snapshot
from svmplayground.ui.render import LARGEST_SIDE, SMALLEST_SIDE, preview_size
from svmplayground.ui.store import Store
from svmplayground.ui.views import VIEWS
from svmplayground.ui.vocabulary import difference
from svmplayground.ui.widgets.basics import (
    SPACER,
    Choice,
    button,
    check_box,
    column,
    explained,
    holding,
    label,
    row,
    set_role,
)


class Offer(NamedTuple):
    title: str
    purpose: str


POINTS, PLAYGROUND = ".csv", ".live.html"
PICTURES = {
    ".png": Offer("PNG picture", "For slides and the web. A larger size gives the same picture, sharper."),
    ".svg": Offer("SVG picture", "For the web and drawing programs. Lines and text stay sharp and editable."),
    ".pdf": Offer(
        "PDF picture", "For papers and print. Lines and text stay sharp, and the font is included."
    ),
}
OFFERS = {
    **{suffix: Offer(entry.title, entry.purpose) for suffix, entry in FORMATS.items()},
    POINTS: Offer(
        "Points", "Every point with its class or target, in the data's own units, for any other program."
    ),
    **PICTURES,
    PLAYGROUND: Offer(
        "Playground",
        "One web page on which anyone can move these points and change the settings. It needs no network and "
        "nothing installed, and fills its frame in a course page or a slide.",
    ),
    REPORT: Offer(
        "Report",
        "One web page to hand over or print, in plain words: how well the model predicts rows that it has not "
        "seen, which columns matter, the picture, the data and the settings.\n\n"
        "Where no rows are held out it cross-validates first, which can take a while.",
    ),
}


def suggested_name(title: str, suffix: str) -> str:
    """Points are not named after the scene, since that may be the name of the file that they came from."""
    return POINTS_FILE if suffix == POINTS else file_stem(title) + suffix


class ExportDialog(QDialog):
    """Once it is accepted, `suffix` and `look` are what was chosen."""

    def __init__(
        self,
        window: QWidget,
        store: Store,
        readiness: Readiness,
        snapshot: Callable[[Look], Snapshot],
        suffix: str,
        look: Look,
        drawer: Drawer,
    ) -> None:
        super().__init__(window)
        self.setWindowTitle("Export")
        self._store, self._readiness, self._snapshot = store, readiness, snapshot
        self._background = Background("export preview", self)
        self.formats = explained(QListWidget(), "Format", "The model, the points, the picture or a report.")
        self.formats.addItems([f"{offer.title} ({suffix})" for suffix, offer in OFFERS.items()])
        self.formats.setSpacing(3)
        self.formats.setCurrentRow(list(OFFERS).index(suffix))
        self.purpose, self.remark = label(), label()
        self.difference = label(role="warning")
        self.usage = explained(
            QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Usage", "Lines that use the exported file."
        )
        self.usage.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.sides = [
            _side(name, pixels) for name, pixels in zip(("Width", "Height"), look.size, strict=True)
        ]
        self.dark = check_box("Dark", "Light lines on a dark ground.", lambda _: self._refresh(), look.dark)
        self._drawer = drawer
        subjects = [(False, "The canvas"), *([(True, VIEWS[drawer.key].title)] if drawer.key else [])]
        self.subject = Choice(
            "Picture of",
            "The canvas, or the open view without its controls.",
            lambda _: self._refresh(),
            subjects,
        )
        self.subject.set_value(look.of_view and drawer.key is not None)
        self.thumbnail = QLabel(alignment=Qt.AlignmentFlag.AlignCenter)
        self.thumbnail.setAccessibleName("Preview")
        self.thumbnail.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.cancel = button("Cancel", "Export nothing.", self.reject)
        self.confirm = button("Export…", "Choose where to write the file.", self.accept, "primary")
        self._lay_out(window)
        for signal in (
            readiness.changed,
            self.formats.currentRowChanged,
            *(s.valueChanged for s in self.sides),
        ):
            signal.connect(self._refresh)
        self.formats.itemDoubleClicked.connect(self.confirm.click)
        self._background.failed.connect(self._warn)
        self.finished.connect(lambda: self._background.close(0))
        self._refresh()

    @property
    def suffix(self) -> str:
        return list(OFFERS)[self.formats.currentRow()]

    @property
    def look(self) -> Look:
        return Look((self.sides[0].value(), self.sides[1].value()), self.dark.isChecked(), self.subject.value)

    def _lay_out(self, window: QWidget) -> None:
        width, height = self.sides
        size = row(label("Size", wrap=False), width, label("×", wrap=False), height, SPACER, self.dark)
        self._size = holding(size)
        self._code = holding(column(label("To use it:", "note"), self.usage, spacing=3))
        self._picture = holding(column(self.subject, self._size, self.thumbnail))
        self.subject.setVisible(self.subject.count() > 1)
        self._picture.layout().setStretch(2, 1)  # type: ignore[union-attr]
        details = column(self.purpose, self._code, self._picture, self.remark, self.difference, spacing=10)
        self.purpose.setAlignment(Qt.AlignmentFlag.AlignTop)
        details.setStretch(1, 1)
        details.setStretch(2, 1)
        buttons = row(SPACER, self.cancel, self.confirm)
        self.setLayout(column(row(self.formats, details, spacing=14), buttons, margin=14, spacing=12))
        self.formats.ensurePolished()
        self.formats.setFixedWidth(self.formats.sizeHintForColumn(0) + 24)
        self.confirm.setDefault(True)
        self.formats.setFocus()
        scale = self._store.display.theme.scale
        size_within(self, window, 860 * scale, 460 * scale)

    def _refresh(self) -> None:
        suffix, readiness, scene = self.suffix, self._readiness, self._store.scene
        name, fit = suggested_name(scene.title, suffix), readiness.fit
        objection = readiness.objection if suffix in (*FORMATS, REPORT) else ""
        if suffix == POINTS and not len(scene.data):
            objection = "There are no points yet."
        if suffix in (".model", ".onnx") and fit and not objection:
            objection = (libsvm_objection if suffix == ".model" else onnx_objection)(fit.model)
        self._background.cancel()
        self.purpose.setText(OFFERS[suffix].purpose)
        self.difference.setText(difference(scene.data))
        self.difference.setVisible(bool(self.difference.text()))
        self._code.setVisible(suffix not in (*PICTURES, REPORT))
        self._picture.setVisible(suffix in PICTURES)
        self._size.setVisible(not self.subject.value)
        self.confirm.setEnabled(not objection)
        self.usage.clear()
        self.thumbnail.clear()
        self._warn(objection)
        if suffix == POINTS:
            self.usage.setPlainText(f"import pandas\n\npoints = pandas.read_csv({name!r})\n")
        elif suffix == PLAYGROUND:
            self.usage.setPlainText(f'<iframe src="{quote(name)}" width="100%" height="560"></iframe>\n')
            if reason := why_not_live(scene):
                self._warn(f"This scene will be a still picture: {reason}.")
        elif suffix in PICTURES and self.subject.value:
            QTimer.singleShot(0, self, self._preview_the_view)  # once the thumbnail has its size
        elif readiness.solving:
            self._warn("The solver is still at work. The export will wait for it.", "note")
        elif suffix in PICTURES:
            small = self._snapshot(self.look._replace(size=preview_size(self.look.size)))
            self._background.run(lambda job: small.image(job.pause), self._show_thumbnail)
        elif fit and fit.converged and suffix in FORMATS and not objection:
            self.usage.setPlainText(FORMATS[suffix].usage(name, fit.model))
            if suffix == ".model":
                self._background.run(
                    lambda job: " ".join(libsvm_caveats(fit.model, fit.scene.problem.X, job.pause)),
                    self._warn,
                )

    def _preview_the_view(self) -> None:
        try:
            self._show_thumbnail(self._drawer.sheet().image())
        except InputError as error:
            self._warn(str(error))
            self.confirm.setEnabled(False)

    def _warn(self, sentence: str, role: str = "warning") -> None:
        set_role(self.remark, role)
        self.remark.setText(sentence)
        self.remark.setVisible(bool(sentence))

    def _show_thumbnail(self, image: QImage) -> None:
        ratio = self.devicePixelRatioF()
        fitted = image.scaled(
            self.thumbnail.size() * ratio,
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        fitted.setDevicePixelRatio(ratio)
        self.thumbnail.setPixmap(QPixmap.fromImage(fitted))


def _side(name: str, pixels: int) -> QSpinBox:
    box = QSpinBox(minimum=SMALLEST_SIDE, maximum=LARGEST_SIDE, singleStep=100)
    box.setKeyboardTracking(False)
    box.setSuffix(" px")
    box.setValue(pixels)
    return explained(box, name, f"The picture's {name.lower()}. In SVG and PDF, 96 pixels are an inch.")
