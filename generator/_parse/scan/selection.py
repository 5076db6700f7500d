"""What the request includes and excludes, decided by names alone."""

from __future__ import annotations

from collections.abc import Collection
from functools import cache

from generator._model.declarations import Declaration
from generator._model.request import Request
from generator._model.types import RecordType
from generator._parse.scan.naming import without_class_key

Namespace = tuple[str, ...]


class Selection:
    def __init__(self, request: Request, directives: Collection[tuple[Namespace, Namespace]]) -> None:
        self.request = request
        self._roots = [tuple(filter(None, namespace.split("::"))) for namespace in request.namespaces]
        # For each type in `request.names`, by spelling, the texts that name it.
        self.named_types: dict[str, list[str]] = {}
        self.skipped_namespace = cache(self._skipped_namespace)
        self._shown: list[Namespace] = []
        for _ in directives:  # One may lead to another.
            self._shown = [target for namespace, target in directives if self.covers(namespace, True)]
        self.directives = tuple(each for each in directives if self.covers(each[0], True))

    def covers(self, namespace: tuple[str, ...], own: bool) -> bool:
        """Whether a declaration is read for its own sake. `own` says that it is in one of the library's headers."""
        if not self.request.discover:
            return False
        roots = (*self._roots, *self._shown) if own else self._roots
        return any(namespace[: len(root)] == root for root in roots) if self._roots else own

    def skips(self, declaration: Declaration) -> bool:
        return self.request.skips(without_class_key(declaration.qualified_name), declaration.place.header)

    def member_filter(self, record: RecordType) -> frozenset[str] | None:
        """The only member names to read, or None for all."""
        keys = [*self.named_types.get(record.spelling, ()), record.spelling, record.template]
        filters = [self.request.members[key] for key in keys if key is not None and key in self.request.members]
        return frozenset().union(*filters) if filters else None

    def _skipped_namespace(self, namespace: tuple[str, ...]) -> tuple[str, ...] | None:
        """The outermost enclosing namespace that is skipped. A namespace has no one header to ask about."""
        for length in range(1, len(namespace) + 1):
            prefix = namespace[:length]
            is_requested = any(root[:length] == prefix for root in self._roots)
            if not is_requested and self.request.skips("::".join(prefix), ""):
                return prefix
        return None
