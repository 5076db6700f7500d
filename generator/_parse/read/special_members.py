"""The constructors and assignments that the compiler declares."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from generator._model.declarations import Function, FunctionKind, Parameter
from generator._model.types import ReferenceType, VoidType
from generator._parse.analysis.blocking import implicit_member_may_block
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import Kind
from generator._parse.read.raw_records import Abilities, RawRecord


def implicit_members(draft: RawRecord, record: ClangType, declared: Sequence[Cursor], can: Abilities) -> list[Function]:
    """`declared` holds the methods and method templates that the header wrote, of any access."""
    constructors = [member for member in declared if Kind.CONSTRUCTOR in (member.kind, member.templated_kind)]
    declares_copy = any(member.is_copy_constructor() for member in constructors)
    declares_assignment = any(member.is_copy_assignment() for member in declared)
    declares_move = any(member.is_move_constructor() or member.is_move_assignment() for member in declared)
    declares_destructor = any(member.kind == Kind.DESTRUCTOR for member in declared)
    moves_implicitly = not (declares_copy or declares_assignment or declares_move or declares_destructor)
    # The compiler will not try to create an abstract class, but a subclass needs its constructor.
    is_abstract = draft.traits is not None and draft.traits.abstract

    spelling = draft.type.spelling
    lvalue = ReferenceType(spelling=f"{spelling} &", target=draft.type)
    copied = ReferenceType(spelling=f"const {spelling} &", target=replace(draft.type, const=True))
    moved = ReferenceType(spelling=f"{spelling} &&", target=draft.type, rvalue=True)
    constructor = Function(
        name=draft.name,
        namespace=draft.scope.namespace,
        parent=spelling,
        place=draft.tag.declaration.place,
        kind=FunctionKind.CONSTRUCTOR,
        parameters=(),
        result=VoidType(spelling="void"),
        implicit=True,
        may_block=implicit_member_may_block(record),
    )
    assignment = replace(
        constructor, name="operator=", kind=FunctionKind.METHOD, result=lvalue, written_result=f"{draft.name} &"
    )
    copy = (Parameter(name="other", type=copied, written=f"const {draft.name} &"),)
    move = (Parameter(name="other", type=moved, written=f"{draft.name} &&"),)

    members = []
    declares_default = any(member.kind == Kind.CONSTRUCTOR and member.is_default_constructor() for member in declared)
    if (can.create and not declares_default) or (is_abstract and not constructors):
        members.append(constructor)
    if can.copy and not declares_copy and not declares_move:
        members.append(replace(constructor, parameters=copy))
    elif can.move and moves_implicitly:
        members.append(replace(constructor, parameters=move))
    if can.copy_assign and not declares_assignment and not declares_move:
        members.append(replace(assignment, parameters=copy))
    elif can.move_assign and moves_implicitly:
        members.append(replace(assignment, parameters=move))
    return members
