"""The compiled steps of the joint machine, with their shortcuts."""

from functools import partial

import numpy as np

from svmplayground.arrays import Bools, Floats
from svmplayground.svm.base.dual import Dual
from svmplayground.svm.base.outcome import WORK_PER_PAUSE, Pause
from svmplayground.svm.compiled import joint
from svmplayground.svm.compiled.state import DIAGONAL, STEPS, WORK, new_state
from svmplayground.svm.solvers.descent import cache_bytes, loop_code, loop_points
from svmplayground.svm.solvers.head_start import HeadStart
from svmplayground.svm.solvers.joint_interior import iteration_cost, solve_joint
from svmplayground.svm.solvers.kernel_rows import KernelRows


class CompiledJointLoop:
    exhausted = False

    def __init__(self, rows: KernelRows, own: Bools, dual: Dual) -> None:
        code, points, (classes, count) = loop_code(rows), loop_points(rows), own.shape
        self._own, self._state = (
            own,
            new_state(code, points, dual, cache_bytes(4 * points.shape[1], 0.5), look_ahead=False),
        )
        self._joint = joint.Joint(*np.zeros((4, classes, self._state.X.shape[1])))
        self.a, self.g, high, ridge = (values[:, :count] for values in self._joint)
        self.g[:], high[:], ridge[:] = own, np.where(own, dual.bound, 0.0), own * dual.ridge
        self.diagonal = self._state.table[DIAGONAL, :count]
        self._head_start = HeadStart(self._state, rows, dual, partial(iteration_cost, classes))

    @property
    def steps(self) -> int:
        return int(self._state.tally[STEPS])

    def advance(self, tol: float) -> bool:
        return joint.advance(self._state, self._joint, tol, WORK_PER_PAUSE // 8)

    def polish(self) -> None:
        joint.newton_on_free(self._state, self._joint, WORK_PER_PAUSE // 10)

    def guess(self, goal: float, pause: Pause) -> Floats | None:
        if self._state.tally[WORK] >= self._head_start.due and (posed := self._head_start.pose(pause)):
            features, bound, gap = posed
            if found := solve_joint(features[:, : len(bound)], self._own, bound, gap * goal, pause):
                return found[1]
        return None
