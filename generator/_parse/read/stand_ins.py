"""Types for what has no class of its own in Python: lambdas, range views and pairs of iterators."""

from __future__ import annotations

from generator._model.types import FunctionType, OtherType, RecordType, Type
from generator._parse.ask.probes import value_of
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import Kind, TypeKind
from generator._parse.scan.index import is_reserved, namespace_of
from generator._parse.scan.naming import LookUp
from generator._parse.scan.types import TypeReader

STAND_INS = _LAMBDA, _GATHERED = "cxxmirror::Lambda", "cxxmirror::Gathered"
# The standard algorithms that return two iterators with no range between them.
_TWO_PLACES = ("minmax_element", "mismatch", "partition_copy", "uninitialized_move_n")


def as_lambda(type_: ClangType, types: TypeReader) -> Type | None:
    """A generic one has no single signature."""
    type_ = type_.canonical
    if (
        type_.kind != TypeKind.RECORD
        or "(lambda" not in type_.declaration.name
        or not isinstance(types.read(type_), OtherType)
    ):
        return None
    for method in (each for each in type_.unqualified.methods() if each.name == "operator()"):
        call = method.type.canonical
        spelling = f"{types.spell(call.result)} ({', '.join(map(types.spell, call.parameters()))})"
        signature = FunctionType(
            spelling=spelling, result=types.read(call.result), parameters=tuple(map(types.read, call.parameters()))
        )
        return RecordType(spelling=f"{_LAMBDA}<{spelling}>", template=_LAMBDA, arguments=(signature,), const=True)
    return None


def as_gathered(function: Cursor, result: ClangType, call: str, types: TypeReader, look_up: LookUp) -> Type | None:
    """The list that a view, or a pair of the standard library's iterators, is read into. An endless view has none."""
    result = result.canonical
    namespace = namespace_of(result.declaration) if result.kind == TypeKind.RECORD else ()
    if namespace[:2] == ("std", "ranges"):
        is_endless = f"std::is_same_v<std::ranges::sentinel_t<decltype({call})>, std::unreachable_sentinel_t>"
        probe = f"std::enable_if_t<!{is_endless}, std::ranges::range_value_t<decltype({call})>>"
    elif namespace == ("std",) and result.declaration.name == "pair" and _are_standard_twins(result):
        if _finds_two_places(function, set()):
            return None
        iterator = f"decltype({value_of(f'decltype({call})')}.first)"
        probe = f"std::iterator_traits<{iterator}>::value_type"
    else:
        return None
    (element,) = look_up([probe])
    if element is None:
        return None
    spelling = f"{_GATHERED}<{types.spell(element)}>"
    return RecordType(spelling=spelling, template=_GATHERED, arguments=(types.read(element),))


def _are_standard_twins(pair: ClangType) -> bool:
    first, second = (each.canonical for each in pair.template_arguments())
    is_standard = first.kind == TypeKind.RECORD and is_reserved(namespace_of(first.declaration))
    return is_standard and first.spelling == second.spelling


def _finds_two_places(function: Cursor, seen: set[str]) -> bool:
    """Whether it calls one of those algorithms, itself or through other functions that return a pair."""
    if is_reserved(namespace_of(function)):
        return function.name in _TWO_PLACES
    if function.symbol in seen or function.definition is None:
        return False
    seen.add(function.symbol)
    calls = (each for each in function.definition.descendants() if each.kind == Kind.CALL)
    callees = (each.referenced for each in calls if each.type.canonical.declaration.name == "pair")
    return any(each is not None and _finds_two_places(each, seen) for each in callees)
