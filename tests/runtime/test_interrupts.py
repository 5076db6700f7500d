"""An interrupt that lands in a finalizer reaches the program all the same."""

import ctypes
import gc
import random
import signal
import sys
import threading
import time

import pytest

from cxxmirror._core.finalizers import finalizer
from cxxmirror._core.ownership import keep
from cxxmirror._core.state import OBJECT, Owner

# Marks SIGALRM as received without running its handler, as the arrival of a signal does.
trip = ctypes.pythonapi.PyErr_SetInterruptEx


@pytest.fixture
def dropped(monkeypatch):
    """The types of what finalizers raised in vain."""
    gc.collect()
    found = []
    monkeypatch.setattr(sys, "unraisablehook", lambda unraisable: found.append(unraisable.exc_type))
    # Hypothesis times the collector with a callback in Python, which would drop an interrupt itself.
    foreign = [each for each in gc.callbacks if "hypothesis" in str(getattr(each, "__module__", ""))]
    for each in foreign:
        gc.callbacks.remove(each)
    former = signal.signal(signal.SIGALRM, signal.default_int_handler)
    yield found
    gc.callbacks.extend(foreign)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, former)


def owner(address=1, destroy=int):
    return Owner(address, destroy, 1, OBJECT)


def keeper():
    keep(owner(), owner())


def ring():
    first, second = owner(), owner()
    keep(first, second)
    keep(second, first)
    del first, second
    gc.collect(0)


def in_python():
    owner(destroy=lambda address: sum(range(20)))


class Stub:
    @finalizer
    def __del__(self):
        sum(range(20))


def time_out(number, frame):
    raise TimeoutError


@pytest.mark.parametrize("body", [owner, keeper, ring, in_python, Stub])
@pytest.mark.parametrize(
    ("handler", "raised"),
    [(signal.default_int_handler, KeyboardInterrupt), (lambda *_: sys.exit(3), SystemExit), (time_out, TimeoutError)],
)
def test_no_interrupt_is_lost_wherever_it_lands(dropped, body, handler, raised):
    signal.signal(signal.SIGALRM, handler)
    delays = random.Random(0)

    # In a function of its own, since Python 3.13.0 leaves a loop's jump outside the `with` around it.
    def repeat_until_interrupted():
        give_up = time.monotonic() + 20
        signal.setitimer(signal.ITIMER_REAL, delays.uniform(0.0001, 0.0005))
        while not dropped and time.monotonic() < give_up:
            body()

    for _ in range(100):
        with pytest.raises(raised):
            repeat_until_interrupted()
    assert not dropped


def test_an_interrupt_that_is_due_skips_no_destructor(dropped):
    log = []
    owners = [owner(address, lambda address: log.append(address)) for address in range(1, 2000)]
    owners.append(owner(signal.SIGALRM, trip))
    with pytest.raises(KeyboardInterrupt):
        del owners
        gc.isenabled()
    assert sorted(log) == list(range(1, 2000)) and not dropped


def test_the_handlers_own_exception_arrives(dropped):
    signal.signal(signal.SIGALRM, lambda *_: sys.exit(3))
    with pytest.raises(SystemExit) as caught:
        owner(destroy=lambda _: signal.raise_signal(signal.SIGALRM))
        gc.isenabled()
    assert caught.value.code == 3 and not dropped


@pytest.mark.parametrize("error", [ValueError, SystemExit])
def test_a_destructors_own_error_is_only_reported(dropped, error):
    def fail(address):
        raise error

    log = []
    failing = owner(destroy=fail)
    keep(failing, owner(2, log.append))
    del failing
    assert (dropped, log) == ([error], [2])


def test_finalizers_run_once_each_in_the_thread_that_lets_go(dropped):
    def work(log):
        for address in range(1, 3000):
            owner(address, lambda address: (time.sleep(0), log.append((address, threading.get_ident()))))

    logs = [[] for _ in range(4)]
    threads = [threading.Thread(target=work, args=(log,)) for log in logs]
    for thread in threads:
        thread.start()
    for thread, log in zip(threads, logs, strict=True):
        thread.join()
        assert log == [(address, thread.ident) for address in range(1, 3000)]
    assert not dropped


def test_finalizers_still_run_after_the_recursion_limit(dropped):
    def descend():
        owner()
        descend()

    with pytest.raises(RecursionError):
        descend()
    log = []
    owner(7, log.append)
    assert log == [7]
