"""Qt aborts the process when it cannot start. On Linux these checks find the cause first, and a remedy."""

import ctypes
import importlib.util
import os
import socket
import sys
from pathlib import Path

from svmplayground.cli.arguments import command_list
from svmplayground.cli.system_packages import (
    OFFSCREEN,
    ON_SCREEN,
    apt_command,
    missing_font,
    missing_libraries,
)
from svmplayground.cli.terminal import tell
from svmplayground.errors import InputError

_SERVERS = {"wayland", "xcb"}


def require_qt() -> None:
    """Enough for drawing without a display."""
    if sys.platform == "linux":
        _load_plugin("offscreen")
        _mention_font()


def require_display() -> None:
    asked = {name.split(":")[0].split("-")[0] for name in os.environ.get("QT_QPA_PLATFORM", "").split(";")}
    platforms = asked - {""} or _SERVERS
    if sys.platform != "linux" or platforms - _SERVERS:  # such as offscreen, which needs no server
        require_qt()
    elif ("wayland" in platforms and _wayland_answers()) or ("xcb" in platforms and _x11_answers()):
        _mention_font()
    else:
        named = [f"{name}={value}" for name in ("DISPLAY", "WAYLAND_DISPLAY") if (value := os.getenv(name))]
        cause = f"The display ({', '.join(named)}) cannot be reached" if named else "There is no display"
        raise InputError(f"{cause}, so the window cannot open. These commands need none:\n{command_list()}")


def _wayland_answers() -> bool:
    if not (name := os.environ.get("WAYLAND_DISPLAY")):
        return False
    with socket.socket(socket.AF_UNIX) as client:
        client.settimeout(2)
        try:
            client.connect(str(Path(os.environ.get("XDG_RUNTIME_DIR", ""), name)))
        except OSError:
            return False
    try:
        _load_plugin("wayland")
    except InputError:
        if not os.environ.get("DISPLAY"):
            raise
        return False  # Qt goes on to try X11
    return True


def _x11_answers() -> bool:
    """Connects as Qt will, with the same library and the same authority."""
    if not os.environ.get("DISPLAY"):
        return False
    _load_plugin("xcb")
    try:
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError:
        return True  # it lies where only this build of Qt looks, so Qt must judge
    xcb.xcb_connect.restype = ctypes.c_void_p
    # The connection stays open: a server that loses its last client resets, and would turn Qt away meanwhile.
    return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))


def _load_plugin(platform: str) -> None:
    """A platform plugin links to all that Qt needs. A Qt that is not from a wheel is left to its packager."""
    package = importlib.util.find_spec("PySide6")
    if package is None or package.origin is None:
        raise InputError("Qt is not installed: pip install PySide6-Essentials")
    for plugin in Path(package.origin).parent.glob(f"Qt/plugins/platforms/libq{platform}*.so"):
        try:
            ctypes.CDLL(str(plugin))
        except OSError as error:
            missing = missing_libraries(ON_SCREEN if platform == "xcb" else OFFSCREEN)
            if not missing:
                raise InputError(f"Qt cannot start: {error}") from error
            raise InputError(
                f"Qt needs system libraries that are missing: {', '.join(missing)}. On Debian and Ubuntu "
                f"install them with:\n  {apt_command([*missing.values(), *missing_font()])}"
            ) from error


def _mention_font() -> None:
    if font := missing_font():
        tell(
            f"warning: No font was found, so text may come out as boxes. On Debian and Ubuntu: {apt_command(font)}"
        )
