"""The hot state of a wrapper and of the memory behind it. It is small and fixed, so that C can read it.

Python's own reference counts carry the ownership model. A wrapper, a borrower, an exported buffer, a keeper and
a running call each hold the `Owner`, and the C++ object is destroyed when the last of them lets go.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from cxxmirror._core.backend import IS_NATIVE

# Owner.state
DEAD = 0
LIVE = 1
DEPENDENT = 2  # valid for as long as all its roots are

# Owner.kind
OBJECT = 0  # one object from `new`, which C++ may take over
VIEW = 1  # the same, but what it points at belongs to its roots
SHARED = 2  # `address` is a heap shared_ptr
RELEASED = 3  # one object that the preset's expression releases
BLOCK = 4  # `size` bytes of memory at `address`
HELD = 5  # `address` is a heap value of the shim's, and the memory is somewhere inside that

# State._cxx_flags
READ_ONLY = 1
OUTSIDE = 2  # positioned where there is no element, as an end pointer is
OWNING = 4  # the wrapper that the owner was made for, not a borrower
SUBCLASSED = 8  # an instance of a Python subclass that C++ can call back


class State:
    """`_cxx_address` includes the position. `_cxx_extent` is (position, limit, capacity) in elements.

    With no extent, an owning wrapper has one element and a borrower's size is unknown.
    """

    __slots__ = ("__weakref__", "_cxx_address", "_cxx_extent", "_cxx_flags", "_cxx_owner")

    _cxx_address: int
    _cxx_extent: tuple[int, int, int] | None
    _cxx_flags: int
    _cxx_owner: Owner


class Ledger:
    """The size and number of live owners.

    While `watchers` is above zero, each new owning wrapper is shown to `admit`, for scopes and limits.
    `finalize` takes an unreachable owner that keeps or is kept, and so must wait for its turn.
    """

    __slots__ = ("admit", "bytes", "count", "finalize", "watchers")

    admit: Callable[[Any], None]
    finalize: Callable[[Owner], None]

    def __init__(self) -> None:
        self.bytes = self.count = self.watchers = 0


ledger = Ledger()


class Owner:
    """Calls `destroy(address)` once, when nothing refers to it. The ledger counts it while it has `destroy`."""

    __slots__ = ("address", "destroy", "keepers", "kept", "kind", "retained", "roots", "size", "state")

    def __init__(self, address: int, destroy: Callable[[int], object] | None, size: int, kind: int) -> None:
        self.address = address
        self.destroy = destroy
        self.size = size
        self.kind = kind
        self.state = LIVE
        self.roots: tuple[Owner, ...] = ()
        self.kept: dict[int, object] | None = None
        self.keepers = 0
        self.retained = 0
        if destroy is not None:
            ledger.bytes += size
            ledger.count += 1

    # The default argument outlives this module's globals at interpreter exit.
    def __del__(self, ledger: Ledger = ledger) -> None:
        if self.keepers or self.kept:
            ledger.finalize(self)
        elif (destroy := self.destroy) is not None:
            self.state = 0
            self.destroy = None
            ledger.bytes -= self.size
            ledger.count -= 1
            destroy(self.address)


# The accelerator has the same three in C.
if IS_NATIVE and not TYPE_CHECKING:
    from cxxmirror import _native

    State, Owner, ledger = _native.State, _native.Owner, _native.ledger
