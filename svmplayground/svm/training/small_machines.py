"""A shortcut for many small machines."""

from collections.abc import Iterator, Sequence

import numpy as np

from svmplayground.svm.base.outcome import Solution, Stop
from svmplayground.svm.base.precision import (
    SINGLE_GOAL,
    Measures,
    Verdict,
    solution_from,
    verdict_in_singles,
    verdict_on,
    with_error,
)
from svmplayground.svm.compiled.small_machines import solve_each
from svmplayground.svm.formulations import Formulation
from svmplayground.svm.formulations.base import Subproblem
from svmplayground.svm.solvers.descent import loop_code, loop_points
from svmplayground.svm.solvers.kernel_rows import KernelRows


def quick_solutions(
    rows: KernelRows, subproblems: Sequence[Subproblem], formulation: Formulation, tol: float
) -> Iterator[Solution | None]:
    """One for each subproblem, under the usual certificate; None where the full solver is needed."""
    members, sign, price = (
        np.concatenate([subproblem[part] for subproblem in subproblems]) for part in range(3)
    )
    starts = np.cumsum([0, *(len(subproblem.rows) for subproblem in subproblems)])
    points, dual = loop_points(rows), formulation.dual(sign, price)
    # About what the whole of a machine's Gram matrix would take. A harder solve needs the other shortcuts.
    work = 300_000 + (len(members) // len(subproblems)) ** 2 * (3 + points.shape[1] // 16)
    goal, computes_singles = tol * SINGLE_GOAL if rows.in_singles else tol, rows.in_singles and not rows.gram
    a, f, measured, steps = solve_each(
        loop_code(rows), points, members, starts, *dual[:4], goal, work, computes_singles
    )
    support = np.flatnonzero(a)
    coef, ends = a[support], np.searchsorted(support, starts)
    support -= np.repeat(starts[:-1], np.diff(ends))
    bounds = zip(starts.tolist(), starts[1:].tolist(), ends.tolist(), ends[1:].tolist(), strict=False)
    for (first, last, low, high), values, count in zip(
        bounds, measured.tolist(), steps.tolist(), strict=True
    ):
        error, measures = values.pop(), Measures(*values)
        solution = solution_from(
            Stop.CONVERGED, support[low:high], coef[low:high], f[first:last], None, 0.0, measures, count, tol
        )
        if rows.in_singles:
            verdict = verdict_in_singles(solution, error, measures.span, tol)
        else:
            verdict = verdict_on(solution, measures.rounding, measures.span, tol, 0)
        yield with_error(solution, error) if verdict is Verdict.ACCEPT else None
