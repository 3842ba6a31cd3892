"""Sets up .venv beside this file, then starts SVM Playground or its tests. Needs only Python.

python run.py [ARGS]                        the same as: svmplayground [ARGS]
python run.py test [PYTEST ARGS]            the linters, then the tests
python run.py test --lowest [PYTEST ARGS]   the tests on the oldest libraries allowed, in .venv-lowest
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
UNFINISHED = b"unfinished"
WITHOUT_QT = ("train", "tune", "predict", "-h", "--help", "--version")
# This folder comes last on the path, and -P leaves the current one off: no file there stands in for a library.
START = "import sys; sys.path.append(sys.argv.pop(1)); import svmplayground.__main__"
WARM_UP = "from svmplayground.svm.startup.warmup import warm_up; warm_up()"
# Its script names the environment's folder in UTF-8, whatever the locale.
LINT_IMPORTS = "from importlinter.cli import lint_imports_command; lint_imports_command()"


class Environment:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        self.stamp = folder / "set-up-for.txt"


USUAL, LOWEST = Environment(ROOT / ".venv"), Environment(ROOT / ".venv-lowest")


def main(args: list[str]) -> int:
    command = args[0] if args else ""
    environment = LOWEST if command == "test" and "--lowest" in args else USUAL
    if environment == LOWEST and sys.version_info[:2] != (3, 11):
        sys.exit("Run --lowest with Python 3.11: the oldest libraries have no wheels for the newest Pythons.")
    if sys.platform == "linux" and command not in WITHOUT_QT:
        provide_system_packages()
    set_up(environment, with_tests=command == "test")
    if command == "test":
        return check(environment, [word for word in args[1:] if word != "--lowest"])
    return become([str(environment.python), "-P", "-c", START, str(ROOT), *args])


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


def set_up(environment: Environment, with_tests: bool) -> None:
    """The stamp records a finished set-up: for which Python and folder, which pyproject.toml, which extra."""
    python, stamp = environment.python, environment.stamp
    home = os.fsencode(f"{sys.version_info.major}.{sys.version_info.minor} {ROOT}")  # the same in any locale
    project = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest().encode()
    wanted = [home, project, *[b"test"] * with_tests]
    found = stamp.read_bytes().splitlines() if stamp.exists() else None
    if found and found[: len(wanted)] == wanted and python.exists():
        return
    say(f"Setting up {environment.folder}. This takes a minute or two, once.")
    # A half-installed package can look whole to pip. A .venv without a stamp is the user's own, and is kept.
    spoilt = found is not None and (found[:1] != [home] or not python.exists())
    if spoilt or not python.exists():
        create_venv(environment, afresh=spoilt)
    if found is not None:
        stamp.write_bytes(UNFINISHED)
    make_path_file_relative(environment)  # for pip's sake
    # --prefer-binary: where a library has dropped this system, its last wheel serves and nothing is compiled.
    install = [
        str(python),
        "-m",
        "pip",
        "install",
        "--quiet",
        "--disable-pip-version-check",
        "--prefer-binary",
    ]
    pins = lower_bounds() if environment == LOWEST else []
    if not step([*install, *pins, "-e", ".[test]" if with_tests else "."]):
        sys.exit("Installing failed: see pip's message above. Run the same command to try again.")
    make_path_file_relative(environment)
    stamp.write_bytes(b"\n".join(wanted))


def create_venv(environment: Environment, afresh: bool) -> None:
    if not all(map(importlib.util.find_spec, ("venv", "ensurepip"))):
        package = f"python3.{sys.version_info.minor}-venv"
        sys.exit(f"This Python has no venv module. On Debian and Ubuntu: sudo apt-get install {package}")
    import venv

    if afresh:
        shutil.rmtree(environment.folder)
    environment.folder.mkdir(exist_ok=True)
    environment.stamp.write_bytes(UNFINISHED)
    venv.create(environment.folder, with_pip=True, symlinks=os.name != "nt")


def make_path_file_relative(environment: Environment) -> None:
    """pip names this folder in UTF-8. Python reads that in the locale's encoding, and may not even start."""
    for pattern in ("lib/*/site-packages", "Lib/site-packages"):
        for file in environment.folder.glob(f"{pattern}/*svmplayground.pth"):
            file.write_text(os.path.relpath(ROOT, file.parent), encoding="ascii")


def lower_bounds() -> list[str]:
    """Each `name>=version` that a user can install, as `name==version`."""
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = [needs for name, needs in project["optional-dependencies"].items() if name != "test"]
    needs = [need for group in (project["dependencies"], *extras) for need in group]
    return [need.replace(">=", "==") for need in needs if ">=" in need]


def check(environment: Environment, pytest_args: list[str]) -> int:
    """Every check runs even after a failure, so that one run shows all there is to mend."""
    python = str(environment.python)
    linters = {
        "ruff check": ["-m", "ruff", "check"],
        "ruff format": ["-m", "ruff", "format", "--check"],
        "mypy": ["-m", "mypy"],
        "import contracts": ["-c", LINT_IMPORTS],
    }
    tests = {
        "compiling the solver": ["-c", WARM_UP],  # once, not in each of pytest's workers
        "pytest": ["-m", "pytest", *(pytest_args or ["-n", "2" if (os.cpu_count() or 1) > 1 else "0"])],
    }
    search_path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    variables = os.environ | {"QT_QPA_PLATFORM": "offscreen", "PYTHONPATH": search_path}
    if environment == LOWEST:  # two versions of numba would overwrite each other's cache
        variables["NUMBA_CACHE_DIR"] = str(environment.folder / "numba-cache")
    failed = []
    for name, words in (tests if environment == LOWEST else linters | tests).items():
        say(f"\n== {name}")
        if subprocess.call([python, *words], cwd=ROOT, env=variables):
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
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"Setting up failed: {error}")
