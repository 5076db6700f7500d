"""A class's methods and operators."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from generator._model.declarations import Access, Function, FunctionKind, Record
from generator._model.types import ReferenceType, ScalarType, Type, referent
from generator._plan.calls import calls
from generator._plan.calls.calls import Call, Expression
from generator._plan.calls.reporting import note_left_out, plan_declared, plan_quietly
from generator._plan.context import name_rules
from generator._plan.context.catalog import is_converting
from generator._plan.context.context import Context
from generator._plan.convert import arrays
from generator._plan.ir.data import Flags, OverloadPlan, PyAttribute
from generator._plan.ir.omissions import Guess, Reason, Unbindable
from generator._plan.members.members import Members
from generator._plan.names import operators, spelling
from generator._plan.names.identifiers import python_name, unused

_NUMBER_PROTOCOLS = ("__bool__", "__int__", "__float__")
# Without it, NumPy would answer `array * object` itself, element by element.
_BEFORE_NUMPY = PyAttribute("__array_priority__", "1000.0", "float")
_SIZED_TEXT = Guess(None, "has the length that size() gives, since the method is named data", '@Cast("const char*")')
_NO_FORM = Unbindable(Reason.NO_PYTHON_FORM, "Python has no such operator")


@dataclass(frozen=True)
class Operand:
    """A free operator as a method of the class at `position` among its parameters."""

    function: Function
    position: int


def python_names(function: Function, renamed: str | None) -> tuple[str, ...]:
    """The name of a method, then its dunder if it has one."""
    operator = operators.operator_of(function)
    if operator is None:
        return (renamed,) if renamed else () if operators.is_operator(function) else (python_name(function.name),)
    operands = len(function.parameters) + (function.kind is FunctionKind.METHOD)
    dunder = "__getitem__" if function.name == "operator[]" else operator.unary if operands == 1 else operator.binary
    return tuple(filter(None, (renamed or operator.name, dunder)))


def member_call(function: Function, record: Record, siblings: Sequence[Function], context: Context) -> Call:
    settings = context.settings(function, record)
    name = calls.cpp_name(function)
    owner = record.type.spelling
    checks: tuple[str, ...] = ()
    if function.kind is FunctionKind.STATIC:
        callee = f"({owner.removeprefix('struct ')}::{name})"
    elif function.access is Access.PROTECTED:
        checks = (f"struct Access : cxm::Is<{owner}> {{ using cxm::Is<{owner}>::{function.name}; }};",)
        callee = f"(static_cast<{'const ' if function.const else ''}Access&>(self).{name})"
    else:
        callee = f"({'std::move(self)' if function.ref_qualifier == '&&' else 'self'}.{name})"
    names = python_names(function, settings.table.name) if function.virtual else ()
    return Call(
        function=function,
        expression=calls.call_of(function, callee),
        owner=record.type,
        receiver=None if function.kind is FunctionKind.STATIC else calls.receiver_mode(function),
        settings=settings,
        class_settings=context.settings(record),
        siblings=tuple(each for each in siblings if each.deleted and each.name == function.name),
        stores=function.name == "operator=" and context.facts(record.type).view is not None,
        checks=checks,
        flags=Flags(protected=bool(checks), virtual=names[0] if names else None),
    )


def operand_call(operand: Operand, record: Record, context: Context) -> Call:
    function, position = operand.function, operand.position
    type = function.parameters[position].type
    rvalue = isinstance(type, ReferenceType) and type.rvalue
    mutable = isinstance(type, ReferenceType) and not type.target.const
    free = calls.free_expression(function)

    def expression(arguments: Sequence[str]) -> str:
        return free([*arguments[:position], "std::move(self)" if rvalue else "self", *arguments[position:]])

    others = tuple(each for index, each in enumerate(function.parameters) if index != position)
    flows = function.flows and tuple(each.with_receiver(position) for each in function.flows)
    return Call(
        function=replace(function, parameters=others, dispatches=(), blocks_only_in=(), flows=flows),
        expression=expression,
        owner=record.type,
        receiver="rvalue" if rvalue else "mutable" if mutable else "const",
        settings=context.settings(function, record),
        signature=spelling.signature(function),
    )


def operands_by_class(functions: Sequence[Function], context: Context) -> dict[str, list[Operand]]:
    """Each free operator goes to the class on its left, and to the class on its right when the left may differ."""
    found: dict[str, list[Operand]] = defaultdict(list)
    for function in functions:
        types = [referent(each.type).spelling for each in function.parameters]
        symbol = operators.symbol_of(function)
        operator = operators.operator_of(function)
        records = [context.catalog.records.get(each) for each in types]
        if symbol == "<<" and types[0].startswith("std::basic_ostream<char>") and records[1]:
            found[types[1]].append(Operand(function, 1))
            continue
        if records and records[0]:
            found[types[0]].append(Operand(function, 0))
        if len(types) == 2 and records[1] and operator and operator.reflected:
            converts = any(is_converting(each, records[1]) for each in records[1].functions)
            if not records[0] or (symbol not in operators.COMPARISONS and (types[0] != types[1] or converts)):
                found[types[1]].append(Operand(function, 1))
    return found


class Methods:
    """Plans the functions of one class. `subscripts` and `arrow` are left for the protocols."""

    def __init__(self, members: Members, record: Record, functions: Sequence[Function], real: set[str]) -> None:
        self._members = members
        self._context = members.context
        self._record = record
        self._functions = functions
        self._real = real
        self._dunders: dict[str, list[OverloadPlan]] = defaultdict(list)
        self._numbers: dict[str, list[Call]] = defaultdict(list)
        self.subscripts: list[Call] = []
        self.arrow: list[OverloadPlan] = []

    def plan(self, operands: Sequence[Operand], can_subclass: bool) -> None:
        for function in self._functions:
            if function.kind in (FunctionKind.METHOD, FunctionKind.STATIC) and (
                function.access is Access.PUBLIC
                or (function.access is Access.PROTECTED and can_subclass and not function.pure)
            ):
                self._add(function, member_call(function, self._record, self._functions, self._context))
        for operand in operands:
            call = operand_call(operand, self._record, self._context)
            if operand.position == 0:
                self._add(operand.function, call)
            elif operand.function.parameters[0].type.spelling.startswith("std::basic_ostream<char>"):
                self._add_text(operand.function, call)
            else:
                self._add_reflected(operand.function, call)
        self._add_numbers()
        self._add_dunders()

    def _add(self, function: Function, call: Call) -> None:
        renamed = call.settings.table.name
        names = python_names(function, renamed)
        if operators.symbol_of(function) == "<=>":
            return self._add_orderings(function, call)
        if operators.is_safe_bool(function):
            truth = calls.formatted("static_cast<bool>(self)")
            call = replace(call, function=replace(call.function, result=spelling.BOOL), expression=truth)
            names = (renamed or "asBoolean", "__bool__")
        elif name_rules.is_sized_text(function, self._functions) and not call.settings.annotations:
            text = calls.formatted("std::string(self.data(), self.size())")
            call = replace(call, function=replace(call.function, result=spelling.STRING, brief=False), expression=text)
            call = replace(call, guesses=(_SIZED_TEXT,))
        if not names:
            if function.access is Access.PUBLIC:
                note_left_out(function, "", _NO_FORM, self._context, self._record.type.spelling)
            return None
        # A real member wins the name that an operator or a keyword would take.
        if not renamed and names[0] != function.name and names[0] in self._real:
            names = names[1:] or (unused(names[0], self._real),)
        if function.access is Access.PUBLIC:
            plan = plan_declared(call, function, self._members.python(names[0]), self._context)
        else:
            plan = None if call.settings.table.skip else plan_quietly(call, self._context)
        if plan is None:
            return None
        for name in names:
            if name in _NUMBER_PROTOCOLS:
                self._numbers[name].append(call)
            elif name != "__getitem__":
                (self._dunders if name.startswith("__") else self._members.overloads)[name].append(plan)
        if not plan.deleted and (function.name == "operator[]" or call.settings.find("Index")):
            self.subscripts.append(call)
        if function.name == "operator->":
            self.arrow.append(plan)
        return None

    def _planned(self, function: Function, call: Call, name: str) -> OverloadPlan | None:
        """An operator that two classes share is reported once."""
        first = referent(function.parameters[0].type).spelling
        if first in self._context.catalog.records:
            return None if call.settings.table.skip else plan_quietly(call, self._context)
        return plan_declared(call, function, self._members.python(name), self._context)

    def _add_reflected(self, function: Function, call: Call) -> None:
        operator = operators.operator_of(function)
        assert operator is not None and operator.reflected is not None
        if plan := self._planned(function, call, operator.reflected):
            self._dunders[operator.reflected].append(plan)
            takes_array = any(any(arrays.arrays_in(each.wire)) for each in plan.parameters)
            if takes_array and _BEFORE_NUMPY not in self._members.attributes:
                self._members.attributes.append(_BEFORE_NUMPY)

    def _add_text(self, function: Function, call: Call) -> None:
        printing = replace(
            call,
            function=replace(call.function, parameters=(), result=spelling.STRING),
            expression=lambda _: f"({call.expression(['stream_'])}, stream_.str())",
            checks=("std::ostringstream stream_;",),
            includes=("<sstream>",),
        )
        if plan := self._planned(function, printing, "__str__"):
            self._dunders["__str__"].append(plan)

    def _add_orderings(self, function: Function, call: Call) -> None:
        def compared(symbol: str) -> Expression:
            return lambda arguments: f"({call.expression(arguments)} {symbol} 0)"

        for number, symbol in enumerate(operators.ORDERINGS):
            name = str(operators.OPERATORS[symbol].binary)
            ordering = replace(call, function=replace(call.function, result=spelling.BOOL), expression=compared(symbol))
            if number:
                plan = None if call.settings.table.skip else plan_quietly(ordering, self._context)
            else:
                plan = plan_declared(ordering, function, self._members.python(name), self._context)
            if plan:
                self._dunders[name].append(plan)

    def _add_numbers(self) -> None:
        """Python wants the number itself, not a reference to it, and only the widest conversion loses nothing."""
        for name, conversions in self._numbers.items():
            values = [calls.giving_value(each) for each in conversions]
            widest = max(_width(each.function.result) for each in values)
            planned = (plan_quietly(each, self._context) for each in values if _width(each.function.result) == widest)
            self._dunders[name] += filter(None, planned)

    def _add_dunders(self) -> None:
        members = self._members
        for name, overloads in self._dunders.items():
            binary = name != "__call__" and any(each.parameters for each in overloads)
            gives = "self" if name in operators.IN_PLACE else ""
            members.forward(name, overloads, role="operator" if binary else "method", gives=gives)
        for name, opposite in (("__eq__", "__ne__"), ("__ne__", "__eq__")):
            if not members.has(name) and members.has(opposite):
                members.forward(name, self._dunders[opposite], role="operator", gives="not")


def _width(type: Type) -> tuple[int, bool]:
    return (type.size, type.signed) if isinstance(type, ScalarType) else (0, False)


def unattached(function: Function, types: Sequence[Type]) -> Unbindable:
    if operators.operator_of(function) is None:
        return _NO_FORM
    return Unbindable(
        Reason.NO_PYTHON_FORM, f"none of {', '.join(each.spelling for each in types)} is a class to hold it"
    )
