"""The whole of an easy solve in one call, since each call from Python costs as much as a few steps."""

from svmplayground.svm.compiled.certificate import polish
from svmplayground.svm.compiled.gradient import refresh
from svmplayground.svm.compiled.jit import hot_loop
from svmplayground.svm.compiled.smo import advance
from svmplayground.svm.compiled.state import State

STEPS_TO_GO, REFRESH_TO_RESUME, SETTLED = range(3)
NO_LIMIT = 2**62


@hot_loop
def settle(state: State, tol: float, work: int, refresh_work: int) -> int:
    """Step to `tol`, polish, and refresh the gradient. Returns how far the work sufficed."""
    if not advance(state, tol, NO_LIMIT, work, True):
        return STEPS_TO_GO
    polish(state)
    return SETTLED if refresh(state, tol, refresh_work, False) else REFRESH_TO_RESUME
