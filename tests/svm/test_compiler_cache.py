"""Whatever has happened to numba's cache, a compiled function still gives its answer."""

import importlib.util
import sys

import pytest

from svmplayground.cli.watching import Watcher
from svmplayground.svm.base.engine import compiler

SOURCE = """
from svmplayground.svm.compiled.jit import compiled

@compiled
def double(x):
    return 2 * x
"""
DAMAGE = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "zeroed": lambda content: bytes(len(content)),
    "holed": lambda content: content[: len(content) // 4] + bytes(40) + content[len(content) // 4 + 40 :],
}


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """Imports the function anew, calls it, and says whether it came from the cache."""
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    (tmp_path / "doubling.py").write_text(SOURCE)

    def run():
        spec = importlib.util.spec_from_file_location("doubling", tmp_path / "doubling.py")
        monkeypatch.setitem(sys.modules, "doubling", module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        assert module.double(21) == 42
        return bool(module.double.stats.cache_hits)

    assert [run(), run()] == [False, True]
    return run


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_a_miss_and_is_mended(damage, suffix, launch, tmp_path):
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert [launch(), launch()] == [False, True]


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_file_that_can_be_neither_read_nor_replaced_is_a_miss(suffix, launch, tmp_path):
    (file,) = tmp_path.rglob(f"*.{suffix}")
    file.unlink()
    file.mkdir()
    assert [launch(), launch()] == [False, False]


def test_a_command_says_once_why_it_waits(capsys):
    with Watcher():
        for _ in range(50):
            compiler.on_compiling()
    compiler.on_compiling()
    assert capsys.readouterr().err.count("Compiling a part of the solver") == 1
