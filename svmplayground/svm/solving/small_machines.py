"""A shortcut for many small machines."""

from collections.abc import Iterator, Sequence

import numpy as np

from svmplayground.svm.compiled.small_machines import solve_each
from svmplayground.svm.formulations import Formulation
from svmplayground.svm.kernel_rows import KernelRows
from svmplayground.svm.outcome import Solution, Stop
from svmplayground.svm.precision import Measures, Verdict, solution_from, verdict_on
from svmplayground.svm.solving.row_source import loop_code, loop_points
from svmplayground.svm.tasks import Task


def quick_solutions(
    rows: KernelRows, tasks: Sequence[Task], formulation: Formulation, tol: float
) -> Iterator[Solution | None]:
    """One for each task, under the usual certificate; None where the full solver is needed."""
    members, sign, price = (np.concatenate([task[part] for task in tasks]) for part in range(3))
    starts = np.cumsum([0, *(len(task.rows) for task in tasks)])
    points, dual = loop_points(rows._replace(members=members)), formulation.dual(sign, price)
    # About what the whole of a machine's Gram matrix would take. A harder solve needs the other shortcuts.
    work = 300_000 + (len(members) // len(tasks)) ** 2 * (3 + points.shape[1] // 16)
    a, f, measured, steps = solve_each(loop_code(rows), points, starts, *dual[:4], tol, work)
    support = np.flatnonzero(a)
    coef, ends = a[support], np.searchsorted(support, starts)
    support -= np.repeat(starts[:-1], np.diff(ends))
    bounds = zip(starts.tolist(), starts[1:].tolist(), ends.tolist(), ends[1:].tolist(), strict=False)
    for (first, last, low, high), values, count in zip(
        bounds, measured.tolist(), steps.tolist(), strict=True
    ):
        measures = Measures(*values)
        solution = solution_from(
            Stop.CONVERGED, support[low:high], coef[low:high], f[first:last], None, 0.0, measures, count, tol
        )
        accepted = verdict_on(solution, measures.rounding, measures.span, tol, 0) is Verdict.ACCEPT
        yield solution if accepted else None
