"""The part of libclang's C interface that this stage calls.

`clang.cindex` only locates the library. Its own wrappers lack evaluation and overload sets, raise on text that
is not UTF-8, and spend several foreign calls on each property, which shows on a million cursors.
"""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable
from ctypes import POINTER, Structure, c_char_p, c_double, c_int, c_longlong, c_uint, c_ulong, c_ulonglong, c_void_p
from pathlib import Path
from typing import Any

from generator._parse.clang.installation import unusable


class CXString(Structure):
    _fields_ = (("data", c_void_p), ("flags", c_uint))


class CXCursor(Structure):
    _fields_ = (("kind", c_int), ("extra", c_int), ("node", c_void_p), ("detail", c_void_p), ("owner", c_void_p))


class CXType(Structure):
    _fields_ = (("kind", c_int), ("node", c_void_p), ("owner", c_void_p))


class CXLocation(Structure):
    _fields_ = (("manager", c_void_p), ("options", c_void_p), ("encoding", c_uint))


class CXRange(Structure):
    _fields_ = (("manager", c_void_p), ("options", c_void_p), ("begin", c_uint), ("end", c_uint))


class CXUnsavedFile(Structure):
    _fields_ = (("name", c_char_p), ("contents", c_char_p), ("length", c_ulong))


ChildVisitor = ctypes.CFUNCTYPE(c_int, CXCursor, CXCursor, ctypes.py_object)
MemberVisitor = ctypes.CFUNCTYPE(c_int, CXCursor, ctypes.py_object)
InclusionVisitor = ctypes.CFUNCTYPE(None, c_void_p, POINTER(CXLocation), c_uint, c_void_p)

_POSITION = (CXLocation, c_void_p, c_void_p, c_void_p, c_void_p)

# Each row is a result type, the argument types, and the functions that have this signature.
_SIGNATURES: tuple[tuple[Any, tuple[Any, ...], str], ...] = (
    (c_char_p, (CXString,), "getCString"),
    (None, (CXString,), "disposeString"),
    (c_void_p, (c_int, c_int), "createIndex"),
    (
        c_int,
        (c_void_p, c_char_p, c_void_p, c_int, c_void_p, c_uint, c_uint, c_void_p),
        "parseTranslationUnit2",
    ),
    (c_int, (c_void_p, c_char_p, c_uint), "saveTranslationUnit"),
    (None, (c_void_p,), "disposeIndex disposeTranslationUnit EvalResult_dispose PrintingPolicy_dispose"),
    (None, (c_void_p, InclusionVisitor, c_void_p), "getInclusions"),
    (CXCursor, (c_void_p,), "getTranslationUnitCursor"),
    (c_void_p, (c_void_p, c_char_p), "getFile"),
    (CXLocation, (c_void_p, c_void_p, c_uint), "getLocationForOffset"),
    (CXCursor, (c_void_p, CXLocation), "getCursor"),
    (c_void_p, (c_void_p,), "getDiagnosticSetFromTU getChildDiagnostics"),
    (c_void_p, (c_void_p, c_uint), "getDiagnosticInSet"),
    (c_int, (c_void_p,), "getNumDiagnosticsInSet getDiagnosticSeverity EvalResult_getKind EvalResult_isUnsignedInt"),
    (CXString, (c_void_p,), "getDiagnosticSpelling getFileName"),
    (CXLocation, (c_void_p,), "getDiagnosticLocation"),
    (c_void_p, (c_void_p, c_void_p, c_void_p), "getFileContents"),
    (c_longlong, (c_void_p,), "EvalResult_getAsLongLong"),
    (c_ulonglong, (c_void_p,), "EvalResult_getAsUnsigned"),
    (c_double, (c_void_p,), "EvalResult_getAsDouble"),
    (None, (c_void_p, c_int, c_uint), "PrintingPolicy_setProperty"),
    (None, _POSITION, "getExpansionLocation getSpellingLocation"),
    (CXLocation, (CXRange,), "getRangeStart getRangeEnd"),
    (c_uint, (CXCursor, ChildVisitor, ctypes.py_object), "visitChildren"),
    (c_uint, (CXType, MemberVisitor, ctypes.py_object), "Type_visitFields visitCXXBaseClasses visitCXXMethods"),
    (CXString, (CXCursor,), "getCursorSpelling getCursorDisplayName getCursorUSR"),
    (CXString, (CXCursor, c_void_p), "getCursorPrettyPrinted"),
    (c_void_p, (CXCursor,), "getCursorPrintingPolicy Cursor_Evaluate"),
    (CXLocation, (CXCursor,), "getCursorLocation"),
    (CXRange, (CXCursor,), "getCursorExtent Cursor_getCommentRange"),
    (CXType, (CXCursor,), "getCursorType getCursorResultType getTypedefDeclUnderlyingType getEnumDeclIntegerType"),
    (
        CXCursor,
        (CXCursor,),
        """getCursorSemanticParent getCursorReferenced getCursorDefinition getCanonicalCursor
        getSpecializedCursorTemplate Cursor_getVarDeclInitializer""",
    ),
    (CXCursor, (CXCursor, c_uint), "Cursor_getArgument getOverloadedDecl"),
    (CXType, (CXCursor, c_uint), "Cursor_getTemplateArgumentType"),
    (c_int, (CXCursor, c_uint), "Cursor_getTemplateArgumentKind"),
    (c_longlong, (CXCursor, c_uint), "Cursor_getTemplateArgumentValue"),
    (c_longlong, (CXCursor,), "getEnumConstantDeclValue Cursor_getOffsetOfField"),
    (c_longlong, (CXCursor, CXCursor), "getOffsetOfBase"),
    (c_ulonglong, (CXCursor,), "getEnumConstantDeclUnsignedValue"),
    (
        c_int,
        (CXCursor,),
        """Cursor_getNumArguments getNumOverloadedDecls getCXXAccessSpecifier getCursorLinkage getTemplateCursorKind
        getFieldDeclBitWidth isCursorDefinition isInvalidDeclaration isVirtualBase Cursor_hasAttrs Cursor_isAnonymous
        Cursor_isAnonymousRecordDecl Cursor_isInlineNamespace Cursor_isFunctionInlined Cursor_isDynamicCall
        EnumDecl_isScoped CXXField_isMutable CXXMethod_isConst CXXMethod_isDefaulted
        CXXMethod_isExplicit CXXMethod_isPureVirtual CXXMethod_isStatic CXXMethod_isVirtual
        CXXMethod_isCopyAssignmentOperator CXXMethod_isMoveAssignmentOperator CXXConstructor_isCopyConstructor
        CXXConstructor_isMoveConstructor CXXConstructor_isDefaultConstructor getCursorAvailability
        Cursor_hasVarDeclGlobalStorage getCursorBinaryOperatorKind getCursorUnaryOperatorKind""",
    ),
    (CXString, (c_int,), "getBinaryOperatorKindSpelling getUnaryOperatorKindSpelling"),
    (CXString, (CXType,), "getTypeSpelling"),
    (CXCursor, (CXType,), "getTypeDeclaration"),
    (
        CXType,
        (CXType,),
        "getCanonicalType getUnqualifiedType getPointeeType getResultType getArrayElementType Type_getClassType",
    ),
    (CXType, (CXType, c_uint), "getArgType Type_getTemplateArgumentAsType"),
    (c_longlong, (CXType,), "Type_getAlignOf Type_getSizeOf getArraySize"),
    (
        c_int,
        (CXType,),
        """isConstQualifiedType isVolatileQualifiedType isFunctionTypeVariadic getNumArgTypes
        Type_getNumTemplateArguments getExceptionSpecificationType Type_getCXXRefQualifier""",
    ),
)


class _Api:
    """libclang's functions, named without their `clang_` prefix."""

    def __init__(self, file: str) -> None:
        library = ctypes.CDLL(file)
        for result, arguments, names in _SIGNATURES:
            for name in names.split():
                function = library[f"clang_{name}"]
                function.restype, function.argtypes = result, arguments
                setattr(self, name, function)

    def __getattr__(self, name: str) -> Callable[..., Any]:
        raise AttributeError(f"clang_{name} has no declared signature")


try:
    from clang.cindex import Config, conf

    RESOURCE_FOLDER = Path(str(Config.resource_dir))
    api = _Api(conf.get_filename())
except (ImportError, AttributeError, OSError) as error:
    raise unusable(error) from None


def _take_bytes(string: CXString) -> bytes:
    data: bytes | None = api.getCString(string)
    api.disposeString(string)
    return data or b""


def take_text(string: CXString) -> str:
    """Decode and free a string that libclang returned."""
    return _take_bytes(string).decode(errors="replace")


def file_name(file: int) -> str:
    return os.fsdecode(_take_bytes(api.getFileName(file)))
