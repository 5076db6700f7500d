"""The second look at a call that no overload takes, in which constructor templates may convert its arguments."""

from __future__ import annotations

from _thread import _local


class Asking(_local):
    """While it is entered, ranking may ask the compiler. It gives a list of the instances that were out of reach."""

    unavailable: list[str] | None = None

    def __init__(self) -> None:
        self._outer: list[list[str] | None] = []

    def __enter__(self) -> list[str]:
        self._outer.append(self.unavailable)
        self.unavailable = []
        return self.unavailable

    def __exit__(self, *exception: object) -> None:
        self.unavailable = self._outer.pop()


asking = Asking()
