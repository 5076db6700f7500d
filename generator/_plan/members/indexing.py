"""`x[i]`, `x[i] = v` and `in`, from a class's `operator[]`, its iterators and its `contains` or `count`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from generator._model.declarations import Access, Function, FunctionKind, Parameter, Record
from generator._model.types import ReferenceType, Type, referent
from generator._plan.calls.calls import Call, doing_more, formatted, giving_value, written
from generator._plan.calls.handling import handling_may_block
from generator._plan.calls.reporting import plan_quietly
from generator._plan.convert import is_object
from generator._plan.ir.data import OverloadPlan, PyAttribute, PyFunction, PyParameter, Runs
from generator._plan.ir.wires import Kind
from generator._plan.members import wrappers
from generator._plan.members.members import Members
from generator._plan.members.methods import member_call
from generator._plan.names import hierarchy, spelling
from generator._plan.names.spelling import is_integer

_INDEX = PyParameter("index", "_t.Any")
_VALUE = PyParameter("value", "_t.Any")
_TEXT = (Kind.TEXT, Kind.CSTRING)


@dataclass(frozen=True)
class Walk:
    """How a class is iterated. With a `size`, integer indices are positions, to be checked against it.

    A `limit` checks them as well, for a class that has no `len` and no slices.
    """

    iterable: bool
    element_hint: str
    size: Function | None
    limit: Function | None


class Indexing:
    def __init__(self, members: Members, record: Record, functions: Sequence[Function], walk: Walk) -> None:
        self._members = members
        self._context = members.context
        self._record = record
        self._functions = functions
        self._walk = walk
        self._table = self._context.settings(record).table
        self._is_limited = False

    def add(self, subscripts: Sequence[Call]) -> None:
        members, walk = self._members, self._walk
        if walk.limit and (limited := self._limited(subscripts or self._inherited(walk.limit), walk.limit)):
            subscripts, self._is_limited = limited, True
        readings = [giving_value(call) for call in subscripts]
        checked = self._checking(readings) if all(len(call.function.parameters) == 1 for call in readings) else []
        reads = checked or self._planned(readings)
        if not reads:
            if walk.size and members.has("__len__"):
                self._add_counting()
            elif self._hides_membership():
                self._add_membership(would_search=False)
            return
        spread = any(len(each.parameters) > 1 for each in reads)
        if checked:
            self._add_checked_reading(checked, by_index=all(map(self._gives_element, subscripts)))
        else:
            self._add_reading(reads, spread)
        if not walk.iterable:
            # Otherwise Python would iterate by index until an error that C++ never raises.
            members.attributes.append(PyAttribute("__iter__", "None"))
        has_text_keys = any(each.parameters[0].wire.kind in _TEXT for each in reads)
        if not walk.size or has_text_keys:
            self._add_membership(walk.iterable and has_text_keys)
        self._add_writing([each for call in subscripts for each in self._writings(call)], spread, bool(checked))

    def _planned(self, calls: Sequence[Call]) -> list[OverloadPlan]:
        return [plan for call in calls if (plan := plan_quietly(call, self._context))]

    def _inherited(self, size: Function) -> list[Call]:
        """The subscripts of a base, for a class that adds the `size` to check them against."""
        context, functions = self._context, self._functions
        declarers = (
            each for each in hierarchy.lineage(self._record, context.model) if "operator[]" in each.member_names
        )
        base = next(declarers, self._record)
        if base is self._record or not any(each is size for each in functions):
            return []
        found = (each for each in base.functions if each.name == "operator[]" and each.access is Access.PUBLIC)
        calls = (member_call(each, self._record, functions, context) for each in found if not each.deleted)
        return [call for call in calls if not call.settings.table.skip]

    def _limited(self, calls: Sequence[Call], size: Function) -> list[Call]:
        """The calls with their integer indices checked, or nothing if there are none that can be.

        Every integer index becomes the same signed one, so of overloads that differ in it the widest is left.
        """
        indexed = [call for call in calls if len(call.function.parameters) == 1 and is_integer(_index_type(call))]
        if not indexed or any(map(_is_ruled, indexed)):
            return []
        by_width = sorted(indexed, key=lambda call: getattr(_index_type(call), "size", 0))
        sized = "self" if size.const else f"const_cast<cxm::Is<{self._record.type.spelling}>&>(self)"
        limited = [_positioned(call, size, sized) for call in {call.receiver: call for call in by_width}.values()]
        if len(self._planned([giving_value(call) for call in limited])) < len(limited):
            return []
        return [*limited, *(call for call in calls if call not in indexed)]

    def _checking(self, calls: Sequence[Call]) -> list[OverloadPlan]:
        """The calls with thunks that check an integer index by themselves, or nothing if not all can."""
        size = self._walk.size
        indexed = [call for call in calls if is_integer(_index_type(call))]
        if size is None or len({_index_type(call).spelling for call in indexed}) != 1:
            return []
        keyed = self._planned([call for call in calls if call not in indexed])
        if any(each.parameters[0].wire.kind not in _TEXT for each in keyed):
            return []
        for call in indexed:
            if _is_ruled(call) or (
                call.receiver == "const" and not size.const and size.kind is not FunctionKind.STATIC
            ):
                return []
        checking = self._planned([_positioned(call, size) for call in indexed])
        return [*checking, *keyed] if checking else []

    def _gives_element(self, subscript: Call) -> bool:
        """Whether a slice may be read by index. It has what iteration would give."""
        element = self._record.element or self._record.const_element or spelling.VOID
        is_same = referent(subscript.function.result).spelling == referent(element).spelling
        return not is_integer(_index_type(subscript)) or (is_same and not self._table.iterate)

    def _add_checked_reading(self, reads: Sequence[OverloadPlan], *, by_index: bool) -> None:
        read = self._members.call("__getitem__", "method", reads).identifier
        body = (
            "if _b.isinstance(index, _b.slice):",
            f"    return _cm.slice_of(self, index, {f'_call.{read}' if by_index else None})",
            f"return _cm.at_position(_call.{read}, self, index)",
        )
        getter = replace(_getter(reads, ""), body=body, runs=Runs(read, retry=True))
        self._members.functions.append(sliceable(getter))

    def _add_reading(self, reads: Sequence[OverloadPlan], spread: bool) -> None:
        read = self._members.call("__getitem__", "method", reads).identifier
        if spread:
            getter = _getter(reads, f"return _call.{read}(self, *index)")
        elif self._walk.size:
            getter = sliceable(_getter(reads, f"return _cm.item_at(self, index, _call.{read})"))
        elif self._is_limited:
            body = f"return _cm.within_size(_call.{read}, self, index)"
            getter = replace(_getter(reads, body), runs=Runs(read, retry=True))
        else:
            getter = replace(_getter(reads, f"return _call.{read}(self, index)"), runs=Runs(read))
        self._members.functions.append(getter)

    def _add_counting(self) -> None:
        """A class with no `operator[]` is indexed through its iterators."""
        members, hint = self._members, self._walk.element_hint
        if reads := self._checking(self._offsets()):
            return self._add_checked_reading([replace(each, doc="") for each in reads], by_index=True)
        members.functions.append(
            sliceable(wrappers.method("__getitem__", [_INDEX], hint, "return _cm.item_at(self, index, None)"))
        )
        # Python's own way would count from the start for each element.
        members.functions.append(
            wrappers.method("__reversed__", (), f"_t.Iterator[{hint}]", "return _b.reversed(self[:])")
        )
        return None

    def _offsets(self) -> list[Call]:
        record = self._record
        if not record.iteration.random_access or self._table.iterate or not self._members.has("__iter__"):
            return []
        elements = {"mutable": record.element, "const": record.const_element}
        if elements["mutable"] == elements["const"]:
            del elements["mutable"]
        blocks = record.iteration.start_may_block
        return [
            Call(
                function=written(
                    "at", spelling.as_value(element), ("index", spelling.SIZE), place=record.place, may_block=blocks
                ),
                expression=formatted("*cxm::between(self.begin(), self.end(), $0)"),
                owner=record.type,
                receiver=receiver,
            )
            for receiver, element in elements.items()
            if isinstance(element, ReferenceType) and not element.rvalue
        ]

    def _add_writing(self, calls: Sequence[Call], spread: bool, may_check: bool) -> None:
        checked = self._checking(calls) if may_check and not any(map(self._takes_ownership, calls)) else []
        writes = checked or self._planned(calls)
        if not writes:
            return
        write = self._members.call("__setitem__", "method", writes).identifier
        runs: Runs | None = None
        if checked:
            body, runs = f"_cm.at_position(_call.{write}, self, index, value)", Runs(write, retry=True)
        elif spread or self._walk.size:
            body = f"_call.{write}(self, {'*index' if spread else '_cm.checked_index(self, index)'}, value)"
        elif self._is_limited:
            body, runs = f"_cm.within_size(_call.{write}, self, index, value)", Runs(write, retry=True)
        else:
            body, runs = f"_call.{write}(self, index, value)", Runs(write)
        self._members.functions.append(
            replace(wrappers.method("__setitem__", [_INDEX, _VALUE], "None", body), runs=runs)
        )

    def _takes_ownership(self, writing: Call) -> bool:
        """A thunk that has loaded such a value can no longer refuse the call."""
        return "std::unique_ptr<" in writing.function.parameters[-1].type.spelling

    def _writings(self, call: Call) -> list[Call]:
        """Assignment to a reference, or to a proxy: a class that takes values of other types."""
        context, result = self._context, call.function.result
        target = referent(result)
        record = context.model.records.get(target.spelling) if is_object(target, context) else None
        assignments = [each for each in (record.functions if record else ()) if _is_assignment(each)]
        is_proxy = record is not None and any(hierarchy.copy_kind(each, record) is None for each in assignments)
        if target.const or (target is result and (call.function.const or not is_proxy)):
            return []
        blocks = handling_may_block(target, context)
        if is_proxy:
            return [_writing(call, each.parameters[0].type, blocks or each.may_block) for each in assignments]
        return [_writing(call, spelling.reference_to(spelling.with_const(target)) if record else target, blocks)]

    def _hides_membership(self) -> bool:
        """Whether a base answers `in` with a test that this class replaces."""
        bases = hierarchy.lineage(self._record, self._context.model)[1:]
        tests = {"contains", "count"} & self._members.overloads.keys()
        return not self._walk.size and any("operator[]" in b.member_names and tests & b.member_names for b in bases)

    def _add_membership(self, would_search: bool) -> None:
        """`in` asks for a key, and must not fall back on searching the values."""
        members = self._members
        test = next((name for name in ("contains", "count") if name in members.overloads), None)
        if test is None:
            members.attributes += [PyAttribute("__contains__", "None")] if would_search else []
            return
        body, runs = f"return True if self.{test}(key) else False", None
        if tests := self._direct_tests(test):
            runs = Runs(members.call("__contains__", "method", tests).identifier)
            body = f"return _call.{runs.call}(self, key)"
        method = wrappers.method("__contains__", [PyParameter("key", "_t.Any")], "bool", body)
        members.functions.append(replace(method, runs=runs))

    def _direct_tests(self, name: str) -> list[OverloadPlan]:
        """The method as calls that give a bool. One that Python may replace has to be looked up by name."""
        overloads = self._members.overloads[name]
        if self._table.base or any(each.this is None or each.flags.virtual or each.deleted for each in overloads):
            return []
        if all(each.result.kind is Kind.BOOL for each in overloads):
            return overloads
        counts = [each for each in self._functions if each.name == name and each.access is Access.PUBLIC]
        if len(counts) != len(overloads) or not all(is_integer(each.result) for each in counts):
            return []
        calls = [member_call(each, self._record, self._functions, self._context) for each in counts]
        if any(call.settings.table.name or call.settings.table.skip for call in calls):
            return []
        tests = self._planned([_truth(call) for call in calls])
        return tests if len(tests) == len(overloads) else []


def sliceable(getter: PyFunction) -> PyFunction:
    one = getter.signature
    many = replace(one, parameters=(wrappers.SELF, PyParameter("index", "_b.slice")), hint=f"list[{one.hint}]")
    return replace(getter, stubs=(many, one))


def _getter(reads: Sequence[OverloadPlan], body: str) -> PyFunction:
    hint = " | ".join(dict.fromkeys(each.hint for each in reads))
    return wrappers.method("__getitem__", [_INDEX], hint, body, wrappers.joined_docs(reads))


def _index_type(call: Call) -> Type:
    return referent(call.function.parameters[0].type) if call.function.parameters else spelling.VOID


def _is_ruled(call: Call) -> bool:
    """What a preset says of the index, it says of the one that `operator[]` gets."""
    return bool(call.settings.find("Precondition") or call.settings.parameter(call.function.parameters[0].name, 0))


def _is_assignment(function: Function) -> bool:
    callable_on_temporary = function.ref_qualifier != "&" and function.access is Access.PUBLIC
    return function.name == "operator=" and not function.deleted and callable_on_temporary


def _positioned(call: Call, size: Function, sized: str = "self") -> Call:
    """The call with a signed index, which counts from the end when it is negative."""
    function, (index, *others) = call.function, call.function.parameters
    position = f"cxm::position<{_index_type(call).spelling}>({{}}, ({sized}.size)())"
    parameters = (replace(index, type=spelling.INDEX, default=None), *others)
    return replace(
        call,
        function=doing_more(replace(function, parameters=parameters), size.may_block),
        expression=lambda arguments: call.expression([position.format(arguments[0]), *arguments[1:]]),
        signature=call.signature or spelling.signature(function),
    )


def _truth(call: Call) -> Call:
    return replace(
        call,
        function=replace(call.function, result=spelling.BOOL),
        expression=lambda arguments: f"{call.expression(arguments)} != 0",
        signature=spelling.signature(call.function),
    )


def _writing(call: Call, type: Type, blocks: bool) -> Call:
    value = Parameter(name="value", type=type, written=spelling.qualified(type))
    function = replace(call.function, parameters=(*call.function.parameters, value), result=spelling.VOID)
    return replace(
        call,
        function=doing_more(function, function.may_block or blocks),
        expression=lambda arguments: f"{call.expression(arguments[:-1])} = {arguments[-1]}",
        settings=call.settings.checks_only(),
        stores=True,
    )
