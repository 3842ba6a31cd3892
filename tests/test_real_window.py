"""The installed command on a real X server, driven by xdotool."""

import os
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import ImageGrab

from svmplayground.formats.scene_file import read_scene, scene_bytes
from svmplayground.scene.samples import sample_scene

pytestmark = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")) and not os.environ.get("CI"),
    reason="Xvfb or xdotool is not installed",
)
# Set it to try another installation, such as a wheel's.
COMMAND = (
    [os.environ["SVMPLAYGROUND_COMMAND"]]
    if "SVMPLAYGROUND_COMMAND" in os.environ
    else [sys.executable, "-m", "svmplayground"]
)


def eventually(condition):
    """Another process offers no gate, so look until it is so."""
    deadline = time.monotonic() + 150
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class Desktop:
    def __init__(self, display, home):
        self.display, self.home, self.process = display, home, None
        self.environment = os.environ | {
            "DISPLAY": display,
            "XDG_DATA_HOME": str(home),
            "QT_QPA_PLATFORM": "xcb",
        }

    def do(self, words):
        return subprocess.check_output(
            ["xdotool", *words.split()], env=self.environment, text=True, timeout=150
        )

    def launch(self, *arguments):
        self.process = subprocess.Popen([*COMMAND, *arguments], env=self.environment, cwd=self.home)
        self.focus("SVM.Playground")

    def focus(self, title):
        """By way of the root window. Qt ignores a focus that arrives behind a dialog, and X sends it once."""
        window = self.do(f"search --sync --onlyvisible --name {title}").split()[0]
        self.do(f"windowfocus --sync {self.do('search --maxdepth 0 .*').split()[0]}")
        self.do(f"windowfocus --sync {window}")

    def boundary(self):
        """Where a dark line crosses a row of the canvas that holds no point."""
        strip = np.asarray(ImageGrab.grab((100, 560, 900, 561), xdisplay=self.display).convert("L"))[0]
        dark = np.flatnonzero(strip < 60)
        return 100 + int(dark[0]) if len(dark) else None

    def autosaved_points(self):
        return [len(read_scene(path).data) for path in self.home.glob("*/autosave/edited.*.svmplay")]


@pytest.fixture
def desktop(tmp_path):
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"], stdout=subprocess.PIPE
    )
    desktop = Desktop(f":{int(server.stdout.readline())}", tmp_path)
    yield desktop
    if desktop.process:
        desktop.process.kill()
        desktop.process.wait()
    server.terminate()
    server.communicate()


def test_click_train_drag_undo_and_come_back_after_a_kill(desktop):
    def boundary_near(x):
        return eventually(lambda: abs((desktop.boundary() or 0) - x) < 6)

    desktop.launch()
    eventually(desktop.boundary)
    desktop.do("key ctrl+n")
    eventually(lambda: desktop.boundary() is None)
    for key, x in (("1", 400), ("2", 600)):
        desktop.do(f"key {key} " + " ".join(f"mousemove {x} {y} click 1" for y in (250, 350, 450)))
    boundary_near(500)  # by symmetry

    desktop.do("mousemove 600 450 mousedown 1 mousemove 560 480 mousemove 500 500")
    eventually(lambda: (desktop.boundary() or 500) < 470)
    desktop.do("mouseup 1 key ctrl+z")
    boundary_near(500)

    eventually(lambda: desktop.autosaved_points() == [6])
    desktop.do("key ctrl+z ctrl+z ctrl+z")
    eventually(lambda: desktop.boundary() is None and desktop.autosaved_points() == [3])
    desktop.do("key ctrl+shift+z ctrl+shift+z ctrl+shift+z")
    eventually(lambda: desktop.autosaved_points() == [6])
    desktop.process.kill()
    desktop.process.wait()
    eventually(lambda: not ImageGrab.grab(xdisplay=desktop.display).getbbox())
    desktop.launch()
    boundary_near(500)


def test_quitting_in_mid_solve_exits_0(desktop, tmp_path):
    endless = sample_scene("overlap", size=60_000, noise=5).with_params(C=1e5, gamma=30.0)
    (tmp_path / "endless.svmplay").write_bytes(scene_bytes(endless))
    desktop.launch("endless.svmplay")
    eventually(lambda: list(tmp_path.glob("*/autosave/*.svmplay")))
    desktop.focus("endless")  # a slow read shows a dialog, and no window manager gives the focus back
    desktop.do("key ctrl+q")
    assert desktop.process.wait(60) == 0
