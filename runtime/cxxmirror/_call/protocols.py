"""What a call needs of the layers above it. Only a type checker reads this module."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Protocol

from cxxmirror._call.frame import Frame
from cxxmirror._call.shim import Shim

Destroy = Callable[[int], object]


class ClassInfo(Protocol):
    """A bound class."""

    name: str
    size: int
    is_pool: bool
    trivially_copyable: bool
    python: Any
    table: Mapping[str, Any]

    @property
    def destroy(self) -> Destroy | None: ...
    @property
    def footprint(self) -> int: ...
    def blank(self) -> Any: ...
    def adopt(self, wrapper: Any, address: int, frame: Frame, flags: int, destroy: Destroy | None = None) -> Any: ...
    def steps_from(self, python: type) -> int | None: ...
    def address_in(self, derived: Any, address: int) -> int: ...
    def most_derived(self, address: int) -> tuple[ClassInfo, int]: ...
    def implicit_rank(self, value: Any) -> int | None: ...
    def convert_implicitly(self, value: Any) -> Any: ...
    def foreign_conversion(self, python: type) -> Callable[[Any], Any] | None: ...


class Resolver(Protocol):
    """A package, which finds its definitions by key."""

    shim: Shim
    index: dict[str, Any]

    @property
    def converters(self) -> Any: ...
    def find(self, key: str) -> Any: ...
    def bound(self, key: str) -> Any: ...
    def class_named(self, spelling: str) -> Any: ...
    def derived(self, key: str) -> Iterator[tuple[Resolver, str, str]]: ...
    def lineage(self) -> Iterator[Resolver]: ...


class PartInfo(Protocol):
    """One generated module, whose calls and wires are attributes of `functions` and `wires`."""

    functions: Any
    descriptions: Any  # only with the accelerator
    wires: Any

    @property
    def library(self) -> Resolver: ...
    def overloads(self, call: str, key: str) -> Sequence[Any]: ...
