"""svmplayground handout"""

from argparse import Namespace
from contextlib import closing

from svmplayground.cli.outputs import checked_outputs
from svmplayground.cli.qt_checks import require_qt
from svmplayground.cli.sources import ready_made
from svmplayground.cli.terminal import Exit, ProgressBar
from svmplayground.errors import InputError
from svmplayground.formats.atomic import write_atomically
from svmplayground.lessons.handout.content import Order
from svmplayground.lessons.handout.of_scene import lesson_of_scene
from svmplayground.lessons.lesson import Lesson
from svmplayground.lessons.loading import PREFIX, SUFFIX, load_lesson


def run(args: Namespace) -> Exit:
    (path,) = checked_outputs([args.output], (".html",), [args.lesson])
    order = Order(_lesson(args.lesson, args.answers), args.answers)
    require_qt()
    from svmplayground.ui.handout.making import make_handout

    with closing(ProgressBar()) as bar:

        def progress(share: float) -> None:
            bar.show("Solving the pictures", int(100 * share), 100)

        page = make_handout(order, progress)
    write_atomically(path, page)
    return Exit.DONE


def _lesson(name: str, answers: bool) -> Lesson:
    if name.startswith(PREFIX) or name.lower().endswith(SUFFIX):
        return load_lesson(name)
    if (scene := ready_made(name, seed=0)) is None:
        raise InputError(
            f"{name} is neither a lesson ({SUFFIX}) nor a scene. A table becomes one by train -o NAME.svmplay."
        )
    if not len(scene.data):
        raise InputError(f"{name}: The scene has no points.")
    return lesson_of_scene(scene, answers)
