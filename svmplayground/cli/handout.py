"""svmplayground handout"""

from argparse import Namespace
from contextlib import closing

from svmplayground.cli.outputs import checked_outputs
from svmplayground.cli.qt_checks import require_qt
from svmplayground.cli.sources import ready_made
from svmplayground.cli.terminal import Exit, ProgressBar, tell
from svmplayground.errors import InputError
from svmplayground.formats.atomic import write_atomically
from svmplayground.formats.playground import PICTURE_SIZE, embedded_bytes, why_not_live
from svmplayground.lessons.handout.content import Order
from svmplayground.lessons.handout.of_scene import lesson_of_scene
from svmplayground.lessons.lesson import Lesson
from svmplayground.lessons.loading import PREFIX, SUFFIX, load_lesson
from svmplayground.scene.scene import Scene
from svmplayground.svm.training.trainer import Trainer
from svmplayground.work.assessment import finished_fit


def run(args: Namespace) -> Exit:
    (path,) = checked_outputs([args.output], (".html",), [args.lesson])
    lesson = _lesson(args.lesson, args.answers)
    write_atomically(
        path,
        _embedded(lesson.steps[0].scene)
        if args.embed
        else _page(Order(lesson, args.answers, graded=args.graded)),
    )
    return Exit.DONE


def _page(order: Order) -> bytes:
    require_qt()
    from svmplayground.ui.handout.making import make_handout

    with closing(ProgressBar()) as bar:
        made = make_handout(order, lambda share: bar.show("Solving the pictures", int(100 * share), 100))
    for remark in made.remarks:
        tell(remark)
    return made.page


def _embedded(scene: Scene) -> bytes:
    if not (why_not := why_not_live(scene)):
        return embedded_bytes(scene)
    require_qt()
    from svmplayground.ui.render import fit_picture

    tell(f"The page holds a picture, and is not live: {why_not}.")
    if not scene.problem.is_solvable:
        raise InputError(f"There is no picture either: it needs {scene.params.task.needs}.")
    fit = finished_fit(scene, scene.problem.solve(Trainer(warm=False), lambda: None))
    return embedded_bytes(scene, fit_picture(fit, PICTURE_SIZE, ".png", lambda: None))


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
