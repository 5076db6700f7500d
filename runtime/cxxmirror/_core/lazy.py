"""Values that are made, and modules that load, on first use. `functools` takes longer to import than a package."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from functools import cached_property as cached
    from types import ModuleType
    from typing import Any
else:

    class cached:
        def __init__(self, make):
            self._make = make

        def __get__(self, instance, owner=None):
            return self if instance is None else vars(instance).setdefault(self._make.__name__, self._make(instance))


__all__ = ["LazyMember", "LazyModule", "cached", "import_module", "lazy_attributes"]


def lazy_attributes(make: Callable[[str], Any]) -> Any:
    """An object whose attributes are made from their names when they are first read.

    It is a module, since a class with `__getattr__` makes every later read slower too.
    """

    def missing(name: str) -> Any:
        if name.startswith("__") and name.endswith("__"):  # what `inspect` and debuggers look for
            raise AttributeError(name)
        return vars(holder).setdefault(name, make(name))

    holder = type(sys)("attributes")
    vars(holder)["__getattr__"] = missing
    return holder


def import_module(name: str) -> ModuleType:
    """`importlib.import_module`, without the time that importing `importlib` takes."""
    return __import__(name, fromlist=("__name__",))


class LazyModule:
    """Stands for a module among some globals, under the last part of its name, and gives way to it on first use."""

    def __init__(self, name: str, names: dict[str, Any]) -> None:
        self.__name = name
        self.__names = names

    def __getattr__(self, attribute: str) -> Any:
        if attribute.startswith("__"):  # Tools that walk a module's globals must not load anything.
            raise AttributeError(attribute)
        module = self.__names[self.__name.rpartition(".")[2]] = import_module(self.__name)
        return getattr(module, attribute)


class LazyMember:
    """Stands in a class for the module's member of the same name, and gives way to it on first use."""

    def __init__(self, module: object) -> None:
        self._module = module

    def __set_name__(self, owner: type, name: str) -> None:
        self._owner = owner
        self._name = name

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        member = getattr(self._module, self._name)
        setattr(self._owner, self._name, member)
        return member
