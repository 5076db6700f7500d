"""Clang's types as model types, each with the one spelling that compiles at global scope."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from generator._model.declarations import Access, Declaration, Enumeration, Enumerator
from generator._model.types import (
    ArrayType,
    EnumType,
    FunctionType,
    NullType,
    OtherType,
    PointerType,
    RecordType,
    ReferenceType,
    ScalarKind,
    ScalarType,
    Type,
    VoidType,
)
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import ARRAYS, CLASS_PATTERNS, INDIRECTIONS, RECORDS, REFERENCES, Kind, TypeKind
from generator._parse.clang.text import split_brackets, split_list, without_paths
from generator._parse.scan.comments import comment_of
from generator._parse.scan.index import Index, is_reserved, namespace_of
from generator._parse.scan.naming import (
    LookUp,
    PublicNames,
    TagName,
    enclosing_record,
    is_local,
    name_tag,
    without_class_key,
)
from generator._parse.scan.sources import Sources

_CHARACTERS = {"char", "wchar_t", "char8_t", "char16_t", "char32_t"}
_VA_LIST = OtherType(spelling="__builtin_va_list", what="va_list")
_UNNAMEABLE = "a local or unnamed type"
_OTHER_KINDS: dict[int, str] = {
    TypeKind.MEMBER_POINTER: "a pointer to member",
    TypeKind.COMPLEX: "a C complex number",
    TypeKind.VECTOR: "a SIMD vector",
    TypeKind.AUTO: "a type that cannot be deduced",
    TypeKind.INT128: "a 128-bit integer",
    TypeKind.UNSIGNED_INT128: "a 128-bit integer",
}


@dataclass(frozen=True)
class Tag:
    """What is known of a record or an enum as soon as any signature mentions it.

    `instantiated` holds for a template's instances and for what is nested in them; `nameable` fails for a private
    or protected nested type, and for whatever mentions one. A `guest` is from one of the preset's foreign headers.
    """

    declaration: Declaration
    own: bool
    guest: bool
    instantiated: bool
    nameable: bool
    defined: bool


class TypeReader:
    def __init__(self, sources: Sources, index: Index, look_up: LookUp) -> None:
        self._public_names = PublicNames(look_up)
        # For a type that is not nameable, the classes whose private members it mentions.
        self._hiders: dict[str, list[Type]] = {}
        self._sources = sources
        self._index = index
        self.tags: dict[str, Tag] = {}
        self.enumerations: dict[str, Enumeration] = {}
        # A scoped enum in a template instance is empty until an enumerator is named. This holds one such name.
        self.dormant_enumerators: dict[str, str] = {}

    def read(self, type_: ClangType) -> Type:
        key = (self, type_.identity)
        found: Type | None = type_.unit.memo.get(key)
        if found is None:
            canonical = type_.canonical
            if canonical.kind in ARRAYS:
                found = self._read_array(canonical, canonical.is_const())
            elif canonical.is_const() or canonical.is_volatile():
                found = replace(self.read(canonical.unqualified), const=canonical.is_const())
            else:
                found = self._read(canonical)
            type_.unit.memo[key] = found
        return found

    def spell(self, type_: ClangType, declarator: str = "") -> str:
        """The type with its qualifiers, wrapped around an abstract declarator such as `*`."""
        type_ = type_.canonical
        qualifiers = " ".join(["const"] * type_.is_const() + ["volatile"] * type_.is_volatile())
        return self._spell(type_, qualifiers, declarator)

    def _spell(self, type_: ClangType, qualifiers: str, declarator: str) -> str:
        if _is_va_list(type_):
            return f"{_VA_LIST.spelling} {declarator}".strip()
        if type_.kind in INDIRECTIONS or type_.kind == TypeKind.MEMBER_POINTER:
            inner = self._sigil(type_) + f"{qualifiers} {declarator}".strip()
            needs_parentheses = type_.pointee.kind in (*ARRAYS, TypeKind.FUNCTION)
            return self.spell(type_.pointee, f"({inner})" if needs_parentheses else inner)
        if type_.kind in ARRAYS:
            extent = "" if type_.length is None else type_.length
            return self._spell(type_.element.canonical, qualifiers, f"{declarator}[{extent}]")
        if type_.kind == TypeKind.FUNCTION:
            parameters = [*map(self.spell, type_.parameters()), *["..."] * type_.is_variadic()]
            # Only the printed type shows the qualifiers of a member function.
            is_const = re.search(r"\) const( &&?)?( noexcept)?$", type_.spelling) is not None
            suffixes = ["const"] * is_const + [type_.ref_qualifier] + ["noexcept"] * type_.is_noexcept()
            signature = " ".join([f"{declarator}({', '.join(parameters)})", *filter(None, suffixes)])
            return self.spell(type_.result, signature)
        name = f"{qualifiers} {self.read(type_).spelling}".strip()
        return name + declarator if declarator[:1] in ("", "[") else f"{name} {declarator}"

    def _sigil(self, type_: ClangType) -> str:
        if type_.kind == TypeKind.MEMBER_POINTER:
            return f"{without_class_key(self.read(type_.member_class).spelling)}::*"
        return "*" if type_.kind == TypeKind.POINTER else "&" if type_.kind == TypeKind.LVALUE_REFERENCE else "&&"

    def _read(self, type_: ClangType) -> Type:
        kind = type_.kind
        if _is_va_list(type_):
            return _VA_LIST
        if kind in (TypeKind.RECORD, TypeKind.ENUM):
            return self._read_tag(type_)
        if kind == TypeKind.POINTER:
            return PointerType(spelling=self.spell(type_), target=self.read(type_.pointee))
        if kind in REFERENCES:
            rvalue = kind == TypeKind.RVALUE_REFERENCE
            return ReferenceType(spelling=self.spell(type_), target=self.read(type_.pointee), rvalue=rvalue)
        if kind == TypeKind.FUNCTION:
            return FunctionType(
                spelling=self.spell(type_),
                result=self.read(type_.result),
                parameters=tuple(map(self.read, type_.parameters())),
                variadic=type_.is_variadic(),
                noexcept=type_.is_noexcept(),
            )
        if kind == TypeKind.MEMBER_POINTER:
            return OtherType(spelling=self.spell(type_), what=_OTHER_KINDS[kind])
        return read_builtin(type_)

    def _read_array(self, array: ClangType, const: bool) -> Type:
        """Clang keeps the elements' `const` on the outermost array."""
        if _is_va_list(array):
            return _VA_LIST
        inner = array.element
        element = self._read_array(inner, const) if inner.kind in ARRAYS else replace(self.read(inner), const=const)
        return ArrayType(spelling=self._spell(array, "const" * const, ""), element=element, length=array.length)

    def _read_tag(self, type_: ClangType) -> Type:
        cursor = type_.declaration
        record = enclosing_record(cursor)
        parent = self.read(record.type) if record else None
        arguments, written = self._template_arguments(type_)
        unnameable = any(isinstance(part, OtherType) and part.what == _UNNAMEABLE for part in (parent, *arguments))
        scope = without_class_key(parent.spelling) if parent else "::".join(namespace_of(cursor))
        name = None if unnameable or is_local(cursor) else name_tag(cursor, scope, written, self._index)
        if name is None:
            return OtherType(spelling=without_paths(type_.spelling), what=_UNNAMEABLE)
        if name.spelling not in self.tags:
            self.tags[name.spelling] = self._describe_tag(cursor, name, parent, arguments)
        if not self.tags[name.spelling].nameable and (public := self._by_public_name(cursor, name, parent, arguments)):
            return public
        if type_.kind == TypeKind.ENUM:
            return self._read_enum(cursor, name.spelling)
        template = None if written is None else "::".join(filter(None, (scope, name.name)))
        return RecordType(spelling=name.spelling, template=template, arguments=arguments)

    def _by_public_name(
        self, cursor: Cursor, name: TagName, parent: Type | None, arguments: tuple[Type | str, ...]
    ) -> Type | None:
        parts = (getattr(each, "target", each) for each in (parent, *arguments))
        hiders = [owner for each in parts for owner in self._hiders.get(getattr(each, "spelling", ""), ())]
        self._hiders[name.spelling] = list(dict.fromkeys(hiders))
        if parent and not hiders and self._is_nameable(parent):
            self._hiders[name.spelling] = [parent]
            self._public_names.note_private(cursor, parent.spelling)
        for owner in hiders if cursor.kind in RECORDS and not is_reserved(namespace_of(cursor)) else ():
            if public := self._public_names.find(cursor, owner.spelling):
                self.tags.setdefault(public.spelling, self._describe_tag(cursor, public, owner, ()))
                return RecordType(spelling=public.spelling, arguments=())
        return None

    def _template_arguments(self, type_: ClangType) -> tuple[tuple[Type | str, ...], str | None]:
        """All of an instance's arguments, and the text of those that differ from their defaults."""
        cursor = type_.declaration
        if (
            type_.kind != TypeKind.RECORD
            or (template := cursor.template) is None
            or template.kind not in CLASS_PATTERNS
        ):
            return (), None
        printed = split_list(split_brackets(cursor.display_name, "<")[1] or "")
        arguments: list[Type | str] = []
        texts = []
        for index, argument in enumerate(type_.template_arguments()):
            if argument.kind != TypeKind.INVALID:
                arguments.append(self.read(argument))
                texts.append(self.spell(argument))
            else:
                texts.append(_value_text(printed[index] if index < len(printed) else _default_value(cursor, index)))
                arguments.append(texts[-1])
        return tuple(arguments), ", ".join(texts[: len(printed)])

    def _describe_tag(
        self, cursor: Cursor, name: TagName, parent: Type | None, arguments: tuple[Type | str, ...]
    ) -> Tag:
        template = cursor.template if cursor.kind in RECORDS else None
        definition = cursor.definition or (template and template.definition)
        outer = self.tags[parent.spelling] if parent else None
        shown = definition or cursor
        return Tag(
            declaration=Declaration(
                name=name.name,
                namespace=namespace_of(cursor),
                parent=parent.spelling if parent else None,
                place=self._sources.place(shown),
                comment=comment_of(shown),
            ),
            own=self._sources.is_own(shown.position.file),
            guest=self._sources.is_guest(shown.position.file),
            instantiated=template is not None or (outer is not None and outer.instantiated),
            nameable=name.access is Access.PUBLIC and all(map(self._is_nameable, (parent, *arguments))),
            defined=definition is not None,
        )

    def _is_nameable(self, type_: Type | str | None) -> bool:
        while isinstance(type_, PointerType | ReferenceType):
            type_ = type_.target
        return not isinstance(type_, RecordType | EnumType) or self.tags[type_.spelling].nameable

    def _read_enum(self, cursor: Cursor, spelling: str) -> Type:
        underlying = self.read(cursor.enum_type)
        if not isinstance(underlying, ScalarType):
            return OtherType(spelling=spelling, what="an enum wider than 64 bits")
        type_ = EnumType(spelling=spelling, underlying=underlying)
        if spelling in self.enumerations and spelling not in self.dormant_enumerators:
            return type_
        enumerators = tuple(
            Enumerator(child.name, child.enumerator_value(underlying.signed), comment_of(child))
            for child in (cursor.definition or cursor).children()
            if child.kind == Kind.ENUMERATOR
        )
        self.enumerations[spelling] = Enumeration(
            **vars(self.tags[spelling].declaration), type=type_, scoped=cursor.is_scoped_enum(), enumerators=enumerators
        )
        self.dormant_enumerators.pop(spelling, None)
        if not enumerators and (name := _enumerator_in_pattern(cursor)):
            self.dormant_enumerators[spelling] = name
        return type_


def _enumerator_in_pattern(enum: Cursor) -> str | None:
    owner = enum.parent
    pattern = owner and owner.template and owner.template.definition
    for member in pattern.children() if pattern else ():
        if member.kind == Kind.ENUM and member.name == enum.name:
            enumerators = (member.definition or member).children()
            return next((child.name for child in enumerators if child.kind == Kind.ENUMERATOR), None)
    return None


def read_builtin(type_: ClangType) -> Type:
    kind, spelling = type_.kind, without_paths(type_.spelling)
    if kind == TypeKind.VOID:
        return VoidType(spelling="void")
    if kind == TypeKind.NULLPTR:
        return NullType(spelling="decltype(nullptr)")
    if kind in _OTHER_KINDS or not (TypeKind.BOOL <= kind <= TypeKind.LONG_DOUBLE or spelling in _CHARACTERS):
        return OtherType(spelling=spelling, what=_OTHER_KINDS.get(kind, "a compiler-specific type"))
    if kind == TypeKind.BOOL:
        scalar = ScalarKind.BOOL
    elif spelling in _CHARACTERS:
        scalar = ScalarKind.CHARACTER
    else:
        scalar = ScalarKind.FLOATING if kind >= TypeKind.FLOAT else ScalarKind.INTEGER
    return ScalarType(spelling=spelling, kind=scalar, size=type_.size, signed=kind >= TypeKind.SIGNED_PLAIN_CHAR)


def _is_va_list(type_: ClangType) -> bool:
    if type_.kind in (TypeKind.POINTER, TypeKind.ARRAY):
        type_ = type_.pointee if type_.kind == TypeKind.POINTER else type_.element
    return type_.kind == TypeKind.RECORD and type_.declaration.name in ("__va_list_tag", "__va_list")


def _default_value(instance: Cursor, index: int) -> str:
    """A non-type argument that clang leaves out of the instance's name."""
    value = instance.template_argument(index)
    if not isinstance(value, int):
        return ""
    template = instance.template
    while template is not None and template.kind == Kind.PARTIAL_SPECIALIZATION:
        template = template.template
    parameters = template.children() if template else []
    is_bool = index < len(parameters) and parameters[index].type.canonical.kind == TypeKind.BOOL
    return str(bool(value)).lower() if is_bool else str(value)


def _value_text(printed: str) -> str:
    if printed.isdecimal() and int(printed) >= 2**63:
        return f"{printed}ULL"
    return printed.replace("(anonymous namespace)::", "")
