"""svmplayground render"""

from argparse import Namespace

from svmplayground.cli.outputs import checked_outputs
from svmplayground.cli.qt_checks import require_qt
from svmplayground.cli.solving import Brake, solve
from svmplayground.cli.sources import training_source
from svmplayground.cli.terminal import Exit, tell, warn
from svmplayground.svm.diagnosis import diagnose
from svmplayground.svm.outcome import Stop


def run(args: Namespace) -> Exit:
    paths = checked_outputs(args.outputs, (".png", ".svg", ".pdf"), [args.file])
    scene, _, warnings = training_source(args)
    require_qt()
    with Brake(args.max_seconds) as brake:
        model = solve(scene, brake)
    warn([*(finding.sentence for finding in diagnose(model, scene.problem.X, scene.problem.y)), *warnings])
    if brake.pulled:
        tell("Stopped. No picture was written.")
        return Exit.NO_SOLUTION

    from svmplayground.ui.render import render_picture

    # Why there is no solution is worth a picture too.
    for path in paths:
        render_picture(scene, model, path, args.size)
    return Exit.DONE if model.stop is Stop.CONVERGED else Exit.NO_SOLUTION
