"""svmplayground tune"""

from argparse import Namespace

from svmplayground.cli.job import Job
from svmplayground.cli.terminal import Exit, progress_bar
from svmplayground.svm.evaluation.tuning import Cell, Grid, best_cell, default_grid, search, usable_cores
from svmplayground.svm.outcome import Interrupted, Stop
from svmplayground.svm.warmup import warm_up


def run(args: Namespace) -> Exit:
    job = Job(args)
    if args.max_seconds:
        warm_up()  # compiling must not use up the limit
    with job.brake:
        best = _search(job, _grid(job, args), args.seed)
        if best:
            job.scene = job.scene.with_params(**best.changes)
        elif not job.brake.pulled:
            job.warnings.append("The search scored no setting, so C and γ are not tuned.")
        job.scores["cv_accuracy"] = best.accuracy if best else None
        job.train()
    return job.finish()


def _grid(job: Job, args: Namespace) -> Grid:
    """A C or γ given as an option is held, not searched."""
    params = job.scene.params
    grid = default_grid(job.scene.problem.X, params)
    if "C" in args.settings:
        grid = grid._replace(Cs=(params.C,))
    if "gamma" in args.settings and params.kernel != "linear":
        grid = grid._replace(gammas=(float(params.gamma),))
    return grid


def _search(job: Job, grid: Grid, seed: int) -> Cell | None:
    problem, limit = job.scene.problem, job.brake.timed()
    cells: list[Cell] = []
    try:
        with progress_bar("Searching") as show:

            def pause() -> None:
                limit()
                show(len(cells), grid.size)

            result = search(
                problem.X,
                problem.y,
                problem.classes,
                problem.params,
                grid,
                seed=seed,
                on_cell=cells.append,
                pause=pause,
                workers=usable_cores(),
            )
    except Interrupted as interruption:
        if interruption.stop is Stop.OUT_OF_TIME:
            job.warnings.append(
                f"The time limit ended the search after {len(cells)} of {grid.size} settings."
            )
        return best_cell(cells)
    job.warnings += result.notes
    return result.best
