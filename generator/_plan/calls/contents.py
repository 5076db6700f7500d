"""Thunks that list the pointers in a container and in what a call adds to it, so that only its elements are kept."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from generator._model.types import PointerType, RecordType, Type, referent
from generator._plan.calls.calls import Call
from generator._plan.calls.passing import takes_elements
from generator._plan.calls.thunks import Passed, call_thunk
from generator._plan.context.annotated import Annotated
from generator._plan.context.context import Context
from generator._plan.convert.base import Conversion, Trait
from generator._plan.ir.effects import Contents
from generator._plan.ir.omissions import Unbindable
from generator._plan.ir.wires import Kind, Wire
from generator._plan.names.spelling import SIZE

_NONE = "cxm::WordsAt<>"
_ONLY_ADD = ("push_back", "insert", "insert_all")
_BYTES = Conversion(cpp="words", wire=Wire(Kind.NOTHING), hint="bytes", scalar="{}")


def contents_of(call: Call, passed: Sequence[Passed], context: Context) -> Contents | None:
    """None unless the call changes a container whose elements have pointers, and all of those in themselves."""
    if call.changed is None or call.offsets:
        return None
    type, offset = call.changed
    whole = _reader(type, context)
    readers = [_reader(referent(each.value.type), context) for each in passed]
    if whole in (None, _NONE) or None in readers or not all(map(_can_be_loaded_twice, passed)):
        return None
    given = [position for position, each in enumerate(readers) if each != _NONE]
    held = _overwrites_held(call, type, context)
    listed = ", ".join([*(str(readers[position]) for position in given), *("cxm::WordIfHeld" for _ in held)])
    found = f"*cxm::address<const cxm::Is<{type.spelling}>>(slots_[0])"
    try:
        trace = context.thunk(
            f"{type.spelling.partition('<')[0]} trace",
            [f"return cxm::trace<{whole}>({found}, slots_[1]);"],
            comment=f"The pointers in a {type.spelling}.",
            group=type.spelling,
        )
        surveying = replace(
            call, function=replace(call.function, may_block=False), checks=(), change=None, assigned=None
        )
        survey = listed and call_thunk(
            surveying,
            lambda arguments: f"cxm::survey<{listed}>({', '.join([*(arguments[at] for at in given), *held])})",
            passed,
            (Annotated(type=SIZE), _BYTES),
            outer_scratch=False,
            comment=f"The pointers that {call.function.name} is given.",
            context=context,
        )
    except Unbindable:
        return None
    only_adds = call.owner is type and call.function.name in _ONLY_ADD
    return Contents(offset, trace, survey or None, only_adds)


def _overwrites_held(call: Call, type: Type, context: Context) -> list[str]:
    """When the call gives a new value to an element that Python holds. In the plain style it never does."""
    if context.plain or call.owner is not type or not isinstance(type, RecordType):
        return []
    if not isinstance(type.arguments[context.catalog.shape(type) == "map"], RecordType):
        return []
    if call.function.name in ("set", "__setitem__") and call.assigned:
        return [f"cxm::is_held({call.assigned})"]
    return ["cxm::has_held(self)"] if call.function.name in ("_cxx_replace", "_cxx_permute") else []


def _can_be_loaded_twice(passed: Passed) -> bool:
    conversion, value = passed.argument.conversion, passed.value
    is_adapted = value.adapter or value.casts or value.annotations
    return not (is_adapted or Trait.SCRATCH in conversion.traits or takes_elements(conversion.wire))


def _reader(type: Type, context: Context) -> str | None:
    shape = context.catalog.shape(type) if isinstance(type, RecordType) else None
    if not isinstance(type, RecordType) or shape not in ("sequence", "array", "set", "map", "optional"):
        return _element_reader(type, context)
    element = _pair_reader(type, context) if shape == "map" else _element_reader(type.arguments[0], context)
    if element in (None, _NONE):
        return element
    return f"cxm::WordsOf{'Optional' if shape == 'optional' else 'Each'}<{element}>"


def _pair_reader(type: RecordType, context: Context) -> str | None:
    first, second = (_element_reader(each, context) for each in type.arguments[:2])
    if first is None or second is None:
        return None
    return _NONE if first == second == _NONE else f"cxm::WordsOfPair<{first}, {second}>"


def _element_reader(type: Type | str, context: Context) -> str | None:
    if isinstance(type, PointerType):
        return "cxm::WordsAt<0>"
    if not isinstance(type, RecordType):
        return _NONE
    shape = context.catalog.shape(type)
    if type.spelling in context.adapter_names:
        return None
    if type.template == "std::pair":
        return _pair_reader(type, context)
    if shape in ("string", "string_view"):
        return _NONE if shape == "string" else "cxm::WordOfView"
    record = context.model.records.get(type.spelling)
    offsets = record.traits.pointer_offsets if record and record.traits and not shape else None
    return None if offsets is None else f"cxm::WordsAt<{', '.join(map(str, offsets))}>"
