"""Where numba cannot compile the loops, the plain solver does the work, and the user is told once."""

import json
import os
import subprocess
import sys

import pytest

# As a new numba might: the first breaks an import, and the second every compilation.
FAULTS = {
    "import": "import numba.core.registry as registry; del registry.CPUDispatcher",
    "compile": "import numba.core.dispatcher as d; d.Dispatcher.compile = lambda *_: 1 / 0",
}
COMMAND = """
from svmplayground.cli import main
raise SystemExit(main("train sample:three-classes --cv 3 --json".split()))
"""
WINDOW = """
from pathlib import Path
from PySide6.QtWidgets import QApplication
from svmplayground.scene.samples import sample_scene
from svmplayground.ui.app import open_window
from svmplayground.svm.base import engine
engine.start_plainly()
application = QApplication([])
window = open_window(None, Path("home"))
window.store.apply(sample_scene("moons", size=2500), "Open")
while not ((fit := window.store.current_fit) and fit.converged and window.canvas.picture.frame):
    application.processEvents()
print(window.banner.text.text())
window.close()
"""


def run(code, folder, **environment):
    command, environment = [sys.executable, "-c", code], os.environ | environment
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=200)


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_command(fault, tmp_path):
    done, usual = run(fault + COMMAND, tmp_path), run(COMMAND, tmp_path)
    assert (done.returncode, done.stderr.count("could not be compiled")) == (0, 1), done.stderr
    assert json.loads(done.stdout)["cv_accuracy"] == json.loads(usual.stdout)["cv_accuracy"]


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_the_window(fault, tmp_path):
    done = run(fault + WINDOW, tmp_path, QT_QPA_PLATFORM="offscreen")
    assert "could not be compiled" in done.stdout and "Traceback" not in done.stderr
