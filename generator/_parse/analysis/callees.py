"""What a call inside a body does to that body's memory."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from generator._model.flows import RECEIVER, Evidence
from generator._parse.analysis import holding
from generator._parse.analysis.holding import bare, holds_addresses
from generator._parse.analysis.regions import (
    NOTHING,
    NOWHERE,
    PASSED,
    RETURNED,
    RETURNED_INSIDE,
    Memory,
    Operand,
    Part,
    Region,
    Regions,
    Summary,
    Value,
    adopted,
    at_most,
    joined,
    local_ones,
    only,
)
from generator._parse.analysis.standard_flows import StandardCalls, carried, range_algorithm
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import INDIRECTIONS, REFERENCES, Kind, TypeKind


def local(node: Cursor) -> Regions:
    return only(Region(int(node.raw.detail if node.is_expression() else node.raw.node), Part.LOCAL))


def expressions_in(node: Cursor) -> list[Cursor]:
    return [each for each in node.children() if each.is_expression()]


def is_copy(function: Cursor) -> bool:
    constructs = function.is_copy_constructor() or function.is_move_constructor()
    return constructs or function.is_copy_assignment() or function.is_move_assignment()


class Callees:
    def __init__(self, memory: Memory, summary: Callable[[Cursor, bool], Summary]) -> None:
        self._memory = memory
        self._summary = summary
        self.library = StandardCalls(memory, self._construct_by_arguments)
        self.passed = only(PASSED)

    def standard(self, node: Cursor, callee: Cursor, receiver: Operand | None, arguments: Sequence[Operand]) -> Value:
        memory, result = self._memory, callee.type.canonical.result
        receiver = None if range_algorithm(callee) else receiver
        if receiver is not None and callee.name == "operator()":
            memory.store(self.passed, joined(*(each.value.places for each in arguments)))
            addresses = joined(*(carried(memory, each) for each in arguments))
            if not is_lambda(receiver.type):
                memory.store(receiver.value.places, at_most(addresses, Evidence.POSSIBLE))
            returned = carried(memory, receiver) if is_lambda(receiver.type) else at_most(addresses, Evidence.POSSIBLE)
            return result_of(result, returned)
        if any(is_lambda(each.type) for each in arguments):
            others = (each for each in arguments if not is_lambda(each.type))
            memory.store(self.passed, joined(*map(self.library.elements, others)))
        if receiver is None:
            return self.library.function(callee, arguments, result, local(node))
        if callee.kind != Kind.CONSTRUCTOR:
            return self.library.method(callee, receiver, arguments, result)
        self.library.construct(bare(receiver.type), receiver.value.places, arguments)
        return receiver.value

    def _construct_by_arguments(self, made: ClangType, arguments: Sequence[Operand], places: Regions) -> bool:
        """The standard library chooses the constructor, so this applies each that might take these arguments."""
        constructors = [each for each in made.methods() if each.kind == Kind.CONSTRUCTOR and not each.is_deleted()]
        fits = [(each, _fit(each, arguments)) for each in constructors]
        best = max((fit for _, fit in fits), default=-1)
        for constructor in (each for each, fit in fits if fit == best >= 0):
            converted = [
                self._as_parameter(each, type_)
                for each, type_ in zip(arguments, constructor.type.canonical.parameters(), strict=False)
            ]
            self.apply(
                self._summary(constructor, False), constructor, Operand(Value(places), made), converted, constructor
            )
        return best >= 0

    def _as_parameter(self, operand: Operand, parameter: ClangType) -> Operand:
        """After the implicit conversion, if there is one."""
        if holding.are_related(parameter, operand.type) or operand.type.kind == bare(parameter).kind != TypeKind.RECORD:
            return operand
        views = holding.viewed_by(bare(parameter)) is not None
        addresses = self.library.elements(operand) if views else carried(self._memory, operand)
        return Operand(Value(holds=addresses if holds_addresses(parameter) else NOWHERE), bare(parameter))

    def apply(
        self, called: Summary, callee: Cursor, receiver: Operand | None, arguments: Sequence[Operand], node: Cursor
    ) -> Value:
        memory, signature = self._memory, callee.type.canonical

        def resolve(region: Region) -> Regions:
            return self.resolve(region, callee, receiver, arguments)

        found = {
            target: joined(*(at_most(resolve(source), evidence) for source, evidence in sources.items()))
            for target, sources in called.stores.items()
        }
        returned, inside = found.pop(RETURNED, NOWHERE), found.pop(RETURNED_INSIDE, NOWHERE)
        for target in {*called.changes, *found}:
            memory.store(resolve(target), found.get(target, NOWHERE))
        memory.store(local(node), inside)
        return result_of(signature.result, joined(returned, local(node) if inside or not returned else NOWHERE))

    def resolve(
        self, region: Region, callee: Cursor, receiver: Operand | None, arguments: Sequence[Operand]
    ) -> Regions:
        """What a region of the callee's summary stands for in this body."""
        memory, types = self._memory, callee.type.canonical.parameters()
        if region.party == RECEIVER and receiver is not None:
            places = receiver.value.places
        elif 0 <= region.party < min(len(arguments), len(types)):
            operand, kind = arguments[region.party], types[region.party].kind
            places = operand.value.places if kind in REFERENCES else carried(memory, operand)
            if holding.is_smart_pointer(bare(operand.type)):
                places = self.library.elements(operand)
            elif kind not in INDIRECTIONS:
                return joined(places, memory.load(local_ones(places)))
        else:
            return only(region)
        if region.part in (Part.OBJECT, Part.ADOPTED):
            return adopted(places) if region.part is Part.ADOPTED else places
        return joined(memory.reach(places), memory.load(places, True) if region.part is Part.OWNED else NOWHERE)


def result_of(type_: ClangType, addresses: Regions) -> Value:
    if type_.kind in REFERENCES:
        return Value(addresses)
    return Value(holds=addresses) if holding.may_hold_addresses(type_) else NOTHING


def is_lambda(type_: ClangType | None) -> bool:
    return (
        type_ is not None and type_.kind == TypeKind.RECORD and "(lambda at " in bare(type_).spelling.partition("<")[0]
    )


def _fit(constructor: Cursor, arguments: Sequence[Operand]) -> int:
    """How many of the arguments have their parameter's very type. Negative if there are too many or too few."""
    parameters = constructor.parameters()
    if len(arguments) > len(parameters) or not all(expressions_in(each) for each in parameters[len(arguments) :][:1]):
        return -1
    pairs = [(bare(each.type), bare(operand.type)) for each, operand in zip(parameters, arguments, strict=False)]
    fit = sum(
        holding.are_related(one.pointee, other.pointee)
        if one.kind == other.kind == TypeKind.POINTER
        else holding.are_related(one, other)
        for one, other in pairs
    )
    return -1 if is_copy(constructor) and not fit else fit
