"""Models to set beside the SVM: ridge regression, and logistic, which minimises ½‖w‖² + Σ Cᵢ log(1 + e^(−yᵢf(xᵢ)))."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from svmplayground.arrays import Floats
from svmplayground.errors import InputError
from svmplayground.svm.base.outcome import NO_ROWS, Pause, Solution, Stop
from svmplayground.svm.base.sparse import SparseRows, is_sparse
from svmplayground.svm.kernels import Kernel
from svmplayground.svm.models.model import Machine, Model, support_among
from svmplayground.svm.solvers.kernel_values import kernel_matrix
from svmplayground.svm.solvers.mercer import eigenvalues_of, zero_band
from svmplayground.svm.training.problem import Problem
from svmplayground.svm.training.subproblems import split_into_subproblems

MOST_UNKNOWNS = 1500  # a Newton step solves a dense system of this size, and cannot be interrupted
_MOST_STEPS, _SHORTEST_STEP = 200, 1e-10
_CLOSE = 1e-7  # of f
_LOST = "float64 cannot resolve logistic regression here. Scale the features, or lower C."


class LogisticModel(Model):
    """Every point has a coefficient, so `support` lists them all."""

    has_margin = False


def logistic_loss(agreement: Floats) -> Floats:
    return np.logaddexp(0.0, -agreement)


class _Space(NamedTuple):
    """The unknowns θ, of which the last is b: w for the linear kernel, else a coefficient for each point."""

    size: int
    f: Callable[[Floats], Floats]
    norm_squared: Callable[[Floats], float]
    newton_step: Callable[[Floats, Floats, Floats], Floats]  # from θ, and each point's pull and curvature


def solve_logistic(
    kernel: Kernel, points: Floats, sign: Floats, price: Floats, pause: Pause = lambda: None
) -> Solution:
    """Fit a logistic model. Raises InputError where there is no minimum, or the problem is past the limit."""
    count, features = points.shape
    if is_sparse(points) and kernel.has_weights:
        space = _of_sparse_weights(points)
        theta, steps = _minimise(space, sign, price, pause)
        f = space.f(theta)
        return Solution(
            Stop.CONVERGED, np.arange(count), _pull(f, sign, price), float(theta[-1]), steps, theta[:-1], f
        )
    by_weights = kernel.has_weights and features <= count
    if (features if by_weights else count) > MOST_UNKNOWNS:
        raise InputError(
            f"Logistic regression takes up to {MOST_UNKNOWNS:,} points a machine here, "
            f"or with the linear kernel up to {MOST_UNKNOWNS:,} features."
        )
    centre = points.mean(axis=0) * kernel.has_weights  # far from the origin, b would swallow the digits
    points = points - centre if kernel.has_weights else points
    with np.errstate(over="ignore", invalid="ignore"):
        space = _of_weights(points) if by_weights else _of_coefficients(_convex_gram(kernel, points))
        theta, steps = _minimise(space, sign, price, pause)
    f, bias = space.f(theta), float(theta[-1])
    coef = _pull(f, sign, price) if by_weights else theta[:-1]
    w = theta[:-1] if by_weights else coef @ points if kernel.has_weights else None
    bias -= 0.0 if w is None else float(w @ centre)
    return Solution(Stop.CONVERGED, np.arange(count), coef, bias, steps, w, f)


def _pull(f: Floats, sign: Floats, price: Floats) -> Floats:
    """Minus the slope of each point's loss in f. At the minimum it is the point's coefficient."""
    return sign * price * np.exp(-np.logaddexp(0.0, sign * f))


def _minimise(space: _Space, sign: Floats, price: Floats, pause: Pause) -> tuple[Floats, int]:
    """Newton's method, halving a step until the objective falls."""

    def objective(theta: Floats) -> float:
        return space.norm_squared(theta) / 2 + float(price @ logistic_loss(sign * space.f(theta)))

    theta = np.zeros(space.size)
    for steps in range(1, _MOST_STEPS + 1):
        pause()
        f, before, length = space.f(theta), objective(theta), 1.0
        curvature = price * np.exp(-np.logaddexp(0.0, f) - np.logaddexp(0.0, -f))
        try:
            step = space.newton_step(theta, _pull(f, sign, price), curvature)
        except np.linalg.LinAlgError:
            break
        if (np.abs(space.f(step)) <= _CLOSE * (1 + np.abs(f))).all():
            return theta + step, steps
        # Near the minimum the fall is lost in the objective's rounding, and the whole step is right.
        while length > _SHORTEST_STEP and not objective(theta + length * step) <= before * (1 + 1e-9):
            length /= 2
        if length <= _SHORTEST_STEP:
            break
        theta = theta + length * step
    raise InputError(_LOST)


def _of_weights(points: Floats) -> _Space:
    rows = np.column_stack([points, np.ones(len(points))])
    penalised = np.append(np.ones(points.shape[1]), 0.0)

    def step(theta: Floats, pull: Floats, curvature: Floats) -> Floats:
        hessian = (rows.T * curvature) @ rows + np.diag(penalised)
        return np.asarray(np.linalg.solve(hessian, pull @ rows - penalised * theta), dtype=np.float64)

    return _Space(len(penalised), rows.dot, lambda theta: float(theta[:-1] @ theta[:-1]), step)


def _of_sparse_weights(points: SparseRows) -> _Space:
    """Each step is found by conjugate gradients, which need no matrix of the columns."""
    from scipy.sparse.linalg import LinearOperator, cg

    penalised = np.append(np.ones(points.shape[1]), 0.0)

    def f(theta: Floats) -> Floats:
        return np.asarray(points @ theta[:-1] + theta[-1])

    def summed(coef: Floats) -> Floats:
        return np.append(coef @ points, coef.sum())

    def step(theta: Floats, pull: Floats, curvature: Floats) -> Floats:
        hessian = LinearOperator(
            (len(theta),) * 2, lambda v: summed(curvature * f(v)) + penalised * v, dtype=float
        )
        return np.asarray(cg(hessian, summed(pull) - penalised * theta, rtol=1e-3, maxiter=200)[0])

    return _Space(len(penalised), f, lambda theta: float(theta[:-1] @ theta[:-1]), step)


def _of_coefficients(gram: Floats) -> _Space:
    count = len(gram)
    rows = np.column_stack([gram, np.ones(count)])

    def step(theta: Floats, pull: Floats, curvature: Floats) -> Floats:
        """Towards coefficients that equal the pulls and sum to 0, which needs no inverse of K."""
        system = np.vstack([curvature[:, None] * rows, np.append(np.ones(count), 0.0)])
        system[range(count), range(count)] += 1
        wanted = np.append(pull - theta[:-1], -theta[:-1].sum())
        return np.asarray(np.linalg.solve(system, wanted), dtype=np.float64)

    return _Space(count + 1, rows.dot, lambda theta: float(theta[:-1] @ gram @ theta[:-1]), step)


def _convex_gram(kernel: Kernel, points: Floats) -> Floats:
    kernel.check(points)
    gram = kernel_matrix(kernel, points, points)
    if not np.isfinite(gram).all():
        raise InputError(_LOST)
    if not kernel.keeps_dual_convex:
        means = gram.mean(axis=0)  # the coefficients sum to 0, so only the centred matrix counts
        eigenvalues = eigenvalues_of(gram - means - means[:, None] + means.mean())
        if (eigenvalues < -zero_band(np.append(eigenvalues, np.trace(gram)))).any():
            raise InputError("This kernel is no inner product here, so logistic regression has no minimum.")
    return gram


def logistic_model(problem: Problem, pause: Pause = lambda: None) -> LogisticModel:
    """Return a model with the problem's kernel, weights and machines. Needs a finite C, and no joint machine."""
    params, points = problem.params, problem.encoder.apply(problem.X)
    kernel, machines = params.make_kernel(), []
    for pair, own in split_into_subproblems(problem.y, problem.classes, params, problem.weights).items():
        machines.append(
            Machine(
                *pair, own.rows, solve_logistic(kernel, points[own.rows], own.sign, own.price, pause), own
            )
        )
    return _model_of(problem, points, machines)


def ridge_model(problem: Problem, pause: Pause = lambda: None) -> LogisticModel:
    """Return the linear model that minimises ‖w‖² + Σ (y − f)², with b free."""
    from scipy.sparse.linalg import LinearOperator, lsqr

    points, y = problem.encoder.apply(problem.X), problem.y
    weights = np.ones(len(y)) if problem.weights is None else problem.weights
    centre, mean, root = (
        weights @ points / weights.sum(),
        float(weights @ y / weights.sum()),
        np.sqrt(weights),
    )
    if is_sparse(points):
        rows: Any = LinearOperator(
            points.shape,
            lambda w: (points @ w - centre @ w) * root,
            lambda u: (u * root) @ points - centre * (u @ root),
            dtype=float,
        )
    else:
        rows = (points - centre) * root[:, None]
    w = lsqr(rows, (y - mean) * root, damp=1.0, atol=1e-10, btol=1e-10)[0]
    solution = Solution(Stop.CONVERGED, NO_ROWS, np.empty(0), mean - float(w @ centre), 0, w)
    return _model_of(problem, points, [Machine(0, None, NO_ROWS, solution)])


def _model_of(problem: Problem, points: Floats, machines: list[Machine]) -> LogisticModel:
    names = problem.about_columns.get("feature_names", ())
    return LogisticModel(
        problem.params,
        problem.encoder,
        problem.classes,
        tuple(machines),
        *support_among(points, machines),
        names,
    )
