"""What a class gains, or is refused, when it is made."""

from __future__ import annotations

from cxxmirror._core.lazy import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def finish_generated(cls: Any) -> None:
    bound = cls._cxx
    table = getattr(bound, "table", {})
    if "text" in table or "compared as" in table:
        import_module("cxxmirror._classes.by_conversion").add_by_conversion(cls)
    for name in table.get("protected", ()):
        type.__setattr__(
            cls, name, (ProtectedField if hasattr(vars(cls)[name], "__set__") else Protected)(vars(cls)[name], name)
        )


class Protected:
    """A member that only the instances of Python subclasses have."""

    def __init__(self, member: Any, name: str) -> None:
        self._member = member
        self._name = name

    def _check(self, instance: object) -> None:
        if instance is not None and "_cxx" in vars(type(instance)):
            raise AttributeError(
                f"{self._name} is protected: only a Python subclass of {type(instance).__name__} has it"
            )

    def __get__(self, instance: object, owner: type) -> Any:
        self._check(instance)
        return self._member.__get__(instance, owner)


class ProtectedField(Protected):
    def __set__(self, instance: object, value: Any) -> None:
        self._check(instance)
        self._member.__set__(instance, value)


def finish_written(cls: Any, first: Any, others: list[Any]) -> None:
    """For a class that is written in Python. `first` and `others` are the bound classes among its bases."""
    table = getattr(first._cxx, "table", None)
    if others:
        import_module("cxxmirror._classes.halves").add_halves(cls, first, others)
    if table is None:
        return
    written = {
        name for each in cls.__mro__ if "_cxx" not in vars(each) and each not in first.__mro__ for name in vars(each)
    }
    for name in (each for each in table.get("unreachable", ()) if each in written):
        raise TypeError(
            f"C++ would never call {cls.__name__}.{name}: in {first._cxx.name} it is final, or has a type that "
            "cannot cross to Python. Give the method another name"
        )
    if "__copy__" not in written and table.get("copies"):
        cls.__copy__ = _copied


def _copied(source: Any) -> Any:
    return import_module("cxxmirror._classes.copying").copy_of_subclass(source)
