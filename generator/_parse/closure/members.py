"""Which members of a record the selection keeps. `names` is a filter on them, or None for all."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from generator._model.declarations import (
    Access,
    Declaration,
    Function,
    FunctionKind,
    Record,
    Unread,
    UnreadKind,
)
from generator._parse.read.declarations import as_unread
from generator._parse.read.raw_records import RawRecord
from generator._parse.scan.selection import Selection

_Member = TypeVar("_Member", bound=Declaration)


class Members:
    def __init__(self, selection: Selection) -> None:
        self._selection = selection

    def is_foreign(self, draft: RawRecord) -> bool:
        """A plain system record such as `tm`, of which only the fields matter."""
        tag = draft.tag
        return not (tag.own or tag.guest or tag.instantiated or self._is_asked_for(draft))

    def is_guest(self, draft: RawRecord) -> bool:
        """Another library's class, which is here only because a signature mentions it."""
        return draft.tag.guest and not self._is_asked_for(draft)

    def _is_asked_for(self, draft: RawRecord) -> bool:
        is_named = draft.type.spelling in self._selection.named_types
        return is_named or self._selection.covers(draft.tag.declaration.namespace, draft.tag.own)

    def kept(self, members: Iterable[_Member], names: frozenset[str] | None) -> list[_Member]:
        return [member for member in members if self._is_kept(member, names)]

    def functions(self, draft: RawRecord, names: frozenset[str] | None) -> list[Function]:
        return self.kept(filter(_belongs_in_record, draft.functions), names)

    def left_out(self, draft: RawRecord, names: frozenset[str] | None) -> list[Unread]:
        functions = [f for f in draft.functions if f.access is Access.PUBLIC and not f.implicit and not f.deleted]
        skipped: dict[str, Unread] = {}
        for member in (*functions, *draft.variables, *draft.unread):
            if not self._is_kept(member, names):
                skipped.setdefault(member.name, as_unread(member, UnreadKind.SKIPPED))
        return [*self.kept(draft.unread, names), *skipped.values()]

    def record(self, draft: RawRecord, *, exposed: bool) -> Record:
        names = self._selection.member_filter(draft.type)
        functions = self.functions(draft, names)
        if exposed and self.is_foreign(draft) and not (draft.traits and draft.traits.polymorphic):
            functions = [function for function in functions if function.implicit]
        return Record(
            **vars(draft.tag.declaration),
            type=draft.type,
            traits=draft.traits,
            exposed=exposed,
            bases=tuple(draft.bases),
            functions=tuple(functions),
            variables=tuple(self.kept(draft.variables, names)),
            member_names=frozenset(draft.member_names),
            element=draft.element,
            const_element=draft.const_element,
            iteration=draft.iteration,
            hash_may_block=draft.hash_may_block,
        )

    def _is_kept(self, member: Declaration, names: frozenset[str] | None) -> bool:
        if isinstance(member, Function) and member.instance is not None:
            return True
        return (names is None or member.name in names) and not self._selection.skips(member)


def _belongs_in_record(function: Function) -> bool:
    is_for_subclasses = function.kind is FunctionKind.CONSTRUCTOR and function.access is Access.PROTECTED
    return function.access is Access.PUBLIC or function.virtual or function.deleted or is_for_subclasses
