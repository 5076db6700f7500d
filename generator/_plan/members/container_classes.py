"""Classes for containers, optionals and functions that stay in C++. The plan writes their members."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from generator._model.declarations import FunctionKind, Place
from generator._model.types import FunctionType, RecordType, Type
from generator._plan.calls import passing
from generator._plan.calls.calls import Call, formatted, invocation, written
from generator._plan.calls.reporting import plan_quietly
from generator._plan.context.context import Context
from generator._plan.convert import convert
from generator._plan.convert.base import LIKE_RECEIVER, OUT, Direction, argument, lent
from generator._plan.ir.data import Flags
from generator._plan.ir.omissions import Unbindable
from generator._plan.members.members import Members
from generator._plan.names import spelling
from generator._plan.names.spelling import BOOL, SIZE, VOID

_NOWHERE = Place("", 0)
_BASES = {"sequence": "SequenceView", "array": "SequenceView", "map": "MappingView", "set": "SetView"}
_HARMLESS = ("std::allocator<", "std::basic_string<", "std::less<", "std::hash<")
_AT = "*std::next(self.begin(), $0)"
_IN_RANGE = 'if (arg0_ >= self.size()) cxm::refuse("IndexError", "index out of range");'


class ContainerClass:
    def __init__(self, type: Type, members: Members, context: Context) -> None:
        self._type = type
        self._members = members
        self._context = context
        self._shape = context.catalog.shape(type) if isinstance(type, RecordType) else "function"

    def base(self) -> str | None:
        """The runtime's class that turns the written members into Python's protocols."""
        if self._shape not in _BASES or not isinstance(self._type, RecordType):
            return "_cm.OptionalView" if self._shape == "optional" else None
        items = self._type.arguments[: 2 if self._shape == "map" else 1]
        return f"_cm.{_BASES[self._shape]}[{', '.join(self._hint(each) for each in items)}]"

    def _hint(self, type: Type | str) -> str:
        try:
            return convert(type, lent(False), self._context).hint if isinstance(type, Type) else "_t.Any"
        except Unbindable:
            return "_t.Any"

    def add_members(self) -> None:
        type = self._type
        if isinstance(type, FunctionType):
            calls: Iterator[Call] = self._function(type)
        else:
            assert isinstance(type, RecordType)
            writers = {"map": self._map, "set": self._set, "optional": self._optional, "function": self._function}
            calls = writers.get(str(self._shape), self._sequence)(type)
        for call in calls:
            if plan := plan_quietly(call, self._context):
                self._members.overloads[call.function.name].append(plan)

    def _query(
        self, name: str, result: Type, template: str, *parameters: tuple[str, Type], way: Direction = OUT
    ) -> Call:
        return Call(
            function=written(name, result, *parameters, place=_NOWHERE, const=True),
            expression=formatted(template),
            owner=self._type,
            receiver="const",
            unchecked_const=way.lent,
            result_way=way,
        )

    def _change(self, name: str, result: Type, template: str, *parameters: tuple[str, Type]) -> Call:
        # Changing a container destroys elements, and the destructor of an object may wait for a thread.
        arguments = getattr(self._type, "arguments", ())[:2]
        blocks = any(isinstance(each, RecordType) and not each.spelling.startswith(_HARMLESS) for each in arguments)
        function = written(name, result, *parameters, place=_NOWHERE, may_block=blocks)
        return Call(
            function=function, expression=formatted(template), owner=self._type, receiver="mutable", stores=True
        )

    def _assign(self, name: str) -> Call:
        return self._change(name, VOID, "self = $0", ("value", self._type))

    def _common(self) -> Iterator[Call]:
        yield self._query("size", SIZE, "self.size()")
        yield self._query("empty", BOOL, "self.empty()")
        yield self._query("copy", self._type, f"{self._type.spelling}(self)")
        yield self._assign("assign")
        if self._shape != "array":
            yield self._change("clear", VOID, "self.clear()")

    def _sequence(self, type: RecordType) -> Iterator[Call]:
        item, index = argument(type, 0), ("index", SIZE)
        yield from self._common()
        checked = [
            self._query("get", item, _AT, index, way=lent(LIKE_RECEIVER)),
            self._change("set", VOID, f"{_AT} = $1", index, ("value", item)),
        ]
        if self._shape != "array":
            checked.append(self._change("erase", VOID, "self.erase(std::next(self.begin(), $0))", index))
            checked.append(self._change("take", item, "cxm::take(self, $0)", index))
            yield self._change("push_back", VOID, "self.push_back($0)", ("value", item))
            yield self._change("insert_all", VOID, "cxm::insert_all(self, $0)", ("values", type))
            place = "std::next(self.begin(), cxm::insertion_point($0, self.size()))"
            yield self._change("insert", VOID, f"self.insert({place}, $1)", ("index", spelling.INDEX), ("value", item))
        yield from (replace(call, checks=(_IN_RANGE,)) for call in checked)

    def _map(self, type: RecordType) -> Iterator[Call]:
        key, value = ("key", argument(type, 0)), argument(type, 1)
        keys = RecordType(spelling=f"std::vector<{key[1].spelling}>", template="std::vector", arguments=(key[1],))
        yield from self._common()
        yield self._query("at", value, "self.at($0)", key, way=lent(LIKE_RECEIVER))
        yield self._query("contains", BOOL, "self.count($0) != 0", key)
        yield self._query("keys", keys, "cxm::keys_of(self)")
        yield self._change("set", VOID, "self.insert_or_assign($0, $1)", key, ("value", value))
        yield self._change("erase", BOOL, "self.erase($0) != 0", key)
        yield self._change("take", value, "cxm::take_at(self, $0)", key)

    def _set(self, type: RecordType) -> Iterator[Call]:
        item = ("value", argument(type, 0))
        values = RecordType(spelling=f"std::vector<{item[1].spelling}>", template="std::vector", arguments=(item[1],))
        yield from self._common()
        yield self._query("contains", BOOL, "self.count($0) != 0", item)
        yield self._query("values", values, f"{values.spelling}(self.begin(), self.end())")
        yield self._change("insert", VOID, "self.insert($0)", item)
        yield self._change("erase", BOOL, "self.erase($0) != 0", item)

    def _optional(self, type: RecordType) -> Iterator[Call]:
        item = argument(type, 0)
        present = ('if (!self.has_value()) cxm::refuse("ValueError", "the optional is empty");',)
        yield self._query("has_value", BOOL, "self.has_value()")
        for name in ("value", "get"):
            yield replace(self._query(name, item, "*self", way=lent(LIKE_RECEIVER)), checks=present)
        yield self._change("reset", VOID, "self.reset()")
        yield replace(self._assign("put"), result=passing.RECEIVER)

    def _function(self, type: Type) -> Iterator[Call]:
        signature = argument(type, 0) if isinstance(type, RecordType) else type
        if isinstance(signature, FunctionType) and not signature.variadic:
            parameters = [(f"arg{position}", each) for position, each in enumerate(signature.parameters)]
            function = written("__call__", signature.result, *parameters, place=_NOWHERE, may_block=True)
            yield Call(
                function=function, expression=invocation("self"), owner=type, receiver="const", unchecked_const=True
            )


def converting_constructor(type: RecordType, shape: str) -> Call:
    """How the Python equivalent becomes an instance that a preset names."""
    function = written(type.spelling.partition("<")[0].rpartition("::")[2], VOID, ("value", type), place=_NOWHERE)
    return Call(
        function=replace(function, kind=FunctionKind.CONSTRUCTOR),
        expression=formatted(f"new {type.spelling}($0)"),
        owner=type,
        shape=shape,
        flags=Flags(implicit=True),
    )
