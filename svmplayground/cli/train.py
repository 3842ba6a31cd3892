"""svmplayground train"""

from argparse import Namespace

from svmplayground.cli.terminal import Exit, progress_bar
from svmplayground.cli.training import Training
from svmplayground.svm.evaluation.crossval import cross_validate
from svmplayground.svm.outcome import Interrupted, Stop


def run(args: Namespace) -> Exit:
    training = Training(args)
    with training.interrupter:
        training.train()
        if args.cv:
            training.scores["cv_accuracy"] = (
                _cv_accuracy(training, args.cv, args.seed) if training.solved else None
            )
    return training.finish()


def _cv_accuracy(training: Training, folds: int, seed: int) -> float | None:
    problem, params = training.scene.problem, training.scene.unresolved_params
    try:
        with progress_bar("Cross-validating") as show:
            show(0, min(folds, len(problem.y)))
            pause = training.interrupter.timed()
            result = cross_validate(
                problem.X,
                problem.y,
                problem.classes,
                params,
                folds,
                seed,
                pause,
                show,
                problem.weights,
                problem.encoder.levels,
            )
    except Interrupted as interruption:
        if interruption.stop is Stop.OUT_OF_TIME:
            training.warnings.append("The time limit ended the cross-validation, so it has no score.")
        return None
    training.warnings += result.notes
    return result.accuracy
