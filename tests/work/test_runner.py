import threading

import pytest

from svmplayground.work.runner import Runner


@pytest.fixture
def held():
    """A runner whose first job waits at a gate."""
    errors, done, started, gate = [], [], threading.Event(), threading.Event()
    runner = Runner("test", errors.append)

    def first(job):
        started.set()
        gate.wait()
        job.pause()
        done.append("first")

    runner.submit(first)
    started.wait()
    yield runner, gate, done, errors
    gate.set()
    runner.close()


def test_it_finishes_the_running_job_and_then_takes_only_the_newest(held):
    runner, gate, done, _ = held
    for name in ("second", "third"):
        runner.submit(lambda _, name=name: done.append(name))
    gate.set()
    runner.wait()
    assert done == ["first", "third"]


def test_a_job_can_cancel_the_running_one(held):
    runner, gate, done, errors = held
    runner.submit(lambda _: done.append("second"), cancel_running=True)
    gate.set()
    runner.wait()
    assert (done, errors) == (["second"], [])


def test_an_exception_is_reported_and_the_next_job_runs(held):
    runner, gate, done, errors = held
    runner.submit(lambda _: 1 / 0)
    gate.set()
    runner.wait()
    runner.submit(lambda _: done.append("next"))
    runner.wait()
    assert isinstance(errors[0], ZeroDivisionError)
    assert done == ["first", "next"]


def test_closing_drops_what_waits_and_takes_no_more(held):
    runner, gate, done, _ = held
    runner.submit(lambda _: done.append("waiting"))
    runner.close(0)
    runner.submit(lambda _: done.append("late"))
    gate.set()
    runner.wait()
    assert done == []
