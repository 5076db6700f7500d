"""Values that are made on first use. `functools` takes longer to import than a whole package."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from functools import cached_property as cached
    from typing import Any
else:

    class cached:
        def __init__(self, make):
            self._make = make

        def __get__(self, instance, owner=None):
            return self if instance is None else vars(instance).setdefault(self._make.__name__, self._make(instance))


__all__ = ["Lazy", "cached"]


class Lazy:
    """Each attribute is made from its name when it is first read."""

    def __init__(self, make: Callable[[str], Any]) -> None:
        self.__make = make

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name.endswith("__"):  # what `inspect` and debuggers look for
            raise AttributeError(name)
        return vars(self).setdefault(name, self.__make(name))
