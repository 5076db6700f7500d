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
from generator._model.request import Deferral
from generator._model.types import EnumType, RecordType, Type
from generator._model.value_types import is_standard_class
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
    def __init__(
        self, reader: DeclarationReader, raw: RawReader, selection: Selection, prober: Prober, adapting: Adapting
    ) -> None:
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
        self._raw = raw
        self._members = Members(selection, reader.sources, adapting)
        self._followed_bases: set[tuple[str, frozenset[str] | None]] = set()
        self._enums: dict[str, None] = {}
        # Types that are bound elsewhere or later. A class among them is read, but its members lead to nothing.
        self._deferred: dict[str, RecordType | EnumType] = {}
        self._described: dict[str, RecordType] = {}
        self._undescribed: list[RecordType] = []
        self.deferred_aliases: set[str] = set()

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
        if isinstance(declaration, Alias) and self._can_wait(declaration.target):
            self.deferred_aliases.add(declaration.target.spelling)
            return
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

    def describe(self, type_: RecordType) -> None:
        """Have a class's record in the model, whether or not it is bound here."""
        if type_.spelling not in self._described:
            self._described[type_.spelling] = replace(type_, const=False)
            self._undescribed.append(self._described[type_.spelling])

    def complete(self) -> None:
        while self._frontier.waiting_count or self._postponed or self._undescribed:
            if not self._frontier.waiting_count:
                self._resume_postponed()
                self._read_described()
                continue
            wave = self._frontier.next_wave()
            self._raw.read([type_ for type_, _ in wave], self._prober)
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

    def _read_described(self) -> None:
        types, self._undescribed = self._undescribed, []
        self._raw.read(types, self._prober)
        for draft in (self._raw.records[each.spelling] for each in types):
            if draft.error is not None:
                del self._described[draft.type.spelling]
                self._deferred.pop(draft.type.spelling, None)
            elif draft.type.spelling in self._deferred:
                for base in (each for each in draft.bases if each.access is Access.PUBLIC):
                    self.mention(base.type)

    def _is_bindable(self, type_: RecordType | EnumType) -> bool:
        tag = self._tags[type_.spelling]
        if isinstance(type_, RecordType) and is_reserved(tag.declaration.namespace) and not is_standard_class(type_):
            return False
        return tag.nameable and type_.spelling not in self._request.inherited and not self._is_skipped(type_.spelling)

    def _can_wait(self, type_: Type) -> bool:
        """Whether a type that only an alias names is left until it is used."""
        if not self._request.defers or not isinstance(type_, RecordType):
            return False
        is_value = type_.template in self._request.value_templates or type_.spelling in self._adapting.found
        if is_value or self._adapting.is_undecided(type_):
            return False
        return self._tags[type_.spelling].instantiated and self._is_bindable(type_)

    def _consider(self, type_: RecordType | EnumType, chain: Chain) -> None:
        defers = self._request.defers
        if not self._is_bindable(type_):
            is_built = defers is Deferral.EVERYTHING and type_.spelling in self._request.inherited
            if is_built and isinstance(type_, RecordType):
                self.describe(type_)
            return
        if defers is Deferral.EVERYTHING or (defers is Deferral.INSTANCES and self._tags[type_.spelling].instantiated):
            self._deferred[type_.spelling] = type_
        if isinstance(type_, EnumType):
            self._enums[type_.spelling] = None
        elif type_.spelling in self._deferred:
            self.describe(type_)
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
                declaration = self._tags[nested.spelling].declaration
                if names is not None and declaration.name not in names:
                    continue
                if self._request.defers is Deferral.EVERYTHING and self._can_wait(nested):
                    self.aliases.append(Alias(**vars(declaration), target=nested))
                    self.deferred_aliases.add(nested.spelling)
                else:
                    self.mention(nested, chain, adds_classes=not is_guest)

    def _follow_bases(self, draft: RawRecord, names: frozenset[str] | None, chain: Chain) -> None:
        """A base's members are reached through the derived class, so its filter applies to them as well."""
        for base in draft.bases:
            if base.type.spelling in self._adapting.found:
                self.mention(base.type, chain)
                continue
            if self._request.defers and base.access is Access.PUBLIC:
                self._bind_base(base.type, chain)
            own_names = self._selection.member_filter(base.type)
            both = names if own_names is None else own_names if names is None else names & own_names
            is_visible = base.access is Access.PUBLIC and base.type.spelling not in self._request.inherited
            if is_visible and (base.type.spelling, both) not in self._followed_bases:
                self._followed_bases.add((base.type.spelling, both))
                self._follow_base(self._raw.records[base.type.spelling], both, chain)

    def _bind_base(self, base: RecordType, chain: Chain) -> None:
        """A signature that is bound later may take the base, so the class must derive from it in Python too."""
        if self._request.defers is Deferral.EVERYTHING:
            self.mention(base, chain)
        elif self._can_wait(base):
            self._frontier.considered.add(base.spelling)
            self._frontier.expose(base, chain)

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

        for spelling in (*self._frontier.exposed, *self._described):
            add(spelling)
        return records

    def deferred(self) -> frozenset[str]:
        return frozenset(self._deferred.keys() - self._frontier.exposed.keys())

    def refusal_of(self, type_: Type) -> str | None:
        """Why a class that was named is not bound, if C++ cannot instantiate it."""
        draft = self._raw.records.get(type_.spelling)
        return draft.error if draft else None

    def has_class(self, type_: Type) -> bool:
        """Whether it is a class or an enum in Python too, as opposed to a value that is converted."""
        if isinstance(type_, RecordType) and self._adapting.is_undecided(type_):
            self._adapting.decide()
        if not isinstance(type_, RecordType | EnumType) or type_.spelling in self._adapting.found:
            return False
        return getattr(type_, "template", None) not in self._request.value_templates and self._is_bindable(type_)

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
