"""The lines of the scikit-learn script that train and predict."""

import numpy as np

from svmplayground.formats.kernel_source import kernel_source
from svmplayground.scene.problem import SceneProblem
from svmplayground.svm.formulations.regression import deviation_of
from svmplayground.svm.models.params import Params


def has_ridge(params: Params) -> bool:
    return params.task.has_classes and bool(
        params.formulation.dual(np.ones(1), np.full(1, params.C)).ridge[0]
    )


def training_source(problem: SceneProblem) -> dict[str, str]:
    params, kernel = problem.params, problem.params.make_kernel()
    scheme, ridged = params.scheme(len(problem.classes)), has_ridge(params)
    lines, C = [], repr(params.C)
    if problem.weights is not None and not problem.weights.all():
        lines.append("X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]")
    if params.hard_margin and scheme.is_joint:
        lines.append("# LinearSVC takes no infinite C; one that no multiplier reaches is the same.")
        C = "1e12"
    elif params.hard_margin:
        lines.append("# scikit-learn cannot tell that no hard margin exists, so its iterations are limited.")
        C = "np.inf, max_iter=10_000_000"
    if not kernel.keeps_dual_convex:
        lines.append("# This kernel can be indefinite, and then scikit-learn may stop at another solution.")

    definitions, seen = "", "scaled(X)"
    arguments = [f"{name}={value!r}" for name, value in {"kernel": kernel.name, **kernel.parameters}.items()]
    if ridged or (kernel.libsvm_name is None and not scheme.is_joint):
        definitions, seen = f"{kernel_source(kernel, 'kernel')}\n\n\n", "kernel(scaled(X), training)"
        arguments = ['kernel="precomputed"']
        lines.append("training = scaled(X)")
    taught, weighting = seen, ", sample_weight=weights"
    if ridged:
        lines.append("# This loss is a hard margin on the kernel matrix with a ridge on its diagonal.")
        lines.append(f"ridge = {params.formulation.ridge_source.format(C=f'({C} * weights)')}")
        taught, weighting, C = f"{seen} + np.diag(ridge)", "", "1e10"
    if scheme.is_joint:
        arguments = ['multi_class="crammer_singer"', "max_iter=100_000", "random_state=0"]
    elif scheme.by_duels and not scheme.is_single:
        arguments.append('decision_function_shape="ovo"')
    kind, prices = _estimator(problem, C)
    estimator = f"{kind}({', '.join(arguments)}, {prices})"

    decision, winners = f"model.decision_function({seen})", f"model.predict({seen})"
    if scheme.is_single or scheme.by_duels or scheme.is_joint:
        lines += [f"model = {estimator}", f"model.fit({taught}, y{weighting})"]
        if scheme.by_duels and not scheme.is_single:
            decision = f"-{decision}  # scikit-learn makes a pair's earlier class positive"
    else:
        lines += [
            f"machines = [{estimator} for _ in classes]",
            "for own, machine in enumerate(machines):",
            f"    machine.fit({taught}, y == own{weighting})",
        ]
        decision = f"np.column_stack([machine.decision_function({seen}) for machine in machines])"
        winners = "decision_function(X).argmax(axis=1)"
    threshold = params.threshold if params.task.has_classes and scheme.is_single else 0
    if threshold or not params.task.has_truth:
        winners = f"(decision_function(X) >= {threshold!r}).astype(int)"
    return {
        "estimator": kind,
        "inputs": definitions,
        "fitting": "\n".join(lines),
        "decision": decision if problem.classes else winners,
        "answers": f"classes[{winners}]" if problem.classes else winners,
    }


def _estimator(problem: SceneProblem, C: str) -> tuple[str, str]:
    """Its class, and the arguments that price the slack and end the solve."""
    params = problem.params
    if params.task.has_target:  # our tol is a share of the target's deviation
        tol = params.tol * deviation_of(problem.y[problem.counted])
        return "SVR", f"C={C}, epsilon={problem.epsilon!r}, tol={tol!r}"
    if params.nu is not None:
        return (
            "OneClassSVM" if not params.task.has_truth else "NuSVC",
            f"nu={params.nu!r}, tol={params.tol!r}",
        )
    is_joint = params.scheme(len(problem.classes)).is_joint
    return "LinearSVC" if is_joint else "SVC", f"C={C}, tol={params.tol!r}"
