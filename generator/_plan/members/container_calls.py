"""Calls that the plan writes for a container that stays in C++, and the Python methods over them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from generator._model.types import ArrayType, PointerType, RecordType, Type
from generator._plan.calls.calls import NOWHERE, Call, formatted, written
from generator._plan.calls.handling import destroying_may_block
from generator._plan.calls.in_place import owns
from generator._plan.calls.reporting import plan_quietly
from generator._plan.context.context import Context
from generator._plan.convert import convert
from generator._plan.convert.base import IN, LIKE_RECEIVER, LISTED, Conversion, Direction, Trait, lent
from generator._plan.ir.data import CallPlan, OverloadPlan, PyFunction, PyParameter, Runs
from generator._plan.ir.omissions import Unbindable
from generator._plan.members import wrappers
from generator._plan.members.changing import change_of, popping
from generator._plan.members.elements import as_element
from generator._plan.members.members import Members
from generator._plan.names.spelling import VOID
from generator._plan.names.value_kinds import STAYS_IN_CPP

# An element stays where it is, and can be changed if its container can.
IN_PLACE = lent(LIKE_RECEIVER)
_LONGEST_ARRAY_OF_FIELDS = 64
_INDEXED = ("std::vector", "std::deque", "std::array")


class ContainerCalls:
    """`named` has the calls of the methods so far. One that does not compile for these elements is absent."""

    def __init__(self, type: Type, members: Members, context: Context) -> None:
        self.type = type
        self.members = members
        self.context = context
        self.named: dict[str, CallPlan] = {}
        self.shape = context.catalog.shape(type) if isinstance(type, RecordType) else "function"
        # A library's own sequence may be linked too.
        self.may_be_linked = self.shape == "sequence" and getattr(type, "template", None) not in _INDEXED

    def query(
        self, name: str, result: Type, template: str, *parameters: tuple[str, Type], way: Direction = LISTED
    ) -> Call:
        return Call(
            function=written(name, result, *parameters, place=NOWHERE, const=True),
            expression=formatted(template),
            owner=self.type,
            receiver="const",
            unchecked_const=way.lent,
            result_way=way,
        )

    def change(self, name: str, result: Type, template: str, *parameters: tuple[str, Type]) -> Call:
        """It keeps the GIL, and so is atomic. A `template` that moves or removes elements does so through `change_`."""
        whole = self.type.element if isinstance(self.type, ArrayType) else self.type
        change = change_of(whole, self.context, is_container=self.shape in STAYS_IN_CPP)
        return Call(
            function=written(name, result, *parameters, place=NOWHERE),
            expression=formatted(template),
            owner=self.type,
            receiver="mutable",
            stores=True,
            offsets=self._pointer_offsets(),
            changed=(self.type, 0),
            checks=("++cxm::changes_of(&self);",) if self.may_be_linked else (),
            change=change if "change_." in template else None,
        )

    def _pointer_offsets(self) -> tuple[int, ...]:
        """Those of a C array of pointers."""
        type = self.type
        if not isinstance(type, ArrayType) or not isinstance(type.element, PointerType):
            return ()
        return tuple(range(0, 8 * (type.length or 0), 8)) if (type.length or 0) <= _LONGEST_ARRAY_OF_FIELDS else ()

    def pop(self, name: str, result: Type, method: str, *parameters: tuple[str, Type]) -> Call:
        """`method` is one of `change_` that gives an element, with its arguments."""
        return popping(
            self.change(name, result, f"change_.{method.replace('(', '<IS_OBJECT>(', 1)}", *parameters), self.context
        )

    def setting(self, name: str, item: Type, place: str, index: tuple[str, Type], value: Type | None = None) -> Call:
        """Assigns to the element at `place`. Python never holds one that is a mere number or text."""
        conversion = self.conversion(item, IN_PLACE)
        is_plain = (
            conversion and Trait.BORROWS not in conversion.traits and not destroying_may_block(item, self.context)
        )
        template = f"{place} = $1" if is_plain else f"change_.set({place}, $1)"
        call = self.change(name, VOID, template, index, ("value", value or item))
        return replace(call, assigned=f"&{place.replace('$0', 'arg0_')}")

    def conversion(self, type: Type | str, way: Direction) -> Conversion | None:
        try:
            return convert(type, way, self.context) if isinstance(type, Type) else None
        except Unbindable:
            return None

    def hint(self, type: Type | str, way: Direction = IN_PLACE) -> str:
        conversion = self.conversion(type, way)
        return conversion.hint if conversion else "_t.Any"

    def gives_ownership(self, type: Type) -> bool:
        conversion = self.conversion(type, IN)
        return conversion is not None and owns(conversion.wire)

    def plan(self, call: Call) -> OverloadPlan | None:
        plan = plan_quietly(call, self.context)
        return as_element(plan, self.type, "self", self.type, self.context) if plan and call.result_way.lent else plan

    def hidden(self, name: str, plan: OverloadPlan | None) -> CallPlan | None:
        """A call that has no method of its own."""
        return self.members.call(name, "method", [plan]) if plan else None

    def method(self, call: Call) -> None:
        """A method that is just this call."""
        name = call.function.name
        if self.members.forward(name, [self.plan(call)]):
            self.named[name] = self.members.calls[-1]

    def alias(self, name: str, call: CallPlan | None) -> None:
        """One more name for a call."""
        if call:
            signature = wrappers.signature_of(call.overloads[0], (wrappers.SELF,))
            body = f"return _call.{call.identifier}({', '.join(each.name for each in signature.parameters)})"
            self.members.functions.append(
                PyFunction(name=name, signature=signature, body=(body,), runs=Runs(call.identifier))
            )

    def shortcut(
        self, name: str, call: CallPlan | None, parameters: Sequence[PyParameter], hint: str, *body: str
    ) -> None:
        """A method that is the call, `{}` in its body, unless that does not fit its arguments or refuses them."""
        if call:
            lines = tuple(line.replace("{}", f"_call.{call.identifier}") for line in body)
            method = wrappers.method(name, parameters, hint, "")
            self.members.functions.append(replace(method, body=lines, runs=Runs(call.identifier, retry=True)))
