"""Finalizers in Python that do not lose Ctrl-C.

Python prints and drops whatever `__del__` raises, and a signal's handler may run as a function is entered, before
any `try`. So the work is done by a generator that is already suspended inside a `try`, and only callables written in
C lead to it and away from it. An interrupt that it catches is raised again once the finalizer has returned.
"""

from __future__ import annotations

import os
import sys
from _thread import get_native_id
from collections import defaultdict
from collections.abc import Callable, Generator
from functools import partial
from itertools import repeat
from operator import call, methodcaller
from types import TracebackType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Step = Callable[[], object]

_MOST_TRIES = 16


def finalizer(action: Callable[[Any], object]) -> Any:
    """Decorates the `__del__` of a class whose instances hash by identity.

    After an interrupt the action runs again, so it must note that a thing is done just before it does it.
    """
    return property(_Workers(action).idle)


class _Workers:
    """Finalizers nest and run in any thread, so a worker that starts puts another in its place.

    Looking up `__del__` calls `idle(instance)`. That takes the idle worker, puts the instance in its inbox, and
    returns the callable that resumes it.
    """

    def __init__(self, action: Callable[[Any], object]) -> None:
        self._action = action
        self._spare: list[object] = []
        self._is_exiting = sys.is_finalizing  # by then, this module's globals may be gone
        take = property(methodcaller("pop", "worker", self._without_worker))
        self.idle: Any = type("Idle", (dict,), {"__call__": take})()
        self._refill()

    def _without_worker(self, instance: object) -> Step:
        def run() -> None:
            self._action(instance)
            self._refill()

        return run

    def _refill(self) -> None:
        if not self._spare and not self._is_exiting():
            inbox: Any = defaultdict()
            steps = self._work(inbox, partial(self._spare.append, inbox.__getitem__))
            resume = map(call, steps).__next__
            inbox.default_factory = repeat(resume).__next__
            resume()
        if self._spare and not self.idle:
            self.idle["worker"] = self._spare[-1]  # With no call in between, no other thread takes it too.
            del self._spare[-1]

    def _work(self, inbox: dict[object, Step], retire: Step) -> Generator[Step, None, None]:
        """Each turn finalizes what is in the inbox, and yields the last step, which runs outside this frame."""
        errors: list[BaseException] = []
        while len(errors) < _MOST_TRIES:
            try:
                if errors and not _is_interrupt(errors[-1]):
                    instance = None
                    inbox.clear()
                while True:
                    if inbox:
                        self._refill()
                        (instance,) = inbox
                        self._action(instance)
                        del instance
                        inbox.clear()
                    yield _pass_on(errors, retire) if errors else retire
            except GeneratorExit:
                if self._is_exiting():  # The collector closes the workers, and other finalizers may follow.
                    self.idle.clear()
                    self._spare.clear()
                return
            except BaseException as error:
                errors.append(error)
        inbox.clear()
        raise errors[-1]


def _handler_call(error: BaseException) -> TracebackType | None:
    """Where the traceback enters a signal handler. One is known by its last argument: the frame that it interrupted."""
    entry = error.__traceback__
    while entry is not None and entry.tb_next is not None:
        for value in entry.tb_next.tb_frame.f_locals.values():
            if (value[-1] if type(value) is tuple and value else value) is entry.tb_frame:
                return entry
        entry = entry.tb_next
    return None


def _is_interrupt(error: BaseException) -> bool:
    is_main_thread = get_native_id() == os.getpid()
    return is_main_thread and (isinstance(error, KeyboardInterrupt) or _handler_call(error) is not None)


class _Postponed:
    """The interpreter's pending call is `PyObject_IsTrue` of this, which raises in whatever code is running."""

    def __init__(self) -> None:
        self.errors: list[BaseException] = []

    def __bool__(self) -> bool:
        if self.errors:
            raise self.errors.pop()
        return False


_postponed = _Postponed()


def _pass_on(errors: list[BaseException], retire: Step) -> Step:
    """A step that has an interrupt raised later, and raises any other error for Python to print."""
    steps = [retire]
    if interrupts := [error for error in errors if _is_interrupt(error)]:
        import ctypes

        # Two that are due at once count as one, as two signals do.
        _postponed.errors[:] = [interrupts[0].with_traceback(_handler_call(interrupts[0]))]
        api = ctypes.pythonapi
        steps.append(partial(api.Py_AddPendingCall, api.PyObject_IsTrue, ctypes.py_object(_postponed)))
    else:
        ended = (step for step in steps)
        ended.close()
        steps.append(partial(ended.throw, errors[0]))
    last: Step = partial(list, map(call, steps))
    del errors[:]  # last of all, and by no call: until now an interrupt would have started this again
    return last
