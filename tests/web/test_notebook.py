"""`widget()`, alone and in a real JupyterLab."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pytest
from sklearn.svm import SVC

from svmplayground import widget
from svmplayground.errors import InputError
from tests.browser import chromium
from tests.web.playing import PLAYGROUND, pixel

CELLS = [
    "from svmplayground import widget\nw = widget([[0, 0], [3, 4]], [7, 9], kernel='linear')\n"
    "w.observe(lambda _: open('seen.txt', 'w').write(str(w.X.round().tolist() + [w.y.tolist()])), 'X')\nw"
]


def test_it_gives_back_the_callers_own_labels_and_their_model():
    X, y = np.array([[0, 0], [1, 0], [3, 4], [4, 4.0]]), np.array([7, 7, 9, 9])
    playground = widget(X, y, kernel="linear", C=2, scale="none")
    assert (playground.X.tolist(), playground.y.tolist()) == (X.tolist(), y.tolist())
    peer = SVC(kernel="linear", C=2).fit(X, y)
    assert playground.model.decision_function(X) == pytest.approx(peer.decision_function(X), abs=1e-3)
    assert playground.model.predict(X).tolist() == y.tolist()
    assert widget().model is None
    with pytest.raises(InputError, match="two columns"):
        widget(np.eye(3), [1, 2, 1])


def test_it_imports_no_qt():
    code = "import sys, svmplayground; svmplayground.widget('sample:moons').X; sys.exit('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def wait_for(read, what):
    deadline = time.monotonic() + 120
    while not (found := read()):
        assert time.monotonic() < deadline, what
        time.sleep(0.05)
    return found


@contextmanager
def jupyterlab(folder):
    """Yields its address, on a port of its own choosing, and the query that lets one in."""
    homes = {
        f"JUPYTER{name}_DIR": str(folder / "home")
        for name in ("_CONFIG", "_RUNTIME", "LAB_SETTINGS", "LAB_WORKSPACES")
    }
    flags = "--no-browser --allow-root --ip=127.0.0.1 --port=0 --expose-app-in-browser --LabApp.news_url=None"
    command = [sys.executable, "-m", "jupyterlab", *flags.split(), "--LabApp.extension_manager=readonly"]
    command.append("--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, env=os.environ | homes, **quiet) as server:
        try:
            texts = wait_for(
                lambda: [*filter(None, (own.read_text() for own in folder.glob("home/jpserver-*.json")))],
                "no server",
            )
            found = json.loads(texts[0])
            yield found["url"], f"?token={found['token']}"
        finally:
            server.terminate()


def test_a_drag_in_jupyterlab_reaches_python(tmp_path):
    cells = [
        {"cell_type": "code", "source": own, "metadata": {}, "outputs": [], "execution_count": None}
        for own in CELLS
    ]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    (tmp_path / "a.ipynb").write_text(
        json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})
    )
    with jupyterlab(tmp_path) as (address, query), chromium(has_localhost=True) as browser:
        browser.open(f"{address}lab/tree/a.ipynb{query}")
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        browser.wait_for(f"{kernel}?.connectionStatus === 'connected' && {kernel}.status === 'idle'")
        browser.value("jupyterapp.commands.execute('notebook:run-all-cells').then(() => true)")
        browser.wait_for(
            f"document.querySelector('{PLAYGROUND}')?.ready.then(() => !document.querySelector('#jupyterlab-splash'))"
        )
        browser.stroke(pixel(browser, 3, 4), pixel(browser, 3, 2), pixel(browser, 3, 0))
        seen = tmp_path / "seen.txt"
        found = wait_for(lambda: seen.exists() and seen.read_text(), "Python heard nothing")
        assert json.loads(found) == [[0, 0], [3, 0], [7, 9]]
