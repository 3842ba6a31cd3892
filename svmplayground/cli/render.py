"""svmplayground render"""

from argparse import Namespace

from svmplayground.cli.outputs import checked_outputs
from svmplayground.cli.qt_checks import require_qt
from svmplayground.cli.solving import Interrupter, phase, solve
from svmplayground.cli.sources import training_input
from svmplayground.cli.terminal import Exit, tell, warn
from svmplayground.formats.atomic import write_atomically
from svmplayground.svm.base.outcome import Interrupted, Stop
from svmplayground.work.assessment import finished_fit

_SIZE = (1200, 900)


def run(args: Namespace) -> Exit:
    paths = checked_outputs(args.outputs, (".png", ".svg", ".pdf"), [args.file])
    require_qt()
    if args.view is not None:
        from svmplayground.ui.figures.studio import page_options, view_sheet

        view, options = page_options(args.view)  # a wrong name is refused before a long file is read
    scene, _, warnings = training_input(args)
    with Interrupter(args.max_seconds) as interrupter:
        limit = interrupter.timed()
        model = solve(scene, limit)
        with phase("Scoring", limit) as pause:
            fit = finished_fit(scene, model, pause=pause)
    warn([*(finding.sentence for finding in fit.findings), *warnings])
    if interrupter.interrupted:
        tell("Stopped. No picture was written.")
        return Exit.NO_SOLUTION

    if args.view is not None:
        try:
            with (
                Interrupter(args.max_seconds) as interrupter,
                phase(f"Drawing {args.view}", interrupter.timed()) as pause,
                view_sheet(fit, view, options, pause=pause) as sheet,
            ):
                for path in paths:
                    write_atomically(path, sheet.file_content(path.suffix.lower(), args.size))
        except Interrupted:
            tell("Stopped before the view had finished its work. No picture was written.")
            return Exit.NO_SOLUTION
    else:
        from svmplayground.ui.render import render_picture

        for path in paths:  # why there is no solution is worth a picture too
            with phase(f"Drawing {path.name}") as pause:
                render_picture(fit, path, args.size or _SIZE, pause)
    return Exit.DONE if model.stop is Stop.CONVERGED else Exit.NO_SOLUTION
