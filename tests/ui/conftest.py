import gc
import os
import threading

os.environ["QT_QPA_PLATFORM"] = "offscreen"

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from svmplayground.svm.startup.warmup import warm_up
from svmplayground.ui.app import open_window
from svmplayground.ui.scoring import examiner
from svmplayground.work.drawing import framing
from tests.driver import Driver

pytest.register_assert_rewrite(
    "tests.ui.lesson_steps",
    "tests.ui.lesson_steps_on_fitting",
    "tests.ui.lesson_steps_on_kernels",
    "tests.ui.lesson_steps_on_margins",
    "tests.ui.lesson_steps_on_tasks",
    "tests.ui.homework_steps",
)


@pytest.fixture
def launch(qtbot, tmp_path, monkeypatch):
    """Opens windows as the command does, with a home folder of the test's own, and checks that they close."""
    warm_up()
    monkeypatch.setattr(framing, "REST_SECONDS", 0.005)
    monkeypatch.setattr(examiner, "REST_SECONDS", 0.005)
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    gc.disable()  # as in the application: Qt objects must not be collected on a worker
    threads_before, windows = set(threading.enumerate()), []

    def open_one(source=None, size=(1280, 720)):
        windows.append(open_window(source, tmp_path / "home"))
        windows[-1].resize(*size)
        return Driver(qtbot, windows[-1])

    yield open_one
    for window in windows:
        window.close()
    qtbot.waitUntil(lambda: set(threading.enumerate()) <= threads_before)
    QApplication.processEvents()  # PySide never lets go of the callback of a timer that has not fired
    while windows:
        windows.pop().deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    gc.enable()


@pytest.fixture
def app(launch):
    """A settled window on the opening example."""
    driver = launch()
    driver.settle()
    return driver
