"""The small Python values that stand for C++ notions: out-parameters, optionals and keys."""

from __future__ import annotations

from cxxmirror._core.backend import IS_NATIVE
from cxxmirror._core.lazy import LazyModule

TYPE_CHECKING = False
if TYPE_CHECKING:
    import typing
    from typing import Generic, overload

    T = typing.TypeVar("T")
    T_co = typing.TypeVar("T_co", covariant=True)
else:
    typing = LazyModule("typing", globals())
    T = T_co = object

    class Generic:
        __slots__ = ()
        __class_getitem__ = classmethod(type(list[int]))


class Out(Generic[T]):
    """An argument that C++ writes to. Give it a first value if C++ also reads it; the result is in `value`."""

    __slots__ = ("value",)

    value: T

    if TYPE_CHECKING:

        @overload
        def __init__(self: Out[typing.Any], initial: None = None) -> None: ...
        @overload
        def __init__(self, initial: T) -> None: ...

    def __init__(self, initial: typing.Any = None) -> None:
        self.value = initial

    def __repr__(self) -> str:
        return f"Out({self.value!r})"


class Optional(Generic[T_co]):
    """A `std::optional` result. It is false when empty, and equals its value, or `None` when it has none."""

    __slots__ = ("_items",)

    def __init__(self, *value: T_co) -> None:
        self._items = value

    def has_value(self) -> bool:
        """Whether there is a value."""
        return bool(self._items)

    def value(self) -> T_co:
        """The value; `ValueError` if there is none."""
        if not self._items:
            raise ValueError("the optional is empty")
        return self._items[0]

    def value_or(self, default: T) -> T_co | T:
        """The value, or `default` if there is none."""
        return self._items[0] if self._items else default

    get = value
    __bool__ = has_value

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Optional):
            return self._items == other._items
        return bool(self._items[0] == other) if self._items else other is None

    def __hash__(self) -> int:
        return hash(self._items[0] if self._items else None)

    def __repr__(self) -> str:
        return f"Optional({', '.join(map(repr, self._items))})"


def frozen(value: typing.Any) -> typing.Any:
    """A member or a key as Python's sets and dicts can hold it. C++ takes it back in that form too."""
    if isinstance(value, list | tuple):
        return tuple(map(frozen, value))
    return frozenset(value) if isinstance(value, set) else value


if IS_NATIVE:
    from cxxmirror._native import speed_up_values

    speed_up_values(Out, Optional)
