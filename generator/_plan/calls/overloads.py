"""Planning one overload: its parameters, defaults, result, lifetimes and thunks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from generator._model.declarations import FunctionKind, Parameter
from generator._model.types import PointerType, RecordType, ScalarKind, ScalarType, Type, referent
from generator._plan.calls import copied_arrays, defaults, docstrings, passing
from generator._plan.calls.calls import Call, Expression, shortened
from generator._plan.calls.contents import contents_of
from generator._plan.calls.in_place import passed_in_place
from generator._plan.calls.lifetime_effects import Lifetimes
from generator._plan.calls.pointer_hints import with_pointers
from generator._plan.calls.reshaping import may_give_element
from generator._plan.calls.signature_effects import CallSite
from generator._plan.calls.thunks import Passed, call_thunk
from generator._plan.context import name_rules, object_thunks
from generator._plan.context.annotated import Annotated, annotate
from generator._plan.context.context import Context
from generator._plan.convert import convert, named_shape, objects
from generator._plan.convert.base import OUT, Conversion, Trait, traits_of
from generator._plan.ir.data import Flags, OverloadPlan, ParameterPlan
from generator._plan.ir.omissions import TYPE_CANNOT_CROSS, Guess, Reason, Unbindable
from generator._plan.ir.wires import Kind, Wire
from generator._plan.names import spelling
from generator._plan.names.identifiers import python_name, unused
from generator._preset.annotations import FORMS, Target

_TAKE_MORE_THAN_THEY_GIVE = (
    Kind.TEXT,
    Kind.CSTRING,
    Kind.CHAR,
    Kind.ENUM,
    Kind.SEQUENCE,
    Kind.PACKED,
    Kind.MAP,
    Kind.CODEC,
    Kind.NDARRAY,
)


def plan_overload(call: Call, context: Context) -> OverloadPlan:
    if call.change and call.change.moved:
        # An element may only claim that it can be moved.
        with suppress(Unbindable):
            return _planned(call, context)
        call = replace(call, change=replace(call.change, moved=None))
    try:
        return _planned(call, context)
    except Unbindable as why:
        shorter = _without_last_default(call) if why.reason in TYPE_CANNOT_CROSS else None
        with suppress(Unbindable):
            if shorter:
                return plan_overload(shorter, context)
        raise


def _without_last_default(call: Call) -> Call | None:
    """A parameter with no Python form can be left to its default."""
    function = call.function
    if not function.parameters or function.parameters[-1].default is None or function.deleted:
        return None
    if call.settings.table.skip_defaults or call.class_settings.table.skip_defaults:
        return None
    flags = replace(call.flags, late=True, virtual=None)
    return replace(call, function=shortened(function, len(function.parameters) - 1), flags=flags)


def _planned(call: Call, context: Context) -> OverloadPlan:
    function = call.function
    if function.variadic:
        raise Unbindable(Reason.VARIADIC, "it takes a variable number of arguments")
    returned = _returned(call, context)
    passed, lifetimes = _passed(call, returned[1], context)
    returned = returned[0], copied_arrays.guarded_result(call, returned[1], [each.argument for each in passed])
    signature = call.signature or spelling.signature(function)
    parameters = _omitted_together([_parameter(call, position, passed, context) for position in range(len(passed))])
    flags = _flags(call, passed, parameters, context)
    is_late = Trait.LATE in traits_of(returned[1], *(each.argument.conversion for each in passed))
    flags = replace(flags, late=True) if is_late else flags
    flags = replace(flags, element=True) if may_give_element(call, returned[1].wire, context) else flags

    def thunks(expression: Expression) -> dict[int, str]:
        found = {}
        # A shorter thunk is needed wherever the first omitted default is one that only C++ knows.
        counts = [count for count, each in enumerate(parameters) if each.optional and not each.constant]
        counts = [
            count
            for count in counts
            if not any(_is_fetched(call, at, passed, parameters) for at in range(count, len(passed)))
        ]
        for count in (len(passed), *counts):
            try:
                found[count] = call_thunk(
                    call,
                    expression,
                    passed[:count],
                    returned,
                    outer_scratch=flags.scratch,
                    comment=f"{call.owner.spelling}: {signature}" if call.owner else signature,
                    context=context,
                )
            except Unbindable as why:
                _check_preconditions(call, why)
                if count == len(passed):
                    raise
        return dict(sorted(found.items()))

    direct = {} if function.deleted else thunks(call.expression) if call.direct else None
    for_subclass = None
    if call.subclass_expression and not function.deleted:
        with suppress(*([Unbindable] if direct else [])):
            for_subclass = thunks(call.subclass_expression)
    return OverloadPlan(
        signature=signature,
        doc=docstrings.with_arrays(
            docstrings.for_call(call, signature, context),
            {**{each.name: each.wire for each in parameters}, "result": returned[1].wire},
        ),
        this=objects.receiver(call.owner, call.receiver, context) if call.receiver and call.owner else None,
        parameters=tuple(parameters),
        result=returned[1].wire,
        hint=_result_hint(returned[1], passed),
        thunks=direct,
        subclass_thunks=for_subclass,
        effects=tuple(
            dict.fromkeys([*(effect for each in passed for effect in each.lifetime.effects), *lifetimes.of_receiver()])
        ),
        contents=contents_of(call, passed, context),
        guesses=(*_guesses(call, passed), *lifetimes.guesses_of_receiver()),
        flags=flags,
    )


def _guesses(call: Call, passed: Sequence[Passed]) -> Iterator[Guess]:
    yield from call.guesses
    for position, each in enumerate(passed):
        yield from each.lifetime.guesses
        if each.value.find("Frees") and not call.settings.parameter(call.function.parameters[position].name, position):
            yield Guess(position, "freed, by the function's name", "@NoKeep")
        if "cxm::Counted<" in each.argument.conversion.cpp:
            yield Guess(position, "is called with text that the next argument limits, by their names", '@Cast("")')


def _omitted_together(parameters: list[ParameterPlan]) -> list[ParameterPlan]:
    """Only a shorter thunk has a private default, so the wrapper must not fill in the constants that follow one."""
    private = (at for at, each in enumerate(parameters) if each.optional and not (each.constant or each.default))
    first = next(private, len(parameters))
    return [*parameters[:first], *(replace(each, shown_default="...") for each in parameters[first:])]


def _check_preconditions(call: Call, why: Unbindable) -> None:
    """A misspelt name in a precondition is the preset's fault, not a reason to leave the function out."""
    missing = re.search(r"(?:undeclared identifier|no member named) '(\w+)'", why.detail)
    for each in call.settings.annotations if missing else ():
        if missing and each.name == "Precondition" and re.search(rf"\b{missing[1]}\b", str(each.value)):
            raise call.settings.error(each, f"does not compile for {call.function.name}: {why.detail}")


def _is_fetched(call: Call, position: int, passed: Sequence[Passed], parameters: Sequence[ParameterPlan]) -> bool:
    return parameters[position].default is not None and defaults.may_dangle(call, position, passed)


def _returned(call: Call, context: Context) -> tuple[Annotated, Conversion]:
    function = call.function
    if function.kind is FunctionKind.CONSTRUCTOR and not call.flags.factory:
        assert call.owner is not None
        facts = context.facts(call.owner)
        if call.direct and not function.deleted:
            object_thunks.delete(call.owner, context)
        traits = Trait.BORROWS | Trait.BORROWS_MEMORY if facts.view else Trait.NONE
        made = Conversion(
            cpp="new", wire=Wire(Kind.VALUE, facts.key, False), hint="None", traits=traits, scalar="cxm::Slot({})"
        )
        return Annotated(type=call.owner), made
    if call.result is not None or function.deleted:
        return Annotated(type=function.result), call.result or passing.VOID
    annotations = [each for each in call.settings.annotations if Target.RESULT in FORMS[each.name].targets]
    value = annotate(function.result, annotations, call.settings, context, inbound=False)
    result = passing.result(value, call.result_way, context)
    if call.flags.factory and call.owner:
        borrows = Trait.BORROWS | Trait.BORROWS_MEMORY if context.facts(call.owner).view else Trait.NONE
        result = replace(result, hint="None", traits=result.traits | borrows)
    return value, result


def _passed(call: Call, result: Conversion, context: Context) -> tuple[list[Passed], Lifetimes]:
    function = call.function
    values, arguments = [], []
    for position, parameter in enumerate(function.parameters):
        annotations = call.settings.parameter(parameter.name, position) or name_rules.implied_frees(function, context)
        value = annotate(parameter.type, annotations, call.settings, context, inbound=True)
        values.append(
            replace(value, shape=shape) if (shape := call.shape or _read_shape(value, call, context)) else value
        )
        arguments.append(passing.argument(values[-1], parameter, context))
    arguments = passed_in_place(call, values, arguments, context)
    for position in {each.source for each in function.flows or ()} & {*range(len(arguments))}:
        arguments[position] = passing.referred_to(arguments[position], values[position].type)
    changes = call.owner is not None and (function.kind is FunctionKind.CONSTRUCTOR or call.receiver == "mutable")
    holder = context.facts(call.owner) if call.owner and changes else None
    may_store = call.stores or (holder is not None and not holder.self_contained)
    arguments = [copied_arrays.guarded(call, at, each, may_store=may_store) for at, each in enumerate(arguments)]
    situation = CallSite(
        function=function,
        has_receiver=bool(call.receiver and call.owner),
        holder=holder,
        holder_type=call.owner.spelling if call.owner else None,
        stores=call.stores,
        result=Trait.NONE if call.settings.find("Detached") else traits_of(result, *(a.conversion for a in arguments)),
        returned=None if call.settings.find("Detached") else result.wire,
        has_outs=any(each.written for each in arguments),
        offsets=call.offsets,
        siblings=call.siblings,
    )
    lifetimes = Lifetimes(situation, values, arguments, context)
    taken = {"self"} if call.owner and function.kind is not FunctionKind.STATIC else set()
    passed = []
    for position, (parameter, value, argument) in enumerate(zip(function.parameters, values, arguments, strict=True)):
        name = python_name(parameter.name or f"arg{position}")
        name = unused(name, taken if name == parameter.name else taken | {each.name for each in function.parameters})
        taken.add(name)
        passed.append(Passed(name, value, argument, lifetimes.of_argument(position)))
        _check_keeping(value, argument, result, call)
    return passed, lifetimes


def _check_keeping(value: Annotated, argument: passing.Argument, result: Conversion, call: Call) -> None:
    asked = value.find("KeepAlive", "Inherits")
    if asked and argument.conversion.wire.kind in (Kind.INT, Kind.FLOAT, Kind.BOOL, Kind.CHAR, Kind.ENUM):
        raise call.settings.error(asked, f"does not fit {value.type.spelling}: a number is copied")
    has_out = any(isinstance(getattr(each.type, "target", None), PointerType) for each in call.function.parameters)
    if asked and asked.value and result is passing.VOID and not has_out:
        raise call.settings.error(asked, f"does not fit {call.function.name}, which has no result")


def _read_shape(value: Annotated, call: Call, context: Context) -> str | None:
    target = referent(value.type)
    is_read = (target is value.type or target.const) and not value.move and not value.adapter
    return (
        named_shape(target, context)
        if is_read and not (call.owner and call.owner.spelling == target.spelling)
        else None
    )


def _parameter(call: Call, position: int, passed: Sequence[Passed], context: Context) -> ParameterPlan:
    declared, this = call.function.parameters[position], passed[position]
    conversion = this.argument.conversion
    wire = conversion.wire
    if call.bits is not None and wire.kind in (Kind.INT, Kind.ENUM):
        wire = wire.having("bits", call.bits)
    later = (referent(each.type) for each in call.function.parameters[position + 1 :])
    may_be_counted = any(map(spelling.is_integer, later))
    if wire.kind is Kind.CSTRING and may_be_counted and not call.stores:
        wire = wire.having("binary", True)  # a length may follow, so a NUL need not end it
    out = this.value.find("Out")
    if out and this.argument.written is None:
        raise call.settings.error(out, f"does not fit {declared.type.spelling}: pass the object for C++ to fill")
    hint = with_pointers(conversion.hint, wire) if context.javacpp else conversion.hint
    plan = ParameterPlan(
        name=this.name,
        wire=wire,
        hint=_overridable_hint(declared, conversion, context) if call.function.virtual else hint,
        out=bool(out),
        counts=_counted(call, this, passed, context),
    )
    if declared.default is None or call.settings.table.skip_defaults or call.class_settings.table.skip_defaults or out:
        return plan
    constant = defaults.constant_of(declared.default, this, context)
    # Another parameter can be given while this one is not, so its value must be fetched.
    can_be_skipped = position + 1 < len(passed) or defaults.may_dangle(call, position, passed)
    return replace(
        plan,
        optional=True,
        constant=constant,
        default=_default_getter(call, declared, context)
        if can_be_skipped and not (constant or call.function.deleted)
        else None,
        shown_default=defaults.shown(constant, conversion),
    )


def _overridable_hint(parameter: Parameter, conversion: Conversion, context: Context) -> str:
    """What an override receives. A checker wants an override to take all that the method does."""
    wire = conversion.wire.converted
    wire = wire.parts[0] if context.plain and wire.kind is Kind.OPTIONAL else wire
    takes_more = wire.kind in _TAKE_MORE_THAN_THEY_GIVE or (wire.bulk and wire.kind in (Kind.POINTER, Kind.NULLABLE))
    if takes_more and context.preset.virtualize:
        with suppress(Unbindable):
            return convert(parameter.type, OUT, context).hint
    return conversion.hint


def _default_getter(call: Call, parameter: Parameter, context: Context) -> OverloadPlan | None:
    for in_namespace in (False, True):
        getter = defaults.getter_call(call, parameter, context, in_namespace=in_namespace)
        with suppress(Unbindable):
            return replace(plan_overload(getter, context), signature="", doc="") if getter else None
    return None


def _counted(call: Call, this: Passed, passed: Sequence[Passed], context: Context) -> tuple[int, int] | None:
    length = this.value.find("Length")
    if length is None:
        return None
    for position, parameter in enumerate(call.function.parameters):
        if str(length.value) in (parameter.name, str(position)) and isinstance(parameter.type, PointerType):
            return position, _size_of(parameter.type.target, context)
    raise call.settings.error(length, "names no pointer parameter")


def _size_of(type: Type, context: Context) -> int:
    record = context.model.records.get(type.spelling)
    return type.size if isinstance(type, ScalarType) else record.traits.size if record and record.traits else 1


def _result_hint(result: Conversion, passed: Sequence[Passed]) -> str:
    hints = [each.argument.written.hint for each in passed if each.value.find("Out") and each.argument.written]
    hints = hints if hints and result is passing.VOID else [result.hint, *hints]
    return hints[0] if len(hints) == 1 else f"tuple[{', '.join(hints)}]"


def _flags(call: Call, passed: Sequence[Passed], parameters: Sequence[ParameterPlan], context: Context) -> Flags:
    function = call.function
    constructs = function.kind is FunctionKind.CONSTRUCTOR
    after_list = None if constructs else _after_list(passed, parameters, context)
    return replace(
        call.flags,
        scratch=any(each.lifetime.scratch for each in passed),
        exact=function.deduced,
        lends=bool(call.settings.find("Lends")),
        detached=bool(call.settings.find("Detached")),
        unowned=constructs and bool(call.settings.find("NoDeallocator") or call.class_settings.find("NoDeallocator")),
        # Of two overloads that fit equally, a template or a braced list is the second choice.
        template=bool(function.template_arguments or function.instance)
        or any(each.argument.conversion.cpp.startswith("cxm::Braced<") for each in passed),
        variadic=after_list is not None,
        after_list=after_list or 0,
    )


def _after_list(passed: Sequence[Passed], parameters: Sequence[ParameterPlan], context: Context) -> int | None:
    """How many parameters follow the list that separate numbers may stand for, if there is one.

    Those that follow have defaults, and start with an object, which no number of the list could be meant for.
    """
    if passed and _gathers(passed[-1], context):
        return 0
    at = max((position for position, each in enumerate(parameters) if not each.optional), default=None)
    if at is None or at == len(passed) - 1 or any(each.out for each in parameters):
        return None
    following = referent(passed[at + 1].value.type)
    if not isinstance(following, RecordType) or context.catalog.shape(following):
        return None
    takes_integers = _gathers(passed[at], context) and "_t.Sequence[int]" in passed[at].argument.conversion.hint
    return len(passed) - 1 - at if takes_integers and context.catalog.is_bound(following.spelling) else None


def _gathers(last: Passed, context: Context) -> bool:
    """Whether trailing numbers may stand for the list that the last parameter takes."""
    if last.value.find("StdVector"):
        return True
    target = referent(last.value.type)
    if not isinstance(target, RecordType) or context.catalog.shape(target) != "array_ref":
        return False
    item = target.arguments[0]
    is_number = isinstance(item, ScalarType) and item.kind is not ScalarKind.BOOL
    return is_number or "_t.Sequence[int]" in last.argument.conversion.hint
