"""svmplayground train"""

from argparse import Namespace

from svmplayground.cli.job import Job
from svmplayground.cli.terminal import Exit, progress_bar
from svmplayground.svm.evaluation.crossval import cross_validate
from svmplayground.svm.outcome import Interrupted, Stop


def run(args: Namespace) -> Exit:
    job = Job(args)
    with job.brake:
        job.train()
        if args.cv:
            job.scores["cv_accuracy"] = _cv_accuracy(job, args.cv, args.seed) if job.solved else None
    return job.finish()


def _cv_accuracy(job: Job, folds: int, seed: int) -> float | None:
    problem, params = job.scene.problem, job.scene.unresolved_params
    try:
        with progress_bar("Cross-validating") as show:
            show(0, min(folds, len(problem.y)))
            pause = job.brake.timed()
            result = cross_validate(problem.X, problem.y, problem.classes, params, folds, seed, pause, show)
    except Interrupted as interruption:
        if interruption.stop is Stop.OUT_OF_TIME:
            job.warnings.append("The time limit ended the cross-validation, so it has no score.")
        return None
    job.warnings += result.notes
    return result.accuracy
