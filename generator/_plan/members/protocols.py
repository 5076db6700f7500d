"""Iteration, length, indexing, copying and hashing, from the C++ members that imply them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from generator._model.declarations import Access, Function, FunctionKind, Iteration, Record
from generator._model.types import RecordType, ReferenceType, Type, referent
from generator._plan.calls.calls import Call, formatted, written
from generator._plan.calls.handling import handling_may_block
from generator._plan.calls.reporting import plan_quietly
from generator._plan.context import object_thunks
from generator._plan.context.context import Context
from generator._plan.context.request import element_query
from generator._plan.ir.data import OverloadPlan, PyAttribute, PyParameter, Runs
from generator._plan.ir.wires import Kind
from generator._plan.members import cursors, wrappers
from generator._plan.members.indexing import Indexing, Walk
from generator._plan.members.members import Members
from generator._plan.members.searching import add_search
from generator._plan.names import hierarchy, spelling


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
        size = self._add_length() if iterable else None
        walk = Walk(iterable, self._element_hint, size, None if iterable else self._limit())
        Indexing(self._members, self._record, self._functions, walk).add(subscripts)
        if iterable and size is None:
            self._add_reversal()
        add_search(self._members, self._record)
        self._add_copy()
        self._add_hash()
        self._add_forwarding(arrow)

    def _plan(
        self, name: str, result: Type, template: str, *parameters: tuple[str, Type], receiver: str, blocks: bool
    ) -> Call:
        function = written(name, result, *parameters, place=self._record.place, may_block=blocks)
        return Call(function=function, expression=formatted(template), owner=self._record.type, receiver=receiver)

    def _add_iteration(self) -> bool:
        """Returns whether the class is iterable, by itself or through a base."""
        record, custom = self._record, self._table.iterate
        elements = {"mutable": record.element, "const": record.const_element}
        if custom:
            elements = {"const": self._custom_element()}
        elif not record.has_free_ends and not any(
            each.name == "begin" and not self._context.settings(each, record).table.skip for each in self._functions
        ):
            bases = self._lineage[1:]
            return any(each.element and self._context.catalog.is_bound(each.type.spelling) for each in bases)
        ends = f"{custom.begin}, {custom.end}" if custom else "self.begin(), self.end()"
        ends = "begin(self), end(self)" if record.has_free_ends and not custom else ends
        cursor = f"cxm::new_cursor{'<true>' if elements['const'] is None else ''}({ends})"
        if elements.get("mutable") == elements["const"]:
            elements.pop("mutable", None)
        # Nothing is known of what a preset's own expressions run.
        facts = Iteration() if custom else record.iteration
        steps: dict[str, list[OverloadPlan]] = {}
        for receiver, element in elements.items():
            planned = element and (
                self._standard_steps(element, receiver) or self._steps(cursor, element, receiver, facts)
            )
            for name, plan in planned.items() if planned else ():
                steps.setdefault(name, []).append(plan)
        if not steps:
            return False
        if len(steps.get("copy", ())) < len(steps["begin"]):
            steps.pop("copy", None)
        calls = [self._members.call(f"__iter__.{name}", "method", each).identifier for name, each in steps.items()]
        self._element_hint = steps["current"][0].hint
        self._members.functions.append(wrappers.loop("__iter__", self._element_hint, calls))
        return True

    def _add_reversal(self) -> None:
        """`reversed` needs no help where indices are positions."""
        record = self._record
        receiver, element = ("const", record.const_element) if record.const_element else ("mutable", record.element)
        if element and any(each.name == "rbegin" for each in self._functions):
            steps = self._steps("cxm::new_cursor(self.rbegin(), self.rend())", element, receiver, Iteration())
            calls = [
                self._members.call(f"__reversed__.{name}", "method", [each]).identifier for name, each in steps.items()
            ]
            if calls:
                self._members.functions.append(wrappers.loop("__reversed__", steps["current"].hint, calls))

    def _standard_steps(self, element: Type, receiver: str) -> dict[str, OverloadPlan]:
        """The calls of a loop that follows a range which changes, if `end()` is as quick to ask as a step."""
        facts = self._record.iteration
        if self._table.iterate or not facts.standard or facts.start_may_block:
            return {}
        cursor = "cxm::new_standard_cursor(self.begin(), self.end())"
        held = f"((decltype({cursor}))$0)"
        calls = [
            replace(self._plan("begin", cursors.ADDRESS, cursor, receiver=receiver, blocks=False), result=cursors.MADE),
            *(
                self._plan(name, result, f"{held}->{method}", cursors.GIVEN, receiver=receiver, blocks=False)
                for name, result, method in (
                    ("advance", spelling.INDEX, "advance(self)"),
                    ("current", spelling.as_value(element), "current()"),
                )
            ),
        ]
        planned = {call.function.name: plan for call in calls if (plan := plan_quietly(call, self._context))}
        return planned | {"current": cursors.outlasting(planned["current"])} if len(planned) == len(calls) else {}

    def _steps(self, cursor: str, element: Type, receiver: str, facts: Iteration) -> dict[str, OverloadPlan]:
        """The calls of a loop, by name. `cursor` is the expression that starts one."""
        held = f"((decltype({cursor}))$0)"
        current = f"std::remove_pointer_t<decltype({cursor})>::current($0)"
        is_noted = isinstance(element, ReferenceType) and not element.rvalue  # by the step that reached it

        def step(name: str, result: Type, template: str, blocks: bool) -> Call:
            return self._plan(name, result, template, cursors.GIVEN, receiver=receiver, blocks=blocks)

        begin = self._plan("begin", cursors.ADDRESS, cursor, receiver=receiver, blocks=facts.start_may_block)
        calls = [
            replace(begin, result=cursors.MADE),
            step("advance", spelling.INDEX, f"{held}->advance()", facts.step_may_block),
            step("current", spelling.as_value(element), current, facts.step_may_block and not is_noted),
        ]
        if not facts.standard:
            blocks = handling_may_block(referent(element), self._context)
            calls.append(replace(step("copy", cursors.ADDRESS, f"{held}->copy()", blocks), result=cursors.MADE))
        planned = {call.function.name: plan for call in calls if (plan := plan_quietly(call, self._context))}
        # An element may only claim to be copyable, so `copy` need not compile.
        if not planned.keys() >= {"begin", "advance", "current"}:
            return {}
        return planned | {"current": cursors.outlasting(planned["current"])} if facts.standard else planned

    def _custom_element(self) -> Type:
        rule = next(each for each in reversed(self._context.settings(self._record).rules) if each.table.iterate)
        found = self._context.rules.type(element_query(rule))
        if found is None:
            raise rule.error("`iterate` needs a rule that names one class, and a `begin` that can be dereferenced")
        return found

    def _size(self) -> Function | None:
        return next((f for each in self._lineage for f in each.functions if _is_size(f)), None)

    def _limit(self) -> Function | None:
        """What the plain style checks an integer index against, where there is no iteration. A map has keys."""
        is_map = any("mapped_type" in each.member_names for each in self._lineage)
        return self._size() if self._context.plain and self._is_positional(is_map) else None

    def _is_positional(self, is_map: bool) -> bool:
        """The preset's word counts before what the class looks like."""
        return not is_map if self._table.sequence is None else self._table.sequence

    def _add_length(self) -> Function | None:
        """Returns `size` if integer indices are positions, to be checked against it."""
        size = self._size()
        if size is None:
            return None
        if self._members.has("__iter__") or any(each is size for each in self._functions):
            is_const = size.const or size.kind is FunctionKind.STATIC
            receiver = "const" if is_const else "mutable"
            call = self._plan("size", size.result, "(self.size)()", receiver=receiver, blocks=size.may_block)
            if not self._members.forward("__len__", [plan_quietly(call, self._context)]):
                return None
        element = referent(self._record.element or self._record.const_element or spelling.VOID)
        subscripts = [f for each in self._lineage for f in each.functions if f.name == "operator[]"]
        is_keyed = any(referent(each.result).spelling != element.spelling for each in subscripts) or any(
            each.member_names & {"mapped_type", "find"} for each in self._lineage
        )
        is_map = isinstance(element, RecordType) and element.template == "std::pair" and is_keyed
        return size if self._is_positional(is_map) else None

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
            hashing = f"std::hash<{self._record.type.spelling}>()(self)"
            call = self._plan("hash", spelling.SIZE, hashing, receiver="const", blocks=self._record.hash_may_block)
            self._members.forward("__hash__", [plan_quietly(call, self._context)])

    def _add_forwarding(self, arrow: Sequence[OverloadPlan]) -> None:
        leading = [
            each for each in arrow if each.result.kind in (Kind.POINTER, Kind.VALUE, Kind.SHARED, Kind.REFERENCE)
        ]
        if leading:
            access = self._members.call("__getattr__", "method", leading).identifier
            body = f"return _cm.forwarded(self, name, _call.{access})"
            self._members.functions.append(wrappers.method("__getattr__", [PyParameter("name", "str")], "_t.Any", body))
            is_holder = self._context.catalog.held_by(self._record) is not None
            if is_holder and not self._members.has("__str__"):
                body = f"return _cm.held_text(self, _call.{access})"
                self._members.functions.append(wrappers.method("__str__", [], "str", body))
            if is_holder and not self._members.has("__call__"):
                body = f"return _call.{access}(self)(*args, **kwargs)"
                self._members.functions.append(wrappers.method("__call__", wrappers.ANY_ARGUMENTS, "_t.Any", body))


def _is_size(function: Function) -> bool:
    is_count = spelling.is_integer(function.result)
    return function.name == "size" and is_count and not function.parameters and function.access is Access.PUBLIC
