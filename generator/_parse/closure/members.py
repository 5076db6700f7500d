"""Which members of a record the selection keeps. `names` is a filter on them, or None for all."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from generator._model.declarations import (
    Access,
    Base,
    Declaration,
    Function,
    FunctionKind,
    Record,
    Unread,
    UnreadKind,
    Variable,
)
from generator._model.types import RecordType
from generator._model.value_types import is_standard_class
from generator._parse.closure.adapting import Adapting
from generator._parse.closure.mentions import records_in, types_in
from generator._parse.read.declarations import as_unread
from generator._parse.read.raw_records import RawRecord
from generator._parse.scan.selection import Selection
from generator._parse.scan.sources import Sources

_Member = TypeVar("_Member", bound=Declaration)


class Members:
    def __init__(self, selection: Selection, sources: Sources, adapting: Adapting) -> None:
        self._selection = selection
        self._sources = sources
        self._adapting = adapting

    def bases(self, draft: RawRecord) -> list[Base]:
        """One that is adapted has no class, and its members do not come along."""
        return [each for each in draft.bases if each.type.spelling not in self._adapting.found]

    def is_foreign(self, draft: RawRecord) -> bool:
        """A plain system record such as `tm`, of which only the fields matter."""
        tag = draft.tag
        return not (
            is_standard_class(draft.type) or tag.own or tag.guest or tag.instantiated or self._is_asked_for(draft)
        )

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
        adapted = (each for each in draft.bases if each.type.spelling in self._adapting.found)
        return Record(
            **vars(draft.tag.declaration),
            type=draft.type,
            traits=draft.traits,
            exposed=exposed,
            bases=tuple(self.bases(draft)),
            adapted_bases=tuple(each.type for each in adapted if each.access is Access.PUBLIC),
            functions=tuple(functions),
            variables=tuple(self.kept(draft.variables, names)),
            protected=tuple(self.kept(_protected(draft), names)) if exposed and draft.tag.own else (),
            has_free_ends=draft.has_free_ends,
            templates=tuple(self.kept(draft.templates, names)),
            member_names=frozenset(draft.member_names),
            element=draft.element,
            const_element=draft.const_element,
            iteration=draft.iteration,
            hash_may_block=draft.hash_may_block,
        )

    def _is_kept(self, member: Declaration, names: frozenset[str] | None) -> bool:
        if isinstance(member, Function) and member.instance is not None:
            return True
        if (names is not None and member.name not in names) or self._selection.skips(member):
            return False
        return not self._leads_further(member)

    def _leads_further(self, member: Declaration) -> bool:
        """Whether another library's member has a type that is built on an instance, as its endless expressions are."""
        if not self._sources.is_guest_name(member.place.header) or member.parent in self._selection.named_types:
            return False
        values = self._selection.request.value_templates
        found = (each for type_ in types_in(member) for each in records_in(type_, values))
        return any(
            isinstance(argument, RecordType) and argument.template not in (None, *values)
            for each in found
            if each.spelling != member.parent
            for argument in each.arguments
        )


def _belongs_in_record(function: Function) -> bool:
    is_for_subclasses = function.kind is FunctionKind.CONSTRUCTOR and function.access is Access.PROTECTED
    return function.access is Access.PUBLIC or function.virtual or function.deleted or is_for_subclasses


def _protected(draft: RawRecord) -> list[Function | Variable]:
    """What a Python subclass may use beside the virtual methods. One that shares a public name would take its calls."""
    taken = {each.name for each in draft.functions if _belongs_in_record(each)}
    methods = (each for each in draft.functions if each.access is Access.PROTECTED and each.kind is FunctionKind.METHOD)
    fields = (each for each in draft.protected_variables if not each.static)
    return [*(each for each in methods if each.name.isidentifier() and each.name not in taken), *fields]
