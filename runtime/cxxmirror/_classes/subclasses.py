"""What a class gains, or is refused, when it is made."""

from __future__ import annotations

from cxxmirror._core.lazy import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any


def finish_generated(cls: Any) -> None:
    bound = cls._cxx
    table = getattr(bound, "table", {})
    if "text" in table or "compared as" in table:
        import_module("cxxmirror._classes.by_conversion").add_by_conversion(cls)
    inherited = getattr(cls, "__iter__", _unpacked) is _unpacked
    if table.get("aggregate") == "whole" and inherited and not hasattr(cls, "__getitem__"):
        cls.__iter__, bound.unpacks = _unpacked, True
    elif inherited and hasattr(cls, "__iter__"):
        cls.__iter__ = None


def _unpacked(aggregate: Any) -> Iterator[Any]:
    """The fields, as a structured binding gives them."""
    return iter([getattr(aggregate, name) for name in aggregate._cxx.all_fields])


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
