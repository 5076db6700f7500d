"""Binding what the compiler made of each question."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from cxxmirror import _abi
from generator._errors import BuildError
from generator._model.declarations import Function, FunctionKind, Variable
from generator._model.questions import Question, Text
from generator._model.resolutions import Resolution
from generator._plan.calls import calls
from generator._plan.calls.calls import Call, Expression
from generator._plan.calls.overloads import plan_overload
from generator._plan.calls.reporting import SKIPPED, note_bound
from generator._plan.context.catalog import NATIVE
from generator._plan.context.context import Context
from generator._plan.ir.data import Answer, CallPlan, Frozen, FunctionPlan, OverloadPlan
from generator._plan.ir.omissions import TYPE_CANNOT_CROSS, Reason, Unbindable
from generator._plan.members import constructors, wrappers
from generator._plan.members.fields import Field
from generator._plan.members.members import Members
from generator._plan.members.methods import Operand, member_call, operand_call
from generator._plan.members.subclasses import plan_subclass
from generator._plan.names import operators

_CONSTRUCTING = ("constructor", "subclass constructor", "conversion")
_PYTHON_TYPES = {"int": "int", "double": "float", "bool": "bool", "std::basic_string<char>": "str"}


class Answers:
    """`by_key` has the answer to each question, and `definitions` what they refer to."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.by_key: dict[str, Answer] = {}
        self.definitions: dict[str, FunctionPlan] = {}
        for resolution in context.model.resolutions:
            try:
                answer = self._answer(resolution)
            except Unbindable as why:
                answer = Answer(refusal=_abi.UNBINDABLE * (why.reason in TYPE_CANNOT_CROSS) + why.detail)
            self._check(resolution.question, answer)
            self.by_key |= _entries(resolution, answer)

    def _check(self, question: Question, answer: Answer) -> None:
        preset = self._context.preset
        if answer.refusal and question.kind not in _abi.TENTATIVE and question in preset.frozen:
            raise BuildError(f"{preset.source}: the frozen instance {question} cannot be built: {answer.refusal}")

    def _answer(self, resolution: Resolution) -> Answer:
        question = resolution.question
        if resolution.type:
            facts = self._context.catalog.types.get(resolution.type.spelling)
            key = facts.key.removesuffix(f".{NATIVE}") if facts else None
            if key and question.kind == "type":
                self._note(question, hint=f"type[`{key}`]")
            return Answer(type=resolution.type.spelling, key=key, has_class=resolution.has_class)
        if resolution.variable:
            return self._variable(resolution, resolution.variable)
        if resolution.function:
            return self._function(resolution, resolution.function)
        return Answer(refusal=resolution.refusal, plain=resolution.plain)

    def _variable(self, resolution: Resolution, variable: Variable) -> Answer:
        context, key = self._context, _key(variable.qualified_name)
        members, record = Members("", context), context.model.records.get(variable.parent or "")
        if key not in self.definitions:
            Field(variable, record, context).add_property(members, key)
            hint = members.functions[0].signature.hint
            functions, planned = tuple(members.functions), tuple(members.calls)
            self.definitions[key] = FunctionPlan(key=key, functions=functions, calls=planned, variable_hint=hint)
            note_bound(variable, "instance", str(resolution.question), context)
        self._note(resolution.question, hint=str(self.definitions[key].variable_hint))
        return Answer(key=key)

    def _function(self, resolution: Resolution, function: Function) -> Answer:
        question = resolution.question
        overload = self._planned(resolution, function)
        role = (
            "constructor" if question.kind in _CONSTRUCTING else "method" if question.of.endswith("&") else "function"
        )
        key = _key(repr((role, overload.thunks, overload.subclass_thunks)))
        if key not in self.definitions:
            call = CallPlan(identifier=key.lstrip("_"), name=function.qualified_name, role=role, overloads=(overload,))
            if resolution.owner and role == "constructor":
                call = constructors.by_kind_of_object(replace(call, name=self._context.facts(resolution.owner).key))
            self.definitions[key] = FunctionPlan(key=key, functions=(), calls=(call,))
            note_bound(function, "instance", str(question), self._context)
        self._note(question, overload=overload)
        return Answer(call=key)

    def _planned(self, resolution: Resolution, function: Function) -> OverloadPlan:
        """A parameter that the call omits need not have a Python form."""
        question = resolution.question
        given = len(question.arguments)
        if (
            not question.keywords
            and question.kind not in ("operator", "reflected")
            and given < len(function.parameters)
        ):
            with suppress(Unbindable):
                return plan_overload(self._call(resolution, function), self._context)
            function = calls.shortened(function, given)
        return plan_overload(self._call(resolution, function), self._context)

    def _call(self, resolution: Resolution, function: Function) -> Call:
        call = self._unchecked_call(resolution, function)
        if call.settings.table.skip:
            raise Unbindable(SKIPPED.reason, SKIPPED.detail)
        wrappings = dict(resolution.wrappings)

        def wrapping(expression: Expression) -> Expression:
            return lambda given: expression([wrappings.get(at, "$").replace("$", e) for at, e in enumerate(given)])

        for_subclass = call.subclass_expression and wrapping(call.subclass_expression)
        return replace(call, expression=wrapping(call.expression), subclass_expression=for_subclass)

    def _unchecked_call(self, resolution: Resolution, function: Function) -> Call:
        context, kind = self._context, resolution.question.kind
        if resolution.owner is None:
            return Call(
                function=function, expression=calls.free_expression(function), settings=context.settings(function)
            )
        context.facts(resolution.owner)
        record = context.model.records[resolution.owner.spelling]
        if kind in _CONSTRUCTING:
            subclass = plan_subclass(record, context) if kind == "subclass constructor" else None
            call = constructors.constructor_call(function, record, subclass, context)
            if not call.direct and subclass is None:
                raise Unbindable(Reason.NOT_CONSTRUCTIBLE, "the class is abstract, or its destructor is not public")
            return call
        if resolution.written:
            operands = ["self", "$0"][:: -1 if kind == "reflected" else 1]
            expression = calls.formatted(f"({operands[0]} {operators.symbol_of(function)} {operands[1]})")
            return Call(
                function=function, expression=expression, owner=record.type, receiver=calls.receiver_mode(function)
            )
        if function.kind is FunctionKind.FRIEND:
            return operand_call(Operand(function, int(kind == "reflected")), record, context)
        call = member_call(function, record, (), context)
        return calls.giving_value(call) if function.name == "operator[]" else call

    def _note(self, question: Question, *, hint: str = "", overload: OverloadPlan | None = None) -> None:
        """For the stub of its template."""
        brackets = None if question.brackets is None else self._brackets_hint(question.brackets)
        frozen = Frozen(brackets, hint, replace(wrappers.signature_of(overload, ()), doc="") if overload else None)
        known = self._context.frozen.setdefault((question.name, question.of.removeprefix("const ").rstrip("&")), [])
        if frozen not in known:
            known.append(frozen)

    def _brackets_hint(self, items: Sequence[str | Text]) -> str:
        hints = [self._hint(each) for each in items]
        return hints[0] if len(hints) == 1 else f"tuple[{', '.join(hints) or '()'}]"

    def _hint(self, item: str | Text) -> str:
        if isinstance(item, Text):
            return "str" if "`" in item.text else f"_t.Literal[{item.text!a}]"
        if item.lstrip("-").isdecimal():
            return f"_t.Literal[{item}]"
        if facts := self._context.catalog.types.get(item):
            return f"type[`{facts.key.removesuffix(f'.{NATIVE}')}`]"
        return f"type[{_PYTHON_TYPES[item]}]" if item in _PYTHON_TYPES else "object"


def _key(content: str) -> str:
    return f"_instance_{hashlib.sha256(content.encode()).hexdigest()[:10]}"


def _entries(resolution: Resolution, answer: Answer) -> Iterator[tuple[str, Answer]]:
    """An answer that holds whatever some arguments are is also filed without their types."""
    question, undeduced = resolution.question, resolution.undeduced
    yield question.key, answer
    if undeduced and answer.call:
        yield replace(question, arguments=(_abi.ANY_TYPE,) * len(question.arguments)).key, Answer(undeduced=undeduced)
        masked = tuple(_abi.ANY_TYPE if at in undeduced else each for at, each in enumerate(question.arguments))
        yield replace(question, arguments=masked).key, answer
