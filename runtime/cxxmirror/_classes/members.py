"""The base of generated classes, and the kinds of member that Python has no descriptor for."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Iterator, Sequence
from types import MethodType
from typing import Any, SupportsIndex, TypeVar, overload

from cxxmirror._classes.dunders import checked_index
from cxxmirror._core.closing import live_owner
from cxxmirror._core.state import OUTSIDE
from cxxmirror._pointer.casts import has_null_address
from cxxmirror._pointer.pointer import Pointer

T = TypeVar("T")

_MOST_SHOWN = 8


class StaticProperty:
    """A static data member, or a variable in a namespace. Use it as `property`, on functions with no `self`."""

    def __init__(self, read: Callable[[], Any]) -> None:
        self._read = read
        self._write: Callable[[Any], object] | None = None
        self.__doc__ = read.__doc__

    def setter(self, write: Callable[[Any], object]) -> StaticProperty:
        self._write = write
        return self

    def replace_functions(self, replace: Callable[..., Any]) -> None:
        self._read, self._write = replace(self._read), replace(self._write, is_setter=True)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self._read()

    def __set__(self, instance: object, value: Any) -> None:
        if self._write is None:
            raise AttributeError(f"{self._read.__name__} is read-only")
        self._write(value)


class Meta(type):
    def __setattr__(cls, name: str, value: Any) -> None:
        member = next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)
        if isinstance(member, StaticProperty):
            member.__set__(None, value)
        else:
            super().__setattr__(name, value)


class Object(Pointer, metaclass=Meta):
    """An object of a bound C++ class."""

    __slots__ = ()

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        first, *others = [each for each in cls.__mro__ if "_cxx" in vars(each)]
        for other in (each for each in others if not issubclass(first, each)):
            raise TypeError(f"{cls.__name__} can have only one C++ half, not a {first.__name__} and a {other.__name__}")

    def __repr__(self) -> str:
        cls = type(self)
        tables = {each: getattr(vars(each).get("_cxx"), "table", {}) for each in reversed(cls.__mro__)}
        if any(table.get("javacpp") for table in tables.values()):
            return Pointer.toString(self)
        name = f"{cls.__module__}.{cls.__qualname__}"
        if live_owner(self) is None:
            state = "null" if has_null_address(self) else "closed" if hasattr(self, "_cxx_owner") else "unfinished"
            return f"<{name}, {state}>"
        is_whole = not self._cxx_flags & OUTSIDE
        shown = [(each, field) for each, table in tables.items() for field in table.get("shown", ()) if is_whole]
        fields = [f"{field}={reprlib.repr(vars(each)[field].fget(self))}" for each, field in shown[:_MOST_SHOWN]]
        listed = ", ".join([*fields, "..."] if len(shown) > _MOST_SHOWN else fields)
        return f"<{name}{listed and ' '}{listed} at {self._cxx_address:#x}>"


class Hybrid:
    """A name with both static overloads and others. On the class, only the static ones match."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self._method = method
        self.__doc__ = method.__doc__
        self.__wrapped__ = method

    def replace_functions(self, replace: Callable[..., Any]) -> None:
        self._method = replace(self._method)

    def __get__(self, instance: object, owner: type) -> Callable[..., Any]:
        return MethodType(self._method, owner if instance is None else instance)


class ArrayView(Sequence[T]):
    """A C array that is a data member. It reads and writes the member itself, and keeps its object alive."""

    __slots__ = ("_read", "_shape", "_start", "_write")

    def __init__(
        self, shape: tuple[int, ...], read: Callable[..., Any], write: Callable[..., Any] | None, *start: Any
    ) -> None:
        self._shape = shape
        self._read = read
        self._write = write
        self._start = start

    def __len__(self) -> int:
        return self._shape[0]

    def __iter__(self) -> Iterator[T]:
        return (self[index] for index in range(len(self)))

    @overload
    def __getitem__(self, index: SupportsIndex) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    @overload
    def __getitem__(self, index: tuple[Any, ...]) -> Any: ...
    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        if isinstance(index, tuple):
            row: Any = self[index[0]]
            return row[index[1:]] if len(index) > 1 else row
        place = (*self._start, checked_index(range(len(self)), index))
        return ArrayView(self._shape[1:], self._read, self._write, *place) if self._shape[1:] else self._read(*place)

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, slice):
            places, values = range(len(self))[index], list(value)
            if len(places) != len(values):
                raise ValueError(f"the array has room for {len(places)} elements there, not {len(values)}")
            for place, item in zip(places, values, strict=True):
                self[place] = item
        elif isinstance(index, tuple) and len(index) > 1:
            row: Any = self[index[0]]
            row[index[1:]] = value
        elif isinstance(index, tuple):
            self[index[0]] = value
        elif self._shape[1:]:
            self[index][:] = value
        elif self._write is None:
            raise TypeError("the array is read-only")
        else:
            self._write(*self._start, checked_index(range(len(self)), index), value)

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, ArrayView | list | tuple) else NotImplemented

    def __repr__(self) -> str:
        return repr(list(self))
