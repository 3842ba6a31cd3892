"""svmplayground tune"""

from argparse import Namespace

from svmplayground.cli.terminal import Exit, estimate_bar
from svmplayground.cli.training import Training
from svmplayground.svm.evaluation.choice import choose
from svmplayground.svm.evaluation.metrics import ACCURACY
from svmplayground.svm.evaluation.tuning import Search
from svmplayground.svm.startup.warmup import warm_up


def run(args: Namespace) -> Exit:
    training = Training(args)
    if args.max_seconds:
        warm_up()  # compiling must not use up the limit
    with training.interrupter:
        found = _search(training, args)
        training.warnings += found.notes
        if best := found.best:
            training.scene = training.scene.with_params(**best.changes)
        training.scores |= {"cv_accuracy": None, "cv_scores": None, "metric": training.metric.name}
        training.train()
        if best and training.metric is ACCURACY:
            training.scores["cv_accuracy"] = best.score
        if found.answers:
            training.take_search(found)
        elif best:  # the search was cut short, and its answers went with it
            training.cross_validate(found.folds, chose_settings=True)
    return training.finish()


def _search(training: Training, args: Namespace) -> Search:
    problem = training.scene.problem
    with estimate_bar("Searching") as show:
        return choose(
            problem.X,
            problem.y,
            problem.classes,
            problem.params,
            args.settings,
            training.metric,
            problem.encoder.levels,
            seed=args.seed,
            pause=training.interrupter.timed(),
            weights=problem.weights,
            on_progress=lambda progress: show(*progress),
        )
