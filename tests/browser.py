"""Uses a web page as a person does, in Chromium with no network. It speaks the DevTools protocol through a pipe."""

import base64
import json
import os
import select
import shutil
import subprocess
import time
from contextlib import contextmanager
from tempfile import TemporaryDirectory

import pytest

_FLAGS = (
    "--headless --no-sandbox --disable-gpu --disable-dev-shm-usage --no-first-run --remote-debugging-pipe "
    "--disable-background-networking --disable-component-update --no-proxy-server --hide-scrollbars"
)
_PATIENCE_SECONDS = 120


@contextmanager
def chromium(has_localhost=False):
    if not (shutil.which("chromium") or os.environ.get("CI")):
        pytest.skip("needs chromium")
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = [
            *_FLAGS.split(),
            f"--host-resolver-rules=MAP * ~NOTFOUND{', EXCLUDE 127.0.0.1' * has_localhost}",
            f"--user-data-dir={profile}",
        ]
        command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *flags]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
            try:
                yield Browser(process, not has_localhost)
            finally:
                process.terminate()


class Reader:
    """What is alike in every browser. In a selector, " >> " leads into an element's shadow root."""

    def of(self, selector, member):
        path = ".shadowRoot".join(f".querySelector({json.dumps(part)})" for part in selector.split(" >> "))
        return self.value(f"document{path}.{member}")

    def wait_for(self, expression):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (value := self.value(expression)):
            assert time.monotonic() < deadline, expression
            self.value("new Promise(resolve => setTimeout(resolve, 20))")
        return value

    def text(self, selector="body"):
        """What can be seen."""
        return self.of(selector, "innerText") if self.of(selector, "checkVisibility()") else ""

    def box(self, selector):
        self.of(selector, "scrollIntoView({block: 'center'})")
        box = self.of(selector, "getBoundingClientRect().toJSON()")
        assert box["width"], f"{selector} cannot be seen"
        return box

    def click(self, selector, across=0.5, down=0.5):
        self.drag(selector, across, across, down)

    def drag(self, selector, start, end, down=0.5):
        box = self.box(selector)
        self.stroke(
            *((box["x"] + across * box["width"], box["y"] + down * box["height"]) for across in (start, end))
        )


class Browser(Reader):
    def __init__(self, process, is_offline):
        self._process, self._unread, self._count, self._session = process, b"", 0, {}
        self.events = []
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call(
            "Network.emulateNetworkConditions",
            offline=is_offline,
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

    def open(self, path, width=1100, height=900, scripts=True, keeps=False, fragment=""):
        """With `keeps`, what pages have stored in the browser stays."""
        self._go_to("about:blank")
        if not keeps:
            self.call("Storage.clearDataForOrigin", origin="file://", storageTypes="local_storage")
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )
        self.call("Emulation.setScriptExecutionDisabled", value=not scripts)
        self.medium("screen")
        self._go_to((path if isinstance(path, str) else path.as_uri()) + fragment)

    def _go_to(self, url):
        self.events.clear()
        self.call("Page.navigate", url=url)
        while not any(event.get("method") == "Page.loadEventFired" for event in self.events):
            self.events.append(self._read())
        while self.value("document.readyState") != "complete":  # the event can be that of the page before
            pass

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

    def stroke(self, *places, button="left"):
        """Press at the first, move through the others, and let go."""
        kinds = ["mousePressed", *["mouseMoved"] * (len(places) - 1), "mouseReleased"]
        for kind, (x, y) in zip(kinds, [*places, places[-1]], strict=True):
            self.call("Input.dispatchMouseEvent", type=kind, button=button, clickCount=1, x=x, y=y)

    def touch(self, *places):
        self.call("Emulation.setTouchEmulationEnabled", enabled=True)
        for at, (x, y) in enumerate(places):
            self.call(
                "Input.dispatchTouchEvent",
                type="touchMove" if at else "touchStart",
                touchPoints=[{"x": x, "y": y}],
            )
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.call("Emulation.setTouchEmulationEnabled", enabled=False)

    def press(self, key, modifiers=0):
        for kind in ("keyDown", "keyUp"):
            code = 13 if key == "Enter" else 0
            self.call(
                "Input.dispatchKeyEvent",
                type=kind,
                key=key,
                code=key,
                modifiers=modifiers,
                windowsVirtualKeyCode=code,
            )

    def download(self, selector, folder):
        """Click, and return the file that the page saves."""
        self.call("Page.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
        before, deadline = set(folder.iterdir()), time.monotonic() + _PATIENCE_SECONDS
        self.click(selector)
        while not (
            new := [own for own in set(folder.iterdir()) - before if own.suffix in (".json", ".svmplay")]
        ):
            assert time.monotonic() < deadline, "nothing was saved"
            self.value("new Promise(resolve => setTimeout(resolve, 20))")
        return new[0]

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
