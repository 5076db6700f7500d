"""Classes for containers, optionals and functions that stay in C++. The plan writes their members."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from generator._model.declarations import FunctionKind
from generator._model.types import ArrayType, FunctionType, RecordType, Type
from generator._plan.calls import passing
from generator._plan.calls.calls import NOWHERE, Call, formatted, invocation, written
from generator._plan.context.context import Context
from generator._plan.convert.base import argument
from generator._plan.ir.data import Flags
from generator._plan.members.changing import assignment
from generator._plan.members.container_calls import IN_PLACE, ContainerCalls
from generator._plan.members.container_protocols import MapProtocol, SequenceProtocol, SetProtocol, add_array_protocol
from generator._plan.members.members import Members
from generator._plan.names import spelling
from generator._plan.names.spelling import BOOL, SIZE, VOID, vector_holding

_BASES = {"sequence": "SequenceView", "array": "SequenceView", "map": "MappingView", "set": "SetView"}
_PROTOCOLS: dict[str, type[SequenceProtocol | MapProtocol | SetProtocol]] = {
    "sequence": SequenceProtocol,
    "array": SequenceProtocol,
    "map": MapProtocol,
    "set": SetProtocol,
}
_AT = "cxm::nth(self, $0)"
_OUT_OF_RANGE = "if (arg0_ >= self.size())"


class ContainerClass:
    def __init__(self, type: Type, members: Members, context: Context) -> None:
        self._type = type
        self._calls = ContainerCalls(type, members, context)
        self._shape = self._calls.shape
        self._query, self._change = self._calls.query, self._calls.change

    def base(self) -> str | None:
        """The runtime's class that turns the written members into Python's protocols."""
        if isinstance(self._type, ArrayType):
            return f"_cm.ArrayMember[{self._calls.hint(self._type.element)}]"
        if self._shape not in _BASES or not isinstance(self._type, RecordType):
            return "_cm.OptionalView" if self._shape == "optional" else None
        items = self._type.arguments[: 2 if self._shape == "map" else 1]
        return f"_cm.{_BASES[self._shape]}[{', '.join(map(self._calls.hint, items))}]"

    def add_members(self) -> None:
        type, calls = self._type, self._calls
        if isinstance(type, ArrayType):
            add_array_protocol(calls, type)
            return
        writers = {"map": self._map, "set": self._set, "optional": self._optional, "function": self._function}
        writer = writers.get(str(self._shape), self._sequence)
        for call in writer(type) if isinstance(type, RecordType) else self._function(type):
            calls.method(call)
        calls.alias("__len__", calls.named.get("size"))
        calls.alias("__bool__", calls.named.get("has_value"))
        if self._shape in _PROTOCOLS and isinstance(type, RecordType):
            _PROTOCOLS[self._shape](calls, type).add()

    def _assign(self, name: str) -> Call:
        template = assignment(self._type, "self", "$0", self._calls.context)
        assert template is not None
        return replace(self._change(name, VOID, template, ("value", self._type)), assigned="&self")

    def _common(self) -> Iterator[Call]:
        yield self._query("size", SIZE, "self.size()")
        yield self._query("empty", BOOL, "self.empty()")
        yield self._query("copy", self._type, f"{self._type.spelling}(self)")
        yield self._assign("assign")
        if self._shape != "array":
            yield self._change("clear", VOID, "change_.clear(self)")

    def _sequence(self, type: RecordType) -> Iterator[Call]:
        item, index = argument(type, 0), ("index", SIZE)
        yield from self._common()
        checked = [self._query("get", item, f"*{_AT}", index, way=IN_PLACE)]
        setter = self._calls.setting("set", item, f"*{_AT}", index)
        setter = replace(setter, assigned=f"arg0_ < self.size() ? {setter.assigned} : nullptr")
        if self._calls.gives_ownership(item):
            check = f'{_OUT_OF_RANGE} throw std::out_of_range("index out of range");'
            yield replace(setter, checks=(check, *setter.checks), includes=("<stdexcept>",))
        else:
            checked.append(setter)
        if self._shape != "array":
            checked.append(self._change("erase", VOID, "change_.erase(self, $0)", index))
            checked.append(self._calls.pop("take", item, "take(self, $0)", index))
            yield self._change("push_back", VOID, "change_.push_back(self, $0)", ("value", item))
            yield self._change("insert_all", VOID, "change_.extend(self, $0)", ("values", type))
            inserting = "change_.insert(self, cxm::insertion_point($0, self.size()), $1)"
            yield self._change("insert", VOID, inserting, ("index", spelling.INDEX), ("value", item))
        check = f'{_OUT_OF_RANGE} cxm::refuse("IndexError", "index out of range");'
        yield from (replace(call, checks=(check, *call.checks)) for call in checked)

    def _map(self, type: RecordType) -> Iterator[Call]:
        key, value = ("key", argument(type, 0)), argument(type, 1)
        keys = vector_holding(key[1])
        yield from self._common()
        yield self._query("at", value, "self.at($0)", key, way=IN_PLACE)
        yield self._query("contains", BOOL, "self.count($0) != 0", key)
        yield self._query("keys", keys, "cxm::keys_of(self)")
        setter = self._change("set", VOID, "change_.set_entry(self, $0, $1)", key, ("value", value))
        yield replace(setter, assigned="cxm::value_or_null(self, arg0_)")
        yield self._change("erase", BOOL, "change_.erase_key(self, $0)", key)
        yield self._calls.pop("take", value, "take_at(self, $0)", key)

    def _set(self, type: RecordType) -> Iterator[Call]:
        item = ("value", argument(type, 0))
        values = vector_holding(item[1])
        yield from self._common()
        yield self._query("contains", BOOL, "self.count($0) != 0", item)
        yield self._query("values", values, f"{values.spelling}(self.begin(), self.end())")
        yield self._change("insert", VOID, "self.insert($0)", item)
        yield self._change("erase", BOOL, "change_.erase_key(self, $0)", item)

    def _optional(self, type: RecordType) -> Iterator[Call]:
        item = argument(type, 0)
        present = ('if (!self.has_value()) cxm::refuse("ValueError", "the optional is empty");',)
        yield self._query("has_value", BOOL, "self.has_value()")
        for name in ("value", "get"):
            yield replace(self._query(name, item, "*self", way=IN_PLACE), checks=present)
        yield self._change("reset", VOID, "change_.reset(self)")
        yield replace(self._assign("put"), result=passing.RECEIVER)

    def _function(self, type: Type) -> Iterator[Call]:
        signature = argument(type, 0) if isinstance(type, RecordType) else type
        if isinstance(signature, FunctionType) and not signature.variadic:
            parameters = [(f"arg{position}", each) for position, each in enumerate(signature.parameters)]
            function = written("__call__", signature.result, *parameters, place=NOWHERE, may_block=True)
            yield Call(
                function=function, expression=invocation("self"), owner=type, receiver="const", unchecked_const=True
            )


def converting_constructor(type: RecordType, shape: str) -> Call:
    """How the Python equivalent becomes an instance that a preset names."""
    function = written(type.spelling.partition("<")[0].rpartition("::")[2], VOID, ("value", type), place=NOWHERE)
    return Call(
        function=replace(function, kind=FunctionKind.CONSTRUCTOR),
        expression=formatted(f"new {type.spelling}($0)"),
        owner=type,
        shape=shape,
        flags=Flags(implicit=True),
    )
