import subprocess
import sys

import pandas as pd
import pytest

from svmplayground import show
from svmplayground.formats.scene_file import parse_scene

FRAME = pd.DataFrame({"age": [22, None, 61, 25], "town": ["Ayr", "Oban", "Oban", "Ayr"]})
LABELS = pd.Series(["no", "yes", "yes", "no"], name="left")


def test_it_returns_while_the_window_is_open_on_the_data(tmp_path, monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    start, windows, scenes = subprocess.Popen, [], []

    def watched(command, stdin, **options):
        with open(stdin.fileno(), "rb", 0, closefd=False) as file:
            scenes.append(parse_scene(file.read(), "show"))
            file.seek(0)
        windows.append(start(command, stdin=stdin, **options))
        return windows[0]

    monkeypatch.setattr(subprocess, "Popen", watched)
    try:
        show(FRAME, LABELS)
        assert windows[0].poll() is None
    finally:
        for window in windows:
            window.kill()
    data = scenes[0].data
    assert (data.feature_names, data.label_name, data.class_names) == (("age", "town"), "left", ("no", "yes"))
    assert data.has_gaps and data.levels == (None, ("Ayr", "Oban"))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_it_raises_the_reason(monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    with pytest.raises(RuntimeError, match="There is no display"):
        show(FRAME, LABELS)
