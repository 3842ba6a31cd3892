"""svmplayground train"""

from argparse import Namespace

from svmplayground.cli.terminal import Exit
from svmplayground.cli.training import Training
from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS


def run(args: Namespace) -> Exit:
    training = Training(args)
    with training.interrupter:
        training.train()
        if args.cv or training.needs_a_held_out_score:
            training.cross_validate(args.cv or DEFAULT_FOLDS)
    return training.finish()
