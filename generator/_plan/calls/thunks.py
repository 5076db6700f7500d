"""The statements of the thunk for one call."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from generator._model.declarations import FunctionKind
from generator._model.types import ReferenceType
from generator._plan.calls.calls import Call, Expression
from generator._plan.calls.gil import unlocking
from generator._plan.calls.lifetime_effects import Lifetime
from generator._plan.calls.passing import Argument
from generator._plan.calls.reshaping import reshaping
from generator._plan.context import bytewise
from generator._plan.context.annotated import Annotated
from generator._plan.context.context import Context
from generator._plan.context.object_thunks import SUCCEED
from generator._plan.convert.base import Conversion, Trait
from generator._plan.ir.wires import Kind
from generator._plan.names import hierarchy, operators
from generator._plan.names.spelling import simple, string_literal
from generator._preset.annotations import Annotation


@dataclass(frozen=True)
class Passed:
    name: str
    value: Annotated
    argument: Argument
    lifetime: Lifetime


def call_thunk(
    call: Call,
    expression: Expression,
    passed: Sequence[Passed],
    returned: tuple[Annotated, Conversion],
    *,
    outer_scratch: bool,
    comment: str,
    context: Context,
) -> str:
    """The slots are: the runtime's scratch if there is one, the receiver if there is one, then the arguments."""
    statements = ["auto& kept_ = cxm::held<cxm::Scratch>(slots_[0]);"] if outer_scratch else []
    slot = int(outer_scratch)
    if call.receiver and call.owner:
        const = "const " if call.receiver == "const" and not call.unchecked_const else ""
        statements.append(f"auto& self = *cxm::address<{const}{call.owner.spelling}>(slots_[{slot}]);")
        slot += 1
    if any(Trait.SCRATCH in each.argument.conversion.traits and not each.lifetime.scratch for each in passed):
        statements.append("cxm::Scratch scratch_;")
    names = [f"arg{position}_" for position in range(len(passed))]
    statements += (_local(each, name, slot + i) for i, (each, name) in enumerate(zip(passed, names, strict=True)))
    if call.assigned and (is_itself := _is_itself(call.assigned, passed[-1], f"slots_[{slot + len(passed) - 1}]")):
        statements.insert(-1, f"if ({is_itself}) {SUCCEED}")
    guards = ((each.argument.guard, names[i], slot + i) for i, each in enumerate(passed) if call.function.may_block)
    statements += (text.replace("@", name).replace("$", f"slots_[{at}]") for text, name, at in guards if text)
    statements += call.checks
    statements += ["cxm::Scratch whole_;"] if call.function.suffix and call.function.suffix.is_temporary else []
    statements += [call.change.statement] if call.change else []
    statements += filter(None, (_precondition(each, call, passed) for each in call.settings.annotations))
    if invalidates := call.settings.find("Invalidates"):
        if not call.receiver:
            raise call.settings.error(invalidates, f"does not fit {call.function.name}, which has no receiver")
        statements.append("cxm::end_borrowers(self);")
    statements += reshaping(call, [each.argument.conversion for each in passed], slot, context)
    uses = [each.value.cast(each.argument.use.replace("@", name)) for each, name in zip(passed, names, strict=True)]
    after = [text.replace("@", name) for each, name in zip(passed, names, strict=True) if (text := _after(each))]
    values = [
        (each.argument.conversion, each.argument.use.replace("@", n)) for each, n in zip(passed, names, strict=True)
    ]
    statements += _invocation(call, expression(uses), returned, unlocking(call, values, slot, context), after, context)
    if statements[-1] == SUCCEED and any(each.argument.conversion.wire.kind is Kind.FREED for each in passed):
        statements[-1] = "return 0;"  # It is read as the status of a function that frees on success.
    only_calls = len(statements) == slot + len(passed) + 1 and expression is call.expression
    if only_calls and (shared := _shared_copy(call, passed, returned[1], context)):
        return shared
    function = call.function
    scope = call.owner.spelling if call.owner else ""
    name = "new" if function.kind is FunctionKind.CONSTRUCTOR else operators.spoken(function)
    return context.thunk(
        f"{scope.partition('<')[0]} {name}",
        statements,
        comment=comment,
        group=scope or function.name,
        returns=returned[1].returns,
        includes=(*call.includes, *(name for each in passed for name in each.argument.conversion.includes)),
    )


def _shared_copy(call: Call, passed: Sequence[Passed], result: Conversion, context: Context) -> str | None:
    """The thunk of a copy constructor or a copy assignment that only moves bytes, if no rule has a say in it."""
    block = bytewise.bytes_of(call.owner, context) if call.owner and not call.settings.rules else None
    wires = [each.argument.conversion.wire.kind for each in passed]
    if not (block and call.owner and result.scalar and wires == [Kind.REFERENCE]):
        return None
    record, constructs = context.model.records[call.owner.spelling], call.function.kind is FunctionKind.CONSTRUCTOR
    is_copy = hierarchy.copy_kind(call.function, record) == "copy" and not call.flags.factory
    if not (is_copy and hierarchy.has_special(record, "copy", constructor=constructs)):
        return None
    return (bytewise.copy if constructs else bytewise.assign)(block, context)


def _after(passed: Passed) -> str | None:
    return passed.argument.lasting if passed.lifetime.scratch else passed.argument.after


def _is_itself(assigned: str, value: Passed, slot: str) -> str | None:
    """The condition under which a value that would be converted is the very one that it is assigned to."""
    wire = value.argument.conversion.wire
    if wire.kind is Kind.IN_PLACE:
        return f"cxm::record({slot})[0] && cxm::record({slot})[0] == cxm::Slot({assigned})"
    is_standard = value.argument.conversion.cpp.startswith(
        ("cxm::Optional<std::optional<", "cxm::Variant<std::variant<")
    )
    if is_standard and any(each.kind in (Kind.VALUE, Kind.MOVED) for each in wire.parts):
        return f"cxm::is_own_value({assigned}, {slot})"
    return None


def _local(passed: Passed, name: str, slot: int) -> str:
    argument = passed.argument
    scratch = "&kept_" if passed.lifetime.scratch else "&scratch_"
    needs_scratch = Trait.SCRATCH in argument.conversion.traits
    loaded = f"slots_[{slot}], {scratch}" if needs_scratch else f"slots_[{slot}]"
    local = argument.local
    if argument.lasting and passed.lifetime.scratch:
        return f"auto& {name} = *kept_.keep(std::make_unique<{argument.conversion.cpp}>({loaded}));"
    if argument.temporary and passed.lifetime.scratch:
        if argument.kept is None:
            const = "const " if local.startswith("const ") else ""
            return f"{const}auto& {name} = kept_.keep({argument.conversion.cpp}::load({loaded}));"
        local, loaded = argument.kept, f"slots_[{slot}], {scratch}"
    return f"({loaded})".join(local.replace("@", name).rsplit("($)", 1))


def _precondition(annotation: Annotation, call: Call, passed: Sequence[Passed]) -> str | None:
    if annotation.name != "Precondition":
        return None
    condition = str(annotation.value)
    named = set(re.findall(r"(?<![\w.:])\w+", condition.replace("->", ".")))
    aliases = "".join(
        _alias(each.name or f"arg{position}", position, passed)
        if position < len(passed) or each.default is None
        else f"{simple(each.type.spelling)} {each.name} = {each.default.expression}; "
        for position, each in enumerate(call.function.parameters)
        if (each.name or f"arg{position}") in named
    )
    message = annotation.option("message") or f"{call.function.name} requires {condition}"
    refusal = f'cxm::refuse("{annotation.option("error") or "ValueError"}", {string_literal(message)});'
    check = f"if (!({condition})) {refusal}"
    return f"{{ {aliases}{check} }}" if aliases else check


def _alias(name: str, position: int, passed: Sequence[Passed]) -> str:
    local = f"arg{position}_"
    if position < len(passed) and passed[position].argument.wraps:
        return f"auto&& {name} = {passed[position].argument.use.replace('@', local)}; "
    return f"auto& {name} = {local}; "


def _invocation(
    call: Call,
    expression: str,
    returned: tuple[Annotated, Conversion],
    unlocks: str | None,
    after: list[str],
    context: Context,
) -> list[str]:
    function = call.function
    value, result = returned

    def marked(name: str) -> Annotation | None:
        return call.settings.find(name) or call.class_settings.find(name)

    # Any call may reach a callback that cannot throw, if the library has one, and must then raise for it.
    defers_all = function.noexcept or function.extern_c or marked("NoException")
    has_own = any(each.type.spelling.endswith("noexcept") for each in function.parameters)
    defers = function.may_block and (defers_all or has_own or context.has_noexcept_overrides)
    deferring = f"cxm::Deferring deferring_{'' if defers_all else '(false)'};"
    before = [*([deferring] if defers else []), *([unlocks] if unlocks else [])]
    after = [*(["deferring_.end();"] if defers else []), *after]
    expression = value.cast(expression)
    if value.move:
        expression = f"std::move({expression})"
    if result.cpp and result.scalar:
        expression = result.scalar.replace("{}", expression)
        if not after:
            return [*before, f"return {expression};"]
        keep, give = f"auto result_ = {expression};", "return result_;"
    elif result.cpp:
        keep = f"auto&& result_ = {expression};"
        is_lvalue = call.result_way.lent or (isinstance(value.type, ReferenceType) and not value.type.rvalue)
        boxed = "result_" if is_lvalue and not value.move else "std::move(result_)"
        give = f"return cxm::Slot({result.cpp}::box({boxed}));"
    else:
        keep, give = f"{expression};", SUCCEED
    relock = ["unlocked_.end();"] if unlocks and (after or result.cpp) else []
    return [*before, keep, *relock, *after, give]
