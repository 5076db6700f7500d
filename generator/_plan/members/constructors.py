"""A class's `__init__`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from generator._model.declarations import Access, Function, FunctionKind, Record
from generator._model.types import PointerType, Type
from generator._plan.calls.calls import Call, formatted, invocation, written
from generator._plan.calls.overloads import plan_overload
from generator._plan.calls.reporting import SKIPPED, note_left_out, plan_declared, plan_quietly
from generator._plan.context import object_thunks
from generator._plan.context.catalog import is_converting
from generator._plan.context.context import Context
from generator._plan.ir.data import CallPlan, Flags, OverloadPlan, PyParameter, PySignature
from generator._plan.ir.omissions import Reason, Unbindable
from generator._plan.ir.wires import Kind, Wire
from generator._plan.members import container_classes, wrappers
from generator._plan.members.factories import Factories, without_factory
from generator._plan.members.members import Members
from generator._plan.members.subclasses import Subclass
from generator._plan.names import hierarchy, spelling, value_kinds


def plan_constructors(
    record: Record, members: Members, subclass: Subclass | None, context: Context
) -> list[OverloadPlan]:
    factories = Factories(record, members.key, context)
    if not context.facts(record.type).complete:
        factories.check()
        return factories.overloads
    planned = []
    for function in (each for each in record.functions if each.kind is FunctionKind.CONSTRUCTOR):
        call = constructor_call(function, record, subclass, context)
        if factories.stands_in(function, call.flags):
            is_reachable = subclass is not None and function.access is not Access.PRIVATE
            planned.append(plan_quietly(replace(call, direct=False), context) if is_reachable else None)
        elif function.access is not Access.PUBLIC:
            usable = subclass is not None and function.access is Access.PROTECTED and not function.deleted
            planned.append(plan_quietly(call, context) if usable else None)
        elif context.settings(record).table.purify:
            note_left_out(function, "", SKIPPED, context, record.type.spelling)
        elif not call.direct and subclass is None:
            why = Unbindable(Reason.NOT_CONSTRUCTIBLE, "the class is abstract, or its destructor is not public")
            note_left_out(function, "", why, context, record.type.spelling)
        else:
            planned.append(plan_declared(call, function, members.key, context))
    factories.check()
    planned += (*factories.overloads, *_written(record, context))
    overloads = [each for each in planned if each is not None]
    if any(_takes_parent(each, record, context) for each in record.functions):
        return [each for each in overloads if not (each.deleted and _takes_own(each, members.key))]
    return overloads


def _takes_parent(function: Function, record: Record, context: Context) -> bool:
    """Python has no `&`, so `T(parent)` cannot mean a copy that C++ forbids."""
    if function.kind is not FunctionKind.CONSTRUCTOR or function.deleted or not function.parameters:
        return False
    first, *others = function.parameters
    line = (each.type.spelling for each in hierarchy.lineage(record, context.model))
    return isinstance(first.type, PointerType) and first.type.target.spelling in line and all(e.default for e in others)


def _takes_own(overload: OverloadPlan, key: str) -> bool:
    wires = [each.wire for each in overload.parameters]
    return len(wires) == 1 and wires[0].kind in (Kind.REFERENCE, Kind.MOVED) and wires[0].get("key") == key


def is_copying(overload: OverloadPlan, key: str) -> bool:
    return [each.wire for each in overload.parameters] == [Wire(Kind.REFERENCE, key, True)]


def constructor_call(function: Function, record: Record, subclass: Subclass | None, context: Context) -> Call:
    facts, name = context.facts(record.type), record.type.spelling
    assert record.traits is not None
    settings = without_factory(context.settings(function, record))

    def for_subclass(arguments: Sequence[str]) -> str:
        assert subclass is not None
        return f"static_cast<{name}*>({object_thunks.new(facts)} {subclass.name}({', '.join(arguments)}))"

    return Call(
        function=function,
        expression=invocation(f"{object_thunks.new(facts)} {name}"),
        owner=record.type,
        settings=settings,
        class_settings=context.settings(record),
        siblings=tuple(each for each in record.functions if each.deleted and each.kind is FunctionKind.CONSTRUCTOR),
        subclass_expression=for_subclass if subclass else None,
        direct=function.access is Access.PUBLIC and not record.traits.abstract and facts.ownable,
        flags=Flags(implicit=is_converting(function, record)),
    )


def _written(record: Record, context: Context) -> Iterator[OverloadPlan | None]:
    """Constructors that the header has only as templates, or that give a container its Python form."""

    def constructor(*types: Type, implicit: bool = False) -> Call:
        function = written(record.name, spelling.VOID, *(("value", each) for each in types), place=record.place)
        call = constructor_call(
            replace(function, kind=FunctionKind.CONSTRUCTOR, may_block=not shape), record, None, context
        )
        return replace(call, flags=Flags(implicit=implicit))

    settings, shape = context.settings(record), context.catalog.shape(record.type)
    if shape and record.type.template:
        yield plan_quietly(container_classes.converting_constructor(record.type, shape), context)
    if shape in value_kinds.WRITTEN:
        yield plan_quietly(constructor(), context)
        yield plan_quietly(constructor(spelling.reference_to(spelling.with_const(record.type))), context)
    inherits = any(
        each.parameters and each.kind is FunctionKind.CONSTRUCTOR and not each.implicit for each in record.functions
    )
    for base in record.bases if inherits and not shape else ():
        if base.access is Access.PUBLIC and context.catalog.shape(base.type) in ("sequence", "set", "map"):
            # The constructor from a pair of iterators is a template.
            from_range = formatted(
                f"{object_thunks.new(context.facts(record.type))} {record.type.spelling}($0.begin(), $0.end())"
            )
            call = replace(
                constructor(spelling.reference_to(spelling.with_const(base.type))),
                expression=from_range,
                flags=Flags(late=True),
            )
            yield plan_quietly(call, context)
    for text in settings.table.implicit:
        rule, type = next(each for each in settings.rules if each.table.implicit), context.rules.type(text)
        if type is None:
            raise rule.error(f"{text} is not a type")
        try:
            yield _converting(constructor(type, implicit=True), record, context)
        except Unbindable as why:
            raise rule.error(f"`implicit`: {text} does not convert to it: {why.detail}") from None
    yield from (plan_quietly(call, context) for call in _forwarded(record, context))


def _converting(call: Call, record: Record, context: Context) -> OverloadPlan:
    """A tuple or an array that no constructor takes whole gives the arguments of one, as a braced list does in C++."""
    try:
        return plan_overload(call, context)
    except Unbindable:
        if getattr(call.function.parameters[0].type, "template", None) not in ("std::tuple", "std::array"):
            raise
    name = record.type.spelling
    spread = formatted(f"{object_thunks.new(context.facts(record.type))} {name}(std::make_from_tuple<{name}>($0))")
    return plan_overload(replace(call, expression=spread), context)


def _forwarded(record: Record, context: Context) -> Iterator[Call]:
    """A holder whose constructor template passes its arguments on offers the constructors of what it holds."""
    held = context.catalog.held_by(record)
    for function in held.functions if held else ():
        is_usable = function.access is Access.PUBLIC and not function.deleted and bool(function.parameters)
        if held and function.kind is FunctionKind.CONSTRUCTOR and is_usable and not hierarchy.copy_kind(function, held):
            yield constructor_call(replace(function, name=record.name, explicit=True), record, None, context)


def add_initializer(
    members: Members, overloads: Sequence[OverloadPlan], fields: Sequence[PyParameter], can_be_array: bool
) -> str:
    """Returns its call. `fields` are those of an aggregate, which the runtime assigns after default construction."""
    extra = []
    if fields:
        extra.append(PySignature(parameters=(wrappers.SELF, *fields), hint="None"))
    if members.context.javacpp:
        size, pointer = PyParameter("size", "int"), PyParameter("pointer", "cxxmirror.Pointer | None")
        pointer = pointer if overloads else replace(pointer, default="...")  # an opaque class's `T()` is null
        for parameter in (size, pointer) if can_be_array else (pointer,):
            extra.append(PySignature(parameters=(wrappers.SELF, parameter, PyParameter("/")), hint="None"))
    call = replace(members.call("__init__", "constructor", overloads), name=members.key)
    members.calls[-1] = by_kind_of_object(call)
    initializer = wrappers.forwarder("__init__", call, extra=tuple(extra))
    if fields:
        doc = f"{initializer.signature.doc}\nIt also takes its fields: {', '.join(each.name for each in fields)}."
        initializer = replace(initializer, signature=replace(initializer.signature, doc=doc))
    members.functions.insert(0, initializer)
    return call.identifier


def by_kind_of_object(call: CallPlan) -> CallPlan:
    """With the overloads that make a plain object apart from those that make a Python subclass's."""
    return replace(
        call,
        overloads=tuple(replace(each, subclass_thunks=None) for each in call.overloads if each.thunks is not None),
        subclass_overloads=tuple(_for_subclass(each) for each in call.overloads if each.subclass_thunks),
    )


def _for_subclass(overload: OverloadPlan) -> OverloadPlan:
    """Python always owns the C++ half of its own subclass."""
    flags = replace(overload.flags, unowned=False)
    return replace(overload, thunks=overload.subclass_thunks, subclass_thunks=None, flags=flags)


def usual_signature(key: str, overloads: Sequence[OverloadPlan], fields: Sequence[PyParameter]) -> str | None:
    """The parameters of the one way to construct a class, if there is only one beside copying."""
    moved = Wire(Kind.MOVED, key, False)
    copying = [[Wire(Kind.REFERENCE, key, True)], [moved], [moved.having("ends", True)]]
    usual = [each for each in overloads if not each.deleted and [p.wire for p in each.parameters] not in copying]
    if not fields and len(usual) != 1:
        return None
    parameters = fields or wrappers.signature_of(usual[0], ()).parameters
    # `inspect` reads this text as ASCII.
    listed = ", ".join(["self", *(f"{each.name}={each.default}" if each.default else each.name for each in parameters)])
    return f"({listed})" if listed.isascii() else None
