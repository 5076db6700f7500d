"""`PointerScope`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Self

from cxxmirror._core import closing
from cxxmirror._core.ownership import checked_owner
from cxxmirror._core.state import State
from cxxmirror._pointer.admission import open_scopes, unwatch, watch
from cxxmirror._pointer.casts import require_pointer
from cxxmirror._pointer.pointer import Pointer


class PointerScope:
    """Retains each owner that this thread creates while the scope is open, and releases them when it closes.

    Given classes, it takes only their instances and leaves the rest to the scopes around it.
    """

    def __init__(self, *forClasses: type[Pointer]) -> None:
        for cls in forClasses:
            if not (isinstance(cls, type) and issubclass(cls, State)):
                raise TypeError(f"expected a Pointer class, not {cls!r}")
        self._classes = forClasses
        self._pointers: list[Pointer] = []
        self._extended = False
        self._stack: list[PointerScope] | None = None
        self.__enter__()

    def __enter__(self) -> Self:
        if self._stack is None:
            self._stack = open_scopes.stack
            self._stack.append(self)
            watch()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @staticmethod
    def getInnerScope() -> PointerScope | None:
        """The innermost open scope of this thread."""
        return open_scopes.stack[-1] if open_scopes.stack else None

    @staticmethod
    def getScopeIterator() -> Iterator[PointerScope]:
        """The open scopes of this thread, innermost first."""
        return iter(open_scopes.stack[::-1])

    def forClasses(self) -> tuple[type[Pointer], ...]:
        """The classes that this scope takes; none means all."""
        return self._classes

    def attach(self, pointer: Pointer) -> Self:
        """Retain a pointer until this scope closes."""
        require_pointer(pointer)
        if not self._accepts(pointer):
            names = ", ".join(cls.__qualname__ for cls in self._classes)
            raise ValueError(f"this scope takes only {names}, not {type(pointer).__qualname__}")
        checked_owner(pointer)
        closing.retain(pointer)
        self._pointers.append(pointer)
        return self

    def detach(self, pointer: Pointer) -> Self:
        """Release a pointer now. That closes it, unless it was retained elsewhere."""
        # By identity: `==` may be a C++ operator.
        for position in reversed(range(len(self._pointers))):
            if self._pointers[position] is pointer:
                closing.release(self._pointers.pop(position))
                return self
        raise ValueError(f"this {type(pointer).__qualname__} is not attached to the scope")

    def extend(self) -> Self:
        """Make the next `close` leave the scope but keep its pointers, for a later one to release."""
        self._extended = True
        return self

    def close(self) -> None:
        """Leave the scope and release its pointers, newest first."""
        stack, self._stack = self._stack, None
        if stack is not None:
            stack.remove(self)
            unwatch()
        if self._extended:
            self._extended = False
            return
        while self._pointers:
            closing.release(self._pointers.pop())

    def deallocate(self) -> None:
        """Close the scope's pointers, newest first, whatever their counts. The scope stays open."""
        while self._pointers:
            closing.deallocate(self._pointers.pop())

    def _accepts(self, pointer: Pointer) -> bool:
        return not self._classes or isinstance(pointer, self._classes)
