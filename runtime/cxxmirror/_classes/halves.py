"""A Python class that implements further abstract C++ classes. Each gets an object of its own, which calls back."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from struct import calcsize
from typing import Any

from cxxmirror._call.subclassing import is_overridden


class Half:
    def __init__(self, whole: type, interface: Any) -> None:
        methods = interface._cxx.table["subclass"]["methods"]
        names = (name for _, spellings, *_ in methods for name in spellings if is_overridden(whole, name))
        members = {"__module__": whole.__module__, **{name: _calling_back(name) for name in names}}
        self._class = type(interface)(whole.__name__, (interface,), members)
        self._attribute = f"_cxx_half {interface._cxx.name}"

    def made_for(self, whole: Any, /, *args: Any, **kwargs: Any) -> Any:
        half = vars(whole)[self._attribute] = self._class(*args, **kwargs)
        half._cxx_whole = whole
        return half

    def of(self, whole: Any) -> Any:
        half = vars(whole).get(self._attribute)
        return self.made_for(whole) if half is None else half

    def copy(self, source: Any, twin: Any) -> None:
        """One that holds only the address of its virtual table has nothing to copy."""
        bound = self._class._cxx
        if bound.table.get("copies"):
            self.made_for(twin, self.of(source))
        elif bound.footprint > calcsize("P"):
            raise TypeError(
                f"a {type(source).__name__} cannot be copied: its base {bound.name} has data, "
                "and declares no copy constructor"
            )


def _calling_back(name: str) -> Callable[..., Any]:
    return lambda half, *args: getattr(half._cxx_whole, name)(*args)


def add_halves(cls: Any, first: type, others: Sequence[Any]) -> None:
    interfaces = [each for each in others if not any(one is not each and issubclass(one, each) for one in others)]
    for each in interfaces:
        if not any(pure for _, _, pure, *_ in each._cxx.table.get("subclass", {}).get("methods", ())):
            raise TypeError(
                f"{cls.__name__} can have only one C++ half that is not abstract, and that comes first: "
                f"not a {first.__name__} and then a {each.__name__}"
            )
    cls._cxx_halves = {each._cxx: Half(cls, each) for each in interfaces}
