"""Follows the types that signatures mention, to a fixed point."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import TypeVar

from generator._model.declarations import (
    Access,
    Alias,
    Declaration,
    Enumeration,
    Function,
    FunctionKind,
    Record,
    Unread,
    UnreadKind,
    Variable,
)
from generator._model.types import ArrayType, EnumType, FunctionType, PointerType, RecordType, ReferenceType, Type
from generator._parse.ask.probes import Prober, ask, expression_probe
from generator._parse.read.declarations import DeclarationReader, as_unread
from generator._parse.read.inheritance import resolve_imports
from generator._parse.read.operator_templates import OperatorTemplates
from generator._parse.read.raw_records import RawRecord, signature
from generator._parse.read.records import read_record
from generator._parse.scan.index import is_reserved
from generator._parse.scan.limits import MAX_OPERAND_DEPTH, MAX_OPERANDS, Chain, InstanceBudget
from generator._parse.scan.naming import without_class_key
from generator._parse.scan.selection import Selection

_Member = TypeVar("_Member", bound=Declaration)


def types_in(declaration: Declaration) -> Iterator[Type]:
    if isinstance(declaration, Function) and not declaration.deleted:
        yield declaration.result
        yield from (parameter.type for parameter in declaration.parameters)
    elif isinstance(declaration, Variable):
        yield declaration.type
    elif isinstance(declaration, Alias):
        yield declaration.target


class Closure:
    def __init__(self, reader: DeclarationReader, selection: Selection, prober: Prober) -> None:
        self._reader = reader
        self._tags = reader.types.tags
        self._selection = selection
        self._request = selection.request
        self._prober = prober
        self._operators = OperatorTemplates(reader)
        self._budget = InstanceBudget()
        self._drafts: dict[str, RawRecord] = {}
        self._considered: set[str] = set()
        self._followed_bases: set[tuple[str, frozenset[str] | None]] = set()
        self._exposed: dict[str, Chain] = {}
        self._waiting: list[tuple[RecordType, Chain]] = []
        # The types that the request names or a plain signature has, as opposed to a typedef or another instance.
        self._used: set[str] = set()
        self._enums: dict[str, None] = {}
        self._instances: dict[str, list[Function]] = {}
        self.aliases: list[Alias] = []
        self.unread: list[Unread] = []

    def add_instance(self, function: Function, record: RecordType) -> None:
        """Give a record the instance of one of its member templates."""
        self._instances.setdefault(record.spelling, []).append(function)
        self.mention(record)

    def add_named(self, type_: Type) -> None:
        """Read a type whatever the rules for mentioned types say."""
        if type_.spelling in self._request.inherited:
            return
        self._considered.add(type_.spelling)
        self._used.add(type_.spelling)
        if isinstance(type_, RecordType):
            self._expose(replace(type_, const=False), ())
        elif isinstance(type_, EnumType):
            self._enums[type_.spelling] = None

    def follow(self, declaration: Declaration, chain: Chain = ()) -> None:
        for type_ in types_in(declaration):
            self.mention(type_, chain)
            if not chain and not isinstance(declaration, Alias):
                self._used.update(each.spelling for each in self._tags_in(type_))

    def mention(self, type_: Type | str | None, chain: Chain = ()) -> None:
        for each in self._tags_in(type_):
            if each.spelling not in self._considered:
                self._considered.add(each.spelling)
                self._consider(each, chain)

    def _tags_in(self, type_: Type | str | None) -> Iterator[RecordType | EnumType]:
        parts: Iterable[Type | str] = ()
        if isinstance(type_, PointerType | ReferenceType):
            parts = (type_.target,)
        elif isinstance(type_, ArrayType):
            parts = (type_.element,)
        elif isinstance(type_, FunctionType):
            parts = (type_.result, *type_.parameters)
        elif isinstance(type_, RecordType) and type_.template in self._request.value_templates:
            parts = type_.arguments
        elif isinstance(type_, RecordType | EnumType):
            yield type_
        for part in parts:
            yield from self._tags_in(part)

    def complete(self) -> None:
        while self._waiting:
            wave = self._next_wave()
            self._read([type_ for type_, _ in wave])
            for type_, chain in wave:
                before = len(self._waiting)
                self._follow_members(self._drafts[type_.spelling], chain)
                if type_.template and self._tags[type_.spelling].instantiated:
                    self._limit_offspring(type_, type_.template, before)
        self._add_mixed_operators()

    def _next_wave(self) -> list[tuple[RecordType, Chain]]:
        """Of the instances that only typedefs name, the first shows whether its template is worth reading."""
        wave, waiting, self._waiting = [], self._waiting, []
        sampled: set[str] = set()
        for type_, chain in waiting:
            is_optional = bool(chain) and type_.spelling not in self._used
            template = type_.template if is_optional and len(chain) == 1 else None
            if is_optional and (refusal := self._budget.prolific(template) or self._budget.expression(type_)):
                self._withdraw(type_, chain)
                self.unread.append(as_unread(self._tags[type_.spelling].declaration, UnreadKind.OVER_LIMIT, refusal))
            elif template in sampled:
                self._waiting.append((type_, chain))
            else:
                wave.append((type_, chain))
                if template is not None and not self._budget.has_counted(template):
                    sampled.add(template)
        return wave

    def _limit_offspring(self, parent: RecordType, template: str, first: int) -> None:
        """The members of an expression template, as in Eigen, lead to scores of others that each do the same."""
        found = self._waiting[first:]
        offspring = [(type_, chain) for type_, chain in found if chain]
        built_on_it = sum(parent.spelling in type_.spelling for type_, _ in offspring)
        if refusal := self._budget.count_offspring(template, built_on_it):
            self._waiting[first:] = [(type_, chain) for type_, chain in found if not chain]
            for type_, chain in offspring:
                self._withdraw(type_, chain)
            self.unread.append(as_unread(self._tags[parent.spelling].declaration, UnreadKind.OVER_LIMIT, refusal))

    def _withdraw(self, type_: RecordType, chain: Chain) -> None:
        """A later signature may still ask for it."""
        del self._exposed[type_.spelling]
        self._considered.discard(type_.spelling)
        self._budget.refund(type_, chain)

    def _add_mixed_operators(self) -> None:
        """These need both classes to be known. One whose result would be a new class is not taken."""
        depths = {each: 0 if each in self._used else len(chain) for each, chain in self._exposed.items()}
        near = sorted((each for each in depths if depths[each] <= MAX_OPERAND_DEPTH), key=depths.__getitem__)
        types = [self._drafts[each].type for each in near]
        whole = [each for each in types if self._selection.member_filter(each) is None]
        operands = list(filter(self._operators.may_combine, whole))
        for each in operands[MAX_OPERANDS:]:
            detail = f"operator templates are tried between {MAX_OPERANDS} classes, and not with {each.spelling}"
            self.unread.append(as_unread(self._tags[each.spelling].declaration, UnreadKind.OVER_LIMIT, detail))
        pairs = list(product(operands[:MAX_OPERANDS], repeat=2))
        jobs = (self._operators.between(self._drafts[left.spelling].scope, left, right) for left, right in pairs)
        for (left, _), found in zip(pairs, self._prober.run(jobs), strict=True):
            known = [f for f in found if all(each.spelling in self._exposed for each in self._tags_in(f.result))]
            self._drafts[left.spelling].add_functions(known)

    def _consider(self, type_: RecordType | EnumType, chain: Chain) -> None:
        tag = self._tags[type_.spelling]
        if isinstance(type_, RecordType) and is_reserved(tag.declaration.namespace):
            return
        if not tag.nameable or type_.spelling in self._request.inherited or self._is_skipped(type_.spelling):
            return
        if isinstance(type_, EnumType):
            self._enums[type_.spelling] = None
        elif self._request.discover:
            chain = (*chain, type_.template or tag.declaration.name) if tag.instantiated else ()
            refusal = self._budget.refusal(type_, chain) if chain else None
            if refusal is None:
                self._expose(replace(type_, const=False), chain)
            else:
                self.unread.append(as_unread(tag.declaration, UnreadKind.OVER_LIMIT, refusal))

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

    def _expose(self, type_: RecordType, chain: Chain) -> None:
        if type_.spelling not in self._exposed:
            self._exposed[type_.spelling] = chain
            self._waiting.append((type_, chain))

    def _read(self, types: Iterable[RecordType]) -> None:
        """Read the records and all of their bases."""
        read: list[RawRecord] = []
        while fresh := {
            t.spelling: RawRecord(t, self._tags[t.spelling]) for t in types if t.spelling not in self._drafts
        }:
            self._drafts.update(fresh)
            self._prober.run(read_record(self._reader, self._operators, draft) for draft in fresh.values())
            read += fresh.values()
            types = [ancestor for draft in fresh.values() for ancestor in draft.ancestors]
        for draft in read:
            # A requested instance replaces the automatic one, which has no record of the request.
            requested = self._instances.get(draft.type.spelling, [])
            replaced = set(map(signature, requested))
            draft.functions = [f for f in draft.functions if signature(f) not in replaced] + requested
        for draft in read:
            resolve_imports(draft, self._drafts, self._tags)

    def _is_foreign(self, draft: RawRecord) -> bool:
        """A plain system record such as `tm`, of which only the fields matter."""
        tag = draft.tag
        is_wanted = tag.own or tag.instantiated or draft.type.spelling in self._selection.named_types
        return not (is_wanted or self._selection.covers(tag.declaration.namespace, tag.own))

    def _follow_members(self, draft: RawRecord, chain: Chain) -> None:
        if draft.error is not None:
            del self._exposed[draft.type.spelling]
            detail = f"{draft.type.spelling}: {draft.error}"
            self.unread.append(as_unread(draft.tag.declaration, UnreadKind.INVALID_INSTANCE, detail))
            return
        if self._is_foreign(draft):
            return
        names = self._selection.member_filter(draft.type)
        for member in (*self._functions(draft, names), *self._kept(draft.variables, names)):
            self.follow(member, chain)
        self._follow_bases(draft, names, chain)
        self.unread += self._left_out(draft, names)
        for element in (draft.element, draft.const_element) if names is None or "begin" in names else ():
            self.mention(element, chain)
        if self._request.discover or names is not None:
            for alias in self._kept(draft.aliases, names):
                self.aliases.append(alias)
                self.follow(alias, chain)
            for nested in draft.nested:
                if names is None or self._tags[nested.spelling].declaration.name in names:
                    self.mention(nested, chain)

    def _follow_bases(self, draft: RawRecord, names: frozenset[str] | None, chain: Chain) -> None:
        """A base's members are reached through the derived class, so its filter applies to them as well."""
        for base in draft.bases:
            own_names = self._selection.member_filter(base.type)
            both = names if own_names is None else own_names if names is None else names & own_names
            is_visible = base.access is Access.PUBLIC and base.type.spelling not in self._request.inherited
            if is_visible and (base.type.spelling, both) not in self._followed_bases:
                self._followed_bases.add((base.type.spelling, both))
                self._follow_base(self._drafts[base.type.spelling], both, chain)

    def _follow_base(self, base: RawRecord, names: frozenset[str] | None, chain: Chain) -> None:
        # A derived class has constructors and assignments of its own, and the base's would expose the base.
        for member in (*self._functions(base, names), *self._kept(base.variables, names)):
            if member.name not in (base.name, "operator="):
                self.follow(member, chain)
        if names is None and self._request.discover and not is_reserved(base.scope.namespace):
            self.unread += self._left_out(base, None)
            for nested in base.nested:
                if isinstance(nested, EnumType):
                    self.mention(nested, chain)
        self._follow_bases(base, names, chain)

    def _is_kept(self, member: Declaration, names: frozenset[str] | None) -> bool:
        if isinstance(member, Function) and member.instance is not None:
            return True
        return (names is None or member.name in names) and not self._selection.skips(member)

    def _kept(self, members: Iterable[_Member], names: frozenset[str] | None) -> list[_Member]:
        return [member for member in members if self._is_kept(member, names)]

    def _functions(self, draft: RawRecord, names: frozenset[str] | None) -> list[Function]:
        return self._kept(filter(_belongs_in_record, draft.functions), names)

    def _left_out(self, draft: RawRecord, names: frozenset[str] | None) -> list[Unread]:
        functions = [f for f in draft.functions if f.access is Access.PUBLIC and not f.implicit and not f.deleted]
        skipped: dict[str, Unread] = {}
        for member in (*functions, *draft.variables, *draft.unread):
            if not self._is_kept(member, names):
                skipped.setdefault(member.name, as_unread(member, UnreadKind.SKIPPED))
        return [*self._kept(draft.unread, names), *skipped.values()]

    def records(self) -> dict[str, Record]:
        """The exposed records in the order that they were found, each after its bases."""
        records: dict[str, Record] = {}

        def add(spelling: str) -> None:
            if spelling not in records:
                for base in self._drafts[spelling].bases:
                    add(base.type.spelling)
                records[spelling] = self._record(self._drafts[spelling])

        for spelling in self._exposed:
            add(spelling)
        return records

    def _record(self, draft: RawRecord) -> Record:
        names = self._selection.member_filter(draft.type)
        functions = self._functions(draft, names)
        exposed = draft.type.spelling in self._exposed
        if exposed and self._is_foreign(draft) and not (draft.traits and draft.traits.polymorphic):
            functions = [function for function in functions if function.implicit]
        return Record(
            **vars(draft.tag.declaration),
            type=draft.type,
            traits=draft.traits,
            exposed=exposed,
            bases=tuple(draft.bases),
            functions=tuple(functions),
            variables=tuple(self._kept(draft.variables, names)),
            member_names=frozenset(draft.member_names),
            element=draft.element,
            const_element=draft.const_element,
            iteration=draft.iteration,
        )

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


def _belongs_in_record(function: Function) -> bool:
    is_for_subclasses = function.kind is FunctionKind.CONSTRUCTOR and function.access is Access.PROTECTED
    return function.access is Access.PUBLIC or function.virtual or function.deleted or is_for_subclasses
