"""Nodes of clang's syntax tree. Each keeps its translation unit alive."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator

from generator._model.declarations import Access
from generator._parse.clang.kinds import ARRAYS, REFERENCES, ExceptionSpecification, Kind, TypeKind, Visit
from generator._parse.clang.libclang import ChildVisitor, CXCursor, CXRange, CXType, MemberVisitor, api, take_text
from generator._parse.clang.units import Position, Unit

_ACCESS = {2: Access.PROTECTED, 3: Access.PRIVATE}
_EXTERNAL_LINKAGE = 4
_UNAVAILABLE = 2
_DEPENDENT_SIZE = -3
_TERSE_OUTPUT, _CONSTANTS_AS_WRITTEN, _ANONYMOUS_TAG_LOCATIONS = 17, 23, 8


def _collect_child(child: CXCursor, _: CXCursor, found: list[CXCursor]) -> int:
    found.append(child)
    return Visit.NEXT


def _collect_descendant(child: CXCursor, _: CXCursor, found: list[CXCursor]) -> int:
    found.append(child)
    return Visit.ENTER


def _collect_member(member: CXCursor, found: list[CXCursor]) -> int:
    found.append(member)
    return Visit.NEXT


_CHILDREN, _DESCENDANTS = ChildVisitor(_collect_child), ChildVisitor(_collect_descendant)
_MEMBERS = MemberVisitor(_collect_member)


def _flag(query: Callable[[CXCursor], int]) -> Callable[[Cursor], bool]:
    return lambda cursor: bool(query(cursor.raw))


class Cursor:
    """A declaration, a reference to one, an expression or a statement."""

    __slots__ = ("kind", "raw", "unit")

    def __init__(self, raw: CXCursor, unit: Unit) -> None:
        self.raw = raw
        self.unit = unit
        self.kind: int = raw.kind

    @staticmethod
    def root(unit: Unit) -> Cursor:
        return Cursor(api.getTranslationUnitCursor(unit.handle), unit)

    @staticmethod
    def at(unit: Unit, position: Position) -> Cursor | None:
        file = api.getFile(unit.handle, os.fsencode(position.file))
        return _cursor(api.getCursor(unit.handle, api.getLocationForOffset(unit.handle, file, position.offset)), unit)

    is_definition = _flag(api.isCursorDefinition)
    is_invalid = _flag(api.isInvalidDeclaration)
    is_unnamed = _flag(api.Cursor_isAnonymous)
    is_anonymous_member = _flag(api.Cursor_isAnonymousRecordDecl)
    is_inline_namespace = _flag(api.Cursor_isInlineNamespace)
    is_inline_function = _flag(api.Cursor_isFunctionInlined)
    is_dynamic_call = _flag(api.Cursor_isDynamicCall)
    is_scoped_enum = _flag(api.EnumDecl_isScoped)
    is_virtual_base = _flag(api.isVirtualBase)
    is_mutable = _flag(api.CXXField_isMutable)
    is_const = _flag(api.CXXMethod_isConst)
    is_defaulted = _flag(api.CXXMethod_isDefaulted)
    is_explicit = _flag(api.CXXMethod_isExplicit)
    is_pure = _flag(api.CXXMethod_isPureVirtual)
    is_static = _flag(api.CXXMethod_isStatic)
    is_virtual = _flag(api.CXXMethod_isVirtual)
    is_copy_assignment = _flag(api.CXXMethod_isCopyAssignmentOperator)
    is_move_assignment = _flag(api.CXXMethod_isMoveAssignmentOperator)
    is_copy_constructor = _flag(api.CXXConstructor_isCopyConstructor)
    is_move_constructor = _flag(api.CXXConstructor_isMoveConstructor)
    is_default_constructor = _flag(api.CXXConstructor_isDefaultConstructor)
    has_attributes = _flag(api.Cursor_hasAttrs)

    def is_deleted(self) -> bool:
        return bool(api.getCursorAvailability(self.raw) == _UNAVAILABLE)

    def is_external(self) -> bool:
        return bool(api.getCursorLinkage(self.raw) == _EXTERNAL_LINKAGE)

    def is_static_variable(self) -> bool:
        """One that outlasts a call: in a namespace, or static in a class or a function."""
        return bool(api.Cursor_hasVarDeclGlobalStorage(self.raw) == 1)

    def is_final(self) -> bool:
        return self.has_attributes() and any(child.kind == Kind.FINAL for child in self.children())

    def is_expression(self) -> bool:
        return Kind.IMPLICIT_EXPRESSION <= self.kind <= Kind.LAST_EXPRESSION

    @property
    def identity(self) -> int:
        """Equal for all declarations of one entity within a unit."""
        return int(api.getCanonicalCursor(self.raw).node or 0)

    @property
    def name(self) -> str:
        return take_text(api.getCursorSpelling(self.raw))

    @property
    def display_name(self) -> str:
        return take_text(api.getCursorDisplayName(self.raw))

    @property
    def operator(self) -> str:
        """Of a built-in unary or binary expression. Empty for any other node."""
        if self.kind == Kind.UNARY:
            return take_text(api.getUnaryOperatorKindSpelling(api.getCursorUnaryOperatorKind(self.raw)))
        if self.kind in (Kind.BINARY, Kind.COMPOUND_ASSIGNMENT):
            return take_text(api.getBinaryOperatorKindSpelling(api.getCursorBinaryOperatorKind(self.raw)))
        return ""

    @property
    def symbol(self) -> str:
        """Clang's unified symbol resolution string, which is the same in every unit."""
        return take_text(api.getCursorUSR(self.raw))

    @property
    def access(self) -> Access:
        return _ACCESS.get(api.getCXXAccessSpecifier(self.raw), Access.PUBLIC)

    @property
    def templated_kind(self) -> int:
        return int(api.getTemplateCursorKind(self.raw))

    @property
    def position(self) -> Position:
        return self.unit.position(api.getCursorLocation(self.raw))

    @property
    def location_code(self) -> int:
        """Tells apart even two declarations that one macro expansion made. Comparable within a unit only."""
        return int(api.getCursorLocation(self.raw).encoding)

    @property
    def extent(self) -> tuple[Position, Position]:
        return self._ends(api.getCursorExtent(self.raw))

    @property
    def comment_extent(self) -> tuple[Position, Position]:
        return self._ends(api.Cursor_getCommentRange(self.raw))

    @property
    def source(self) -> bytes:
        start, end = self.extent
        return self.unit.contents(start.file)[start.offset : end.offset] if start.file == end.file else b""

    def printed(self) -> str:
        """The declaration as clang prints it: macros expanded, no body."""
        policy = api.getCursorPrintingPolicy(self.raw)
        for option, value in ((_TERSE_OUTPUT, 1), (_CONSTANTS_AS_WRITTEN, 1), (_ANONYMOUS_TAG_LOCATIONS, 0)):
            api.PrintingPolicy_setProperty(policy, option, value)
        text = take_text(api.getCursorPrettyPrinted(self.raw, policy))
        api.PrintingPolicy_dispose(policy)
        return text

    @property
    def type(self) -> ClangType:
        return ClangType(api.getCursorType(self.raw), self.unit)

    @property
    def result_type(self) -> ClangType:
        return ClangType(api.getCursorResultType(self.raw), self.unit)

    @property
    def aliased_type(self) -> ClangType:
        return ClangType(api.getTypedefDeclUnderlyingType(self.raw), self.unit)

    @property
    def enum_type(self) -> ClangType:
        return ClangType(api.getEnumDeclIntegerType(self.raw), self.unit)

    def enumerator_value(self, signed: bool) -> int:
        return int((api.getEnumConstantDeclValue if signed else api.getEnumConstantDeclUnsignedValue)(self.raw))

    @property
    def bit_width(self) -> int | None:
        width: int = api.getFieldDeclBitWidth(self.raw)
        return width if width >= 0 else None

    @property
    def bit_offset(self) -> int:
        return int(api.Cursor_getOffsetOfField(self.raw))

    def bit_offset_of(self, base: Cursor) -> int:
        return int(api.getOffsetOfBase(self.raw, base.raw))

    @property
    def parent(self) -> Cursor | None:
        return _cursor(api.getCursorSemanticParent(self.raw), self.unit)

    @property
    def referenced(self) -> Cursor | None:
        return _cursor(api.getCursorReferenced(self.raw), self.unit)

    @property
    def definition(self) -> Cursor | None:
        return _cursor(api.getCursorDefinition(self.raw), self.unit)

    @property
    def template(self) -> Cursor | None:
        """The template, or the member of one, that this declaration specialises or instantiates."""
        return _cursor(api.getSpecializedCursorTemplate(self.raw), self.unit)

    @property
    def initializer(self) -> Cursor | None:
        return _cursor(api.Cursor_getVarDeclInitializer(self.raw), self.unit)

    def ancestors(self) -> Iterator[Cursor]:
        """The enclosing scopes, innermost first, without the translation unit."""
        scope = self.parent
        while scope is not None and scope.kind != Kind.TRANSLATION_UNIT:
            yield scope
            scope = scope.parent

    def children(self) -> list[Cursor]:
        return self._visit(_CHILDREN)

    def descendants(self) -> list[Cursor]:
        """In pre-order."""
        return self._visit(_DESCENDANTS)

    def parameters(self) -> list[Cursor]:
        if self.kind == Kind.FUNCTION_TEMPLATE:
            found, count = (
                [each for each in self.children() if each.kind == Kind.PARAMETER],
                len(self.type.parameters()),
            )
            # A function type in the result has parameters too.
            before = sum(each.position.offset < self.position.offset for each in found) if len(found) > count else 0
            return found[min(before, len(found) - count) :][:count]
        count = api.Cursor_getNumArguments(self.raw)
        return [Cursor(api.Cursor_getArgument(self.raw, index), self.unit) for index in range(count)]

    def used_declarations(self) -> list[Cursor]:
        """What a using-declaration brings in."""
        overloads = api.getCursorReferenced(self.raw)
        count = api.getNumOverloadedDecls(overloads)
        found = (Cursor(api.getOverloadedDecl(overloads, index), self.unit) for index in range(count))
        return sorted(found, key=lambda cursor: cursor.position.offset)

    def template_argument(self, index: int) -> ClangType | int | None:
        """An instance's type or integer argument. Unlike `ClangType.template_arguments`, a pack counts as one."""
        raw = CXCursor.from_buffer_copy(self.raw)
        raw.kind = Kind.FUNCTION  # libclang answers for methods and unions too, but refuses their cursor kinds
        match api.Cursor_getTemplateArgumentKind(raw, index):
            case 1:  # a type
                return ClangType(api.Cursor_getTemplateArgumentType(raw, index), self.unit)
            case 4:  # an integer
                return int(api.Cursor_getTemplateArgumentValue(raw, index))
        return None

    def evaluate(self) -> int | float | None:
        """Fold an expression to a number, ignoring any side effects."""
        result = api.Cursor_Evaluate(self.raw)
        if not result:
            return None
        value: int | float | None = None
        match api.EvalResult_getKind(result):
            case 1:  # an integer
                unsigned = api.EvalResult_isUnsignedInt(result)
                value = (api.EvalResult_getAsUnsigned if unsigned else api.EvalResult_getAsLongLong)(result)
            case 2:  # a floating-point number
                value = api.EvalResult_getAsDouble(result)
        api.EvalResult_dispose(result)
        return value

    def _visit(self, visitor: object) -> list[Cursor]:
        found: list[CXCursor] = []
        api.visitChildren(self.raw, visitor, found)
        return [Cursor(raw, self.unit) for raw in found]

    def _ends(self, extent: CXRange) -> tuple[Position, Position]:
        return self.unit.position(api.getRangeStart(extent)), self.unit.position(api.getRangeEnd(extent))


def _cursor(raw: CXCursor, unit: Unit) -> Cursor | None:
    return None if Kind.FIRST_INVALID <= raw.kind <= Kind.LAST_INVALID else Cursor(raw, unit)


class ClangType:
    """A type as clang holds it: with its typedefs, unless it is `canonical`."""

    __slots__ = ("kind", "raw", "unit")

    def __init__(self, raw: CXType, unit: Unit) -> None:
        self.raw = raw
        self.unit = unit
        self.kind: int = raw.kind

    @property
    def identity(self) -> int:
        return int(self.raw.node or 0)

    @property
    def spelling(self) -> str:
        return take_text(api.getTypeSpelling(self.raw))

    @property
    def canonical(self) -> ClangType:
        return ClangType(api.getCanonicalType(self.raw), self.unit)

    @property
    def unqualified(self) -> ClangType:
        return ClangType(api.getUnqualifiedType(self.raw), self.unit)

    @property
    def pointee(self) -> ClangType:
        return ClangType(api.getPointeeType(self.raw), self.unit)

    @property
    def element(self) -> ClangType:
        return ClangType(api.getArrayElementType(self.raw), self.unit)

    @property
    def result(self) -> ClangType:
        return ClangType(api.getResultType(self.raw), self.unit)

    @property
    def member_class(self) -> ClangType:
        return ClangType(api.Type_getClassType(self.raw), self.unit)

    @property
    def without_reference(self) -> ClangType:
        canonical = self.canonical
        return canonical.pointee if canonical.kind in REFERENCES else canonical

    @property
    def without_extents(self) -> ClangType:
        canonical = self.canonical
        return canonical.element.without_extents if canonical.kind in ARRAYS else canonical

    @property
    def declaration(self) -> Cursor:
        """The definition, where the type is a class or an enum that has one."""
        cursor = Cursor(api.getTypeDeclaration(self.raw), self.unit)
        return cursor.definition or cursor if self.kind in (TypeKind.RECORD, TypeKind.ENUM) else cursor

    @property
    def size(self) -> int:
        """Negative when the type is incomplete or dependent."""
        return int(api.Type_getSizeOf(self.raw))

    @property
    def alignment(self) -> int:
        return int(api.Type_getAlignOf(self.raw))

    @property
    def length(self) -> int | None:
        return int(api.getArraySize(self.raw)) if self.kind == TypeKind.ARRAY else None

    @property
    def ref_qualifier(self) -> str:
        return "&" * int(api.Type_getCXXRefQualifier(self.raw))

    @property
    def exception_specification(self) -> int:
        return int(api.getExceptionSpecificationType(self.raw))

    def is_noexcept(self) -> bool:
        return self.exception_specification in (ExceptionSpecification.NOEXCEPT, ExceptionSpecification.THROWS_NOTHING)

    def is_const(self) -> bool:
        return bool(api.isConstQualifiedType(self.raw))

    def is_volatile(self) -> bool:
        return bool(api.isVolatileQualifiedType(self.raw))

    def is_variadic(self) -> bool:
        return bool(api.isFunctionTypeVariadic(self.raw))

    def is_dependent(self) -> bool:
        return self.kind == TypeKind.OVERLOAD_SET or self.size == _DEPENDENT_SIZE

    def parameters(self) -> list[ClangType]:
        return [ClangType(api.getArgType(self.raw, index), self.unit) for index in range(api.getNumArgTypes(self.raw))]

    def template_arguments(self) -> list[ClangType]:
        """With packs flattened. An argument that is not a type has the kind `INVALID`."""
        count = api.Type_getNumTemplateArguments(self.raw)
        return [ClangType(api.Type_getTemplateArgumentAsType(self.raw, index), self.unit) for index in range(count)]

    def fields(self) -> list[Cursor]:
        return self._members(api.Type_visitFields)

    def bases(self) -> list[Cursor]:
        return self._members(api.visitCXXBaseClasses)

    def methods(self) -> list[Cursor]:
        """Also for a template instance, whose cursor has no children. Includes implicit ones, once they are used."""
        return self._members(api.visitCXXMethods)

    def _members(self, visit: Callable[..., int]) -> list[Cursor]:
        found: list[CXCursor] = []
        visit(self.raw, _MEMBERS, found)
        return [Cursor(raw, self.unit) for raw in found]
