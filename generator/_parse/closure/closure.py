"""Follows the types that signatures mention, to a fixed point."""

from __future__ import annotations

from dataclasses import replace

from generator._model.declarations import (
    Access,
    Alias,
    Declaration,
    Enumeration,
    Function,
    Record,
    Unread,
    UnreadKind,
    Variable,
)
from generator._model.types import EnumType, RecordType, Type
from generator._parse.ask.probes import Prober, ask, expression_probe
from generator._parse.closure.adapting import Adapting
from generator._parse.closure.frontier import Frontier
from generator._parse.closure.members import Members
from generator._parse.closure.mentions import tags_in, types_in
from generator._parse.closure.mixed_operators import add_mixed_operators
from generator._parse.closure.raw_reader import RawReader
from generator._parse.read.declarations import DeclarationReader, as_unread
from generator._parse.read.raw_records import RawRecord
from generator._parse.scan.index import is_reserved
from generator._parse.scan.limits import Chain
from generator._parse.scan.naming import without_class_key
from generator._parse.scan.selection import Selection


class Closure:
    def __init__(self, reader: DeclarationReader, selection: Selection, prober: Prober, adapting: Adapting) -> None:
        self._reader = reader
        self._tags = reader.types.tags
        self._selection = selection
        self._request = selection.request
        self._prober = prober
        self._adapting = adapting
        # Mentions of classes that an adapter may match, each with the other arguments of `mention`.
        self._postponed: list[tuple[RecordType, Chain, bool, bool]] = []
        self.aliases: list[Alias] = []
        self.unread: list[Unread] = []
        self._frontier = Frontier(reader.types, self.unread)
        self._raw = RawReader(reader, prober)
        self._members = Members(selection, reader.sources, adapting)
        self._followed_bases: set[tuple[str, frozenset[str] | None]] = set()
        self._enums: dict[str, None] = {}

    def add_instance(self, function: Function, record: RecordType) -> None:
        """Give a record the instance of one of its member templates."""
        self._raw.add_instance(function, record)
        self.mention(record)

    def add_named(self, type_: Type) -> None:
        """Read a type whatever the rules for mentioned types say."""
        if type_.spelling in self._request.inherited:
            return
        self._frontier.considered.add(type_.spelling)
        self._frontier.used.add(type_.spelling)
        if isinstance(type_, RecordType):
            self._frontier.expose(replace(type_, const=False), ())
        elif isinstance(type_, EnumType):
            self._enums[type_.spelling] = None

    def follow(self, declaration: Declaration, chain: Chain = (), *, of_guest: bool = False) -> None:
        """Only a guest's data members lead to further classes, or one small class would bring its whole library."""
        adds = not of_guest or isinstance(declaration, Variable)
        for type_ in types_in(declaration):
            self.mention(type_, chain, is_used=not chain and not isinstance(declaration, Alias), adds_classes=adds)

    def mention(
        self, type_: Type | str | None, chain: Chain = (), *, is_used: bool = False, adds_classes: bool = True
    ) -> None:
        for each in tags_in(type_, self._request, self._adapting):
            if isinstance(each, RecordType) and self._adapting.is_undecided(each):
                self._postponed.append((each, chain, is_used, adds_classes))
                continue
            if isinstance(each, RecordType) and not adds_classes:
                continue
            if each.spelling not in self._frontier.considered:
                self._frontier.considered.add(each.spelling)
                self._consider(each, chain)
            if is_used:
                self._frontier.used.add(each.spelling)

    def complete(self) -> None:
        while self._frontier.waiting_count or self._postponed:
            if not self._frontier.waiting_count:
                self._resume_postponed()
                continue
            wave = self._frontier.next_wave()
            self._raw.read([type_ for type_, _ in wave])
            bases = [each for type_, _ in wave for each in self._raw.records[type_.spelling].ancestors]
            if list(filter(self._adapting.is_undecided, bases)):
                self._adapting.decide()
            for type_, chain in wave:
                before = self._frontier.waiting_count
                self._follow_members(self._raw.records[type_.spelling], chain)
                if type_.template and self._tags[type_.spelling].instantiated:
                    self._frontier.limit_offspring(type_, type_.template, before)
        self.unread += add_mixed_operators(self._frontier, self._raw, self._selection, self._prober, self._adapting)

    def _resume_postponed(self) -> None:
        self._adapting.decide()
        postponed, self._postponed = self._postponed, []
        for type_, chain, is_used, adds_classes in postponed:
            self.mention(type_, chain, is_used=is_used, adds_classes=adds_classes)

    def _consider(self, type_: RecordType | EnumType, chain: Chain) -> None:
        tag = self._tags[type_.spelling]
        if isinstance(type_, RecordType) and is_reserved(tag.declaration.namespace):
            return
        if not tag.nameable or type_.spelling in self._request.inherited or self._is_skipped(type_.spelling):
            return
        if isinstance(type_, EnumType):
            self._enums[type_.spelling] = None
        elif self._request.discover:
            self._frontier.offer(type_, chain)

    def _is_skipped(self, spelling: str) -> bool:
        """Only the outermost skipped scope is reported."""
        declaration = self._tags[spelling].declaration
        if spelling in self._selection.named_types:
            return False
        if declaration.parent is not None and self._is_skipped(declaration.parent):
            return True
        if namespace := self._selection.skipped_namespace(declaration.namespace):
            self.unread.append(skipped_namespace(namespace, declaration))
            return True
        by_spelling = without_class_key(spelling) != declaration.qualified_name
        if self._selection.skips(declaration) or (
            by_spelling and self._request.skips(spelling, declaration.place.header)
        ):
            self.unread.append(as_unread(declaration, UnreadKind.SKIPPED))
            return True
        return False

    def _follow_members(self, draft: RawRecord, chain: Chain) -> None:
        if draft.error is not None:
            del self._frontier.exposed[draft.type.spelling]
            detail = f"{draft.type.spelling}: {draft.error}"
            self.unread.append(as_unread(draft.tag.declaration, UnreadKind.INVALID_INSTANCE, detail))
            return
        if self._members.is_foreign(draft):
            return
        names, is_guest = self._selection.member_filter(draft.type), self._members.is_guest(draft)
        for member in (*self._members.functions(draft, names), *self._members.kept(draft.variables, names)):
            self.follow(member, chain, of_guest=is_guest)
        self._follow_bases(draft, names, chain)
        self.unread += self._members.left_out(draft, names)
        for element in (draft.element, draft.const_element) if names is None or "begin" in names else ():
            self.mention(element, chain)
        if self._request.discover or names is not None:
            for alias in self._members.kept(draft.aliases, names):
                self.aliases.append(alias)
                self.follow(alias, chain, of_guest=is_guest)
            for nested in draft.nested:
                if names is None or self._tags[nested.spelling].declaration.name in names:
                    self.mention(nested, chain, adds_classes=not is_guest)

    def _follow_bases(self, draft: RawRecord, names: frozenset[str] | None, chain: Chain) -> None:
        """A base's members are reached through the derived class, so its filter applies to them as well."""
        for base in draft.bases:
            if base.type.spelling in self._adapting.found:
                self.mention(base.type, chain)
                continue
            own_names = self._selection.member_filter(base.type)
            both = names if own_names is None else own_names if names is None else names & own_names
            is_visible = base.access is Access.PUBLIC and base.type.spelling not in self._request.inherited
            if is_visible and (base.type.spelling, both) not in self._followed_bases:
                self._followed_bases.add((base.type.spelling, both))
                self._follow_base(self._raw.records[base.type.spelling], both, chain)

    def _follow_base(self, base: RawRecord, names: frozenset[str] | None, chain: Chain) -> None:
        # A derived class has constructors and assignments of its own, and the base's would expose the base.
        for member in (*self._members.functions(base, names), *self._members.kept(base.variables, names)):
            if member.name not in (base.name, "operator="):
                self.follow(member, chain, of_guest=self._members.is_guest(base))
        if names is None and self._request.discover and not is_reserved(base.scope.namespace):
            self.unread += self._members.left_out(base, None)
            for nested in base.nested:
                if isinstance(nested, EnumType):
                    self.mention(nested, chain)
        self._follow_bases(base, names, chain)

    def records(self) -> dict[str, Record]:
        """The exposed records in the order that they were found, each after its bases."""
        records: dict[str, Record] = {}

        def add(spelling: str) -> None:
            if spelling not in records:
                for base in self._members.bases(self._raw.records[spelling]):
                    add(base.type.spelling)
                records[spelling] = self._members.record(
                    self._raw.records[spelling], exposed=spelling in self._frontier.exposed
                )

        for spelling in self._frontier.exposed:
            add(spelling)
        return records

    def enumerations(self) -> tuple[Enumeration, ...]:
        types = self._reader.types
        dormant = [f"{enum}::{name}" for enum, name in types.dormant_enumerators.items() if enum in self._enums]
        for answer in self._prober.run(ask(expression_probe(enumerator)) for enumerator in dormant):
            if answer.type is not None:
                types.read(answer.type)
        return tuple(types.enumerations[spelling] for spelling in self._enums)


def skipped_namespace(namespace: tuple[str, ...], first_member: Declaration) -> Unread:
    return Unread(
        name=namespace[-1],
        namespace=namespace[:-1],
        place=first_member.place,
        kind=UnreadKind.SKIPPED,
        detail="namespace",
    )
