"""Makes the manual's pictures from the real window: python -m docs.make_pictures (the last one needs Chromium)."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from svmplayground.formats.playground import embedded_bytes
from svmplayground.scene.samples import sample_scene
from svmplayground.ui.app import open_window, prepare_the_interpreter
from svmplayground.ui.background import Background
from svmplayground.ui.window import Window
from tests.browser import chromium
from tests.web.playing import opened

FOLDER = Path(__file__).parent / "pictures"
LEFT = Qt.MouseButton.LeftButton


def photograph(window: Window) -> Image.Image:
    QTest.qWait(80)
    while any(each.runner.busy for each in window.findChildren(Background)):
        QTest.qWait(80)
    QTest.qWait(150)
    image = window.grab().toImage()
    return Image.frombytes("RGB", image.size().toTuple(), bytes(image.constBits()), "raw", "BGRX")


def keep(window: Window, name: str) -> None:
    photograph(window)  # the work that this waits for can start more
    photograph(window).save(FOLDER / name, optimize=True)


def film(window: Window, widget: QWidget, path: list[QPoint]) -> list[Image.Image]:
    """A drag, with the pointer drawn in, since a grab leaves it out."""
    frames = []
    QTest.mousePress(widget, LEFT, pos=path[0])
    for point in path:
        QTest.mouseMove(widget, point)
        frame, tip = photograph(window), np.array(widget.mapTo(window, point).toTuple())
        arrow = tip + np.array([(0, 0), (0, 20), (5, 15), (13, 15)])
        ImageDraw.Draw(frame).polygon(arrow.ravel().tolist(), fill="black", outline="white")
        frames.append(frame.resize((880, 495), Image.Resampling.BOX))
    QTest.mouseRelease(widget, LEFT, pos=path[-1])
    return frames


def keep_the_page(folder: Path) -> None:
    (folder / "page.html").write_bytes(embedded_bytes(sample_scene("moons")))
    with chromium() as browser:
        opened(browser, folder / "page.html", width=900, height=520)
        (FOLDER / "playground.png").write_bytes(browser.screenshot())


def main() -> None:
    application = QApplication(["pictures", "-platform", "offscreen"])
    prepare_the_interpreter(application)
    with tempfile.TemporaryDirectory() as home:
        window = open_window(None, Path(home))
        window.appearance.choose_theme("light")
        window.resize(1280, 720)
        photograph(window)
        start = QPoint(*map(round, window.canvas.picture.pixels[window.store.fit.model.support[0]]))
        loop = [
            QPoint(round(90 * np.sin(t)), round(75 * (1 - np.cos(t)))) for t in np.linspace(0, 2 * np.pi, 20)
        ]
        frames = film(window, window.canvas, [start + offset for offset in loop])
        slider = window.model_panel.C.slider
        handle = 8 + (slider.width() - 16) * slider.value() // slider.maximum()
        frames += film(window, slider, [QPoint(handle - abs(24 - abs(24 - 4 * k)), 10) for k in range(13)])
        palette = frames[0].quantize(255, kmeans=3)
        frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
        frames[0].save(FOLDER / "dragging.gif", save_all=True, append_images=frames[1:], duration=110, loop=0)

        window.store.apply(sample_scene("moons", 1, 120, 0.7).with_params(C=5.0, gamma=0.2), "Open")
        window.drawer.built("inspect").configure({"page": "loss"})
        window.drawer.open("inspect")
        keep(window, "window.png")

        window.drawer.open(None)
        window.store.apply(sample_scene("curve", 0, 40), "Open")
        keep(window, "regression.png")
        window.drafts.open("lesson:soft-margin")
        keep(window, "editor.png")
        window.close()
        keep_the_page(Path(home))


if __name__ == "__main__":
    main()
