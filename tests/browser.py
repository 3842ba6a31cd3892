"""Uses a web page as a person does, in Chromium with no network. It speaks the DevTools protocol through a pipe."""

import base64
import json
import os
import select
import shutil
import subprocess
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import pytest

_FLAGS = (
    "--headless --no-sandbox --disable-gpu --disable-dev-shm-usage --no-first-run --remote-debugging-pipe "
    "--disable-background-networking --disable-component-update --no-proxy-server --hide-scrollbars"
)
_PATIENCE_SECONDS = 120


@contextmanager
def chromium():
    if not (shutil.which("chromium") or os.environ.get("CI")):
        pytest.skip("needs chromium")
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = [*_FLAGS.split(), "--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={profile}"]
        command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *flags]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
            try:
                yield Browser(process)
            finally:
                process.terminate()


class Browser:
    def __init__(self, process):
        self._process, self._unread, self._count, self._session = process, b"", 0, {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call(
            "Network.emulateNetworkConditions",
            offline=True,
            latency=0,
            downloadThroughput=0,
            uploadThroughput=0,
        )

    def call(self, method, **params):
        self._count += 1
        message = {"id": self._count, "method": method, "params": params, **self._session}
        unsent = json.dumps(message).encode() + b"\0"
        while unsent:
            unsent = unsent[self._process.stdin.write(unsent) :]
        while (answer := self._read()).get("id") != self._count:
            self.events.append(answer)
        assert "error" not in answer, answer
        return answer["result"]

    def _read(self):
        while b"\0" not in self._unread:
            assert select.select([self._process.stdout], [], [], _PATIENCE_SECONDS)[0], "Chromium hangs"
            more = self._process.stdout.read(1 << 20)
            assert more, "Chromium has ended"
            self._unread += more
        message, _, self._unread = self._unread.partition(b"\0")
        return json.loads(message)

    def open(self, path, width=1100, height=900, scripts=True):
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.medium("screen")
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not any(event.get("method") == "Page.loadEventFired" for event in self.events):
            self.events.append(self._read())

    def medium(self, name):
        self.call("Emulation.setEmulatedMedia", media=name)

    def complaints(self):
        """Exceptions, refused content, and requests for anything but the page and what is in it."""
        bad = ("Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening")
        asked = [each["params"]["request"]["url"] for each in self._events("Network.requestWillBeSent")]
        return [*self._events(*bad), *[url for url in asked if not url.startswith(("data:", "blob:"))][1:]]

    def _events(self, *methods):
        return [event for event in self.events if event.get("method") in methods]

    def value(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def of(self, selector, member):
        return self.value(f"document.querySelector({json.dumps(selector)}).{member}")

    def text(self, selector="body"):
        """What can be seen."""
        return self.of(selector, "innerText") if self.of(selector, "checkVisibility()") else ""

    def click(self, selector, across=0.5, down=0.5):
        self.drag(selector, across, across, down)

    def drag(self, selector, start, end, down=0.5):
        self.of(selector, "scrollIntoView({block: 'center'})")
        box = self.of(selector, "getBoundingClientRect().toJSON()")
        assert box["width"], f"{selector} cannot be seen"
        for kind, across in (("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)):
            place = {"x": box["x"] + across * box["width"], "y": box["y"] + down * box["height"]}
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)

    def type_into(self, selector, text):
        self.click(selector)
        self.call("Input.dispatchKeyEvent", type="keyDown", key="a", modifiers=2, commands=["selectAll"])
        self.call("Input.insertText", text=text)

    def press_enter(self):
        for kind in ("keyDown", "keyUp"):
            self.call("Input.dispatchKeyEvent", type=kind, key="Enter", windowsVirtualKeyCode=13, text="\r")

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot", captureBeyondViewport=True)["data"])

    def pdf(self):
        self.medium("")
        return base64.b64decode(self.call("Page.printToPDF", paperWidth=8.27, paperHeight=11.69)["data"])
