"""Every benchmark, or those named: python -m benchmarks [NAME]...

Each runs in a process of its own and prints Markdown. Those of the window get an X server where there is none.
"""

import os
import shutil
import subprocess
import sys

NAMES = (
    "fits",
    "shapes",
    "linear",
    "sparse",
    "family",
    "refits",
    "scaling",
    "thresholds",
    "field",
    "tuning",
    "reasons",
    "reading",
    "frames",
    "stalls",
    "launch",
    "web",
    "soak",
)
ON_SCREEN = ("frames", "stalls", "launch")


def command(name: str) -> list[str]:
    headless = sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    screen = name in ON_SCREEN and headless and shutil.which("xvfb-run")
    server = ["xvfb-run", "-a", "-s", "-screen 0 1280x720x24"] if screen else []
    return [*server, sys.executable, "-m", f"benchmarks.{name}"]


def main(names: list[str]) -> int:
    if unknown := set(names) - set(NAMES):
        sys.exit(f"There is no benchmark {min(unknown)}. They are {', '.join(NAMES)}.")
    failures = 0
    for name in names or NAMES:
        print(f"\n## {name}\n", flush=True)
        # One BLAS thread, as in the window.
        failures += bool(subprocess.call(command(name), env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}))
    return failures


sys.exit(main(sys.argv[1:]))
