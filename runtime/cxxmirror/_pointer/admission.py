"""The hook that shows each new owner to the scopes and the limits."""

from __future__ import annotations

import _thread
from typing import Any

from cxxmirror._core import closing
from cxxmirror._core.ownership import disarm
from cxxmirror._core.state import DEAD, State, ledger
from cxxmirror._pointer import accounting


class _OpenScopes(_thread._local):  # threading.local, without the time that importing threading takes
    def __init__(self) -> None:
        self.stack: list[Any] = []


open_scopes = _OpenScopes()


def watch() -> None:
    """Have new owners admitted, until `unwatch` has been called as often."""
    ledger.admit = admit
    ledger.watchers += 1


def unwatch() -> None:
    ledger.watchers -= 1


def enforce_limits() -> None:
    if accounting.LIMITED:
        watch()


def admit(wrapper: State, *, is_new: bool = True) -> None:
    """Hold a wrapper that has just become an owner to the limits, then give it to the innermost scope that takes it."""
    if accounting.LIMITED and (excess := accounting.excess_after_collecting()):
        if is_new:
            _destroy_now(wrapper)
        closing.invalidate(wrapper)
        raise MemoryError(f"cannot allocate this {type(wrapper).__qualname__}: {excess}")
    for scope in reversed(open_scopes.stack):
        if scope._accepts(wrapper):
            scope.attach(wrapper)
            return


def withdraw(wrapper: State) -> None:
    """Take a new wrapper back from its scope, so that another can own its object instead."""
    for scope in open_scopes.stack:
        if scope._pointers and scope._pointers[-1] is wrapper:
            scope.detach(wrapper)


def _destroy_now(wrapper: State) -> None:
    """The traceback will hold the owner, and a handler that tries again needs the memory back before then."""
    owner = wrapper._cxx_owner
    if not owner.keepers and (destroy := disarm(owner)):
        owner.state = DEAD
        destroy(owner.address)
