"""Which classes and array members export their elements as a buffer, and the call that finds those."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from generator._model.declarations import Access, Function, FunctionKind, Record
from generator._model.types import (
    ArrayType,
    PointerType,
    RecordType,
    ReferenceType,
    Type,
    referent,
)
from generator._plan.calls.calls import NOWHERE, Call, formatted, written
from generator._plan.calls.reporting import plan_quietly
from generator._plan.context.context import Context
from generator._plan.convert import arrays
from generator._plan.convert.base import LIKE_RECEIVER, Conversion, argument, lent
from generator._plan.convert.bulk import cell_of
from generator._plan.ir.data import ExportPlan, PyFunction, PySignature
from generator._plan.ir.wires import Kind, Wire
from generator._plan.members.members import Members
from generator._plan.members.wrappers import ANY_ARGUMENTS, SELF
from generator._plan.names import hierarchy
from generator._plan.names.spelling import VOID, is_integer

_NUMBER = Wire(Kind.INT, "Q")
# The address of the first element, their number, and whether they are const.
_MEMORY = Conversion(
    cpp="cxm::Exported", wire=Wire(Kind.TUPLE, _NUMBER, _NUMBER, Wire(Kind.BOOL)), hint="tuple[int, int, bool]"
)


def planned(members: Members, name: str, item: Type, calls: Sequence[Call]) -> ExportPlan | None:
    """`calls` are overloads that give a `cxm::Exported` of these items."""
    cell = cell_of(item, members.context)
    plans = [plan_quietly(replace(each, result=_MEMORY), members.context) for each in calls] if cell else []
    overloads = [each for each in plans if each]
    if cell is None or not overloads:
        return None
    role = "method" if overloads[0].this else "function"
    return ExportPlan(members.call(name, role, overloads).identifier, cell)


def _call(owner: Type, template: str, receiver: str = "const", *, may_block: bool = False) -> Call:
    function = written("memory", VOID, place=NOWHERE, const=receiver == "const", may_block=may_block)
    return Call(function=function, expression=formatted(template), owner=owner, receiver=receiver)


def of_container(type: Type, members: Members) -> ExportPlan | None:
    """A library's own sequence is tried too: the call compiles only if it has a `data()` of its elements."""
    if isinstance(type, ArrayType):
        item, template = type.element, f"cxm::exported(self, {type.length})"
    elif isinstance(type, RecordType) and _may_be_contiguous(type, members.context):
        item = argument(type, 0)
        template = f"cxm::exported<{'const ' * item.const}{item.spelling}>(self.data(), self.size())"
    else:
        return None
    return planned(members, "_cxx_memory", item, [replace(_call(type, template), unchecked_const=True)])


def _may_be_contiguous(type: RecordType, context: Context) -> bool:
    if context.catalog.shape(type) not in ("sequence", "array") or not isinstance(type.arguments[0], Type):
        return False
    if type.template == "std::vector":
        return type.arguments[0].spelling != "bool"
    return type.template == "std::array" or not str(type.template).startswith("std::")


def of_class(record: Record, functions: Sequence[Function], members: Members) -> ExportPlan | None:
    """One whose `data()` gives `size()` elements. `functions` are those that it has from no bound base."""
    if not any(each.name in ("data", "size") for each in functions):
        return None
    sizes = [each for each in _getters("size", record, functions, members.context) if is_integer(each.result)]
    getters = _getters("data", record, functions, members.context)
    items = {
        each.result.target.spelling: each.result.target for each in getters if isinstance(each.result, PointerType)
    }
    if not sizes or len(items) != 1:
        return None
    (item,) = items.values()
    # Where a loop gives something else, that is what `size()` counts.
    walked = record.element or record.const_element
    if walked and referent(walked).spelling != item.spelling:
        return None
    calls = []
    for getter in (each for each in getters if isinstance(each.result, PointerType)):
        is_const = getter.const and any(each.const or each.kind is FunctionKind.STATIC for each in sizes)
        template = "cxm::exported((self.data)(), (self.size)())"
        may_block = any(each.may_block for each in (getter, *sizes))
        if isinstance(record.const_element if is_const else record.element, ReferenceType):
            template = f"cxm::as_walked({template}, self.begin())"
            may_block |= record.iteration.start_may_block or record.iteration.step_may_block
        calls.append(_call(record.type, template, "const" if is_const else "mutable", may_block=may_block))
    return planned(members, "_cxx_memory", item, list({each.receiver: each for each in calls}.values()))


def add_array_of_base(record: Record, members: Members) -> None:
    """An object of a class that derives from an array gives NumPy a view of itself, and so passes for one."""
    context = members.context
    bases = (each for one in hierarchy.lineage(record, context.model) for each in one.adapted_bases)
    base = next((each for each in bases if arrays.memory_of(each, context, inbound=False)), None)
    if base is None:
        return
    call = _call(record.type, f"static_cast<{base.spelling}&>(self)")
    call = replace(call, function=replace(call.function, result=base), unchecked_const=True)
    if view := plan_quietly(replace(call, result_way=lent(LIKE_RECEIVER)), context):
        signature = PySignature(
            parameters=(SELF, *ANY_ARGUMENTS), hint=view.hint, doc=f"A view of its {base.spelling}."
        )
        body = f"return _call.{members.call('__array__', 'method', [view]).identifier}(self).__array__(*args, **kwargs)"
        members.functions.append(PyFunction(name="__array__", signature=signature, body=(body,)))


def _getters(name: str, record: Record, functions: Sequence[Function], context: Context) -> list[Function]:
    """What `self.name()` may call. One that the preset skips or annotates is not for the plan to call by itself."""
    owner = next((each for each in hierarchy.lineage(record, context.model) if name in each.member_names), record)
    is_own = owner is record or not context.catalog.is_bound(owner.type.spelling)
    found = [each for each in (functions if is_own else owner.functions) if each.name == name and not each.parameters]
    settings = [context.settings(each, record if is_own else owner) for each in found]
    if any(each.table.skip or each.annotations for each in settings):
        return []
    return [each for each in found if each.access is Access.PUBLIC and not each.deleted and each.ref_qualifier != "&&"]
