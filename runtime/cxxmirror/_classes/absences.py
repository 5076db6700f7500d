"""Members that the build left out, which say why when they are asked for."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, NoReturn


def absence_error(owner: str, name: str, reasons: Iterable[str]) -> AttributeError:
    return AttributeError(f"{owner} has no attribute {name!r}{explanation(', since the build left out', reasons)}")


def explanation(heading: str, reasons: Iterable[str]) -> str:
    listed = "".join(f"\n    {each}" for each in reasons)
    return listed and f"{heading}:{listed}"


class Absent:
    """A descriptor, since a `__getattr__` would slow every other attribute."""

    __slots__ = ("_bound", "_name")

    def __init__(self, bound: Any, name: str) -> None:
        self._bound = bound
        self._name = name

    def __get__(self, instance: object, owner: type) -> NoReturn:
        reasons = self._bound.library.absences(f"{self._bound.key}.{self._name}")
        shown = f"type object {owner.__name__!r}" if instance is None else f"{owner.__name__!r} object"
        raise absence_error(shown, self._name, reasons)


def add_absences(cls: type) -> None:
    """None may hide what a base has, or what another base brings."""
    bound = vars(cls).get("_cxx")
    for name in getattr(bound, "table", {}).get("absent", ()):
        if not any(name in vars(each) for each in cls.__mro__):
            type.__setattr__(cls, name, Absent(bound, name))
    tables = (getattr(vars(each).get("_cxx"), "table", {}) for each in cls.__mro__ if len(cls.__bases__) > 1)
    for name in (name for table in tables for name in table.get("absent", ())):
        first, *others = (vars(each)[name] for each in cls.__mro__ if name in vars(each))
        real = [each for each in others if not isinstance(each, Absent)]
        if real and isinstance(first, Absent):
            type.__setattr__(cls, name, real[0])
