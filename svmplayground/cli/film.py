"""svmplayground render -o FILM.gif"""

from argparse import Namespace
from contextlib import closing
from pathlib import Path

from svmplayground.cli.sources import prepared
from svmplayground.cli.terminal import Exit, ProgressBar
from svmplayground.errors import InputError
from svmplayground.formats.atomic import write_atomically
from svmplayground.lessons.lesson import Slider
from svmplayground.lessons.loading import PREFIX, SUFFIX, load_lesson
from svmplayground.ui.figures.studio import page_options
from svmplayground.ui.films.making import make_film
from svmplayground.ui.films.order import FilmOrder, checked_sweep


def write_film(args: Namespace, paths: list[Path]) -> Exit:
    if any(path.suffix.lower() != ".gif" for path in paths):
        raise InputError("A film is written as .gif, and cannot be made together with a still picture.")
    if sum(own is not None for own in (args.sweep, args.view, args.step)) != 1:
        raise InputError(
            "A film needs one of --sweep C=0.01:100, --view stepper, --view lift, or a lesson and --step N."
        )
    order = _order(args)._replace(size=args.size)
    with closing(ProgressBar()) as bar:
        film = make_film(order, lambda share: bar.show("Filming", int(100 * share), 100))
    for path in paths:
        write_atomically(path, film)
    return Exit.DONE


def _order(args: Namespace) -> FilmOrder:
    is_lesson = args.file.startswith(PREFIX) or args.file.lower().endswith(SUFFIX)
    if is_lesson != (args.step is not None):
        raise InputError(
            "--step N and a lesson go together, as in: render lesson:soft-margin --step 3 -o step.gif"
        )
    if is_lesson:
        lesson = load_lesson(args.file)
        if not 1 <= args.step <= len(lesson.steps):
            raise InputError(f"{lesson.source} has no step {args.step}. It has {len(lesson.steps):,}.")
        return FilmOrder(lesson.steps[args.step - 1].scene, lesson=lesson, step=args.step - 1)
    view, options = page_options(args.view) if args.view else (None, {})
    scene = prepared(args).shown
    return FilmOrder(scene, args.sweep and checked_sweep(scene, Slider(*args.sweep)), view, options)
