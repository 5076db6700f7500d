"""Where a visible body may leave the addresses that it is given."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from generator._model.flows import RECEIVER, Evidence
from generator._parse.analysis import destructors, holding
from generator._parse.analysis.blocking import never_returns
from generator._parse.analysis.callees import Callees, expressions_in, is_copy, is_lambda, local, result_of
from generator._parse.analysis.dispatches import is_virtual_call
from generator._parse.analysis.holding import bare, holds_addresses
from generator._parse.analysis.offsets import offset_in, offset_of_subject, unconverted
from generator._parse.analysis.regions import (
    NOTHING,
    NOWHERE,
    PASSED,
    RETURNED,
    RETURNED_INSIDE,
    STATICS,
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
    outer_ones,
)
from generator._parse.analysis.standard_flows import carried, is_standard
from generator._parse.analysis.unseen import receiver_of
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import ARRAYS, FUNCTIONS, INDIRECTIONS, RECORDS, REFERENCES, Kind, TypeKind

_ITSELF = Region(RECEIVER, Part.OBJECT)
_SELF = only(_ITSELF)
_SKIPPED = {Kind.THROW, Kind.SIZEOF, Kind.TYPE_ALIAS, Kind.TYPEDEF, Kind.INTEGER_LITERAL, *RECORDS}
_CASTS = {Kind.C_CAST, Kind.STATIC_CAST, Kind.DYNAMIC_CAST, Kind.REINTERPRET_CAST, Kind.CONST_CAST}
_TRANSPARENT = {Kind.IMPLICIT_EXPRESSION, Kind.PARENTHESES, Kind.FUNCTIONAL_CAST, *_CASTS}
_MOST_PASSES = 6


class Body:
    def __init__(self, definition: Cursor, summary: Callable[[Cursor, bool], Summary]) -> None:
        self._summary_of = summary
        self._definition = definition
        self._memory = Memory()
        self._callees = Callees(self._memory, summary)
        # What each reference and each structured binding stands for, by the identity of its declaration.
        self._aliases: dict[int, Value] = {}
        self._result = only(Region(0, Part.LOCAL))
        self._returns_reference = definition.result_type.canonical.kind in REFERENCES
        self._lambda_results: list[Regions] = []
        self._assigned: dict[Region, set[int]] = defaultdict(set)
        self._fields: dict[int, ClangType] = {}

    def summary(self) -> Summary:
        memory, definition = self._memory, self._definition
        types = definition.type.canonical.parameters()
        for position, (parameter, type_) in enumerate(zip(definition.parameters(), types, strict=False)):
            given = only(Region(position, Part.OBJECT))
            if type_.kind in REFERENCES or holding.is_smart_pointer(type_.unqualified):
                self._aliases[parameter.identity] = Value(given)
            elif parameter.type.canonical.kind in ARRAYS:
                self._aliases[parameter.identity] = Value(given, given)
            elif holds_addresses(type_):
                is_pointer = type_.kind == TypeKind.POINTER
                memory.store(local(parameter), given if is_pointer else only(Region(position, Part.CONTENTS)))
        for _ in range(_MOST_PASSES):
            memory.start_again()
            self._run(definition.children())
            if not memory.stale:
                break
        return self._summarised()

    def _summarised(self) -> Summary:
        memory = self._memory
        outer = {place: held for place, held in memory.stored.items() if place.part is not Part.LOCAL}
        reached = {place: memory.through_locals(held) for place, held in outer.items()}
        stores = {place: outer_ones(held) for place, held in reached.items()}
        returned = memory.load(self._result)
        made = local_ones(memory.through_locals(returned))
        # An object that the call made belongs to whichever party it left it with.
        makers = (place for place, held in reached.items() if not made.keys().isdisjoint(held))
        homes = (only(each if each == STATICS else Region(each.party, Part.OWNED)) for each in makers)
        stores[RETURNED] = joined(outer_ones(returned), *homes)
        stores[RETURNED_INSIDE] = outer_ones(memory.through_locals(memory.load(local_ones(returned))))
        stores[PASSED] = outer_ones(memory.load(self._callees.passed))
        spread = memory.through_locals(joined(memory.spread, local_ones(dict.fromkeys(self._assigned, Evidence.SHOWN))))
        offsets = {each: min(found) for each, found in self._assigned.items() if len(found) == 1 and each not in spread}
        return Summary(
            {place: held for place, held in stores.items() if held},
            frozenset(each for each in memory.changed if each.part is not Part.LOCAL),
            {source: (offset, self._fields[offset]) for source, offset in offsets.items()},
        )

    # ---- Statements ----

    def _run(self, children: Sequence[Cursor]) -> None:
        """A constructor's initialisers come before its body, each after a reference to its field or its base."""
        member = None
        if self._definition.kind == Kind.CONSTRUCTOR and (made := receiver_of(self._definition)) is not None:
            given = {each.name for each in children if each.kind == Kind.MEMBER_REFERENCE}
            for field in (
                each for each in made.fields() if each.name not in given and each.type.canonical.kind not in ARRAYS
            ):
                for default in expressions_in(field)[-1:]:
                    self._initialise(field, default)
        for child in children:
            if child.kind == Kind.MEMBER_REFERENCE:
                member = child.referenced
            elif child.is_expression() and self._definition.kind == Kind.CONSTRUCTOR:
                self._initialise(member, child)
                member = None
            elif child.kind != Kind.PARAMETER:
                self._statement(child)

    def _initialise(self, member: Cursor | None, initialiser: Cursor) -> None:
        is_reference = member is not None and member.type.canonical.kind in REFERENCES
        operand = Operand(self._value(initialiser, NOWHERE if is_reference else _SELF), initialiser.type.canonical)
        if is_reference:
            self._memory.store(_SELF, self._placed(operand, initialiser))
        elif operand.value.places is not _SELF:
            self._memory.store(_SELF, self._as_stored_in(member, carried(self._memory, operand)))

    def _statement(self, node: Cursor) -> None:
        if node.kind in _SKIPPED or Kind.TYPE_REFERENCE <= node.kind < Kind.IMPLICIT_EXPRESSION:
            return
        if node.is_expression():
            self._value(node)
        elif node.kind in (Kind.VARIABLE, Kind.UNEXPOSED_DECLARATION):
            initialiser = node.initializer if node.kind == Kind.VARIABLE else next(iter(expressions_in(node)), None)
            if initialiser is not None:
                self._declare(node, self._operand(initialiser), initialiser)
        elif node.kind == Kind.RETURN:
            for each in expressions_in(node):
                self._return(each)
        elif node.kind == Kind.RANGE_FOR and len(children := node.children()) >= 3:
            variable, walked, body = children[-3:]
            operand = self._operand(walked)
            places = joined(self._placed(operand, walked), self._callees.library.elements(operand))
            if not holding.standard_name(bare(operand.type)) and operand.type.kind not in ARRAYS:
                places = joined(places, carried(self._memory, operand))
            self._declare(variable, Operand(Value(places), bare(variable.type)), walked)
            self._statement(body)
        else:
            for child in node.children():
                self._statement(child)

    def _declare(self, variable: Cursor, operand: Operand, initialiser: Cursor) -> None:
        if variable.kind == Kind.VARIABLE and variable.is_static_variable():
            is_reference = variable.type.canonical.kind in REFERENCES
            self._memory.store(only(STATICS), operand.value.places if is_reference else carried(self._memory, operand))
            return
        if variable.type.canonical.kind in REFERENCES:
            value = self._aliases[variable.identity] = operand.value._replace(places=self._placed(operand, initialiser))
        else:
            value = Value(local(variable))
            self._memory.store(value.places, carried(self._memory, operand))
        if variable.kind == Kind.UNEXPOSED_DECLARATION:
            self._aliases |= {each.identity: value for each in variable.children() if each.kind == variable.kind}

    def _return(self, expression: Cursor) -> None:
        operand = self._operand(expression)
        if self._lambda_results:
            self._memory.store(self._lambda_results[-1], carried(self._memory, operand))
        else:
            addresses = operand.value.places if self._returns_reference else carried(self._memory, operand)
            self._memory.store(self._result, addresses)

    # ---- Expressions ----

    def _operand(self, node: Cursor) -> Operand:
        return Operand(self._value(node), node.type.canonical)

    def _carried(self, node: Cursor) -> Regions:
        return carried(self._memory, self._operand(node))

    def _placed(self, operand: Operand, node: Cursor) -> Regions:
        """Where a reference to it points. One to a temporary gives that a place."""
        if operand.value.holds and not operand.value.places:
            self._memory.store(local(node), operand.value.holds)
        return operand.value.places or local(node)

    def _value(self, node: Cursor, into: Regions = NOWHERE) -> Value:
        """`into` is the place of the object that it constructs, if that is known."""
        kind = node.kind
        if kind in _SKIPPED:
            return NOTHING
        if kind in _TRANSPARENT:
            return self._converted(node, into)
        match kind:
            case Kind.NAME:
                return self._named(node)
            case Kind.THIS:
                return Value(holds=_SELF)
            case Kind.MEMBER_ACCESS:
                return self._member(node)
            case Kind.CALL:
                return self._call(node, into)
            case Kind.UNARY:
                return self._unary(node)
            case Kind.BINARY | Kind.COMPOUND_ASSIGNMENT:
                return self._binary(node)
            case Kind.SUBSCRIPT:
                return Value(joined(*map(self._carried, node.children())))
            case Kind.CONDITIONAL:
                values = [self._value(each) for each in node.children()][1:]
                places, holds = joined(*(each.places for each in values)), joined(*(each.holds for each in values))
                return Value(places, holds, any(each.owning for each in values))
            case Kind.BRACED_LIST | Kind.PARENTHESISED_LIST:
                return Value(holds=joined(*self._listed(node)))
            case Kind.NEW:
                return self._new(node)
            case Kind.LAMBDA:
                return self._lambda(node)
        for child in node.children():
            self._statement(child)
        return NOTHING

    def _converted(self, node: Cursor, into: Regions) -> Value:
        inner = expressions_in(node)
        if len(inner) != 1:
            return Value(holds=joined(*map(self._carried, inner)))
        value = self._value(inner[0], into)
        if value is NOTHING:
            return value
        before, after = inner[0].type.canonical, node.type.canonical
        if before.kind == after.kind or after.kind == TypeKind.VOID:
            return value
        if before.kind in ARRAYS:
            return Value(holds=self._placed(Operand(value, before), inner[0]))
        if holding.is_number(after) and after.size < 8:
            return NOTHING
        return Value(holds=carried(self._memory, Operand(value, before))) if before.kind == TypeKind.POINTER else value

    def _named(self, node: Cursor) -> Value:
        named = node.referenced
        if named is None or named.kind not in (Kind.VARIABLE, Kind.PARAMETER, Kind.UNEXPOSED_DECLARATION):
            return NOTHING
        if (alias := self._aliases.get(named.identity)) is not None:
            return alias
        if named.kind == Kind.VARIABLE and named.is_static_variable():
            return Value(only(STATICS))
        places = local(named)
        # An integer may be an address in disguise.
        return Value(places, self._memory.load(places) if holding.is_number(named.type.canonical) else NOWHERE)

    def _subject(self, access: Cursor) -> Operand:
        """The object whose member is named. An implicit `this` shows only as nothing before the name."""
        before = expressions_in(access)
        if not before:
            return Operand(Value(_SELF), receiver_of(self._definition) or access.type)
        operand = self._operand(before[0])
        if operand.type.kind == TypeKind.POINTER:
            return Operand(Value(carried(self._memory, operand)), operand.type.pointee)
        return Operand(operand.value._replace(places=self._placed(operand, before[0])), operand.type)

    def _member(self, node: Cursor) -> Value:
        member, places = node.referenced, self._subject(node).value.places
        if member is None or member.kind != Kind.FIELD:
            return Value(only(STATICS) if member is not None and member.kind == Kind.VARIABLE else places)
        type_, owner = member.type.canonical, member.parent
        viewed = holding.viewed_by(type_.without_extents)
        owning = viewed is not None and owner is not None and destructors.may_own(owner.type, viewed)
        return Value(self._memory.load(places, owning)) if type_.kind in REFERENCES else Value(places, NOWHERE, owning)

    def _unary(self, node: Cursor) -> Value:
        operator, (inner,) = node.operator, node.children()
        if operator == "*":
            return Value(self._carried(inner))
        value = self._value(inner)
        return Value(holds=value.places) if operator == "&" else NOTHING if operator == "!" else value

    def _binary(self, node: Cursor) -> Value:
        operator, (left, right) = node.operator, node.children()
        first, second = self._operand(left), self._operand(right)
        if operator == "=":
            addresses = carried(self._memory, second)
            if addresses or holds_addresses(first.type):
                member = left.referenced if left.kind == Kind.MEMBER_ACCESS else None
                self._assign(left, first.value.places, self._as_stored_in(member, addresses))
            return first.value
        if operator == ",":
            return second.value
        if node.kind == Kind.COMPOUND_ASSIGNMENT or operator in (".*", "->*"):
            return Value(carried(self._memory, first)) if operator == "->*" else first.value
        is_distance = first.type.kind == second.type.kind == TypeKind.POINTER
        if operator not in ("+", "-", "|", "&", "^") or is_distance:
            return NOTHING
        return Value(holds=joined(carried(self._memory, first), carried(self._memory, second)))

    def _as_stored_in(self, member: Cursor | None, addresses: Regions) -> Regions:
        owner = member.parent if member is not None and addresses else None
        if member is None or owner is None or member.type.canonical.kind != TypeKind.POINTER:
            return addresses
        return adopted(addresses) if destructors.frees(owner.type, member.type.canonical.pointee) else addresses

    def _assign(self, target: Cursor, places: Regions, addresses: Regions) -> None:
        offset = self._offset_of(target)
        if offset is None or unconverted(target).kind != Kind.MEMBER_ACCESS:
            self._memory.store(places, addresses)
        else:
            self._assign_field(offset, target.type.canonical, addresses)

    def _assign_field(self, offset: int, type_: ClangType, addresses: Regions) -> None:
        self._fields[offset] = type_
        for source in addresses:
            self._assigned[source].add(offset)
        self._memory.is_assigning = True
        self._memory.store(_SELF, addresses)
        self._memory.is_assigning = False

    def _assign_by(self, setter: Summary, base: int, callee: Cursor, arguments: Sequence[Operand]) -> Summary:
        """A setter of the receiver, or of a part of it, assigns for this body. The result is what else it does."""
        rest = dict(setter.stores.get(_ITSELF, NOWHERE))
        for source, (offset, type_) in setter.assigns.items():
            if source.party >= 0 and (evidence := rest.pop(source, None)):
                addresses = self._callees.resolve(source, callee, None, arguments)
                self._assign_field(base + offset, type_, at_most(addresses, evidence))
        return replace(setter, stores={**setter.stores, _ITSELF: rest})

    def _offset_of(self, node: Cursor) -> int | None:
        receiver = receiver_of(self._definition)
        return None if receiver is None else offset_in(receiver, node)

    def _offset_of_subject(self, call: Cursor, callee: Cursor) -> int | None:
        receiver, access = receiver_of(self._definition), unconverted(next(iter(call.children()), call))
        is_method = access.kind == Kind.MEMBER_ACCESS and callee.kind == Kind.METHOD and access.name == callee.name
        return offset_of_subject(receiver, access) if receiver is not None and is_method else None

    def _listed(self, node: Cursor) -> Iterator[Regions]:
        type_ = bare(node.type)
        fields = [each.type.canonical for each in type_.fields()] if type_.kind == TypeKind.RECORD else []
        referred = [each.pointee for each in fields if each.kind in REFERENCES]
        for child in expressions_in(node):
            inner = expressions_in(child)[-1:] if child.type.kind == TypeKind.VOID else [child]  # past a designator
            for operand in map(self._operand, inner):
                if any(holding.are_related(each, operand.type) for each in referred):
                    yield operand.value.places
                yield carried(self._memory, operand)

    def _new(self, node: Cursor) -> Value:
        given = expressions_in(node)
        made = bare(node.type.canonical.pointee)
        is_initialised = bool(given) and bare(given[-1].type).identity == made.identity
        others = map(self._operand, given[:-1] if is_initialised else given)
        places = joined(*(carried(self._memory, each) for each in others if each.type.kind == TypeKind.POINTER))
        places = places or local(node)
        if is_initialised and (value := self._value(given[-1], places)).places is not places:
            self._memory.store(places, carried(self._memory, Operand(value, made)))
        return Value(holds=places)

    def _lambda(self, node: Cursor) -> Value:
        """Its body runs as part of this one. The closure holds what it captures, and what it returns."""
        closure, children = local(node), node.children()
        captured = [each.type.canonical for each in bare(node.type).fields()]
        for child in children:
            named = child.referenced if child.kind == Kind.VARIABLE_REFERENCE else None
            if child.kind == Kind.PARAMETER:
                self._aliases[child.identity] = Value(self._memory.load(self._callees.passed))
            elif named is not None and named.location_code == child.location_code:  # a capture that declares it
                self._statement(named)
        self._lambda_results.append(closure)
        for child in children[-1:]:
            self._statement(child)
        self._lambda_results.pop()
        inside = {each.identity for each in node.descendants() if each.kind in (Kind.VARIABLE, Kind.PARAMETER)}
        for each in node.descendants() if captured else ():
            if each.kind == Kind.THIS or (each.kind == Kind.MEMBER_ACCESS and not expressions_in(each)):
                self._memory.store(closure, _SELF)
            elif each.kind == Kind.NAME and (named := each.referenced) and named.identity not in inside:
                operand = self._operand(each)
                referred = (one.pointee for one in captured if one.kind in REFERENCES)
                is_referred = any(bare(one).identity == bare(operand.type).identity for one in referred)
                self._memory.store(closure, operand.value.places if is_referred else carried(self._memory, operand))
        return Value(holds=self._memory.load(closure))

    # ---- Calls ----

    def _call(self, node: Cursor, into: Regions) -> Value:
        callee, nodes = node.referenced, node.parameters()
        if callee is None or callee.kind not in FUNCTIONS:
            return self._call_unknown(node, nodes)
        if never_returns(callee):
            return NOTHING
        signature = callee.type.canonical
        arguments = [self._placed_operand(each) for each in nodes]
        receiver, owner = None, receiver_of(callee)
        if owner is not None and callee.kind == Kind.CONSTRUCTOR:
            receiver = Operand(Value(into or local(node)), owner)
        elif owner is not None and len(arguments) > len(signature.parameters()) and callee.name.startswith("operator"):
            receiver, *arguments = arguments
            if is_copy(callee):
                if (addresses := carried(self._memory, arguments[0])) or holds_addresses(owner):
                    self._assign(nodes[0], receiver.value.places, addresses)
                return receiver.value
        elif owner is not None:
            access = next(iter(node.children()), node)
            while access.kind in _TRANSPARENT and (inner := expressions_in(access)):
                access = inner[0]
            receiver = self._subject(access) if access.kind == Kind.MEMBER_ACCESS else Operand(NOTHING, owner)
        if is_standard(callee) or is_lambda(owner):
            return self._callees.standard(node, callee, receiver, arguments)
        operands = [*arguments, *([receiver] if receiver else [])]
        may_give_static = (
            receiver is None and signature.result.kind == TypeKind.RECORD and holds_addresses(signature.result)
        )
        if callee.kind == Kind.CONSTRUCTOR or may_give_static or any(map(self._is_of_interest, operands)):
            called = self._summary_of(callee, is_virtual_call(node))
            if called.assigns and receiver is not None and (base := self._offset_of_subject(node, callee)) is not None:
                called = self._assign_by(called, base, callee, arguments)
            value = self._callees.apply(called, callee, receiver, arguments, node)
        else:
            value = result_of(signature.result, only(STATICS) if signature.result.kind in INDIRECTIONS else NOWHERE)
        return receiver.value if receiver and callee.kind == Kind.CONSTRUCTOR else value

    def _placed_operand(self, node: Cursor) -> Operand:
        """A pointer that was converted to `void*` still says what it points at."""
        operand = self._operand(node)
        typed = node
        while typed.kind == Kind.IMPLICIT_EXPRESSION and typed.type.canonical.pointee.kind == TypeKind.VOID:
            typed = next(iter(typed.children()), None) or node
            if typed is node:
                break
        type_ = typed.type.canonical if typed.type.canonical.kind == TypeKind.POINTER else operand.type
        return Operand(operand.value._replace(places=self._placed(operand, node)), type_)

    def _is_of_interest(self, operand: Operand) -> bool:
        """A call that is given nothing but the body's own objects can store no argument."""
        return bool(outer_ones(self._memory.through_locals(operand.value.places)))

    def _call_unknown(self, node: Cursor, nodes: Sequence[Cursor]) -> Value:
        """Through a function pointer, or in a generic lambda, whose calls are not resolved."""
        given = [self._operand(each) for each in nodes]
        addresses = joined(*(carried(self._memory, each) for each in given))
        if node.type.is_dependent():
            addresses = joined(addresses, *(each.value.places for each in given if self._has_pointer_for(each.type)))
        called = next(iter(expressions_in(node)), None)
        subject = self._value(called).places if called is not None else NOWHERE
        is_generic = node.type.is_dependent()
        self._memory.store(subject, at_most(addresses, Evidence.ASSUMED if is_generic else Evidence.POSSIBLE))
        return Value(subject, addresses) if is_generic else Value(holds=at_most(addresses, Evidence.POSSIBLE))

    def _has_pointer_for(self, type_: ClangType) -> bool:
        """Whether the fields of a party to this call lead to a pointer to such an object."""
        parties = [receiver_of(self._definition), *self._definition.type.canonical.parameters()]
        return type_.kind == TypeKind.RECORD and any(each and holding.leads_to(each, type_) for each in parties)
