"""Iteration, length, indexing, copying and hashing, from the C++ members that imply them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from generator._model.declarations import Access, Function, FunctionKind, Parameter, Record
from generator._model.types import RecordType, ScalarKind, ScalarType, Type, referent
from generator._plan.calls.calls import Call, formatted, giving_value, written
from generator._plan.calls.reporting import plan_quietly
from generator._plan.context import object_thunks
from generator._plan.context.context import Context
from generator._plan.context.request import element_query
from generator._plan.convert import is_object
from generator._plan.convert.base import Conversion, Trait
from generator._plan.ir.data import OverloadPlan, PyAttribute, PyFunction, PyParameter, Runs
from generator._plan.ir.wires import Kind, Wire
from generator._plan.members import wrappers
from generator._plan.members.members import Members
from generator._plan.names import hierarchy, spelling

_CURSOR = Conversion(cpp="cursor", wire=Wire(Kind.HOLDER), hint="object", traits=Trait.BORROWS, scalar="cxm::Slot({})")
_ADDRESS = spelling.pointer_to(spelling.with_const(spelling.VOID))


class Protocols:
    def __init__(self, members: Members, record: Record, functions: Sequence[Function], context: Context) -> None:
        self._members = members
        self._record = record
        self._functions = functions
        self._context = context
        self._lineage = hierarchy.lineage(record, context.model)
        self._table = context.settings(record).table
        self._element_hint = "_t.Any"

    def add(self, subscripts: Sequence[Call], arrow: Sequence[OverloadPlan]) -> None:
        iterable = self._add_iteration()
        positional = self._add_length(iterable)
        self._add_indexing(subscripts, positional, iterable)
        self._add_copy()
        self._add_hash()
        self._add_forwarding(arrow)

    def _plan(
        self, name: str, result: Type, template: str, *parameters: tuple[str, Type], receiver: str = "const"
    ) -> Call:
        function = written(name, result, *parameters, place=self._record.place, may_block=self._may_block("begin"))
        return Call(function=function, expression=formatted(template), owner=self._record.type, receiver=receiver)

    def _may_block(self, name: str) -> bool:
        found = [each.may_block for each in self._functions if each.name == name]
        return any(found) or not found

    def _add_iteration(self) -> bool:
        """Returns whether the class is iterable, by itself or through a base."""
        record, custom = self._record, self._table.iterate
        elements = {"mutable": record.element, "const": record.const_element}
        if custom:
            elements = {"const": self._custom_element()}
        elif not any(
            each.name == "begin" and not self._context.settings(each, record).table.skip for each in self._functions
        ):
            bases = self._lineage[1:]
            return any(each.element and self._context.catalog.is_bound(each.type.spelling) for each in bases)
        ends = f"{custom.begin}, {custom.end}" if custom else "self.begin(), self.end()"
        cursor = f"cxm::new_cursor{'<true>' if elements['const'] is None else ''}({ends})"
        held = f"((decltype({cursor}))$0)"
        current = f"std::remove_pointer_t<decltype({cursor})>::current($0)"
        if elements.get("mutable") == elements["const"]:
            elements.pop("mutable", None)
        given = ("cursor", _ADDRESS)
        steps: dict[str, list[OverloadPlan]] = {}
        for receiver, element in elements.items():
            if element is not None:
                calls = (
                    replace(self._plan("begin", _ADDRESS, cursor, receiver=receiver), result=_CURSOR),
                    self._plan("advance", spelling.INDEX, f"{held}->advance()", given, receiver=receiver),
                    self._plan("current", spelling.as_value(element), current, given, receiver=receiver),
                    replace(self._plan("copy", _ADDRESS, f"{held}->copy()", given, receiver=receiver), result=_CURSOR),
                )
                planned = {call.function.name: plan for call in calls if (plan := plan_quietly(call, self._context))}
                # An element may only claim to be copyable, so `copy` need not compile.
                if planned.keys() >= {"begin", "advance", "current"}:
                    for name, plan in planned.items():
                        steps.setdefault(name, []).append(plan)
        if not steps:
            return False
        if len(steps.get("copy", ())) < len(steps["begin"]):
            steps.pop("copy", None)
        names = (
            f"_call.{self._members.call(f'__iter__.{name}', 'method', overloads).identifier}"
            for name, overloads in steps.items()
        )
        self._element_hint = steps["current"][0].hint
        body = f"return _cm.iterate(self, {', '.join(names)})"
        self._members.functions.append(wrappers.method("__iter__", (), f"_t.Iterator[{self._element_hint}]", body))
        return True

    def _custom_element(self) -> Type:
        rule = next(each for each in reversed(self._context.settings(self._record).rules) if each.table.iterate)
        found = self._context.rules.type(element_query(rule))
        if found is None:
            raise rule.error("`iterate` needs a rule that names one class, and a `begin` that can be dereferenced")
        return found

    def _add_length(self, iterable: bool) -> bool:
        """Returns whether integer indices are positions, to be checked against the length."""
        size = next((f for each in self._lineage for f in each.functions if _is_size(f)), None)
        if not iterable or size is None:
            return False
        if self._members.has("__iter__") or any(each is size for each in self._functions):
            is_const = size.const or size.kind is FunctionKind.STATIC
            call = self._plan("size", size.result, "(self.size)()", receiver="const" if is_const else "mutable")
            call = replace(call, function=replace(call.function, may_block=size.may_block))
            if not self._members.forward("__len__", [plan_quietly(call, self._context)]):
                return False
        element = referent(self._record.element or self._record.const_element or spelling.VOID)
        subscripts = [f for each in self._lineage for f in each.functions if f.name == "operator[]"]
        is_keyed = any(referent(each.result).spelling != element.spelling for each in subscripts) or any(
            each.member_names & {"mapped_type", "find"} for each in self._lineage
        )
        is_map = isinstance(element, RecordType) and element.template == "std::pair" and is_keyed
        return not is_map if self._table.sequence is None else self._table.sequence

    def _add_indexing(self, subscripts: Sequence[Call], positional: bool, iterable: bool) -> None:
        members, context = self._members, self._context
        reads = [plan for call in subscripts if (plan := plan_quietly(giving_value(call), context))]
        index = PyParameter("index", "_t.Any")
        if not reads:
            if positional and members.has("__len__"):
                body = "return _cm.item_at(self, index, None)"
                members.functions.append(_sliceable(wrappers.method("__getitem__", [index], self._element_hint, body)))
            return
        spread = any(len(each.parameters) > 1 for each in reads)
        key = "*index" if spread else "_cm.checked_index(self, index)" if positional else "index"
        read = f"_call.{members.call('__getitem__', 'method', reads).identifier}"
        body = f"_cm.item_at(self, index, {read})" if positional and not spread else f"{read}(self, {key})"
        hints = dict.fromkeys(each.hint for each in reads)
        doc = wrappers.joined_docs(reads)
        getter = wrappers.method("__getitem__", [index], " | ".join(hints), f"return {body}", doc)
        members.functions.append(_sliceable(getter) if positional and not spread else getter)
        if not iterable:
            # Otherwise Python would iterate by index until an error that C++ never raises.
            members.attributes.append(PyAttribute("__iter__", "None"))
        has_text_keys = any(each.parameters[0].wire.kind in (Kind.TEXT, Kind.CSTRING) for each in reads)
        if not positional or has_text_keys:
            self._add_membership(iterable and has_text_keys)
        writes = [plan for call in subscripts for each in self._writings(call) if (plan := plan_quietly(each, context))]
        if writes:
            body = f"_call.{members.call('__setitem__', 'method', writes).identifier}(self, {key}, value)"
            members.functions.append(
                wrappers.method("__setitem__", [index, PyParameter("value", "_t.Any")], "None", body)
            )

    def _add_membership(self, would_search: bool) -> None:
        """`in` asks for a key, and must not fall back on searching the values."""
        tests = (name for name in ("contains", "count") if name in self._members.overloads)
        if test := next(tests, None):
            body = f"return True if self.{test}(key) else False"
            self._members.functions.append(
                wrappers.method("__contains__", [PyParameter("key", "_t.Any")], "bool", body)
            )
        elif would_search:
            self._members.attributes.append(PyAttribute("__contains__", "None"))

    def _writings(self, call: Call) -> list[Call]:
        """Assignment to a reference, or to a proxy: a class that takes values of other types."""
        result = call.function.result
        target = referent(result)
        record = self._context.model.records.get(target.spelling) if is_object(target, self._context) else None
        assignments = [each for each in (record.functions if record else ()) if _is_assignment(each)]
        is_proxy = record is not None and any(hierarchy.copy_kind(each, record) is None for each in assignments)
        if target.const or (target is result and (call.function.const or not is_proxy)):
            return []
        if is_proxy:
            types = [each.parameters[0].type for each in assignments]
        else:
            types = [spelling.reference_to(spelling.with_const(target)) if record else target]
        return [_writing(call, type) for type in types]

    def _add_copy(self) -> None:
        record, context = self._record, self._context
        traits, facts = record.traits, context.facts(record.type)
        plan = None
        if traits and facts.copyable and not traits.abstract and not self._table.purify:
            source = ("source", spelling.reference_to(spelling.with_const(record.type)))
            blocks = any(each.may_block for each in record.functions if hierarchy.copy_kind(each, record))
            function = written(record.name, spelling.VOID, source, place=record.place, may_block=blocks)
            call = Call(
                function=replace(function, kind=FunctionKind.CONSTRUCTOR),
                expression=formatted(f"{object_thunks.new(facts)} {record.type.spelling}($0)"),
                owner=record.type,
            )
            plan = plan_quietly(call, context)
        if plan is not None:
            copies = self._members.call("__copy__", "function", [plan]).identifier
            method = wrappers.method("__copy__", (), f"`{facts.key}`", f"return _call.{copies}(self)")
            self._members.functions.append(replace(method, runs=Runs(copies)))
        elif facts.ancestors:
            self._members.attributes.append(PyAttribute("__copy__", "None"))

    def _add_hash(self) -> None:
        if self._members.has("__eq__"):
            call = self._plan("hash", spelling.SIZE, f"std::hash<{self._record.type.spelling}>()(self)")
            self._members.forward("__hash__", [plan_quietly(call, self._context)])

    def _add_forwarding(self, arrow: Sequence[OverloadPlan]) -> None:
        leading = [
            each for each in arrow if each.result.kind in (Kind.POINTER, Kind.VALUE, Kind.SHARED, Kind.REFERENCE)
        ]
        if leading:
            access = self._members.call("__getattr__", "method", leading).identifier
            body = f"return _cm.forwarded(self, name, _call.{access})"
            self._members.functions.append(wrappers.method("__getattr__", [PyParameter("name", "str")], "_t.Any", body))
            if self._context.catalog.held_by(self._record) and not self._members.has("__call__"):
                anything = [PyParameter("*args", "_t.Any"), PyParameter("**kwargs", "_t.Any")]
                body = f"return _call.{access}(self)(*args, **kwargs)"
                self._members.functions.append(wrappers.method("__call__", anything, "_t.Any", body))


def _is_size(function: Function) -> bool:
    is_count = isinstance(function.result, ScalarType) and function.result.kind is ScalarKind.INTEGER
    return function.name == "size" and is_count and not function.parameters and function.access is Access.PUBLIC


def _is_assignment(function: Function) -> bool:
    callable_on_temporary = function.ref_qualifier != "&" and function.access is Access.PUBLIC
    return function.name == "operator=" and not function.deleted and callable_on_temporary


def _sliceable(getter: PyFunction) -> PyFunction:
    one = getter.signature
    many = replace(one, parameters=(wrappers.SELF, PyParameter("index", "_b.slice")), hint=f"list[{one.hint}]")
    return replace(getter, stubs=(many, one))


def _writing(call: Call, type: Type) -> Call:
    value = Parameter(name="value", type=type, written=spelling.qualified(type))
    function = replace(call.function, parameters=(*call.function.parameters, value), result=spelling.VOID)
    return replace(
        call,
        function=replace(function, may_block=function.may_block or isinstance(referent(type), RecordType)),
        expression=lambda arguments: f"{call.expression(arguments[:-1])} = {arguments[-1]}",
        settings=call.settings.checks_only(),
        stores=True,
    )
