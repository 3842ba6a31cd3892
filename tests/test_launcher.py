"""The launcher's decisions, with pip and apt replaced by a record of the calls. CI runs it for real."""

import os
import subprocess
import sys
import venv

import pytest

import run
from tests.paths import ROOT


@pytest.fixture
def calls(tmp_path, monkeypatch):
    folder = tmp_path / ".venv"
    places = {"ROOT": tmp_path, "VENV": folder, "PYTHON": folder / "python", "STAMP": folder / "stamp"}
    for name, path in places.items():
        monkeypatch.setattr(run, name, path)
    (tmp_path / "pyproject.toml").write_text("one")
    made = []
    monkeypatch.setattr(venv, "create", lambda *args, **options: made.append("venv") or run.PYTHON.touch())
    monkeypatch.setattr(run, "step", lambda command: made.append(command[-1]) or True)
    return made


def test_it_installs_only_when_something_changed(calls):
    for with_tests in (False, False, True, True, False):
        run.set_up(with_tests)
    assert calls == ["venv", ".", ".[test]"]
    (run.ROOT / "pyproject.toml").write_text("two")
    run.set_up(False)
    assert calls[3:] == ["."]


def test_an_unfinished_set_up_is_started_afresh(calls, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="Installing failed"):
        patch.setattr(run, "step", lambda command: False)
        run.set_up(False)
    (run.VENV / "half-installed").touch()
    run.set_up(False)
    assert calls == ["venv", "venv", "."]
    assert not (run.VENV / "half-installed").exists()


def test_the_users_own_venv_is_kept(calls):
    run.VENV.mkdir()
    run.PYTHON.touch()
    run.set_up(False)
    assert calls == ["."]


def test_a_missing_venv_module_is_explained(calls, monkeypatch):
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    with pytest.raises(SystemExit, match=r"apt-get install python3\.\d+-venv"):
        run.set_up(False)


def test_an_old_python_is_explained():
    code = "import runpy, sys; sys.version_info = (3, 9); runpy.run_path('run.py')"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("SVM Playground needs Python 3.11 or later")


def test_it_needs_only_the_standard_library():
    assert subprocess.run([sys.executable, "-S", "-c", "import run"], cwd=ROOT).returncode == 0


@pytest.mark.parametrize("user", [0, 1000])
def test_system_packages_are_installed_only_by_root(calls, monkeypatch, capsys, user):
    monkeypatch.setattr(run.system_packages, "ON_SCREEN", {"libabsent.so.1": "libabsent1"})
    monkeypatch.setattr(run.system_packages, "_FONT_FOLDERS", ())
    monkeypatch.setattr(run.shutil, "which", lambda name: name)
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    run.provide_system_packages()
    install = "apt-get install -y libabsent1 fonts-dejavu-core"
    assert calls == ([] if user else [f"apt-get update && {install}"])
    assert (f"sudo {install}" in capsys.readouterr().err) == bool(user)


def test_one_failed_check_fails_the_run_but_stops_no_other(monkeypatch, capsys):
    started = []
    monkeypatch.setattr(subprocess, "call", lambda command, **_: started.append(command) or "mypy" in command)
    assert run.check([]) == 1
    assert "pytest" in started[-1]
    assert capsys.readouterr().err.endswith("Failed: mypy\n")
