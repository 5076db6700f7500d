"""What templates need of the packages above them. Only a type checker reads this module."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, Protocol

from cxxmirror._abi import AnswerTable


class Instances(Protocol):
    def answer(self, question: Mapping[str, Any]) -> tuple[Package, AnswerTable]: ...
    def named(self, question: Mapping[str, Any]) -> Any: ...


class Package(Protocol):
    """A package, or one of its instances, whose `home` is then that package."""

    @property
    def home(self) -> Package: ...
    @property
    def instances(self) -> Instances: ...
    def lineage(self) -> Iterator[Package]: ...
    def find(self, key: str) -> Any: ...
    def part(self, name: str) -> Any: ...
