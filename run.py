"""Sets up .venv beside this file, then starts SVM Playground or its tests. Needs only Python.

python run.py [ARGS]               the same as: svmplayground [ARGS]
python run.py test [PYTEST ARGS]   the linters, then the tests
"""

import hashlib
import importlib.util
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

# Old versions must get this far, so the file keeps to syntax that they can read.
if sys.version_info < (3, 11):  # noqa: UP036
    sys.exit(f"SVM Playground needs Python 3.11 or later, and this is {sys.version.split()[0]}.")

from svmplayground.cli import system_packages

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
TOOLS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = TOOLS / ("python.exe" if os.name == "nt" else "python")
STAMP = VENV / "set-up-for.txt"
UNFINISHED = "unfinished"
WITHOUT_QT = ("train", "tune", "predict", "-h", "--help", "--version")
WARM_UP = "from svmplayground.svm.warmup import warm_up; warm_up()"


def main(args: list[str]) -> int:
    command = args[0] if args else ""
    if sys.platform == "linux" and command not in WITHOUT_QT:
        provide_system_packages()
    set_up(with_tests=command == "test")
    # -P: a file in the current folder must not stand in for a library.
    return check(args[1:]) if command == "test" else become([str(PYTHON), "-P", "-m", "svmplayground", *args])


def provide_system_packages() -> None:
    libraries = system_packages.missing_libraries(system_packages.ON_SCREEN)
    missing = [*libraries.values(), *system_packages.missing_font()]
    if not missing or not shutil.which("apt-get"):
        return
    command = system_packages.apt_command(missing)
    if os.geteuid() == 0:
        say(f"Installing what Qt needs: {' '.join(missing)}")
        if step(["env", "DEBIAN_FRONTEND=noninteractive", "sh", "-c", command]):
            return
    say(f"Qt needs system packages that are missing. Install them with:\n  {command}")


def set_up(with_tests: bool) -> None:
    """The stamp records a finished set-up: for which Python and folder, which pyproject.toml, which extra."""
    home = f"{sys.version_info.major}.{sys.version_info.minor} {ROOT}"
    project = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    wanted = [home, project, *["test"] * with_tests]
    found = STAMP.read_text(encoding="utf-8").splitlines() if STAMP.exists() else None
    if found and found[: len(wanted)] == wanted and PYTHON.exists():
        return
    say(f"Setting up {VENV}. This takes a minute or two, once.")
    # A half-installed package can look whole to pip. A .venv without a stamp is the user's own, and is kept.
    spoilt = found is not None and (found[:1] != [home] or not PYTHON.exists())
    if spoilt or not PYTHON.exists():
        create_venv(afresh=spoilt)
    if found is not None:
        STAMP.write_text(UNFINISHED, encoding="utf-8")
    target = ".[test]" if with_tests else "."
    if not step(
        [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", target]
    ):
        sys.exit("Installing failed: see pip's message above. Run the same command to try again.")
    STAMP.write_text("\n".join(wanted), encoding="utf-8")


def create_venv(afresh: bool) -> None:
    if not all(map(importlib.util.find_spec, ("venv", "ensurepip"))):
        package = f"python3.{sys.version_info.minor}-venv"
        sys.exit(f"This Python has no venv module. On Debian and Ubuntu: sudo apt-get install {package}")
    import venv

    if afresh:
        shutil.rmtree(VENV)
    VENV.mkdir(exist_ok=True)
    STAMP.write_text(UNFINISHED, encoding="utf-8")
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")


def check(pytest_args: list[str]) -> int:
    """Every check runs even after a failure, so that one run shows all there is to mend."""
    python = [str(PYTHON), "-m"]
    checks = {
        "ruff check": [*python, "ruff", "check"],
        "ruff format": [*python, "ruff", "format", "--check"],
        "mypy": [*python, "mypy"],
        "import contracts": [str(TOOLS / "lint-imports")],
        "compiling the solver": [str(PYTHON), "-c", WARM_UP],  # once, not in each of pytest's workers
        "pytest": [*python, "pytest", *(pytest_args or ["-n", "2" if (os.cpu_count() or 1) > 1 else "0"])],
    }
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    failed = []
    for name, command in checks.items():
        say(f"\n== {name}")
        if subprocess.call(command, cwd=ROOT, env=environment):
            failed.append(name)
    if failed:
        say(f"\nFailed: {', '.join(failed)}")
    return 1 if failed else 0


def become(command: list[str]) -> int:
    """Signals and the exit status must be the program's own."""
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def step(command: list[str]) -> bool:
    """Standard input and output are kept for the program."""
    return subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr) == 0


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        say("Stopped.")
        sys.exit(130)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"Setting up failed: {error}")
