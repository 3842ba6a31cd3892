"""The search as `tune` runs it, from the command line and from Python."""

from collections.abc import Container
from typing import Any

from svmplayground.arrays import Floats, Truth
from svmplayground.svm.base.outcome import Interrupted, Stop
from svmplayground.svm.base.parallel import usable_cores
from svmplayground.svm.encoding.preparation import Levels
from svmplayground.svm.evaluation.folds import DEFAULT_FOLDS
from svmplayground.svm.evaluation.metrics import Metric
from svmplayground.svm.evaluation.tuning import Cell, Search, best_cell, default_grid, left_out_notes, search
from svmplayground.svm.models.params import Params


def choose(
    X: Floats,
    y: Truth,
    classes: tuple[str, ...],
    params: Params,
    held: Container[str],
    metric: Metric,
    levels: Levels,
    **options: Any,
) -> Search:
    """`params` are resolved, and a C, nu or gamma named in `held` keeps its value. `options` are those of `search`.

    A search that is interrupted gives the best cell so far, without its answers.
    """
    grid, cells = default_grid(X, params, levels, y), list[Cell]()
    if grid.across in held:
        grid = grid._replace(Cs=(getattr(params, grid.across),))
    if "gamma" in held and "gamma" in params.kernel_kind.parameter_names():
        grid = grid._replace(gammas=(float(params.gamma),))
    options |= {"on_cell": cells.append, "workers": usable_cores(), "levels": levels, "metric": metric}
    try:
        found = search(X, y, classes, params, grid, **options)
    except Interrupted as interruption:
        notes = left_out_notes(cells, grid)
        found = Search(grid, tuple(sorted(cells)), best_cell(cells), DEFAULT_FOLDS, notes, metric)
        if interruption.stop is not Stop.OUT_OF_TIME:
            return found
        ending = f"The time limit ended the search after {len(cells)} of {grid.size} settings."
        found = found._replace(notes=(ending, *notes))
    if found.best is None:
        return found._replace(notes=(*found.notes, "The search scored no setting, so C and γ are not tuned."))
    return found
