"""What the C and C++ standard libraries do with addresses. Their bodies are deep, so they go by name and by type."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from generator._model.flows import Evidence
from generator._parse.analysis import holding
from generator._parse.analysis.holding import (
    bare,
    holds_addresses,
    is_smart_pointer,
    is_standard_view,
    remembered,
    viewed_by,
)
from generator._parse.analysis.regions import (
    NOTHING,
    NOWHERE,
    STATICS,
    Memory,
    Operand,
    Regions,
    Value,
    at_most,
    joined,
    local_ones,
    only,
)
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import REFERENCES, Kind, TypeKind
from generator._parse.scan.index import is_reserved, namespace_of
from generator._parse.scan.standard_library import is_harmless_c_function

_C_INPUT_OUTPUT = re.compile(
    r"""f(read|write|gets|puts|getc|putc|open|close|flush|seeko?|tello?|eof|error|stat) | v?f?(printf|scanf) | v?sscanf
    | puts | p?(read|write)v? | (recv|send)(from|to|msg)? | open | close | l?stat | getenv | qsort | bsearch""",
    re.VERBOSE,
)
_C_POINTS_INTO_FIRST = re.compile(r"(__builtin_)?(w?mem|str|wcs)(n?cpy|move|set|n?cat|r?chr|str|pbrk) | realloc", re.X)
_STORING = re.compile(
    r"""(push|emplace|insert|try_emplace|assign|append|prepend|splice|merge|compare_exchange|set_value)\w*
    | operator(=|\[\]) | reset | store | exchange | resize | fill""",
    re.VERBOSE,
)
_AT_A_POSITION = re.compile(r"(insert|emplace|splice)(_hint|_after|_range)?")
_MAKING = re.compile(r"(make|allocate)_(unique|shared|optional|any)\w*")
_WRITES_FIRST = re.compile(
    r"(__builtin_)?mem(cpy|move) | (uninitialized_)?fill(_n)? | construct_at | replace(_if)? | generate(_n)?", re.X
)
_WRITES_LAST = re.compile(r"(uninitialized_|\w+_)?(copy|move)(_n|_if|_backward)? | transform | merge | set_\w+", re.X)

# Makes an object of a class from these arguments, in those places. It is false if no constructor is known to fit.
Construct = Callable[[ClangType, Sequence[Operand], Regions], bool]


def is_c_library(function: Cursor) -> bool:
    name = function.name
    return is_harmless_c_function(name) or _C_INPUT_OUTPUT.fullmatch(name) is not None


@remembered(True)
def is_standard(function: Cursor) -> bool:
    namespace = namespace_of(function)
    return is_reserved(namespace) or (function.kind == Kind.FUNCTION and not namespace and is_c_library(function))


def range_algorithm(callee: Cursor) -> str:
    """The name of one. Each is an object, of a class that is named like `__find_if_fn`."""
    is_ranged = callee.name == "operator()" and namespace_of(callee)[:2] == ("std", "ranges")
    return callee.parent.name.strip("_").removesuffix("_fn") if is_ranged and callee.parent else ""


def carried(memory: Memory, operand: Operand) -> Regions:
    """The addresses that a copy of the operand holds."""
    value = operand.value
    if not value.places:
        return value.holds
    if holds_addresses(operand.type):
        return joined(value.holds, memory.load(value.places, value.owning))
    # No type shows what a smart pointer's deleter holds, but the body that made it does.
    made = local_ones(value.places) if is_smart_pointer(bare(operand.type)) else NOWHERE
    return joined(value.holds, memory.load(made))


class StandardCalls:
    """The elements of a container count as part of its own region."""

    def __init__(self, memory: Memory, construct: Construct) -> None:
        self._memory = memory
        self._construct = construct

    def elements(self, operand: Operand) -> Regions:
        """Where the things are that a container holds, or that a pointer or a view points at."""
        type_ = bare(operand.type)
        if operand.type.kind == TypeKind.POINTER or is_standard_view(type_):
            return carried(self._memory, operand)
        if is_smart_pointer(type_):
            held = joined(operand.value.holds, self._memory.load(operand.value.places, owning=True))
            return joined(operand.value.places, held)
        is_range_view = holding.standard_name(type_).endswith(("_view", "subrange"))
        return joined(operand.value.places, carried(self._memory, operand) if is_range_view else NOWHERE)

    def _inside(self, operand: Operand) -> Regions:
        """The addresses that those things hold."""
        viewed = viewed_by(bare(operand.type))
        if viewed is None:
            return carried(self._memory, operand)
        is_bytes = viewed.kind == TypeKind.VOID
        return self._memory.load(self.elements(operand)) if is_bytes or holds_addresses(viewed) else NOWHERE

    def _absorbed(self, holder: ClangType, operand: Operand) -> Regions:
        """What a standard class takes from an argument that it is made from or given."""
        given, viewed = bare(operand.type), viewed_by(bare(operand.type))
        if is_standard_view(holder):
            is_wrapped = holding.is_referring(holder) and given.identity != holder.identity
            return operand.value.places if is_wrapped else self.elements(operand)
        if is_smart_pointer(holder) or viewed is None:
            is_viewed = not holds_addresses(given) and holding.standard_name(given) == "basic_string"
            if is_viewed and holding.points_at_text(holder) and given.identity not in holding.contents_of(holder).parts:
                return operand.value.places
            refers = given.kind == TypeKind.RECORD and given.identity not in holding.contents_of(holder).parts
            refers = refers and not is_smart_pointer(holder) and holding.points_at(holder, given)
            return joined(carried(self._memory, operand), operand.value.places if refers else NOWHERE)
        if holding.is_opaque(holder):
            return carried(self._memory, operand)
        contents = holding.contents_of(holder)
        is_text = holding.is_text(viewed) or holding.standard_name(given) == "basic_string_view"
        if is_text and not holding.points_at_text(holder):
            return NOWHERE
        is_owned = any(is_smart_pointer(each) for each in contents.parts.values()) and given.kind == TypeKind.POINTER
        is_element = is_text or is_owned or holding.points_at(holder, viewed)
        is_address = given.kind == TypeKind.POINTER or holding.is_referring(given)
        if is_element or (contents.opaque and is_address) or viewed.kind == TypeKind.FUNCTION:
            return carried(self._memory, operand)
        return self._inside(operand)

    def _fill(self, holder: ClangType, places: Regions, arguments: Sequence[Operand]) -> None:
        if not holding.may_hold_addresses(holder):
            return
        types = [bare(each.type) for each in arguments[:2]]
        is_pair = len(types) == 2 and types[0].identity == types[1].identity and types[0].kind == TypeKind.RECORD
        if (
            is_pair
            and not holding.standard_name(types[0])
            and types[0].identity not in holding.contents_of(holder).parts
        ):
            # These are a library's own iterators.
            self._memory.store(places, self._memory.load(carried(self._memory, arguments[0])))
        else:
            self._memory.store(places, joined(*(self._absorbed(holder, each) for each in arguments)))

    def _emplace(self, holder: ClangType, places: Regions, arguments: Sequence[Operand], result: ClangType) -> None:
        held = [result] if result.kind in REFERENCES else holding.arguments_of(holder)
        is_keyed = "map" in holding.standard_name(holder) and len(held) > 1
        made, keys = (held[1:2], arguments[:1]) if is_keyed else (held[:1], arguments[:0])
        if made and bare(made[0]).kind == TypeKind.RECORD and not holding.standard_name(bare(made[0])):
            self.make(bare(made[0]), places, arguments[len(keys) :])
            arguments = keys
        self._fill(holder, places, arguments)

    def make(self, type_: ClangType, places: Regions, arguments: Sequence[Operand]) -> None:
        """An object of a library's own class. Its fields decide if no constructor is known to fit."""
        arguments = [*map(self._unwrapped, arguments)]
        if not self._construct(type_, arguments, places):
            self._fill(type_, places, arguments)

    def _unwrapped(self, operand: Operand) -> Operand:
        referred = viewed_by(bare(operand.type)) if holding.is_referring(bare(operand.type)) else None
        return operand if referred is None else Operand(Value(self.elements(operand)), referred)

    def construct(self, type_: ClangType, places: Regions, arguments: Sequence[Operand]) -> None:
        self._fill(type_, places, arguments)

    def method(self, callee: Cursor, receiver: Operand, arguments: Sequence[Operand], result: ClangType) -> Value:
        name, type_, places = callee.name, bare(receiver.type), receiver.value.places
        is_output = "insert_iterator" in holding.standard_name(type_)
        if name == "swap" and arguments:
            self._swap(receiver, arguments[0])
        elif name == "detach":
            # The thread may outlast every party, or end at once.
            self._memory.store(only(STATICS), at_most(carried(self._memory, receiver), Evidence.ASSUMED))
        elif is_output and name == "operator=":
            self._memory.store(self.elements(receiver), joined(*(carried(self._memory, each) for each in arguments)))
        elif _STORING.fullmatch(name) and not callee.is_const():
            if _AT_A_POSITION.fullmatch(name) and len(arguments) > 1 and is_standard_view(bare(arguments[0].type)):
                arguments = arguments[1:]
            if "emplace" in name:
                self._emplace(type_, places, arguments, result)
            else:
                self._fill(type_, places, arguments)
        elif not callee.is_const() and holds_addresses(type_) and not is_standard_view(type_):
            self._memory.store(places, NOWHERE)
        if result.kind in REFERENCES:
            is_itself = holding.are_related(result, type_)
            return receiver.value if is_itself else Value(self.elements(receiver))
        if not holds_addresses(result):
            return NOTHING
        is_element = any(each.identity == bare(result).identity for each in holding.arguments_of(type_))
        if is_element or not _has_view(bare(result)):
            return Value(holds=joined(self._inside(receiver), *(carried(self._memory, each) for each in arguments)))
        return Value(holds=self.elements(receiver))

    def _swap(self, first: Operand, second: Operand) -> None:
        one, other = carried(self._memory, first), carried(self._memory, second)
        if holds_addresses(first.type):
            self._memory.store(first.value.places, other)
            self._memory.store(second.value.places, one)

    def function(self, callee: Cursor, arguments: Sequence[Operand], result: ClangType, new: Regions) -> Value:
        """`new` is a place for an object that the call makes."""
        name = range_algorithm(callee) or callee.name
        if _MAKING.fullmatch(name):
            self._emplace(bare(result), new, arguments, result)
            return Value(holds=new if is_smart_pointer(bare(result)) else self._memory.load(new))
        self._write(name, arguments)
        if callee.template is None and not is_c_library(callee):  # An algorithm is a template, so these are handlers.
            for handler in (each for each in arguments if each.type.pointee.kind == TypeKind.FUNCTION):
                self._memory.store(only(STATICS), carried(self._memory, handler))
        if result.kind in REFERENCES:
            is_operator = name.startswith("operator")
            return Value(joined(*(each.value.places for each in (arguments[:1] if is_operator else arguments))))
        if not holds_addresses(result) or not arguments:
            return Value(holds=new) if result.kind == TypeKind.POINTER else NOTHING
        if is_c_library(callee) and "addressof" not in name:
            return Value(holds=carried(self._memory, arguments[0]) if _C_POINTS_INTO_FIRST.fullmatch(name) else new)
        made = bare(result)
        if alike := [each for each in arguments if bare(each.type).identity == made.identity]:
            return Value(holds=joined(*(carried(self._memory, each) for each in alike)))
        if made.kind == TypeKind.POINTER:
            return Value(holds=arguments[0].value.places if "addressof" in name else self.elements(arguments[0]))
        if is_standard_view(made):  # It points into a range, and not into a predicate.
            arguments = [each for each in arguments if _walked(each.type)] or arguments
        return Value(holds=joined(*(self._absorbed(made, each) for each in arguments)))

    def _write(self, name: str, arguments: Sequence[Operand]) -> None:
        walkers = [each for each in arguments if _walked(each.type)]
        if name == "swap" and len(arguments) == 2:
            self._swap(*arguments)
        elif name == "exchange" and len(arguments) == 2 and holds_addresses(arguments[0].type):
            self._memory.store(arguments[0].value.places, carried(self._memory, arguments[1]))
        elif name in ("erase", "erase_if") and arguments and holds_addresses(arguments[0].type):
            self._memory.store(arguments[0].value.places, NOWHERE)
        elif walkers and len(arguments) > 1 and (_WRITES_FIRST.fullmatch(name) or _WRITES_LAST.fullmatch(name)):
            target = walkers[0] if _WRITES_FIRST.fullmatch(name) else walkers[-1]
            written = _walked(target.type)
            if written is None or not holds_addresses(written):
                return
            if name == "construct_at":
                self.make(bare(written), self.elements(target), arguments[1:])
            elif "mem" in name or not _WRITES_FIRST.fullmatch(name):
                sources = arguments if name == "transform" else walkers  # What a predicate captures is not copied.
                given = (self._inside(each) for each in sources if each is not target)
                self._memory.store(self.elements(target), joined(*given))
            else:
                self._memory.store(self.elements(target), carried(self._memory, arguments[-1]))


def _walked(type_: ClangType) -> ClangType | None:
    """The elements of an iterator or of a standard range."""
    type_ = bare(type_)
    is_range = holding.standard_name(type_) and not holding.is_opaque(type_)
    return viewed_by(type_) or next(iter(holding.arguments_of(type_) if is_range else ()), None)


def _has_view(type_: ClangType) -> bool:
    """Whether it is a pointer, an iterator or the like, or a pair that starts with one."""
    if type_.kind == TypeKind.POINTER or is_standard_view(type_):
        return True
    return holding.standard_name(type_) == "pair" and _has_view(bare(holding.arguments_of(type_)[0]))
