"""The embedded page in Chromium, beside the native solver; and marking a class's homework.

python -m benchmarks.web      from the checkout, with the test extra
"""

import json
import statistics
import tempfile
import time
from pathlib import Path

from svmplayground.lessons.homework.marks import marked
from svmplayground.lessons.homework.variants import varied
from svmplayground.lessons.loading import load_lesson
from svmplayground.lessons.marking import Marker
from svmplayground.scene.samples import sample_scene
from svmplayground.svm.startup.warmup import warm_up
from svmplayground.svm.training.trainer import Trainer
from tests.browser import chromium
from tests.web.playing import PLAYGROUND, embedded, pixel
from tests.web.test_graded import file_of

SCENES = (("moons", 200), ("moons", 500), ("three-classes", 500), ("moons", 2000))
MOVES = 240
# A move of the pointer for each frame of the display, and a count of the new models that were drawn.
DRAG = """new Promise(resolve => {{
  const playground = document.querySelector("svm-playground"), canvas = playground.shadowRoot.querySelector("canvas");
  let moves = 0, pictures = 0;
  const start = performance.now();
  playground.addEventListener("picture", () => pictures++);
  (function move() {{
    const [clientX, clientY] = [{x} + 90 * Math.sin(moves / 20), {y} + 90 * Math.sin(moves / 31)];
    canvas.dispatchEvent(new PointerEvent("pointermove", {{ clientX, clientY, pointerId: 1 }}));
    if (++moves < {moves}) requestAnimationFrame(move);
    else resolve([moves, pictures].map(count => (1000 * count) / (performance.now() - start)));
  }})();
}})"""


def pages(folder: Path) -> None:
    print(
        "| Scene | Page, kB | First picture, ms | Frames a second | Models a second | First solve, ms | Native, ms |"
    )
    print("|---" + "|--:" * 6 + "|")
    with chromium() as browser:
        for name, size in SCENES:
            scene = sample_scene(name, size=size)
            path, firsts = embedded(scene, folder / "page.html"), []
            for _ in range(5):
                browser.open(path, 900, 560)
                firsts.append(browser.of(PLAYGROUND, "ready.then(() => performance.now())"))
            cold = browser.of(f"{PLAYGROUND} >> .status", "firstChild.textContent").split()
            milliseconds = float(cold[-2]) * (1000 if cold[-1] == "s" else 1)
            native = min(_seconds(lambda: scene.problem.solve(Trainer(warm=False))) for _ in range(5))  # noqa: B023
            x, y = pixel(browser, *scene.data.X[0])
            browser.call(
                "Input.dispatchMouseEvent", type="mousePressed", button="left", clickCount=1, x=x, y=y
            )
            frames, models = browser.value(DRAG.format(x=x, y=y, moves=MOVES))
            browser.call(
                "Input.dispatchMouseEvent", type="mouseReleased", button="left", clickCount=1, x=x, y=y
            )
            figures = (path.stat().st_size / 1000, statistics.median(firsts), frames, models)
            print(
                f"| {name}, {size:,} points |",
                *(f"{own:,.0f} |" for own in figures),
                f"{milliseconds:.2g} | {1000 * native:.2g} |",
            )


def marking(folder: Path, count: int = 500) -> None:
    lesson, files = load_lesson("lesson:homework"), [folder / f"{student}.json" for student in range(count)]
    for file in files:
        answers = {}
        for number, step in enumerate(lesson.steps, 1):
            marker = Marker.of(*varied(step, file.stem))
            texts = {name: json.dumps(own.tolist()) for name, own in marker.solution().items()}
            answers[number] = {"texts": texts or {"pick": json.dumps(marker.solution_points())}}
        file.write_text(file_of(lesson, file.stem, answers))
    start, lines = time.perf_counter(), marked(lesson, files)
    full = sum(sum(line.marks) == len(lesson.steps) for line in lines)
    print(f"\nMarking {count} right answers: {time.perf_counter() - start:.1f} s, {full} with full marks.")


def _seconds(work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


if __name__ == "__main__":
    warm_up()
    with tempfile.TemporaryDirectory() as name:
        pages(Path(name))
        marking(Path(name))
