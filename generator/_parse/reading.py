"""Answers one request: reads what it selects in namespaces, and hands the types on to the closure."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from generator._model.declarations import (
    Alias,
    Declaration,
    Function,
    NamespaceAlias,
    Record,
    Template,
    Unread,
    UnreadKind,
    Variable,
)
from generator._model.model import Model
from generator._model.request import Deferral, Request
from generator._model.resolutions import Resolution
from generator._model.types import EnumType, RecordType, Type
from generator._parse.analysis.bodies import refine_function, refine_record
from generator._parse.ask.probes import Job, Probe, ask, type_probe
from generator._parse.clang.cursors import Cursor
from generator._parse.clang.kinds import ALIASES, TAGS, Kind
from generator._parse.closure.adapting import Adapting, ProberWith
from generator._parse.closure.closure import Closure, skipped_namespace
from generator._parse.closure.raw_reader import RawReader
from generator._parse.read.declarations import TEMPLATE_KINDS, DeclarationReader, Scope, as_unread
from generator._parse.read.function_templates import automatic_instances, requested_instance
from generator._parse.read.macros import read_macro
from generator._parse.read.raw_records import signature
from generator._parse.read.templates import available, friends_of_instances
from generator._parse.resolve.declared import declared_questions
from generator._parse.resolve.resolver import Resolver
from generator._parse.scan.index import Entry, is_reserved, named_namespace, namespace_of, path_of
from generator._parse.scan.naming import without_class_key
from generator._parse.scan.selection import Selection

_Wanted = TypeVar("_Wanted", bound=Declaration)
_QUALIFIED_NAME = re.compile(r"(::)?(\w+::)*(\w+|operator\W+)")


class Memory:
    """What one reading leaves to the next one of the same headers."""

    def __init__(self, reader: DeclarationReader) -> None:
        self.reader = reader
        self.raw = RawReader(reader)
        self.types: dict[str, Type | None] = {}


class Reading:
    def __init__(self, memory: Memory, prober_with: ProberWith, request: Request) -> None:
        reader = self._reader = memory.reader
        self._known_types = memory.types
        self._index = reader.index
        self._prober = prober_with(())
        self._request = request
        self._names = {name.removeprefix("::") for name in request.names}
        self._selection = Selection(request, self._index.directives)
        self._is_addition = request.defers is Deferral.EVERYTHING
        self._adapting = Adapting(request, reader.types, prober_with)
        self._closure = Closure(reader, memory.raw, self._selection, self._prober, self._adapting)

    def model(self) -> Model:
        types = self._read_named_types()
        resolutions = self._resolve_questions()
        jobs = [*map(self._entry, self._entries(resolutions)), *map(self._macro, self._macros())]
        jobs += map(self._looked_up, self._names_to_look_up(types))
        jobs += map(self._instance, self._request.instances)
        found = [declaration for declarations in self._prober.run(jobs) for declaration in declarations]
        for declaration in found:
            self._closure.follow(declaration)
        self._closure.complete()
        records, functions = self._refined(self._closure.records(), _distinct_functions(_only(Function, found)))
        aliases = [*_only(Alias, found), *self._closure.aliases, *self._aliases_of_guests(records)]
        later = self._closure.deferred() | self._closure.deferred_aliases
        aliases = [each for each in aliases if each.target.spelling in later or not _repeats_target_name(each)]
        return Model(
            records=records,
            enumerations=self._closure.enumerations(),
            functions=functions,
            variables=_first_of_each_name(_only(Variable, found)),
            aliases=_first_of_each_name(aliases),
            namespace_aliases=_first_of_each_name(_only(NamespaceAlias, found)),
            unread=_distinct_unread([*_only(Unread, found), *self._closure.unread]),
            types=types,
            nearby_names=frozenset(() if self._is_addition else self._nearby_names(records.values())),
            single_unit=self._index.single_unit,
            foreign_namespaces=frozenset() if self._is_addition else self._foreign_namespaces(),
            adapted=self._adapting.found,
            templates=tuple(dict.fromkeys(_only(Template, found))),
            resolutions=tuple(map(self._settled, resolutions)),
            is_addition=self._is_addition,
            directives=() if self._is_addition else self._selection.directives,
            deferred=self._closure.deferred(),
            deferred_aliases=frozenset(self._closure.deferred_aliases),
        )

    def _resolve_questions(self) -> list[Resolution]:
        """Those of the request, and those that lead to the function instances that the headers declare."""
        resolver = Resolver(self._reader, self._prober, self._request.value_templates)
        resolutions = [resolver.resolve(question) for question in self._request.questions]
        if self._request.discover and self._request.defers < Deferral.INSTANCES:
            declared = declared_questions(self._reader, self._prober, self._selection)
            found = (resolver.resolve(each) for each in declared if each not in self._request.questions)
            resolutions += (each for each in found if each.function)
        resolutions = [
            replace(each, has_class=self._closure.has_class(each.type)) if each.type else each for each in resolutions
        ]
        for each in resolutions:
            if each.owner:
                self._closure.mention(each.owner, is_used=True)
                self._closure.describe(each.owner)
            if declaration := each.function or each.variable:
                self._closure.follow(declaration)
            # An instance on demand is first spelled, and then bound under its spelling.
            is_wanted = each.question.kind == "class" or not self._is_addition
            if each.type and is_wanted and each.has_class:
                self._closure.add_named(each.type)
        return resolutions

    def _settled(self, resolution: Resolution) -> Resolution:
        refusal = resolution.type and self._closure.refusal_of(resolution.type)
        return Resolution(question=resolution.question, refusal=refusal) if refusal else resolution

    def _aliases_of_guests(self, records: Mapping[str, Record]) -> Iterator[Alias]:
        """Another library's instance goes by the names that its users know."""
        reader = self._reader
        guests = {name for name, each in records.items() if each.exposed and reader.types.tags[name].guest}
        for entry in self._index.entries if guests else ():
            cursor = entry.cursor
            is_candidate = cursor.kind in ALIASES and reader.sources.is_guest(cursor.position.file)
            if is_candidate and reader.types.spell(cursor.type.canonical) in guests:
                yield reader.alias(Scope(entry.namespace), cursor, cursor.type)

    def _read_named_types(self) -> dict[str, Type]:
        texts = list(dict.fromkeys((*self._request.names, *self._request.queries)))
        unknown = [text for text in texts if text not in self._known_types]
        self._known_types |= zip(unknown, self._prober.run(map(self._type_named, unknown)), strict=True)
        types = {text: type_ for text in texts if (type_ := self._known_types[text])}
        named = [text for text in self._request.names if text in types]
        for text in named:
            self._selection.named_types.setdefault(types[text].spelling, []).append(text)
        self._adapting.start(types, self._selection.named_types)
        for text in named:
            self._closure.add_named(types[text])
        for text in named:
            type_ = types[text]
            is_value = isinstance(type_, RecordType) and type_.template in self._request.value_templates
            for argument in type_.arguments if isinstance(type_, RecordType) and is_value else (type_,):
                self._closure.mention(argument)
        # An adapter applies to a type that only a rule mentions, too.
        for type_ in () if self._is_addition else types.values():
            if isinstance(type_, RecordType) and self._adapting.is_undecided(type_):
                self._closure.mention(type_, adds_classes=False)
        return types

    def _type_named(self, text: str) -> Job[Type | None]:
        hidden = [entry.cursor for entry in self._index.by_name.get(text, ()) if entry.cursor.kind in TAGS]
        if hidden and self._index.hides_type(text):
            return self._reader.types.read(hidden[0].type)
        type_ = (yield from ask(type_probe(text))).type if ";" not in text else None
        return self._reader.types.read(type_) if type_ else None

    def _entries(self, resolutions: Sequence[Resolution]) -> list[Entry]:
        if self._is_addition:
            classes = {each.type.spelling for each in resolutions if each.type and each.question.kind == "class"}
            return [entry for entry in self._index.operators if classes and classes & self._operands(entry.cursor)]
        return [
            entry
            for entry in self._index.entries
            if self._selection.covers(entry.namespace, entry.own)
            or entry.qualified_name in self._names
            or self._is_stray_operator(entry)
        ]

    def _is_stray_operator(self, entry: Entry) -> bool:
        """One that is declared outside the namespace of its operand."""
        if not entry.own or entry.name.isidentifier() or entry.cursor.kind != Kind.FUNCTION:
            return False
        operands = (each.without_reference.canonical.declaration for each in entry.cursor.type.parameters())
        return any(each.kind in TAGS and self._selection.covers(namespace_of(each), True) for each in operands)

    def _operands(self, operator: Cursor) -> set[str]:
        return {self._reader.types.read(each.without_reference).spelling for each in operator.type.parameters()}

    def _macros(self) -> list[Cursor]:
        if self._is_addition:
            return []
        everything = self._request.macros and self._request.discover
        return [
            macro
            for name, macro in self._index.macros.items()
            if name in self._names or (everything and self._reader.sources.is_own(macro.position.file))
        ]

    def _names_to_look_up(self, types: dict[str, Type]) -> list[str]:
        """Names that no namespace lists, such as those that a using-directive makes visible."""
        return [
            name
            for name in self._request.names
            if name not in types
            and name.removeprefix("::") not in self._index.by_name
            and name not in self._index.macros
            if _QUALIFIED_NAME.fullmatch(name)
        ]

    def _exclusion(self, scope: Scope, name: str, cursor: Cursor) -> Unread | None:
        place = self._reader.sources.place(cursor)
        declaration = Declaration(name=name, namespace=scope.namespace, place=place)
        if declaration.qualified_name in self._names:
            return None
        if namespace := self._selection.skipped_namespace(scope.namespace):
            return skipped_namespace(namespace, declaration)
        return as_unread(declaration, UnreadKind.SKIPPED) if self._selection.skips(declaration) else None

    def _entry(self, entry: Entry) -> Job[Sequence[Declaration]]:
        scope, cursor = Scope(entry.namespace), entry.cursor
        if cursor.kind in TAGS and not self._selection.skipped_namespace(entry.namespace):
            return self._tag(scope, cursor)
        if excluded := self._exclusion(scope, entry.name, cursor):
            return [excluded]
        if cursor.kind != Kind.USING:
            return (yield from self._declared(scope, entry.declarations))
        return (yield from self._used(scope, cursor))

    def _tag(self, scope: Scope, cursor: Cursor) -> list[Variable]:
        """The closure reads a record or an enum. The fields of an anonymous union are variables of the namespace."""
        if cursor.is_anonymous_member():
            return [self._reader.variable(scope, field) for field in cursor.type.fields() if field.name]
        if cursor.template is None or self._request.defers < Deferral.INSTANCES:
            self._closure.mention(self._reader.types.read(cursor.type))
        return []

    def _used(self, scope: Scope, using: Cursor) -> Job[list[Declaration]]:
        found: list[Declaration] = []
        for target in using.used_declarations():
            if target.kind == Kind.FUNCTION_TEMPLATE:
                found += [self._reader.template(scope, target), *available(self._reader, scope, [target])]
            else:
                found += yield from self._declared(scope, [target])
        return found

    def _declared(self, scope: Scope, declarations: Sequence[Cursor]) -> Job[Sequence[Declaration]]:
        reader, cursor = self._reader, declarations[0]
        if cursor.kind == Kind.FUNCTION:
            return [] if cursor.template else [reader.function(scope, *declarations)]
        if cursor.kind == Kind.VARIABLE:
            return [reader.variable(scope, *declarations)]
        if cursor.kind in ALIASES or cursor.kind in TAGS:
            return [reader.alias(scope, cursor, cursor.type)]
        if cursor.kind == Kind.ENUMERATOR and isinstance(enum := reader.types.read(cursor.type), EnumType):
            value = cursor.enumerator_value(enum.underlying.signed)
            heading = reader.heading(scope, cursor)
            return [Variable(**heading, type=replace(enum, const=True), written=enum.spelling, constant=value)]
        if cursor.kind == Kind.NAMESPACE_ALIAS:
            return [
                NamespaceAlias(
                    **reader.heading(scope, cursor), target=path_of(named_namespace(cursor.children()[-1]) or cursor)
                )
            ]
        if cursor.kind not in TEMPLATE_KINDS:
            return []
        templates = list(available(reader, scope, [cursor]))
        if cursor.kind == Kind.CLASS_TEMPLATE:
            templates += friends_of_instances(reader, scope, cursor)
        is_function = cursor.kind == Kind.FUNCTION_TEMPLATE
        found = (yield from automatic_instances(reader, scope, cursor, None)) if is_function else []
        return [*found, *templates] if found else [reader.template(scope, cursor), *templates]

    def _looked_up(self, name: str) -> Job[Sequence[Declaration]]:
        *namespace, _ = name.removeprefix("::").split("::")
        using = (yield from ask(Probe(f"using ::{name.removeprefix('::')};"))).cursor
        return (yield from self._used(Scope(tuple(namespace)), using)) if using else []

    def _macro(self, macro: Cursor) -> Job[Sequence[Declaration]]:
        found = self._exclusion(Scope(()), macro.name, macro) or (yield from read_macro(self._reader, macro))
        return [found] if found else []

    def _instance(self, text: str) -> Job[Sequence[Declaration]]:
        found = yield from requested_instance(self._reader, text)
        if found is None:
            return []
        function, record = found
        if record is None:
            return [function]
        self._closure.add_instance(function, record)
        return []

    def _refined(
        self, records: dict[str, Record], functions: Sequence[Function]
    ) -> tuple[dict[str, Record], tuple[Function, ...]]:
        types = self._reader.types
        jobs: list[Job[Declaration]] = [refine_function(function, types, False) for function in functions]
        for spelling in self._bound_here(records):
            # The standard library's members were judged by name.
            is_instance = types.tags[spelling].instantiated and not is_reserved(records[spelling].namespace)
            jobs.append(refine_record(records[spelling], types, is_instance))
        refined = self._prober.run(jobs)
        return records | {each.type.spelling: each for each in _only(Record, refined)}, tuple(_only(Function, refined))

    def _bound_here(self, records: Mapping[str, Record]) -> list[str]:
        """The exposed classes and their bases, other than those that are bound later."""
        found = {spelling for spelling, record in records.items() if record.exposed}
        later = self._closure.deferred()
        for spelling, record in reversed([*records.items()]):
            if spelling in found:
                found.update(each.type.spelling for each in record.bases if each.type.spelling not in later)
        return [spelling for spelling in records if spelling in found]

    def _foreign_namespaces(self) -> frozenset[str]:
        sources = self._reader.sources
        first = {entry.namespace[0]: entry for entry in reversed(self._index.entries) if entry.namespace}
        return frozenset(
            ["std", *(name for name, entry in first.items() if sources.is_guest(entry.cursor.position.file))]
        )

    def _nearby_names(self, records: Iterable[Record]) -> Iterator[str]:
        yield from (entry.qualified_name for entry in self._index.entries if entry.name and entry.own)
        for name, macro in self._index.macros.items():
            if self._reader.sources.is_own(macro.position.file):
                yield name
        for record in records:
            scope = without_class_key(record.type.spelling)
            yield scope
            yield from (f"{scope}::{name}" for name in record.member_names)


def _only(kind: type[_Wanted], declarations: Iterable[Declaration]) -> list[_Wanted]:
    return [declaration for declaration in declarations if isinstance(declaration, kind)]


def _first_of_each_name(declarations: Iterable[_Wanted]) -> tuple[_Wanted, ...]:
    first: dict[str, _Wanted] = {}
    for declaration in declarations:
        first.setdefault(declaration.qualified_name, declaration)
    return tuple(first.values())


def _distinct_functions(functions: Iterable[Function]) -> list[Function]:
    """A using-declaration may repeat a function. Each requested instance stays, in place of an automatic one."""
    functions = list(functions)
    seen = {(f.namespace, signature(f)) for f in functions if f.instance is not None}
    distinct = []
    for function in functions:
        key = (function.namespace, signature(function))
        if function.instance is not None or key not in seen:
            seen.add(key)
            distinct.append(function)
    return distinct


def _distinct_unread(entries: Iterable[Unread]) -> tuple[Unread, ...]:
    first: dict[tuple[object, ...], Unread] = {}
    for entry in entries:
        line = entry.place if entry.kind is UnreadKind.FUNCTION_TEMPLATE else None
        first.setdefault((entry.qualified_name, entry.kind, entry.detail, line), entry)
    return tuple(first.values())


def _repeats_target_name(alias: Alias) -> bool:
    """As in `typedef struct T T`."""
    return alias.qualified_name == without_class_key(alias.target.spelling)
