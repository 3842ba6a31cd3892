"""svmplayground render"""

from argparse import Namespace

from svmplayground.cli.outputs import checked_outputs
from svmplayground.cli.qt_checks import require_qt
from svmplayground.cli.solving import Interrupter, phase, solve
from svmplayground.cli.sources import training_input
from svmplayground.cli.terminal import Exit, tell, warn
from svmplayground.svm.outcome import Stop
from svmplayground.work.assessment import finished_fit


def run(args: Namespace) -> Exit:
    paths = checked_outputs(args.outputs, (".png", ".svg", ".pdf"), [args.file])
    scene, _, warnings = training_input(args)
    require_qt()
    with Interrupter(args.max_seconds) as interrupter:
        limit = interrupter.timed()
        model = solve(scene, limit)
        with phase("Scoring", limit) as pause:
            fit = finished_fit(scene, model, pause=pause)
    warn([*(finding.sentence for finding in fit.findings), *warnings])
    if interrupter.interrupted:
        tell("Stopped. No picture was written.")
        return Exit.NO_SOLUTION

    from svmplayground.ui.render import render_picture

    # Why there is no solution is worth a picture too.
    for path in paths:
        with phase(f"Drawing {path.name}") as pause:
            render_picture(fit, path, args.size, pause)
    return Exit.DONE if model.stop is Stop.CONVERGED else Exit.NO_SOLUTION
