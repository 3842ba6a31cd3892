"""svmplayground render"""

from argparse import Namespace

from svmplayground.cli.outputs import checked_outputs
from svmplayground.cli.qt_checks import require_qt
from svmplayground.cli.sources import prepared
from svmplayground.cli.terminal import Exit, tell, warn
from svmplayground.cli.watching import Watcher
from svmplayground.formats.atomic import write_atomically
from svmplayground.pipeline.steps import trained, with_probabilities
from svmplayground.svm.base.outcome import Interrupted, Stop, time_limit
from svmplayground.work.assessment import finished_fit

_SIZE = (1200, 900)


def run(args: Namespace) -> Exit:
    paths = checked_outputs(args.outputs, (".png", ".svg", ".pdf", ".gif"), [args.file])
    require_qt()
    if args.sweep or args.step is not None or any(path.suffix.lower() == ".gif" for path in paths):
        from svmplayground.cli.film import write_film

        return write_film(args, paths)
    if args.view is not None:
        from svmplayground.ui.figures.studio import page_options, view_sheet

        view, options = page_options(args.view)  # a wrong name is refused before a long file is read
    study = prepared(args)
    with Watcher() as watcher:
        study = with_probabilities(trained(study, watcher), watcher)
        fit = finished_fit(study.shown, study.model, watch=watcher, limit=study.limit)
    warn([*fit.findings, *study.on_data])
    if watcher.interrupted:
        tell("Stopped. No picture was written.")
        return Exit.NO_SOLUTION
    try:
        with Watcher() as watcher:
            if args.view is None:
                from svmplayground.ui.render import render_picture

                for path in paths:  # why there is no solution is worth a picture too
                    render_picture(fit, path, args.size or _SIZE, watcher.pause_for(f"Drawing {path.name}"))
            else:
                pause = watcher.pause_for(f"Drawing {args.view}", time_limit(args.max_seconds))
                with view_sheet(fit, view, options, pause=pause) as sheet:
                    for path in paths:
                        write_atomically(path, sheet.file_content(path.suffix.lower(), args.size))
    except Interrupted:
        tell("Stopped before the drawing was finished. No picture was written.")
        return Exit.NO_SOLUTION
    return Exit.DONE if study.model.stop is Stop.CONVERGED else Exit.NO_SOLUTION
