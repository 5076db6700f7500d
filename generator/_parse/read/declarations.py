"""Single functions, variables and aliases, from their cursors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypedDict

from generator._model.declarations import (
    Alias,
    Declaration,
    Function,
    FunctionKind,
    Parameter,
    Place,
    Unread,
    UnreadKind,
    Variable,
)
from generator._model.types import ArrayType, RecordType, Type, referent
from generator._parse.analysis.blocking import blocks_only_in, dispatches, is_brief, long_from, may_block
from generator._parse.analysis.flows import flows_of
from generator._parse.analysis.holding import pointer_offsets
from generator._parse.analysis.reshaping import reshapes
from generator._parse.ask.calls import call_of
from generator._parse.ask.patterns import function_pattern
from generator._parse.ask.probes import Prober, ask, type_probe
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import ALIASES, TAGS, Kind, TypeKind
from generator._parse.clang.text import without_paths
from generator._parse.read.defaults import read_default
from generator._parse.read.stand_ins import as_gathered, as_lambda
from generator._parse.scan.comments import comment_of
from generator._parse.scan.constants import constant_of
from generator._parse.scan.index import Index, namespace_of
from generator._parse.scan.sources import Sources
from generator._parse.scan.types import TypeReader

# Variable templates are the only named declarations that libclang leaves unexposed.
TEMPLATE_KINDS: dict[int, UnreadKind] = {
    Kind.CLASS_TEMPLATE: UnreadKind.CLASS_TEMPLATE,
    Kind.ALIAS_TEMPLATE: UnreadKind.CLASS_TEMPLATE,
    Kind.FUNCTION_TEMPLATE: UnreadKind.FUNCTION_TEMPLATE,
    Kind.UNEXPOSED_DECLARATION: UnreadKind.VARIABLE_TEMPLATE,
}
_BITS_PER_BYTE = 8


@dataclass(frozen=True)
class Scope:
    """Where a declaration appears in the model, which a using-declaration makes differ from where it was written."""

    namespace: tuple[str, ...]
    parent: str | None = None


class Heading(TypedDict):
    """The fields that every declaration has."""

    name: str
    namespace: tuple[str, ...]
    parent: str | None
    place: Place
    comment: str


def as_unread(declaration: Declaration, kind: UnreadKind, detail: str = "") -> Unread:
    return Unread(
        name=declaration.name,
        namespace=declaration.namespace,
        parent=declaration.parent,
        place=declaration.place,
        kind=kind,
        detail=without_paths(detail),
    )


def member_name(cursor: Cursor) -> str:
    """A constructor is named as its class, without the template arguments that clang adds."""
    is_constructor = Kind.CONSTRUCTOR in (cursor.kind, cursor.templated_kind)
    return cursor.name.partition("<")[0] if is_constructor else cursor.name


class DeclarationReader:
    def __init__(self, sources: Sources, index: Index, prober: Prober) -> None:
        self.sources = sources
        self.index = index
        self._prober = prober
        self.types = TypeReader(sources, index, self._look_up)

    def _look_up(self, texts: Sequence[str]) -> list[ClangType | None]:
        return [each.type for each in self._prober.run(ask(type_probe(text)) for text in texts)]

    def heading(self, scope: Scope, cursor: Cursor, *redeclarations: Cursor) -> Heading:
        return Heading(
            name=member_name(cursor),
            namespace=scope.namespace,
            parent=scope.parent,
            place=self.sources.place(cursor),
            comment=comment_of(cursor, *redeclarations),
        )

    def unread(self, scope: Scope, cursor: Cursor, kind: UnreadKind, detail: str = "") -> Unread:
        return Unread(**self.heading(scope, cursor), kind=kind, detail=without_paths(detail))

    def template(self, scope: Scope, cursor: Cursor) -> Unread:
        signature = cursor.display_name if cursor.kind == Kind.FUNCTION_TEMPLATE else ""
        return self.unread(scope, cursor, TEMPLATE_KINDS[cursor.kind], signature)

    def alias(self, scope: Scope, cursor: Cursor, target: ClangType) -> Alias:
        return Alias(**self.heading(scope, cursor), target=self.types.read(target))

    def function(self, scope: Scope, cursor: Cursor, *redeclarations: Cursor) -> Function:
        declarations = [cursor, *redeclarations]
        if cursor.kind != Kind.FUNCTION and not cursor.is_definition() and (definition := cursor.definition):
            declarations.append(definition)
        signature = declarations[-1].type.canonical  # only the definition knows what `auto` stands for
        heading = self.heading(scope, *declarations)
        if cursor.kind == Kind.CONVERSION:
            heading["name"] = f"operator {self.types.spell(signature.result)}"
        kind = _function_kind(cursor, scope)
        function = Function(
            **heading,
            kind=kind,
            parameters=self._parameters(declarations, signature),
            result=self.types.read(signature.result),
            written_result="" if kind is FunctionKind.CONSTRUCTOR else _written(cursor.result_type),
            access=cursor.access,
            const=cursor.is_const(),
            ref_qualifier=signature.ref_qualifier,
            noexcept=signature.is_noexcept() or cursor.type.is_noexcept(),
            virtual=cursor.is_virtual(),
            pure=cursor.is_pure(),
            final=cursor.is_virtual() and cursor.is_final(),
            explicit=cursor.is_explicit(),
            deleted=cursor.is_deleted(),
            defaulted=cursor.is_defaulted(),
            variadic=signature.is_variadic(),
            extern_c=kind is FunctionKind.FREE and "#" not in cursor.symbol,  # C symbols do not encode parameters
            may_block=may_block(cursor),
            long_from=long_from(cursor),
            blocks_only_in=blocks_only_in(cursor),
            dispatches=dispatches(cursor),
            brief=is_brief(cursor),
            flows=flows_of(cursor),
            in_sight=cursor.definition is not None,
            reshapes=reshapes(cursor),
        )
        if function.virtual or function.deleted or signature.result.kind != TypeKind.RECORD:
            return function
        result = as_lambda(signature.result, self.types)
        result = result or as_gathered(cursor, signature.result, call_of(function), self.types, self._look_up)
        return replace(function, result=replace(result, const=False)) if result else function

    def _parameters(self, declarations: Sequence[Cursor], signature: ClangType) -> tuple[Parameter, ...]:
        function = declarations[0]
        lists = [declaration.parameters() for declaration in declarations]
        pattern = function_pattern(function)
        in_pattern = pattern.parameters() if pattern is not function else []
        parameters = []
        for position, clang_type in enumerate(signature.parameters()):
            versions = [cursors[position] for cursors in lists]
            name = next(filter(None, (version.name for version in versions)), "")
            type_ = self.types.read(clang_type)
            # An instance's default arguments stay in the template until a call needs them.
            if len(in_pattern) == len(lists[0]):
                originals = [in_pattern[position]]
            else:
                originals = [parameter for parameter in in_pattern if name and parameter.name == name]
            defaults = (read_default(version, type_, function, self.types) for version in (*originals, *versions))
            declared = versions[0].type
            parameters.append(
                Parameter(
                    name=name,
                    type=type_,
                    written=_written(declared),
                    default=next(filter(None, defaults), None),
                    extent=_extent(declared, type_, self.types),
                    inner_names=_inner_names(versions[0]) if "(" in type_.spelling else (),
                    aliases=tuple(_aliases(declared)) if isinstance(referent(type_), RecordType) else (),
                )
            )
        return _with_distinct_names(parameters)

    def variable(self, scope: Scope, cursor: Cursor, *redeclarations: Cursor) -> Variable:
        definition = cursor.definition or cursor
        type_ = as_lambda(definition.type, self.types) or self.types.read(definition.type)
        initializer = definition.initializer or cursor.initializer
        is_constant = _is_const(type_) and not definition.type.canonical.is_volatile()
        return Variable(
            **self.heading(scope, cursor, *redeclarations),
            type=type_,
            written=_written(cursor.type),
            constant=constant_of(initializer, type_) if initializer and is_constant else None,
        )

    def field(self, scope: Scope, cursor: Cursor, outer_bit_offset: int) -> Variable:
        bits = cursor.bit_width
        return Variable(
            **self.heading(scope, cursor),
            type=self.types.read(cursor.type),
            written=_written(cursor.type),
            static=False,
            mutable=cursor.is_mutable(),
            bits=bits,
            offset=(outer_bit_offset + cursor.bit_offset) // _BITS_PER_BYTE if bits is None else None,
            pointer_offsets=pointer_offsets(cursor.type),
        )


def _function_kind(cursor: Cursor, scope: Scope) -> FunctionKind:
    if cursor.kind == Kind.FUNCTION:
        return FunctionKind.FRIEND if scope.parent else FunctionKind.FREE
    if cursor.kind == Kind.CONSTRUCTOR:
        return FunctionKind.CONSTRUCTOR
    return FunctionKind.STATIC if cursor.is_static() else FunctionKind.METHOD


def _written(type_: ClangType) -> str:
    return without_paths(type_.spelling)


def _extent(declared: ClangType, decayed: Type, types: TypeReader) -> int | None:
    array = types.read(declared) if declared.canonical.length is not None else decayed
    return array.length if isinstance(array, ArrayType) else None


def _inner_names(declaration: Cursor) -> tuple[str, ...]:
    """The parameters' names in a function type that is written here, or in a typedef that is named here."""
    children = declaration.children()
    if names := tuple(child.name for child in children if child.kind == Kind.PARAMETER):
        return names
    named = (child.referenced for child in children if child.kind == Kind.TYPE_REFERENCE)
    return next(filter(None, (_inner_names(each) for each in named if each and each.kind in ALIASES)), ())


def _aliases(type_: ClangType) -> Iterator[str]:
    while (alias := type_.declaration).kind in ALIASES or (alias := type_.pointee.declaration).kind in ALIASES:
        if alias.parent is None or alias.parent.kind not in TAGS:
            yield "::".join((*namespace_of(alias), alias.name))
        type_ = alias.aliased_type


def _is_const(type_: Type) -> bool:
    return _is_const(type_.element) if isinstance(type_, ArrayType) else type_.const


def _with_distinct_names(parameters: list[Parameter]) -> tuple[Parameter, ...]:
    """The parameters that a pack expands to all have its name; only the first keeps it."""
    names = [parameter.name for parameter in parameters]
    return tuple(
        parameter if not parameter.name or names.index(parameter.name) == position else replace(parameter, name="")
        for position, parameter in enumerate(parameters)
    )
