"""The base of generated classes, and the kinds of member that Python has no descriptor for."""

from __future__ import annotations

import sys
from abc import ABCMeta

from cxxmirror._classes.absences import Absent, add_absences
from cxxmirror._classes.subclasses import Protected, finish_generated, finish_written
from cxxmirror._core.backend import IS_NATIVE
from cxxmirror._core.state import OUTSIDE
from cxxmirror._pointer.pointer import Pointer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

_MOST_SHOWN = 32
_LONGEST_SHOWN = 120
# These save a static member's descriptor from `__dict__`, where no hook sees it. So only the caller's module tells a
# patch, whose former value must be saved, from a plain assignment.
_PATCHERS = ("unittest.mock", "mock.mock", "_pytest.monkeypatch")


class _Variable:
    _read: Callable[[], Any]
    _write: Callable[[Any], object] | None

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self._read()

    def __set__(self, instance: object, value: Any) -> None:
        if self._write is None:
            raise AttributeError(f"{self._read.__name__} is read-only")
        self._write(value)


Field = property
if IS_NATIVE and not TYPE_CHECKING:
    from cxxmirror._native import Field, speed_up_class  # noqa: F401
    from cxxmirror._native import Variable as _Variable


class StaticProperty(_Variable):
    """A static data member, or a variable in a namespace. Use it as `property`, on functions with no `self`."""

    def __init__(self, read: Callable[[], Any]) -> None:
        self._read = read
        self._write = None
        self._patched: list[Any] = []
        self.__doc__ = read.__doc__

    def patch(self, value: Any) -> None:
        """`mock.patch.object` saves this descriptor in place of its value, and assigns it to undo the patch."""
        from copy import copy

        if value is self:
            if self._patched:  # `mock` also undoes a patch that has failed.
                self.__set__(None, self._patched.pop())
            return
        former = self._read()
        saved = copy(former)
        self.__set__(None, value)
        # A pointer has left its object as it was, and must get that very one back.
        is_pointer = isinstance(former, Pointer) and not Pointer.isNull(former)
        self._patched.append(former if is_pointer and not Pointer.equals(former, self._read()) else saved)

    def setter(self, write: Callable[[Any], object]) -> StaticProperty:
        self._write = write
        return self


class Meta(ABCMeta):
    """An `ABC` may be mixed in. Only a class that has one pays for that."""

    def __new__(mcls, name: str, bases: tuple[type, ...], members: dict[str, Any], /, **keywords: Any) -> Meta:
        maker: Any = ABCMeta if any(hasattr(each, "_abc_impl") for each in bases) else type
        return maker.__new__(mcls, name, bases, members, **keywords)  # type: ignore[no-any-return]

    __instancecheck__ = type.__instancecheck__
    __subclasscheck__ = type.__subclasscheck__

    def __setattr__(cls, name: str, value: Any) -> None:
        for base in cls.__mro__:
            if name in base.__dict__:
                if isinstance(member := base.__dict__[name], StaticProperty):
                    is_patch = sys._getframe(1).f_globals.get("__name__") in _PATCHERS
                    return member.patch(value) if is_patch else member.__set__(None, value)
                break
        return type.__setattr__(cls, name, value)

    def __delattr__(cls, name: str) -> None:
        """Deleting is how a patch of an inherited member is undone."""
        member = next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)
        is_patch = sys._getframe(1).f_globals.get("__name__") in _PATCHERS
        if is_patch and isinstance(member, StaticProperty) and name not in vars(cls):
            return member.patch(member)
        return type.__delattr__(cls, name)

    def __dir__(cls) -> list[str]:
        return _listed(cls, type.__dir__(cls))


def _listed(cls: type, names: Iterable[str]) -> list[str]:
    """Without what the build left out. Outside the plain style, that includes a template with no instance."""

    def is_listed(name: str) -> bool:
        members = [vars(each) for each in cls.__mro__ if name in vars(each)]
        if members and isinstance(members[0][name], (Absent, Protected) if "_cxx" in vars(cls) else Absent):
            return False
        return not members or any(name not in getattr(e.get("_cxx"), "table", {}).get("unlisted", ()) for e in members)

    return list(filter(is_listed, names))


def _check_search(cls: Any) -> None:
    """A search in C++ stands in for a loop over one class, so it yields to another `__contains__` or `__iter__`."""
    first, *others = (each for each in cls.__mro__ if "__contains__" in vars(each))
    if "_cxx_searches" not in vars(first):
        return
    if written := [each for each in others if "_cxx_searches" not in vars(each)]:
        cls.__contains__ = vars(written[0])["__contains__"]
    elif first not in next(each for each in cls.__mro__ if "__iter__" in vars(each)).__bases__:
        cls.__contains__ = lambda self, value: value in iter(self)


def _as_shown(value: Any) -> Any:
    """The class of a member container has a made-up name."""
    return value.copy() if type(value).__name__.startswith("_") and hasattr(value, "copy") else value


class Object(Pointer, metaclass=Meta):
    """An object of a bound C++ class."""

    __slots__ = ()

    def __init_subclass__(cls, **keywords: Any) -> None:
        super().__init_subclass__(**keywords)
        first, *others = [each for each in cls.__mro__ if "_cxx" in vars(each)]
        if first is cls:
            finish_generated(cls)
        else:
            finish_written(cls, first, [each for each in others if not issubclass(first, each)])
        add_absences(cls)
        if hasattr(cls, "_cxx_searches"):
            _check_search(cls)
        if IS_NATIVE and not TYPE_CHECKING:
            speed_up_class(cls)

    def __dir__(self) -> list[str]:
        return _listed(type(self), object.__dir__(self))

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        from cxxmirror._classes.copying import deep_copy

        return deep_copy(self, memo)

    def __reduce__(self) -> tuple[Any, ...]:  # type: ignore[override]
        from cxxmirror._classes.copying import reduced

        return reduced(self)

    def __repr__(self) -> str:
        import reprlib

        from cxxmirror._core.closing import live_owner
        from cxxmirror._pointer.casts import has_null_address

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
        brief = reprlib.Repr()
        brief.maxother = _LONGEST_SHOWN
        values = ((field, vars(each)[field].fget(self)) for each, field in shown[:_MOST_SHOWN])
        fields = [f"{field}={brief.repr(_as_shown(value))}" for field, value in values]
        listed = ", ".join([*fields, "..."] if len(shown) > _MOST_SHOWN else fields)
        return f"<{name}{listed and ' '}{listed} at {self._cxx_address:#x}>"


class Aggregate(Object):
    """It unpacks into its fields, as in a structured binding."""

    __slots__ = ()

    def __iter__(self) -> Iterator[Any]:
        bound: Any = self._cxx
        if not bound.is_whole_aggregate or hasattr(self, "__getitem__"):
            raise TypeError(f"{type(self).__name__!r} object is not iterable")
        return iter([getattr(self, name) for name in bound.all_fields])

    __iter__._cxx_unpacks = True  # type: ignore[attr-defined]


class Hybrid:
    """A name with both static overloads and others. On the class, only the static ones match."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self._method = method
        self.__doc__ = method.__doc__
        self.__wrapped__ = method

    def __get__(self, instance: object, owner: type) -> Callable[..., Any]:
        bound: Callable[..., Any] = self._method.__get__(owner if instance is None else instance)
        return bound
