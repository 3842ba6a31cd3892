"""What the page calls. Each function takes the address of a record of float64 values, which `engine.js` fills in."""

from typing import Any

import numpy as np
from numba import carray, types
from numba.extending import intrinsic

from svmplayground.arrays import Floats
from svmplayground.svm.compiled import joint
from svmplayground.svm.compiled.blocks import sum_terms
from svmplayground.svm.compiled.certificate import NO_LIMIT, SETTLED, assess, settle, steepest_diagonal
from svmplayground.svm.compiled.gradient import refresh
from svmplayground.svm.compiled.jit import internal
from svmplayground.svm.compiled.kernel import KernelCode
from svmplayground.svm.compiled.state import INDEX_ROWS, TABLE_ROWS, TALLIES, State, fill_state
from svmplayground.svm.compiled.warm import TOO_DIFFERENT, follow, start_from

# The record's fields. Those that end in _AT are addresses.
FIELDS = (
    *(
        "kind",
        "gamma",
        "coef0",
        "degree",
        "features",
        "count",
        "width",
        "slots",
        "classes",
        "total",
        "goal",
        "work",
    ),
    *("isWarm", "blockAt", "indexAt", "pointsAt", "dualAt", "jointAt", "outAt"),
    *("vectors", "terms", "vectorsAt", "termsAt", "coefAt"),
)
(
    KIND, GAMMA, COEF0, DEGREE, FEATURES, COUNT, WIDTH, SLOTS, CLASSES, TOTAL, GOAL, WORK,
    IS_WARM, BLOCK_AT, INDEX_AT, POINTS_AT, DUAL_AT, JOINT_AT, OUT_AT,
    VECTORS, TERMS, VECTORS_AT, TERMS_AT, COEF_AT,
) = range(len(FIELDS))  # fmt: skip
_FIELD_COUNT = len(FIELDS)


@intrinsic
def _pointer(_: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(types.voidptr))

    return types.voidptr(types.int64), emit


@internal
def _record(address: int) -> Any:
    return carray(_pointer(address), _FIELD_COUNT, np.float64)


@internal
def _floats(address: float, rows: float, columns: float) -> Any:
    return carray(_pointer(int(address)), (int(rows), int(columns)), np.float64)


@internal
def _kernel(record: Floats) -> KernelCode:
    unused = carray(_pointer(0), (0, 0), np.float32)
    return KernelCode(
        int(record[KIND]),
        record[GAMMA],
        record[COEF0],
        int(record[DEGREE]),
        _floats(0.0, 0.0, 0.0),
        unused,
        0,
        0,
    )


@internal
def _state(record: Floats) -> State:
    features, kernel = int(record[FEATURES]), _kernel(record)
    block = _floats(record[BLOCK_AT], features + TABLE_ROWS + record[SLOTS], record[WIDTH])
    index = carray(_pointer(int(record[INDEX_AT])), (INDEX_ROWS + 1, int(record[WIDTH])), np.int64)
    table, cache, unused = (
        block[features : features + TABLE_ROWS],
        block[features + TABLE_ROWS :],
        kernel.single_gram,
    )
    return State(
        kernel,
        block[:features],
        table,
        cache,
        index[:INDEX_ROWS],
        index[INDEX_ROWS][:TALLIES],
        block[:0],
        unused,
        unused,
        unused,
    )


def pose(address: int) -> float:
    """Take on a problem, by patching the last one or else from the multipliers given. Returns the largest K(x, x)."""
    record = _record(address)
    state, points = _state(record), _floats(record[POINTS_AT], record[COUNT], record[FEATURES])
    dual, origin, total = (
        _floats(record[DUAL_AT], 5.0, record[COUNT]),
        np.zeros(points.shape[1]),
        record[TOTAL],
    )
    if (
        not record[IS_WARM]
        or follow(state, points, origin, dual[0], dual[1], dual[2], dual[3], total) == TOO_DIFFERENT
    ):
        for at in range(TALLIES):
            state.tally[at] = 0
        fill_state(state, points, dual[0], dual[1], dual[2], dual[3])
        start_from(state, dual[4], total)
        refresh(state, record[GOAL], NO_LIMIT, False)
    return steepest_diagonal(state.table)


def step(address: int) -> float:
    """Work on a two-class problem for a while, and write its measures. Returns 1 once it has met the goal."""
    record = _record(address)
    state, out = _state(record), _floats(record[OUT_AT], 1.0, 8.0)
    is_settled = settle(state, record[GOAL], NO_LIMIT, int(record[WORK]), NO_LIMIT) == SETTLED
    for at, value in enumerate(assess(state.table, is_settled)):
        out[0, at] = value
    return 1.0 * is_settled


def step_jointly(address: int) -> float:
    """Work on the joint machine for a while. Returns its largest KKT violation, by the running gradient."""
    record = _record(address)
    state, classes, work = _state(record), int(record[CLASSES]), int(record[WORK])
    rows = _floats(record[JOINT_AT], 4.0 * classes, record[WIDTH])
    problem = joint.Joint(
        rows[:classes], rows[classes : 2 * classes], rows[2 * classes : 3 * classes], rows[3 * classes :]
    )
    if work and joint.advance(state, problem, record[GOAL], work):
        joint.newton_on_free(state, problem, work)
    return joint.most_promising(state, problem)[1]


def values(address: int) -> float:
    """Work out each machine's f. `termsAt` has the starts and then the places, and `coefAt` ends with each b."""
    record = _record(address)
    machines, terms, count = int(record[CLASSES]), int(record[TERMS]), int(record[COUNT])
    places = carray(_pointer(int(record[TERMS_AT])), machines + 1 + terms, np.int64)
    coef = _floats(record[COEF_AT], 1.0, 1.0 * (terms + machines))[0]
    sum_terms(
        _kernel(record),
        _floats(record[POINTS_AT], record[COUNT], record[FEATURES]),
        0,
        count,
        _floats(record[VECTORS_AT], record[VECTORS], record[FEATURES]),
        places[: machines + 1],
        places[machines + 1 :],
        coef[:terms],
        coef[terms:],
        _floats(record[OUT_AT], record[CLASSES], record[WIDTH]),
    )
    return 0.0


ENTRIES = (pose, step, step_jointly, values)
