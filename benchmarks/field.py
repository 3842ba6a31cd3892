"""A 512 × 512 decision field against scikit-learn's decision_function on the same grid."""

import timeit

import numpy as np
from sklearn.svm import SVC

from svmplayground.scene.samples import sample_scene
from svmplayground.svm.fields.field import decision_grid
from svmplayground.svm.fields.plane import GridPlane
from svmplayground.svm.training.trainer import Trainer

KERNELS = ("rbf", "poly", "sigmoid")
AXIS = np.linspace(-6, 6, 512)


def measure(kernel: str, size: int) -> tuple[int, float, float]:
    # A small γ keeps the sigmoid kernel near enough to definite that both solvers find the same optimum.
    gamma = 0.01 if kernel == "sigmoid" else 0.1
    scene = sample_scene("moons", size=size, noise=0.9).with_params(kernel=kernel, gamma=gamma, tol=1e-6)
    model, plane = scene.problem.solve(Trainer()), GridPlane(np.zeros(2), 0, 1, AXIS, AXIS)
    peer = SVC(kernel=kernel, gamma=gamma, coef0=scene.params.offset, tol=1e-6).fit(
        scene.data.X, scene.data.y
    )
    points, theirs = np.stack(np.meshgrid(AXIS, AXIS), axis=-1).reshape(-1, 2), []
    peer_seconds = min(
        timeit.repeat(lambda: theirs.append(peer.decision_function(points)), number=1, repeat=2)
    )
    seconds = min(timeit.repeat(lambda: decision_grid(model, plane), number=1, repeat=20))
    np.testing.assert_allclose(decision_grid(model, plane).ravel(), theirs[0], atol=0.01, rtol=0.01)
    return len(model.support), seconds, peer_seconds


def run() -> None:
    print("| 512 × 512 field | Support vectors | Ours, ms | Peer, ms | Ratio |\n|---|--:|--:|--:|--:|")
    for kernel in KERNELS:
        for size in (300, 3000):
            vectors, ours, peer = measure(kernel, size)
            print(f"| {kernel} | {vectors:,} | {ours * 1e3:.2f} | {peer * 1e3:,.0f} | {peer / ours:,.0f}× |")


if __name__ == "__main__":
    run()
