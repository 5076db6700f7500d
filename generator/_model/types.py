"""Canonical C++ types."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto


@dataclass(frozen=True, kw_only=True)
class Type:
    """`spelling` has no top-level qualifier and compiles as a type-id at global scope.

    One type has one spelling, however the header wrote it, so the spelling is also its identity.
    """

    spelling: str
    const: bool = False


@dataclass(frozen=True, kw_only=True)
class VoidType(Type):
    pass


@dataclass(frozen=True, kw_only=True)
class NullType(Type):
    """`std::nullptr_t`."""


class ScalarKind(Enum):
    BOOL = auto()
    CHARACTER = auto()  # char, wchar_t and charN_t, but not signed or unsigned char
    INTEGER = auto()
    FLOATING = auto()


@dataclass(frozen=True, kw_only=True)
class ScalarType(Type):
    kind: ScalarKind
    size: int
    signed: bool


@dataclass(frozen=True, kw_only=True)
class EnumType(Type):
    underlying: ScalarType


@dataclass(frozen=True, kw_only=True)
class RecordType(Type):
    """A class, struct or union.

    An instance has its `template`'s qualified name, without inline namespaces (`std::basic_string`), and all
    its `arguments`: defaults included, packs flattened, non-type arguments as text (`"6"`).
    """

    template: str | None = None
    arguments: tuple[Type | str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class PointerType(Type):
    target: Type


@dataclass(frozen=True, kw_only=True)
class ReferenceType(Type):
    target: Type
    rvalue: bool = False


@dataclass(frozen=True, kw_only=True)
class ArrayType(Type):
    """Constness sits on the element."""

    element: Type
    length: int | None


@dataclass(frozen=True, kw_only=True)
class FunctionType(Type):
    result: Type
    parameters: tuple[Type, ...]
    variadic: bool = False
    noexcept: bool = False


@dataclass(frozen=True, kw_only=True)
class OtherType(Type):
    """A type with no Python form. `what` names its kind for the report: `va_list`, `a pointer to member`."""

    what: str


def referent(type: Type) -> Type:
    return type.target if isinstance(type, ReferenceType) else type
