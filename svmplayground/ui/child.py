"""Makes the window's hand-outs and films in a child process, which runs this module.

Views can be drawn only on a UI thread, and the window's must stay free. The file is then the command's too.
"""

import os
import pickle
import pkgutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from svmplayground.errors import InputError
from svmplayground.formats.document_limits import Progress

_SECONDS_BETWEEN_BEATS = 0.1
_ORDER, _RESULT, _REFUSAL, _LOG = "order", "result", "refusal", "log"


def made_by_a_child(maker: str, order: object, progress: Progress) -> Any:
    """Return what the function `module:name` makes of the order. What `progress` raises ends the child."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / _ORDER).write_bytes(pickle.dumps((maker, order)))
        with (
            (folder / _LOG).open("wb") as log,
            subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, name],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                env=os.environ
                | {"PYTHONPATH": os.pathsep.join(sys.path)},  # the package need not be installed
                creationflags=flags,
            ) as child,
        ):
            try:
                while child.stdout and (percent := child.stdout.read(1)):
                    progress(percent[0] / 100)
            finally:
                child.kill()
        if (folder / _REFUSAL).exists():
            raise InputError((folder / _REFUSAL).read_bytes().decode(errors="replace"))
        if not (folder / _RESULT).exists():
            raise RuntimeError((folder / _LOG).read_bytes().decode(errors="replace"))
        return pickle.loads((folder / _RESULT).read_bytes())


def _be_the_child(folder: Path) -> None:
    reached = 0.0

    def reach(share: float) -> None:
        nonlocal reached
        reached = share

    def beat() -> None:
        """Each beat lets the parent cancel, and the first that nobody can read ends this process."""
        with suppress(OSError):
            while os.write(sys.stdout.fileno(), bytes([int(100 * reached)])):
                time.sleep(_SECONDS_BETWEEN_BEATS)
        os._exit(1)

    threading.Thread(target=beat, daemon=True).start()
    from svmplayground.formats.atomic import write_atomically

    try:
        maker, order = pickle.loads((folder / _ORDER).read_bytes())
        write_atomically(folder / _RESULT, pickle.dumps(pkgutil.resolve_name(maker)(order, reach)))
    except InputError as error:
        (folder / _REFUSAL).write_bytes(str(error).encode(errors="replace"))
    os._exit(0)


if __name__ == "__main__":
    _be_the_child(Path(sys.argv[1]))
