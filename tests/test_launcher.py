"""The launcher's decisions, with pip and apt replaced by a record of the calls. CI runs it for real."""

import os
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import run
from svmplayground import __version__
from tests.paths import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def make_python():
    run.USUAL.python.parent.mkdir(parents=True)
    run.USUAL.python.touch()


@pytest.fixture
def calls(tmp_path, monkeypatch):
    monkeypatch.setattr(run, "ROOT", tmp_path)
    monkeypatch.setattr(run, "USUAL", run.Environment(tmp_path / ".venv"))
    (tmp_path / "pyproject.toml").write_text("one")
    made = []
    monkeypatch.setattr(venv, "create", lambda *args, **options: made.append("venv") or make_python())
    monkeypatch.setattr(run, "step", lambda command: made.append(command[-1]) or True)
    return made


def test_it_installs_only_when_something_changed(calls):
    for with_tests in (False, False, True, True, False):
        run.set_up(run.USUAL, with_tests)
    assert calls == ["venv", ".", ".[test]"]
    (run.ROOT / "pyproject.toml").write_text("two")
    run.set_up(run.USUAL, False)
    assert calls[3:] == ["."]


def test_an_unfinished_set_up_is_started_afresh(calls, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="Installing failed"):
        patch.setattr(run, "step", lambda command: False)
        run.set_up(run.USUAL, False)
    (run.USUAL.folder / "half-installed").touch()
    run.set_up(run.USUAL, False)
    assert calls == ["venv", "venv", "."]
    assert not (run.USUAL.folder / "half-installed").exists()


def test_the_users_own_venv_is_kept(calls):
    make_python()
    run.set_up(run.USUAL, False)
    assert calls == ["."]


def test_a_missing_venv_module_is_explained(calls, monkeypatch):
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    with pytest.raises(SystemExit, match=r"apt-get install python3\.\d+-venv"):
        run.set_up(run.USUAL, False)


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
    assert run.check(run.USUAL, []) == 1
    assert "pytest" in started[-1]
    assert capsys.readouterr().err.endswith("Failed: mypy\n")


@pytest.mark.parametrize("path_file", ["lost", "as pip writes it"])
def test_it_starts_from_any_folder_in_any_locale(tmp_path, monkeypatch, path_file):
    root = tmp_path / "José"
    shutil.copytree(
        ROOT / "svmplayground", root / "svmplayground", ignore=shutil.ignore_patterns("__pycache__")
    )
    shutil.copy(ROOT / "pyproject.toml", root)
    monkeypatch.setattr(run, "ROOT", root)
    monkeypatch.setattr(run, "USUAL", run.Environment(root / ".venv"))
    venv.create(run.USUAL.folder, symlinks=os.name != "nt")

    def pip(command):
        if path_file != "lost":
            site = next(run.USUAL.folder.rglob("site-packages"))
            (site / "_editable_impl_svmplayground.pth").write_text(str(root), encoding="utf-8")
        return True

    monkeypatch.setattr(run, "step", pip)
    ascii_only = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {"LC_ALL": "C"}
    monkeypatch.setattr(
        run, "become", lambda words: subprocess.check_output(words, cwd=tmp_path, env=ascii_only)
    )
    assert __version__ in run.main(["--version"]).decode()


def test_lowest_pins_every_library_in_an_environment_of_its_own(tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(run, "LOWEST", run.Environment(tmp_path))
    monkeypatch.setattr(run, "provide_system_packages", lambda: None)
    monkeypatch.setattr(run, "create_venv", lambda *args, **options: None)
    monkeypatch.setattr(subprocess, "call", lambda command, **_: started.append(command))
    monkeypatch.setattr(run, "step", lambda command: started.append(command) or True)
    if sys.version_info[:2] != (3, 11):
        with pytest.raises(SystemExit, match=r"Python 3\.11"):
            run.main(["test", "--lowest"])
        return
    assert run.main(["test", "--lowest", "-x"]) == 0
    assert all(Path(command[0]).is_relative_to(tmp_path) for command in started)
    assert started[-1][1:] == ["-m", "pytest", "-x"]
    pinned = {word.partition("==")[0] for word in started[0] if "==" in word}
    extras = {"anywidget", "matplotlib", "pyarrow", "scikit-learn"}
    assert pinned == {Requirement(need).name for need in PROJECT["dependencies"]} | extras


@pytest.mark.parametrize(("machine", "newest_allowed"), [("x86_64", "0.62.1"), ("arm64", "0.63.0")])
def test_a_mac_gets_a_numba_that_has_wheels_for_it(machine, newest_allowed):
    mac, versions = {"sys_platform": "darwin", "platform_machine": machine}, ["0.62.1", "0.63.0"]
    for need in map(Requirement, PROJECT["dependencies"]):
        if need.name == "numba" and (need.marker is None or need.marker.evaluate(mac)):
            versions = list(need.specifier.filter(versions))
    assert versions[-1] == newest_allowed
