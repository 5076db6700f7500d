"""C++ expressions that call a function, so that the compiler picks and instantiates it."""

from __future__ import annotations

from collections.abc import Iterable

from generator._model.declarations import Function, FunctionKind
from generator._model.types import Type
from generator._parse.ask.probes import value_of
from generator._parse.scan.naming import without_class_key


def qualified_spelling(type_: Type) -> str:
    """`const` goes after the type, where it is right for pointers too."""
    if not type_.const:
        return type_.spelling
    return type_.spelling.replace("(*)", "(*const)", 1) if type_.spelling.endswith(")") else f"{type_.spelling} const"


def argument_list(types: Iterable[str]) -> str:
    return ", ".join(map(value_of, types))


def construction(record: str, arguments: str) -> str:
    """With `new`, the destructor need not be accessible."""
    return f"::new {record}({arguments})"


def method_call(record: str, name: str, arguments: str, *, const: bool = False, rvalue: bool = False) -> str:
    receiver = value_of(f"{'const ' * const}{record}{'&&' if rvalue else '&'}")
    return f"({receiver}.{name})({arguments})"


def call_of(function: Function) -> str:
    """A call with arguments of exactly the parameters' types."""
    arguments = argument_list(qualified_spelling(parameter.type) for parameter in function.parameters)
    name = f"{function.name} {function.template_arguments}".strip()
    if function.kind is FunctionKind.FRIEND:
        return f"{name}({arguments})"
    if function.parent is None:
        return f"({'::'.join(('', *function.namespace, name))})({arguments})"
    if function.kind is FunctionKind.CONSTRUCTOR:
        return construction(function.parent, arguments)
    return method_call(function.parent, name, arguments, const=function.const, rvalue=function.ref_qualifier == "&&")


def member_of(record: str, name: str) -> str:
    return f"{without_class_key(record)}::{name}"
