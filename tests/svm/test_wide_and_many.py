"""Blocks of kernel values, a shared Gram matrix, batches of small machines, and several cores."""

import threading

import numpy as np
import pytest

from svmplayground import fit
from svmplayground.svm.base import parallel
from svmplayground.svm.base.outcome import Interrupted, Stop
from svmplayground.svm.encoding.scaling import moments
from svmplayground.svm.models.params import Params
from svmplayground.svm.solvers import solver
from svmplayground.svm.solvers.gram import StoredGram
from svmplayground.svm.solvers.kernel_values import kernel_matrix
from svmplayground.svm.training import machines
from svmplayground.svm.training.problem import resolve
from svmplayground.svm.training.trainer import Trainer
from tests.optimality import assert_optimal, blobs, names, train


def train_cold(X, y, pause=lambda: None, **settings):
    params, encoder = resolve(Params(**{"scale": "none"} | settings), X)
    return Trainer(warm=False).train(X, y, names(y), params, encoder, None, pause)


@pytest.fixture
def cores(monkeypatch):
    """Sets the cores, and makes the least work worth sharing."""
    monkeypatch.setattr(parallel, "_WORTH_A_THREAD", 1)
    monkeypatch.setattr(parallel._Cores, "reserved", 0)
    return lambda count: monkeypatch.setattr(parallel, "usable_cores", lambda: count)


@pytest.mark.parametrize("count", [1, 5, 16, 17, 211])
@pytest.mark.parametrize("kernel", ["poly", "rbf", "sigmoid"])
def test_a_block_has_the_bits_of_its_rows(kernel, count):
    X, y = blobs(max(count, 3), 37, 3)
    X, y, own = X[:count] + 1e6 * (kernel == "rbf"), y[:count], Params(kernel, gamma=0.02).make_kernel()
    values, places, _ = StoredGram.of(own, X, lambda: None, y)
    assert np.array_equal(values[np.ix_(places, places)], kernel_matrix(own, X, X))


@pytest.mark.parametrize("loss", ["hinge", "squared"])
@pytest.mark.parametrize("stored", [False, True])
@pytest.mark.parametrize(("classes", "mode"), [(2, "ovo"), (12, "ovo"), (4, "ovr"), (4, "joint")])
def test_wide_data_far_from_the_origin(classes, mode, stored, loss, monkeypatch):
    monkeypatch.setattr(machines, "storing_pays", lambda *_: stored)
    X, y = blobs(300, 40, classes, apart=3)
    X[:, 0] += 1e8
    assert_optimal(train_cold(X, y, multiclass=mode, loss=loss), X, y)


@pytest.mark.parametrize(("kernel", "C"), [("rbf", 1e-4), ("rbf", 1e6), ("poly", 1e4), ("sigmoid", 1)])
def test_small_machines_that_the_shortcut_cannot_certify_get_the_full_solver(kernel, C):
    X, y = blobs(360, 2, 4)
    assert_optimal(train_cold(X, y, kernel=kernel, C=C), X, y)


def test_small_machines_still_find_that_no_hard_margin_exists():
    model = train_cold(*blobs(120, 2, 4), kernel="poly", degree=2, C=np.inf)
    assert model.stop is Stop.NOT_SEPARABLE and len(model.offenders())


@pytest.mark.parametrize("slots", [3, 30, 100])
def test_rows_worked_out_ahead_do_not_spoil_a_small_cache(slots, monkeypatch):
    X, y = blobs(700, 20)
    monkeypatch.setattr(solver, "cache_bytes", lambda *_: slots * 8 * 720)
    assert_optimal(train(X, y), X, y)


def test_a_new_c_keeps_the_stored_matrix(monkeypatch):
    monkeypatch.setattr(machines, "_MOST_WARM_CELLS", 0)
    made, make = [], StoredGram.of
    monkeypatch.setattr(StoredGram, "of", lambda *given: made.append(1) or make(*given))
    (X, y), trainer = blobs(120, 300, 3), Trainer()
    _, encoder = resolve(Params(), X)
    for C, gamma in ((1, 0.003), (10, 0.003), (10, 0.001)):
        assert_optimal(trainer.train(X, y, names(y), Params(C=C, gamma=gamma, scale="none"), encoder), X, y)
    assert len(made) == 2


def test_moments_of_a_wide_table():
    X = blobs(3000, 40)[0] * np.logspace(-200, 200, 40) + 3 * np.logspace(-200, 200, 40)
    X[:, 7], exact = 0.1, X.astype(np.longdouble)
    mean, deviation = moments(X)
    varying = np.arange(40) != 7
    unit = np.logspace(-200, 200, 40)[varying]
    np.testing.assert_allclose(mean[varying] / unit, (exact[:, varying] / unit).mean(axis=0), rtol=1e-12)
    np.testing.assert_allclose(deviation[varying] / unit, (exact[:, varying] / unit).std(axis=0), rtol=1e-12)
    assert (mean[7], deviation[7]) == (0.1, 0)


@pytest.mark.parametrize(
    ("shape", "settings"),
    [((400, 60, 10), {}), ((2700, 9, 3), {"multiclass": "ovr"}), ((300, 30, 5), {"kernel": "linear"})],
)
def test_the_bytes_do_not_depend_on_the_cores(shape, settings, cores, tmp_path):
    X, y = blobs(*shape)
    results = set()
    for count in (1, 2, 5):
        cores(count)
        model = fit(X, y, **settings)
        model.save(tmp_path / "m.json")
        results.add(((tmp_path / "m.json").read_bytes(), model.decision_function(X).tobytes()))
    assert len(results) == 1


@pytest.mark.parametrize("shape", [(60, 2, 2), (60, 30, 4)])
def test_a_rows_values_do_not_depend_on_its_company(shape):
    X, y = blobs(*shape)
    model = fit(X, y)
    alone = np.concatenate([model.decision_function(row[None]) for row in X])
    assert np.array_equal(alone, model.decision_function(X))


def test_a_stop_ends_every_thread_and_keeps_the_machines_done(cores):
    cores(3)
    (X, y), turns = blobs(900, 3, 30), iter(range(3))

    def pause():
        if next(turns, None) is None:
            raise Interrupted

    model = train_cold(X, y, pause)
    assert {machine.solution.stop for machine in model.machines} <= {Stop.CONVERGED, Stop.UNFINISHED}
    assert any(machine.solution.stop is Stop.CONVERGED for machine in model.machines)
    assert not [thread for thread in threading.enumerate() if thread.name == "helper"]


def test_an_error_on_another_thread_reaches_the_caller(cores):
    cores(2)
    both = threading.Barrier(2, timeout=20)

    def work(job, pause):
        both.wait()
        if threading.current_thread().name == "helper":
            raise MemoryError

    with pytest.raises(MemoryError):
        parallel.for_each([0, 1], work, 1e9, lambda: None)


def threads_used():
    """How many helpers a call starts. They cannot end before the calling thread has counted them."""
    caller, counted, found = threading.current_thread(), threading.Event(), []
    before = set(threading.enumerate())

    def work(job, pause):
        if threading.current_thread() is caller:
            found.append(len(set(threading.enumerate()) - before))
            counted.set()
        assert counted.wait(20)

    parallel.for_each(range(20), work, 1e9, lambda: None)
    return 1 + found[0]


def test_workers_and_other_callers_do_not_oversubscribe(cores, monkeypatch):
    cores(4)
    assert threads_used() == 4
    with parallel.one_thread():
        assert threads_used() == 1
    monkeypatch.setattr(parallel._Cores, "taken", 2)
    assert threads_used() == 2
    parallel.reserve_a_core()
    assert threads_used() == 1


def test_a_joblib_worker_keeps_to_its_share(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert parallel.usable_cores() == 1
