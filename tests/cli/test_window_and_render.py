import ctypes
import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

from svmplayground.cli import system_packages

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


@pytest.fixture
def no_display(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)


@linux_only
@pytest.mark.usefixtures("no_display")
def test_without_a_display_the_other_commands_are_named(command, monkeypatch):
    status, out, err = command("sample:moons")
    assert (status, out) == (2, "")
    assert "There is no display" in err
    assert all(f"svmplayground {name}" in err for name in ("train", "tune", "predict", "render"))

    with socket.socket(socket.AF_UNIX) as dead_server:
        dead_server.bind("wayland-0")
    monkeypatch.setenv("XDG_RUNTIME_DIR", ".")
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    monkeypatch.setenv("DISPLAY", "nonsense")
    status, _, err = command()
    assert status == 2
    assert "(DISPLAY=nonsense, WAYLAND_DISPLAY=wayland-0) cannot be reached" in err


@pytest.mark.parametrize("source", [None, "sample:moons", "lesson:soft-margin", "points"])
def test_the_window_gets_its_source_and_gives_the_exit_status(command, monkeypatch, source):
    opened = []
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    monkeypatch.setattr("svmplayground.ui.app.run", lambda source: opened.append(source) or 7)
    Path("points").touch()
    assert (command(source or "").status, opened) == (7, [source])


@pytest.mark.skipif(not shutil.which("Xvfb") and not os.getenv("CI"), reason="needs Xvfb")
@pytest.mark.usefixtures("no_display")
def test_a_live_display_is_accepted():
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(["Xvfb", "-displayfd", "1", "-nolisten", "tcp"], text=True, **quiet) as server:
        try:
            environment = os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}"}
            code = (
                "from svmplayground.cli.qt_checks import require_display; require_display();"
                "from PySide6.QtWidgets import QApplication; print(QApplication().platformName())"
            )
            assert subprocess.check_output([sys.executable, "-c", code], env=environment) == b"xcb\n"
        finally:
            server.terminate()


@linux_only
@pytest.mark.usefixtures("no_display")
@pytest.mark.parametrize(
    ("words", "libraries", "packages"),
    [
        ("", "libEGL.so.1, libxcb-cursor.so.0.", "libegl1 libxcb-cursor0\n"),
        ("render sample:moons -o a.png", "libEGL.so.1.", "libegl1\n"),
    ],
)
def test_missing_libraries_are_named_with_the_remedy(command, monkeypatch, words, libraries, packages):
    def load(name):
        if "platforms" in name or name in ("libEGL.so.1", "libxcb-cursor.so.0"):
            raise OSError("cannot open shared object file")

    command("train sample:moons")  # numba loads libraries of its own
    monkeypatch.setattr(ctypes, "CDLL", load)
    monkeypatch.setattr("svmplayground.cli.qt_checks.missing_font", list)
    monkeypatch.setenv("DISPLAY", "nonsense")
    status, _, err = command(words)
    assert status == 2
    assert f"missing: {libraries}" in err
    assert err.endswith(f"apt-get install -y {packages}")


@pytest.mark.skipif(not os.getenv("CI") or not shutil.which("dpkg"), reason="CI has every package")
def test_each_library_is_in_the_package_listed_for_it():
    owners = subprocess.check_output(
        ["dpkg", "-S", *(f"*/{name}" for name in system_packages.ON_SCREEN)], text=True
    )
    found = {
        (Path(line.split()[-1]).name, line.split(":")[0].removesuffix("t64")) for line in owners.splitlines()
    }
    assert found >= system_packages.ON_SCREEN.items()


@pytest.mark.usefixtures("no_display")
@pytest.mark.parametrize(("options", "status"), [([], 0), (["--kernel", "linear", "-C", "inf"], 3)])
def test_render_draws_without_a_display(tmp_path, options, status):
    words = ["render", "sample:moons", *options, "--size", "500x300", "-o", "a.png"]
    done = subprocess.run([sys.executable, "-m", "svmplayground", *words], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stdout) == (status, b""), done.stderr
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.size == (500, 300)
        assert len(picture.getcolors(500 * 300)) > 20


def test_render_draws_a_view_in_each_format(qapp, command, tmp_path):
    assert (
        command("render sample:overlap --view inspect:kkt --size 800x600 -o k.png -o k.svg -o k.pdf").status
        == 0
    )
    with Image.open(tmp_path / "k.png") as picture:
        assert picture.size == (800, 600)
    assert "Largest error" in (tmp_path / "k.svg").read_text("utf-8")
    assert (tmp_path / "k.pdf").read_bytes().startswith(b"%PDF")
    assert command("render sample:overlap --view multiclass -o m.png").status == 2
    assert not (tmp_path / "m.png").exists()


@pytest.mark.parametrize("name", ["iris", "penguins"])
def test_a_sample_table_is_drawn_with_hardly_a_point_misplaced(qapp, command, tmp_path, name):
    assert command(f"render sample:{name} -o p.svg").status == 0
    misplaced, rows = re.search(
        r"misplaces (\d+|none) of (\d+)", (tmp_path / "p.svg").read_text("utf-8")
    ).groups()
    assert misplaced == "none" or int(misplaced) <= 0.03 * int(rows)
