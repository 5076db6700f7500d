"""What a list, a dict or a set does every day, each as one call. The runtime's bases supply the rest."""

from __future__ import annotations

from dataclasses import replace

from generator._model.declarations import Default
from generator._model.types import ArrayType, RecordType, Type
from generator._plan.calls.calls import Call
from generator._plan.context.context import Context
from generator._plan.convert import containers, is_object, objects
from generator._plan.convert.base import IN, OUT, Conversion, Trait, argument, traits_of
from generator._plan.ir.data import CallPlan, PyParameter
from generator._plan.ir.wires import Kind, Wire
from generator._plan.members import cursors, wrappers
from generator._plan.members.container_calls import IN_PLACE, ContainerCalls
from generator._plan.members.indexing import sliceable
from generator._plan.members.searching import compared_as
from generator._plan.names.spelling import BOOL, INDEX, SIZE, VOID, reference_to, vector_holding, with_const

_LAST = Default(text="-1", expression="-1", constant=-1)
_POSITION = "cxm::position($0, self.size())"
_AT = f"cxm::nth(self, {_POSITION})"
_SLICE = "cxm::Slice(self, $0, $1, $2)"
_SLICING = (("start", SIZE), ("step", SIZE), ("count", SIZE))
_ORDER = vector_holding(SIZE)
_DOES_NOT_FIT = "except (_b.TypeError, _b.OverflowError):"
_INDEX = PyParameter("index", "_t.Any")
_VALUE = PyParameter("value", "_t.Any")


class _Protocol:
    def __init__(self, calls: ContainerCalls, type: RecordType) -> None:
        self._calls = calls
        self._type = type

    def _hidden(self, call: Call) -> CallPlan | None:
        return self._calls.hidden(call.function.name, self._calls.plan(call))

    def _listing(self, call: Call, cpp: str, element: Conversion) -> Call:
        """The call gives a list, which `cpp` boxes."""
        wire, hint = Wire(Kind.SEQUENCE, element.wire, "list"), f"list[{element.hint}]"
        return replace(call, result=Conversion(cpp=cpp, wire=wire, hint=hint, traits=element.traits))

    def _add_membership(self, name: str) -> None:
        key = PyParameter(name, "object")
        body = ("try:", f"    return {{}}(self, {name})", _DOES_NOT_FIT, "    return False")
        self._calls.shortcut("__contains__", self._calls.named.get("contains"), [key], "bool", *body)


class SequenceProtocol(_Protocol):
    def add(self) -> None:
        calls, item = self._calls, argument(self._type, 0)
        self._add_reading(item)
        self._add_iteration(item)
        self._add_search(item)
        if not calls.gives_ownership(item):
            self._by_position(calls.setting("__setitem__", item, f"*{_AT}", ("index", INDEX)), "None", _VALUE)
        if calls.shape == "array":
            values = vector_holding(item)
        else:
            values = self._type
            self._add_resizing(item)
        calls.method(
            calls.change("_cxx_replace", VOID, f"change_.replace({_SLICE}, $3)", *_SLICING, ("values", values))
        )
        element = calls.conversion(item, IN_PLACE)
        if element and Trait.BORROWS in element.traits:
            permuting = calls.change("_cxx_permute", VOID, "change_.permute(self, $0)", ("order", _ORDER))
            calls.method(replace(permuting, stores=False))

    def _by_position(self, call: Call, hint: str, *value: PyParameter) -> bool:
        """False if the call does not compile for these elements."""
        name, arguments = call.function.name, ", ".join(["self", "index", *(each.name for each in value)])
        body = (
            "if _b.isinstance(index, _b.slice):",
            f"    return _cm.SequenceView.{name}({arguments})",
            f"return _cm.at_position({{}}, {arguments})",
        )
        hidden = self._hidden(call)
        self._calls.shortcut(name, hidden, [_INDEX, *value], hint, *body)
        return hidden is not None

    def _add_reading(self, item: Type) -> None:
        calls, functions = self._calls, self._calls.members.functions
        getter = calls.query("__getitem__", item, f"*{_AT}", ("index", INDEX), way=IN_PLACE)
        if self._by_position(getter, calls.hint(item)):
            functions[-1] = sliceable(functions[-1])
        if element := calls.conversion(item, IN_PLACE):
            reading = calls.query("_cxx_slice", VOID, _SLICE, *_SLICING, way=IN_PLACE)
            calls.method(self._listing(reading, f"cxm::Sliced<{element.cpp}>", element))

    def _add_resizing(self, item: Type) -> None:
        calls = self._calls
        calls.alias("append", calls.named.get("push_back"))
        values = PyParameter("values", f"_t.Iterable[{calls.hint(item, IN)}]")
        extending = "_cm.SequenceView.extend(self, values)"
        calls.shortcut("extend", calls.named.get("insert_all"), [values], "None", extending)
        self._by_position(
            calls.change("__delitem__", VOID, f"change_.erase(self, {_POSITION})", ("index", INDEX)), "None"
        )
        calls.method(calls.change("_cxx_erase", VOID, f"change_.erase({_SLICE})", *_SLICING))
        taking = calls.pop("pop", item, f"take(self, {_POSITION})", ("index", INDEX))
        index = replace(taking.function.parameters[0], default=_LAST)
        if pop := self._hidden(replace(taking, function=replace(taking.function, parameters=(index,)))):
            parameters = [PyParameter("index", "int", "-1")]
            calls.shortcut("pop", pop, parameters, pop.overloads[0].hint, "return _cm.at_position({}, self, index)")

    def _add_iteration(self, item: Type) -> None:
        calls = self._calls
        loops = self._counting_loops(item) if calls.may_be_linked else {}
        if not loops and calls.named.keys() >= {"size", "get"}:
            loops = {"__iter__": [calls.named[name].identifier for name in ("size", "get")]}
        for name, steps in loops.items():
            calls.members.functions.append(wrappers.loop(name, calls.hint(item), steps))

    def _counting_loops(self, item: Type) -> dict[str, list[str]]:
        calls = self._calls
        cursor = f"cxm::CountingCursor<{self._type.spelling}>"

        def start(expression: str) -> Call:
            return replace(calls.query("begin", VOID, expression), unchecked_const=True)

        steps = {
            "__iter__.begin": replace(start(f"new {cursor}(self, false)"), result=cursors.MADE),
            "__reversed__.begin": replace(start(f"new {cursor}(self, true)"), result=cursors.MADE),
            "__iter__.advance": calls.query(
                "advance", INDEX, f"(({cursor}*)$0)->advance(self)", cursors.GIVEN, way=IN_PLACE
            ),
            "__iter__.current": calls.query(
                "current", item, f"(({cursor}*)$0)->current()", cursors.GIVEN, way=IN_PLACE
            ),
        }
        plans = {name: plan for name, call in steps.items() if (plan := calls.plan(call))}
        if len(plans) < len(steps):
            return {}
        first, last, advance, current = (
            calls.members.call(name, "method", [cursors.outlasting(plan)]).identifier for name, plan in plans.items()
        )
        return {"__iter__": [first, advance, current], "__reversed__": [last, advance, current]}

    def _add_search(self, item: Type) -> None:
        calls = self._calls
        if compared := compared_as(item, calls.context):
            search = calls.query(
                "__contains__", BOOL, f"cxm::holds<{compared.spelling}>(self, $0)", ("value", compared)
            )
            value = PyParameter("value", "object")
            calls.shortcut("__contains__", self._hidden(search), [value], "bool", "return _cm.holds(self, value, {})")


class MapProtocol(_Protocol):
    def add(self) -> None:
        calls = self._calls
        key, value = ("key", argument(self._type, 0)), argument(self._type, 1)
        given = PyParameter("key", calls.hint(key[1], IN))
        entry = "cxm::entry_of(self, $0)"
        self._add_membership("key")
        calls.alias("__setitem__", calls.named.get("set"))
        reading = self._hidden(calls.query("__getitem__", value, f"{entry}->second", key, way=IN_PLACE))
        calls.shortcut("__getitem__", reading, [given], calls.hint(value), "return self._cxx_by_key(key, {})")
        erasing = self._hidden(calls.change("__delitem__", VOID, f"change_.erase_entry(self, {entry})", key))
        calls.shortcut("__delitem__", erasing, [given], "None", "_cm.MappingView.__delitem__(self, key)")
        taking = self._hidden(calls.pop("pop", value, f"take_entry(self, {entry})", key))
        parameters = [given, PyParameter("*default", "_t.Any")]
        calls.shortcut("pop", taking, parameters, "_t.Any", "return _cm.MappingView.pop(self, key, *default)")
        calls.method(calls.query("_cxx_last_key", key[1], "cxm::last_entry(self)->first", way=OUT))
        if element := calls.conversion(value, IN_PLACE):
            self._add_values(key[1], value, element)

    def _add_values(self, key: Type, value: Type, element: Conversion) -> None:
        calls = self._calls
        finding = calls.query("get", VOID, "cxm::value_or_null(self, $0)", ("key", key), way=IN_PLACE)
        found = self._hidden(replace(finding, result=containers.nullable(value, element, IN_PLACE)))
        parameters = [PyParameter("key", calls.hint(key, IN)), PyParameter("default", "_t.Any", "None")]
        may_be_none = "None" in element.hint or "Any" in element.hint
        is_missing = "found is None and key not in self" if may_be_none else "found is None"
        body = (
            "try:",
            "    found = {}(self, key)",
            _DOES_NOT_FIT,
            "    return default",
            f"return default if {is_missing} else found",
        )
        calls.shortcut("get", found, parameters, "_t.Any", *body)
        values = calls.query("values", VOID, "self", way=IN_PLACE)
        calls.method(self._listing(values, f"cxm::Mapped<{element.cpp}>", element))
        if copied := calls.conversion(key, OUT):
            pair = Conversion(
                cpp=f"cxm::Map<{self._type.spelling}, {copied.cpp}, {element.cpp}>",
                wire=Wire(Kind.TUPLE, copied.wire, element.wire),
                hint=f"tuple[{copied.hint}, {element.hint}]",
                traits=traits_of(copied, element),
            )
            calls.method(self._listing(calls.query("items", VOID, "self", way=IN_PLACE), pair.cpp, pair))


class SetProtocol(_Protocol):
    def add(self) -> None:
        calls, item = self._calls, argument(self._type, 0)
        self._add_membership("value")
        calls.alias("add", calls.named.get("insert"))
        if erase := calls.named.get("erase"):
            silent = replace(erase.overloads[0], result=Wire(Kind.VOID), hint="None")
            calls.members.forward("discard", [silent])
            value = PyParameter("value", silent.parameters[0].hint)
            removing = self._hidden(
                calls.change("remove", VOID, "change_.erase_entry(self, cxm::entry_of(self, $0))", ("value", item))
            )
            calls.shortcut("remove", removing, [value], "None", "_cm.SetView.remove(self, value)")
        calls.method(calls.pop("pop", item, "take_entry(self, cxm::first_member(self))"))


def add_array_protocol(calls: ContainerCalls, type: ArrayType) -> None:
    """A C array has no members, so these are all that its class has."""
    item, index = type.element, ("index", INDEX)
    place = f"self[cxm::position($0, {type.length})]"
    reading = calls.query("__getitem__", item, place, index, way=IN_PLACE)
    if isinstance(item, ArrayType):
        reading = replace(reading, result=array_in_place(item, calls.context))
    calls.method(calls.query("__len__", SIZE, str(type.length), way=IN_PLACE))
    if "__len__" in calls.named and (read := calls.hidden("__getitem__", calls.plan(reading))):
        hint, size = read.overloads[0].hint, calls.named["__len__"].identifier
        calls.shortcut("__getitem__", read, [_INDEX], hint, "return self._cxx_read(index, {})")
        calls.members.functions[-1] = sliceable(calls.members.functions[-1])
        calls.members.functions.append(wrappers.loop("__iter__", hint, [size, read.identifier]))
    if not isinstance(item, ArrayType):
        value = reference_to(with_const(item)) if is_object(item, calls.context) else item
        writing = calls.setting("__setitem__", item, place, index, value)
        write = calls.hidden("__setitem__", calls.plan(writing))
        calls.shortcut("__setitem__", write, [_INDEX, _VALUE], "None", "self._cxx_write(index, value, {})")
        values = vector_holding(item)
        replacing = "change_.replace(cxm::Slice(range_, $0, $1, $2), $3)"
        whole = calls.change("_cxx_replace", VOID, replacing, *_SLICING, ("values", values))
        calls.method(replace(whole, checks=("cxm::ArrayRange range_(self);",)))


def array_in_place(type: ArrayType, context: Context) -> Conversion:
    """A C array as an object of a class that `add_array_protocol` writes."""
    context.companion(type)
    return objects.by_reference(type, IN_PLACE, IN_PLACE.const, context)
