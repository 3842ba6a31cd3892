"""What only a real process shows: imports, pipes, terminals and signals."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from svmplayground import __version__

PROGRAM = [sys.executable, "-m", "svmplayground"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal or signals")


def imported_by(*words):
    done = subprocess.run(
        [PROGRAM[0], "-X", "importtime", *PROGRAM[1:], *words], capture_output=True, check=True
    )
    return done.stdout.decode(), {line.split("|")[-1].strip() for line in done.stderr.decode().splitlines()}


@pytest.mark.parametrize(
    ("words", "text"), [("--help", "predict"), ("--version", __version__), ("tune --help", "--class-weight")]
)
def test_help_imports_nothing_heavy(words, text):
    out, modules = imported_by(*words.split())
    assert text in out
    assert "argparse" in modules
    assert not modules & {"numpy", "numba", "PySide6", "onnx"}


def test_training_needs_neither_qt_nor_onnx():
    modules = imported_by("train", "sample:blobs")[1]
    assert "numba" in modules
    assert not modules & {"PySide6", "onnx", "sklearn", "tqdm"}


def test_an_ascii_locale_gets_spelt_out_messages_and_utf_8_results(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text("x,label\n1,猫\n2,chèvre\n3,chèvre\n", encoding="utf-8")
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*PROGRAM, "train", path, "--cv", "2"], capture_output=True, env=environment)
    assert done.returncode == 0
    assert "chèvre (2), 猫 (1)" in done.stdout.decode("utf-8")
    assert 'Class "\\u732b" has only one row' in done.stderr.decode("ascii")


@posix_only
def test_a_closed_pipe_is_no_error(command):
    command("train sample:blobs -o m.json")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*PROGRAM, "predict", "m.json", "sample:blobs"], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


@posix_only
@pytest.mark.parametrize(("verb", "title"), [("train", b"Training"), ("tune", b"Searching [")])
def test_a_terminal_shows_progress_and_ctrl_c_stops_a_long_solve(tmp_path, verb, title):
    random = np.random.default_rng(0)
    rows = np.column_stack([random.random((20_000, 6)), random.integers(0, 2, 20_000)])
    np.savetxt(tmp_path / "noise.csv", rows, "%.5g", ",")
    screen, terminal = os.openpty()
    words = [*PROGRAM, verb, "noise.csv", "-C", "1e6", "--json", "-o", "m.json"]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, stderr=terminal) as process:
        os.close(terminal)
        try:
            shown = b""
            while title not in shown:
                shown += os.read(screen, 1024) or pytest.fail("it ended without showing progress")
            process.send_signal(signal.SIGINT)
            out, _ = process.communicate(timeout=60)
        finally:
            process.kill()
            os.close(screen)
    assert (process.returncode, json.loads(out)["status"]) == (3, "not_converged")
    assert not Path(tmp_path, "m.json").exists()
