"""The classes that are exposed, and the order in which those still unread are read, within the budget for instances."""

from __future__ import annotations

from dataclasses import replace

from generator._model.declarations import (
    Unread,
    UnreadKind,
)
from generator._model.types import RecordType
from generator._parse.read.declarations import as_unread
from generator._parse.scan.limits import Chain, InstanceBudget
from generator._parse.scan.types import TypeReader


class Frontier:
    def __init__(self, types: TypeReader, unread: list[Unread]) -> None:
        self._tags = types.tags
        self._unread = unread
        self._budget = InstanceBudget()
        self._waiting: list[tuple[RecordType, Chain]] = []
        self.considered: set[str] = set()
        self.exposed: dict[str, Chain] = {}
        # The types that the request names or a plain signature has, as opposed to a typedef or another instance.
        self.used: set[str] = set()

    @property
    def waiting_count(self) -> int:
        return len(self._waiting)

    def offer(self, type_: RecordType, chain: Chain) -> None:
        """Expose a type that a signature mentions, if the budget allows."""
        tag = self._tags[type_.spelling]
        chain = (*chain, type_.template or tag.declaration.name) if tag.instantiated else ()
        refusal = self._budget.refusal(type_, chain) if chain else None
        if refusal is None:
            self.expose(replace(type_, const=False), chain)
        else:
            self._unread.append(as_unread(tag.declaration, UnreadKind.OVER_LIMIT, refusal))

    def expose(self, type_: RecordType, chain: Chain) -> None:
        if type_.spelling not in self.exposed:
            self.exposed[type_.spelling] = chain
            self._waiting.append((type_, chain))

    def next_wave(self) -> list[tuple[RecordType, Chain]]:
        """Of the instances that only typedefs name, the first shows whether its template is worth reading."""
        wave, waiting, self._waiting = [], self._waiting, []
        sampled: set[str] = set()
        for type_, chain in waiting:
            is_optional = bool(chain) and type_.spelling not in self.used
            template = type_.template if is_optional and len(chain) == 1 else None
            if is_optional and (refusal := self._budget.prolific(template) or self._budget.expression(type_)):
                self._withdraw(type_, chain)
                self._unread.append(as_unread(self._tags[type_.spelling].declaration, UnreadKind.OVER_LIMIT, refusal))
            elif template in sampled:
                self._waiting.append((type_, chain))
            else:
                wave.append((type_, chain))
                if template is not None and not self._budget.has_counted(template):
                    sampled.add(template)
        return wave

    def limit_offspring(self, parent: RecordType, template: str, first: int) -> None:
        """The members of an expression template, as in Eigen, lead to scores of others that each do the same."""
        found = self._waiting[first:]
        offspring = [(type_, chain) for type_, chain in found if chain]
        built_on_it = sum(parent.spelling in type_.spelling for type_, _ in offspring)
        if refusal := self._budget.count_offspring(template, built_on_it):
            self._waiting[first:] = [(type_, chain) for type_, chain in found if not chain]
            for type_, chain in offspring:
                self._withdraw(type_, chain)
            self._unread.append(as_unread(self._tags[parent.spelling].declaration, UnreadKind.OVER_LIMIT, refusal))

    def _withdraw(self, type_: RecordType, chain: Chain) -> None:
        """A later signature may still ask for it."""
        del self.exposed[type_.spelling]
        self.considered.discard(type_.spelling)
        self._budget.refund(type_, chain)
