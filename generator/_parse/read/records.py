"""Reads one class, struct or union in full."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from generator._model.declarations import Access, Base, Function, Traits, UnreadKind
from generator._model.types import EnumType, RecordType
from generator._parse.analysis.attributes import is_declared_view
from generator._parse.analysis.blocking import body_may_block, destructor_may_block, has_brief_destructor
from generator._parse.analysis.copying import as_bytes, copies_blindly, copies_to_move
from generator._parse.analysis.destructors import viewed_number_sizes
from generator._parse.analysis.holding import pointer_offsets
from generator._parse.analysis.layout import has_inline_elements, holds_pointer, is_self_contained
from generator._parse.analysis.plain_structs import plain_struct
from generator._parse.ask.calls import call_of, member_of, method_call
from generator._parse.ask.patterns import class_pattern
from generator._parse.ask.probes import Answer, Job, Probe, ask, expression_probe, together, type_probe, value_of
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import ALIASES, METHODS, TAGS, ExceptionSpecification, Kind, TypeKind
from generator._parse.read.declarations import TEMPLATE_KINDS, DeclarationReader, as_unread, member_name
from generator._parse.read.function_templates import automatic_instances, instance_friend
from generator._parse.read.iteration import read_iteration
from generator._parse.read.operator_templates import OperatorTemplates
from generator._parse.read.raw_records import Abilities, Import, RawRecord
from generator._parse.read.special_members import implicit_members
from generator._parse.read.templates import available
from generator._parse.scan.index import is_reserved, namespace_of

_NAMED_MEMBERS = TAGS | ALIASES | METHODS | {*TEMPLATE_KINDS, Kind.VARIABLE, Kind.USING}


def read_record(reader: DeclarationReader, operators: OperatorTemplates, draft: RawRecord) -> Job[None]:
    """Fill in a draft that has only its type and its tag."""
    if not draft.tag.defined and not draft.tag.instantiated:
        return
    spelling = draft.type.spelling
    facts, abilities = yield Probe(spelling, helper="Facts"), Probe(spelling, helper="Abilities")
    fields = facts.cursor.type.fields() if facts.cursor else []
    record = fields[0].type.canonical.pointee if fields else None
    if record is None or record.declaration.is_invalid():
        is_incomplete = "undefined template" in facts.error or "undefined member" in facts.error
        if draft.tag.defined or not is_incomplete:
            draft.error = facts.error or "it depends on something that does not compile"
        return
    draft.traits = _traits(record, _flags(facts))
    draft.hash_may_block = _hash_may_block(reader.index.hashes.get(record.declaration.symbol))
    yield from _MemberReader(reader, draft, record).read(operators, Abilities(**_flags(abilities)))


def _hash_may_block(hasher: Cursor | None) -> bool:
    members = hasher.children() if hasher else []
    bodies = [each.definition for each in members if each.name == "operator()"]
    is_constructed = any(each.kind in (Kind.CONSTRUCTOR, Kind.DESTRUCTOR, Kind.FIELD) for each in members)
    return is_constructed or not bodies or any(each is None or body_may_block(each) for each in bodies)


def _flags(answer: Answer) -> dict[str, bool]:
    """The helper templates answer with arrays of two elements for yes, and of one for no."""
    fields = answer.cursor.type.fields() if answer.cursor else []
    return {field.name: field.type.canonical.length == 2 for field in fields}


def _traits(record: ClangType, flags: dict[str, bool]) -> Traits:
    return Traits(
        size=record.size,
        polymorphic=flags["polymorphic"],
        abstract=flags["abstract"],
        final=flags["final"],
        aggregate=flags["aggregate"],
        destructible=flags["destructible"],
        virtual_destructor=flags["virtual_destructor"],
        trivially_destructible=flags["trivially_destructible"],
        trivially_copyable=flags["trivially_copyable"],
        destructor_may_block=not flags["trivially_destructible"] and destructor_may_block(record),
        brief_destructor=flags["trivially_destructible"] or has_brief_destructor(record),
        holds_pointer=holds_pointer(record),
        copies_to_move=not flags["trivially_copyable"] and copies_to_move(record),
        copies_blindly=not flags["trivially_destructible"] and copies_blindly(record),
        inline_elements=has_inline_elements(record),
        self_contained=is_self_contained(record),
        pointer_offsets=pointer_offsets(record),
        viewed_number_sizes=viewed_number_sizes(record),
        declared_view=is_declared_view(record),
        plain=plain_struct(record) if flags["trivially_copyable"] else None,
        as_bytes=as_bytes(record) if flags["trivially_copyable"] and flags["trivially_destructible"] else None,
    )


class _MemberReader:
    """An instance shows its methods, fields and bases. Its other members are named by its template, and probed."""

    def __init__(self, reader: DeclarationReader, draft: RawRecord, record: ClangType) -> None:
        self._reader = reader
        self._draft = draft
        self._scope = draft.scope
        self._record = record
        self._cursor = record.declaration
        self._pattern = class_pattern(self._cursor)
        self._is_standard = is_reserved(draft.scope.namespace)

    def read(self, operators: OperatorTemplates, abilities: Abilities) -> Job[None]:
        draft = self._draft
        for base in self._record.bases():
            if isinstance(type_ := self._reader.types.read(base.type), RecordType):
                draft.bases.append(Base(replace(type_, const=False), base.access, base.is_virtual_base()))
        ancestors = map(self._reader.types.read, _ancestors(self._record))
        draft.ancestors = tuple(ancestor for ancestor in ancestors if isinstance(ancestor, RecordType))
        self._read_fields(self._record, 0, Access.PUBLIC)
        members = (self._pattern or self._cursor).children()
        draft.member_names.update(name for member in members for name in _declared_names(member))
        # The type also lists the methods that clang has declared itself, which have no counterpart in the text.
        written = {member.location_code for member in members if member.kind in METHODS}
        methods = [method for method in self._record.methods() if method.template or method.location_code in written]
        templates = [member for member in members if member.kind == Kind.FUNCTION_TEMPLATE]
        friends = [
            child
            for member in members
            if member.kind == Kind.FRIEND
            for child in member.children()
            if child.kind in (Kind.FUNCTION, Kind.FUNCTION_TEMPLATE) and self._is_hidden(child)
        ]
        friend_templates = [friend for friend in friends if friend.kind == Kind.FUNCTION_TEMPLATE]
        function_jobs = [
            *(self._method(method) for method in methods if self._is_wanted(method)),
            *(self._method_template(template) for template in templates if self._is_public(template)),
            *map(self._friend, friends),
            operators.instances(self._scope, draft.type, friend_templates, templates),
        ]
        public = (member for member in members if member.kind in TEMPLATE_KINDS and self._is_public(member))
        draft.templates += available(self._reader, self._scope, public)
        draft.templates += operators.templates_for(self._scope, draft.type, friend_templates)
        other_jobs = [self._other_member(member) for member in members if member.kind not in METHODS]
        yield from together([self._add_functions(function_jobs), self._read_elements(), *other_jobs])
        draft.add_functions(implicit_members(draft, self._record, [*methods, *templates], abilities))

    def _add_functions(self, jobs: Sequence[Job[list[Function]]]) -> Job[None]:
        functions = [function for found in (yield from together(jobs)) for function in found]
        self._draft.member_names.update(f.name for f in functions if f.name.startswith("operator ") and f.parent)
        self._draft.add_functions(functions)

    def _is_internal(self, member: Cursor) -> bool:
        return self._is_standard and member.name.startswith("_")

    def _is_public(self, member: Cursor) -> bool:
        return member.access is Access.PUBLIC and not self._is_internal(member)

    def _is_wanted(self, method: Cursor) -> bool:
        if method.kind == Kind.DESTRUCTOR:
            return False
        is_reachable = method.access is not Access.PRIVATE and not self._is_internal(method)
        return is_reachable or method.is_virtual() or method.is_deleted()

    def _is_hidden(self, friend: Cursor) -> bool:
        """Whether no namespace declares it too."""
        if friend.kind == Kind.FUNCTION_TEMPLATE and friend.templated_kind != Kind.FUNCTION:
            return False
        entries = self._reader.index.by_name.get("::".join((*namespace_of(friend), friend.name)), ())
        return not self._is_internal(friend) and all(entry.cursor.symbol != friend.symbol for entry in entries)

    def _read_fields(self, record: ClangType, bit_offset: int, outer_access: Access, in_union: bool = False) -> None:
        in_union |= record.declaration.kind == Kind.UNION
        for field in record.fields():
            access = field.access if outer_access is Access.PUBLIC else outer_access
            type_ = field.type.canonical
            if type_.kind == TypeKind.RECORD and type_.declaration.is_anonymous_member():
                self._read_fields(type_, bit_offset + field.bit_offset, access, in_union)
            elif field.name:
                self._draft.member_names.add(field.name)
                if access is not Access.PRIVATE and not self._is_internal(field):
                    kept = self._draft.variables if access is Access.PUBLIC else self._draft.protected_variables
                    kept.append(replace(self._reader.field(self._scope, field, bit_offset), in_union=in_union))

    def _method(self, method: Cursor) -> Job[list[Function]]:
        function = self._reader.function(self._scope, method)
        if method.kind == Kind.CONSTRUCTOR:
            function = replace(function, name=self._draft.name)
        is_undeduced = _is_undeduced(method.type.canonical.result)
        is_unresolved = method.type.exception_specification == ExceptionSpecification.UNINSTANTIATED
        if function.access is not Access.PUBLIC or function.deleted or not (is_undeduced or is_unresolved):
            return [function]
        # A call makes the compiler work out `auto` and `noexcept(...)`.
        answer = yield from ask(expression_probe(call_of(function)))
        callee = answer.function
        if callee is not None and callee.symbol == method.symbol:
            return [replace(self._reader.function(self._scope, callee), name=function.name)]
        if is_undeduced and self._draft.tag.instantiated:
            self._draft.unread.append(as_unread(function, UnreadKind.INVALID_INSTANCE, answer.error))
            return []
        return [function]

    def _method_template(self, template: Cursor) -> Job[list[Function]]:
        functions = yield from automatic_instances(self._reader, self._scope, template, self._cursor)
        if not functions or template.name in ("operator[]", "operator="):
            self._draft.unread.append(self._reader.template(self._scope, template))
        return functions

    def _friend(self, friend: Cursor) -> Job[list[Function]]:
        if friend.kind == Kind.FUNCTION and self._pattern is None:
            return [replace(self._reader.function(self._scope, friend), access=Access.PUBLIC)]
        if friend.kind == Kind.FUNCTION:
            function = yield from instance_friend(self._reader, self._scope, friend, self._cursor)
            if function is not None:
                return [function]
        self._draft.unread.append(
            self._reader.unread(self._scope, friend, UnreadKind.FUNCTION_TEMPLATE, friend.display_name)
        )
        return []

    def _other_member(self, member: Cursor) -> Job[None]:
        if member.kind == Kind.USING:
            self._draft.imports.append(self._import(member))
        elif member.kind == Kind.VARIABLE and member.access is Access.PROTECTED and self._pattern is None:
            self._draft.protected_variables.append(self._reader.variable(self._scope, member))
        elif member.kind not in _NAMED_MEMBERS or not self._is_public(member):
            return
        elif member.kind == Kind.VARIABLE:
            yield from self._static_variable(member)
        elif member.kind in TAGS or member.kind in ALIASES:
            yield from self._member_type(member)
        elif member.kind != Kind.FUNCTION_TEMPLATE and member.name:
            self._draft.unread.append(self._reader.template(self._scope, member))

    def _static_variable(self, member: Cursor) -> Job[None]:
        variable: Cursor | None = member
        if self._draft.tag.instantiated:
            # Using the variable instantiates its initialiser.
            answer = yield from ask(Probe(f"auto&& cxxmirror_answer = {self._qualified(member.name)};"))
            names = [node for node in answer.cursor.descendants() if node.kind == Kind.NAME] if answer.cursor else []
            variable = names[0].referenced if names else None
            if variable is None:
                self._note_invalid(member, answer)
        if variable is not None:
            self._draft.variables.append(self._reader.variable(self._scope, variable))

    def _member_type(self, member: Cursor) -> Job[None]:
        type_: ClangType | None = member.type
        if self._pattern is not None:
            first = next((child for child in member.children() if child.kind == Kind.ENUMERATOR), None)
            if member.kind in ALIASES or not member.is_unnamed():
                answer = yield from ask(type_probe(self._qualified(member.name)))
            elif first is not None:
                answer = yield from ask(expression_probe(self._qualified(first.name)))
            else:
                return  # an unnamed class comes with its field
            if (type_ := answer.type) is None:
                self._note_invalid(member, answer)
        if type_ is None:
            return
        if member.kind in ALIASES:
            self._draft.aliases.append(self._reader.alias(self._scope, member, type_))
        elif isinstance(nested := self._reader.types.read(type_), RecordType | EnumType):
            self._draft.nested.append(nested)

    def _import(self, using: Cursor) -> Import:
        qualifiers = [
            target
            for child in using.children()
            if child.kind in (Kind.TYPE_REFERENCE, Kind.TEMPLATE_REFERENCE) and (target := child.referenced)
        ]
        templates = [qualifier for qualifier in qualifiers if qualifier.kind == Kind.CLASS_TEMPLATE]
        source = ""
        if templates:
            source = templates[0].name
        elif qualifiers:
            base = qualifiers[-1].type.canonical
            source = base.declaration.name if base.is_dependent() else self._reader.types.read(base).spelling
        # Clang names an inherited constructor after a class, and no other member can have such a name.
        name = using.name
        class_names = {self._draft.name, *(qualifier.name for qualifier in qualifiers)}
        is_dependent_type = "type-parameter-" in name or ("<" in name and not name.startswith("operator"))
        return Import(name, source, using.access, constructors=is_dependent_type or name in class_names)

    def _read_elements(self) -> Job[None]:
        if "begin" not in self._draft.member_names and not _inherits_begin(self._record):
            return (yield from self._read_free_elements())
        calls = [method_call(self._draft.type.spelling, "begin", "", const=const) for const in (False, True)]
        answers = yield [expression_probe(f"*{call}") for call in calls]
        self._draft.element, self._draft.const_element = (
            self._reader.types.read(answer.type) if answer.type else None for answer in answers
        )
        walkable = [const for const, answer in zip((False, True), answers, strict=True) if answer.type]
        if walkable:
            self._draft.iteration = yield from read_iteration(self._draft.type.spelling, walkable)

    def _read_free_elements(self) -> Job[None]:
        draft = self._draft
        if "::".join((*draft.scope.namespace, "begin")) in self._reader.index.by_name and not self._is_standard:
            ends = (f"*begin({value_of(f'{const}{draft.type.spelling}&')})" for const in ("", "const "))
            answers = yield [expression_probe(each) for each in ends]
            draft.element, draft.const_element = (self._reader.types.read(e.type) if e.type else None for e in answers)
            draft.has_free_ends = bool(draft.element)

    def _qualified(self, name: str) -> str:
        return member_of(self._draft.type.spelling, name)

    def _note_invalid(self, member: Cursor, answer: Answer) -> None:
        self._draft.unread.append(self._reader.unread(self._scope, member, UnreadKind.INVALID_INSTANCE, answer.error))


def _declared_names(member: Cursor) -> Iterator[str]:
    if member.kind == Kind.ENUM and not member.is_scoped_enum():
        yield from (child.name for child in member.children() if child.kind == Kind.ENUMERATOR)
    is_unnamed = member.kind in TAGS and member.is_unnamed()
    if member.kind in _NAMED_MEMBERS and member.kind != Kind.DESTRUCTOR and not is_unnamed and member.name:
        yield member_name(member)


def _is_undeduced(type_: ClangType) -> bool:
    while type_.pointee.kind != TypeKind.INVALID and type_.kind != TypeKind.AUTO:
        type_ = type_.pointee
    return type_.kind == TypeKind.AUTO


def _ancestors(record: ClangType) -> list[ClangType]:
    bases = [base.type.canonical.unqualified for base in record.bases()]
    return [ancestor for base in bases for ancestor in (base, *_ancestors(base))]


def _inherits_begin(record: ClangType) -> bool:
    key = ("inherits begin", record.identity)
    if key not in record.unit.memo:
        bases = [base.type.canonical for base in record.bases()]
        record.unit.memo[key] = any(
            any(method.name == "begin" for method in base.methods()) or _inherits_begin(base) for base in bases
        )
    return bool(record.unit.memo[key])
