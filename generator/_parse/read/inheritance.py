"""What using-declarations bring into a class from its bases."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from generator._model.declarations import Access, Alias, Declaration, Function, FunctionKind
from generator._model.flows import Flow
from generator._model.types import ReferenceType
from generator._parse.read.raw_records import Import, RawRecord
from generator._parse.scan.types import Tag

_Member = TypeVar("_Member", bound=Declaration)


def resolve_imports(draft: RawRecord, drafts: Mapping[str, RawRecord], tags: Mapping[str, Tag]) -> None:
    """Move each imported member into the draft. All of its bases must have been read."""
    imports, draft.imports = draft.imports, []
    for base in draft.bases:
        resolve_imports(drafts[base.type.spelling], drafts, tags)
    for using in imports:
        if using.constructors:
            _inherit_constructors(draft, using, drafts)
            continue
        ancestors = list(_ancestors(draft, drafts))
        named = [ancestor for ancestor in ancestors if _is_source(ancestor, using)]
        searched = [found for source in named for found in (source, *_ancestors(source, drafts))] + ancestors
        owner = next((ancestor for ancestor in searched if using.name in ancestor.member_names), None)
        if owner is not None:
            _import_member(draft, using, owner, tags)


def _ancestors(draft: RawRecord, drafts: Mapping[str, RawRecord]) -> Iterator[RawRecord]:
    for base in draft.bases:
        yield drafts[base.type.spelling]
        yield from _ancestors(drafts[base.type.spelling], drafts)


def _is_source(base: RawRecord, using: Import) -> bool:
    return using.source in (base.type.spelling, base.name)


def _moved(member: _Member, draft: RawRecord) -> _Member:
    return replace(member, namespace=draft.scope.namespace, parent=draft.scope.parent)


def _without_offsets(function: Function) -> tuple[Flow, ...] | None:
    """They count from the start of the base."""
    return function.flows and tuple(replace(each, offsets=()) for each in function.flows)


def _inherit_constructors(draft: RawRecord, using: Import, drafts: Mapping[str, RawRecord]) -> None:
    bases = [drafts[base.type.spelling] for base in draft.bases]
    for base in [base for base in bases if _is_source(base, using)] or bases[:1]:
        draft.add_functions(
            [
                # The derived class's own fields are constructed too.
                replace(_moved(function, draft), name=draft.name, may_block=True, instance=None)
                for function in base.functions
                if function.kind is FunctionKind.CONSTRUCTOR and not _copies_or_moves(function)
            ]
        )
        draft.unread += [
            replace(_moved(item, draft), name=draft.name) for item in base.unread if item.name == base.name
        ]
        constructors = (each for each in base.templates if each.function_kind is FunctionKind.CONSTRUCTOR)
        draft.templates += [replace(_moved(each, draft), name=draft.name) for each in constructors]


def _copies_or_moves(constructor: Function) -> bool:
    if not constructor.parameters or any(parameter.default is None for parameter in constructor.parameters[1:]):
        return False
    first = constructor.parameters[0].type
    return isinstance(first, ReferenceType) and first.target.spelling == constructor.parent


def _import_member(draft: RawRecord, using: Import, owner: RawRecord, tags: Mapping[str, Tag]) -> None:
    draft.add_functions(
        [
            replace(_moved(function, draft), access=using.access, instance=None, flows=_without_offsets(function))
            for function in owner.functions
            if function.name == using.name and function.kind is not FunctionKind.FRIEND and not function.implicit
        ]
    )
    variables = [
        replace(_moved(variable, draft), offset=None)
        for variable in (*owner.variables, *owner.protected_variables)
        if variable.name == using.name
    ]
    if using.access is not Access.PUBLIC:
        draft.protected_variables += variables
        return
    draft.variables += variables
    draft.unread += [_moved(item, draft) for item in owner.unread if item.name == using.name]
    draft.templates += [_moved(each, draft) for each in owner.templates if each.name == using.name]
    draft.aliases += [_moved(alias, draft) for alias in owner.aliases if alias.name == using.name]
    for nested in owner.nested:
        declaration = tags[nested.spelling].declaration
        if declaration.name == using.name:
            draft.aliases.append(_moved(Alias(**vars(declaration), target=nested), draft))
