"""Uses a web page in Firefox with no network. It speaks Marionette, on a port that Firefox chooses."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.browser import Reader

_PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}
_PATIENCE_SECONDS = 120


@contextmanager
def firefox():
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not (program or os.environ.get("CI")):
        pytest.skip("needs firefox")
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        lines = (
            f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in _PREFERENCES.items()
        )
        Path(profile, "user.js").write_text("\n".join(lines))
        command, quiet = [program, "--headless", "--marionette", "--profile", profile], subprocess.DEVNULL
        with subprocess.Popen(
            command, stdout=quiet, stderr=quiet, env=os.environ | {"HOME": profile}
        ) as process:
            try:
                port, deadline = Path(profile, "MarionetteActivePort"), time.monotonic() + _PATIENCE_SECONDS
                while not (port.exists() and port.read_text()):
                    assert process.poll() is None, "Firefox has ended"
                    assert time.monotonic() < deadline, "Firefox does not start"
                    time.sleep(0.05)
                address = "127.0.0.1", int(port.read_text())
                with (
                    socket.create_connection(address, _PATIENCE_SECONDS) as line,
                    line.makefile("rwb") as stream,
                ):
                    yield Firefox(stream)
            finally:
                process.terminate()


class Firefox(Reader):
    def __init__(self, stream):
        self._stream = stream
        self._read()
        self._call("NewSession")

    def open(self, path):
        self._call("Navigate", url=path.as_uri())

    def value(self, expression):
        return self._call("ExecuteScript", script=f"return {expression}", args=[], sandbox=None)["value"]

    def stroke(self, *places):
        first, *others = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in places)
        actions = [first, {"type": "pointerDown", "button": 0}, *others, {"type": "pointerUp", "button": 0}]
        self._call("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])

    def _call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._read()
        assert not error, error
        return result

    def _read(self):
        length = b""
        while (digit := self._stream.read(1)) != b":":
            assert digit, "Firefox has ended"
            length += digit
        return json.loads(self._stream.read(int(length)))
