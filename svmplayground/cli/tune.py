"""svmplayground tune"""

from argparse import Namespace

from svmplayground.cli.terminal import Exit, estimate_bar
from svmplayground.cli.training import Training
from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS
from svmplayground.svm.evaluation.metrics import ACCURACY
from svmplayground.svm.evaluation.tuning import (
    Cell,
    Grid,
    Search,
    best_cell,
    default_grid,
    left_out_notes,
    search,
)
from svmplayground.svm.outcome import Interrupted, Stop
from svmplayground.svm.parallel import usable_cores
from svmplayground.svm.warmup import warm_up


def run(args: Namespace) -> Exit:
    training = Training(args)
    if args.max_seconds:
        warm_up()  # compiling must not use up the limit
    with training.interrupter:
        best, result = _search(training, _grid(training, args), args.seed)
        if best:
            training.scene = training.scene.with_params(**best.changes)
        elif not training.interrupter.interrupted:
            training.warnings.append("The search scored no setting, so C and γ are not tuned.")
        training.scores |= {"cv_accuracy": None, "cv_scores": None, "metric": training.metric.name}
        training.train()
        if best and training.metric is ACCURACY:
            training.scores["cv_accuracy"] = best.score
        if result:
            training.take_search(result)
        elif best:  # the search was cut short, and its answers went with it
            training.cross_validate(DEFAULT_FOLDS, chose_settings=True)
    return training.finish()


def _grid(training: Training, args: Namespace) -> Grid:
    """A C or γ given as an option is held, not searched."""
    params, problem = training.scene.params, training.scene.problem
    grid = default_grid(problem.X, params, problem.encoder.levels)
    if "C" in args.settings:
        grid = grid._replace(Cs=(params.C,))
    if "gamma" in args.settings and "gamma" in params.kernel_kind.parameter_names():
        grid = grid._replace(gammas=(float(params.gamma),))
    return grid


def _search(training: Training, grid: Grid, seed: int) -> tuple[Cell | None, Search | None]:
    problem, limit = training.scene.problem, training.interrupter.timed()
    cells: list[Cell] = []
    try:
        with estimate_bar("Searching") as show:
            result = search(
                problem.X,
                problem.y,
                problem.classes,
                problem.params,
                grid,
                seed=seed,
                on_cell=cells.append,
                pause=limit,
                workers=usable_cores(),
                weights=problem.weights,
                levels=problem.encoder.levels,
                on_progress=lambda progress: show(*progress),
                metric=training.metric,
            )
    except Interrupted as interruption:
        if interruption.stop is Stop.OUT_OF_TIME:
            training.warnings.append(
                f"The time limit ended the search after {len(cells)} of {grid.size} settings."
            )
        training.warnings += left_out_notes(cells, grid)
        return best_cell(cells), None
    training.warnings += result.notes
    return result.best, result
