"""Short cuts through ctypes for the commonest calls, written out as Python when a call is first made.

Each checks what the general path checks, or hands over to it.
"""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator, Sequence
from types import CodeType, FunctionType
from typing import Any

from cxxmirror._call import subclassing
from cxxmirror._call.frame import Frame
from cxxmirror._call.function import Function
from cxxmirror._call.overload import PLAIN_MARKS, Overload, Parameter
from cxxmirror._call.slots import padded
from cxxmirror._call.wire.base import Receiver
from cxxmirror._call.wire.numbers import Boolean, Enumeration
from cxxmirror._call.wire.objects import Reference, This, Value
from cxxmirror._classes.constructor import Constructor
from cxxmirror._classes.members import Object, StaticProperty
from cxxmirror._core.backend import IS_NATIVE
from cxxmirror._core.ownership import is_alive
from cxxmirror._core.state import LIVE, OBJECT, OUTSIDE, OWNING, READ_ONLY, SUBCLASSED, VIEW, Owner, ledger
from cxxmirror._package.forwarders import called_by, takes_any

_REJECTED = (struct.error, OverflowError, AttributeError, KeyError, TypeError)


class ShortCuts:
    """The ctypes back end of one part. A forwarder takes its short cut as its own code, which saves a frame."""

    def __init__(self, prepare: Callable[[str], Callable[..., Any]]) -> None:
        self._prepare = prepare
        self._callers: dict[str, list[tuple[FunctionType, bool]]] = {}

    def adopt(self, definition: Any) -> Any:
        is_class = isinstance(definition, type) and issubclass(definition, Object)
        for member in vars(definition).values() if is_class else (definition,):
            if type(member) is property:
                self._note(member.fget)
                self._note(member.fset, is_setter=True)
            elif type(member) is StaticProperty:
                member.replace_functions(self._note)
            else:
                self._note(member.__func__ if type(member) is staticmethod else member)
        return definition

    def _note(self, function: Any, *, is_setter: bool = False) -> Any:
        if type(function) is FunctionType and len(names := function.__code__.co_names) == 2:
            self._callers.setdefault(names[1], []).append((function, is_setter))
        return function

    def call(self, name: str) -> Callable[..., Any]:
        general = self._prepare(name)
        assert isinstance(general, Function | Constructor)
        callers = self._callers.pop(name, ())
        forwarders = [each for each, is_setter in callers if called_by(each, is_setter=is_setter)]
        for forwarder in forwarders:
            if code := _Writer(general, name, forwarder.__globals__).code_for(forwarder.__code__):
                forwarder.__code__ = code
        return quickest(general)


def quickest(general: Callable[..., Any]) -> Callable[..., Any]:
    """The quickest callable through ctypes that behaves as a function or a constructor does."""
    assert isinstance(general, Function | Constructor)
    scope: dict[str, Any] = {}
    code = _Writer(general, "call", scope).code_for(_any_call.__code__)
    return FunctionType(code, scope) if code else general


def _any_call(*args: Any, **kwargs: Any) -> None:
    """Lends its signature to the short cuts that other generated code calls."""


class _Writer:
    """Writes one function. What it refers to becomes a global in `scope`, the quickest thing to look up."""

    def __init__(self, general: Function | Constructor, name: str, scope: dict[str, Any]) -> None:
        self._general = general
        self._bound = general.bound if isinstance(general, Constructor) else None
        self._function = general.plain if isinstance(general, Constructor) else general
        self._has_self = self._bound is not None or self._function.role != "function"
        self._prefix = f"_cxx_{name}_"
        self._scope = scope

    def _global(self, value: object) -> str:
        name = f"{self._prefix}{id(value):x}"
        self._scope[name] = value
        return name

    def code_for(self, original: CodeType) -> CodeType | None:
        names = list(original.co_varnames[: original.co_argcount])
        lines = list(self._for_any_count(names) if takes_any(original) else self._for_count(names))
        if not lines:
            return None
        passed = [*names, "*args", "**kwargs"] if takes_any(original) else names
        declared = list(passed)
        if original.co_posonlyargcount:
            declared.insert(original.co_posonlyargcount, "/")
        lines.append(f"return {self._global(self._general)}({', '.join(passed)})")
        defined: dict[str, FunctionType] = {}
        exec("\n ".join([f"def call({', '.join(declared)}):", *lines]), defined)
        return _placed_at(defined["call"].__code__, original)

    def _for_any_count(self, leading: list[str]) -> Iterator[str]:
        for count in sorted({len(each.parameters) + self._has_self for each in self._function.overloads}):
            rest = [f"_cxx_value{index}" for index in range(count - len(leading))]
            if lines := list(self._for_count([*leading, *rest])):
                yield f"if not kwargs and {self._global(len)}(args) == {len(rest)}:"
                yield f" [{', '.join(rest)}] = args"
                yield from (f" {line}" for line in lines)

    def _for_count(self, names: list[str]) -> Iterator[str]:
        """There is a short cut where the count leaves one overload, or one for each constness of the receiver."""
        count = len(names) - self._has_self
        takers = [each for each in self._function.overloads if each.bind([None] * count, {}) is not None]
        if count < 0 or not takers or not all(self._is_plain(each, count) for each in takers):
            return
        receivers = [each.this for each in takers if isinstance(each.this, This)]
        converters = {tuple(parameter.converter for parameter in each.parameters) for each in takers}
        is_pair = sorted(each.order for each in receivers) == [0, 1] and receivers[0].target is receivers[1].target
        if len(takers) == 1 or (len(takers) == 2 and is_pair and len(converters) == 1):
            for overload in sorted(takers, key=lambda each: getattr(each.this, "order", 0)):
                yield from self._attempt(overload, names)

    def _is_plain(self, overload: Overload, count: int) -> bool:
        marks = {name for name, value in overload.table.items() if value}
        if not marks <= PLAIN_MARKS or len(overload.parameters) != count or count not in overload.symbols:
            return False
        result = overload.result
        if self._bound is not None or type(result) is Value:
            bound = self._bound or result.target  # type: ignore[attr-defined]
            is_simple = not bound.view and "share" not in bound.table
        else:
            is_of_receiver = overload.this is not None and type(result) in (Reference, Receiver)
            is_simple = result.direct or type(result) is Enumeration or is_of_receiver
        return is_simple and all(map(_is_simple, overload.parameters))

    def _attempt(self, overload: Overload, names: list[str]) -> Iterator[str]:
        """Owners are held in locals until the call returns."""
        passed = [] if overload.this is None else [(overload.this, names[0], False)]
        arguments = zip(overload.parameters, names[self._has_self :], strict=True)
        passed += [(parameter.converter, name, bool(parameter.ties)) for parameter, name in arguments]
        kind = self._global(type)
        holds, slots, codes = [], [], ""
        checks = [] if self._bound is None else [f"{kind}({names[0]}) is {self._global(self._bound.python)}"]
        for index, (converter, name, is_tied) in enumerate(passed):
            if isinstance(converter, This | Reference):
                owner = f"_cxx_owner{index}"
                refused = OUTSIDE | SUBCLASSED | (READ_ONLY if converter.writable else 0)
                holds.append(f"{owner} = {name}._cxx_owner")
                exact = f"{kind}({name}) is {self._global(converter.target.python)}"
                displacement = f"{self._global(converter.target.displacements)}[{kind}({name})]"
                slots.append(f"{name}._cxx_address if {exact} else {name}._cxx_address + {displacement}")
                # A copy inherits nothing from an owner that stands alone and keeps nothing.
                otherwise = f"and not {owner}.kept" if is_tied else f"or {self._global(is_alive)}({owner})"
                checks.append(f"({owner}.state == {LIVE} {otherwise})")
                checks.append(f"({name}._cxx_flags == {OWNING} or not {name}._cxx_flags & {refused})")
                codes += "Q"
            elif isinstance(converter, Boolean):
                checks.append(f"{kind}({name}) is {self._global(bool)}")
                slots.append(f"{name} is True")
                codes += "Q"
            else:
                # `struct` takes more than the converters do, such as an array of one element.
                numeric = (float, int) if converter.code in "fd" else (int,)
                exact = f"{kind}({name}) is {self._global(numeric[0])}"
                checks.append(f"({exact} or {self._global(isinstance)}({name}, {self._global(numeric)}))")
                slots.append(name)
                codes += padded(converter.code)
        yield "try:"
        yield from (f" {line}" for line in holds)
        yield f" _cxx_slots = {self._global(_packer(codes))}({', '.join(slots)})"
        yield f"except {self._global(_REJECTED)}: pass"
        yield "else:"
        yield f" if {' and '.join(checks) or True}:"
        call = f"{self._global(overload.thunk(len(overload.parameters)))}(_cxx_slots)"
        yield from (f"  {line}" for line in self._returning(overload.result, call, names))

    def _returning(self, result: Any, call: str, names: Sequence[str]) -> Iterator[str]:
        if self._bound is not None:
            yield f"_cxx_address = {call}"
            yield from self._owning(names[0], self._bound, 0)
            yield "return"
        elif type(result) is Value:
            python = self._global(result.target.python)
            yield f"_cxx_address = {call}"
            yield f"_cxx_result = {self._global(object.__new__)}({python})"
            yield from self._owning("_cxx_result", result.target, result.flags)
            yield "return _cxx_result"
        elif type(result) is Reference:
            yield f"_cxx_address = {call}"
            yield from self._borrowing(result, names[0])
        elif type(result) is Receiver:
            yield f"{call}; return {names[0]}"
        else:
            yield f"return {call}" if result.direct else f"return {self._global(result.lift)}({call}, None)"

    def _owning(self, wrapper: str, bound: Any, flags: int) -> Iterator[str]:
        destroy, books = self._global(bound.destroy), self._global(ledger)
        if IS_NATIVE or bound.destroy is None:
            yield f"_cxx_owner = {self._global(Owner)}(_cxx_address, {destroy}, {bound.size}, {OBJECT})"
        else:
            # What `Owner.__init__` does, without the cost of calling it.
            fields = {"address": "_cxx_address", "destroy": destroy, "size": bound.size, "kind": OBJECT, "state": LIVE}
            fields |= {"roots": (), "kept": None, "keepers": 0, "retained": 0}
            yield f"_cxx_owner = {self._global(object.__new__)}({self._global(Owner)})"
            yield from (f"_cxx_owner.{name} = {value}" for name, value in fields.items())
            yield f"{books}.bytes += {bound.size}; {books}.count += 1"
        yield from _attaching(wrapper, "_cxx_owner", str(OWNING | flags))
        yield f"if {books}.watchers: {books}.admit({wrapper})"

    def _borrowing(self, result: Reference, receiver: str) -> Iterator[str]:
        """For a reference whose only source is the receiver. The converter takes the cases that are not plain."""
        target, instances = result.target, self._global(subclassing.instances)
        yield "if not _cxx_address: return"
        if target.polymorphic:
            yield f"_cxx_raw = _cxx_address; _cxx_bound, _cxx_address = {self._global(target.most_derived)}(_cxx_raw)"
        raw, python = (
            ("_cxx_raw", "_cxx_bound.python") if target.polymorphic else ("_cxx_address", self._global(target.python))
        )
        same = f"_cxx_address == {receiver}._cxx_address and {self._global(isinstance)}({receiver}, {python})"
        yield f"if {same} or _cxx_address in {instances} or _cxx_owner0.kind == {VIEW}:"
        yield f" return {self._global(_lift_from)}({self._global(result)}, {raw}, {receiver}, _cxx_owner0)"
        flags = READ_ONLY if result.const is True else f"{receiver}._cxx_flags & {READ_ONLY}" if result.const else 0
        yield f"_cxx_result = {self._global(object.__new__)}({python})"
        yield from _attaching("_cxx_result", "_cxx_owner0", str(flags))
        yield "return _cxx_result"


def _attaching(wrapper: str, owner: str, flags: str) -> Iterator[str]:
    yield f"{wrapper}._cxx_address = _cxx_address; {wrapper}._cxx_owner = {owner}"
    yield f"{wrapper}._cxx_flags = {flags}; {wrapper}._cxx_extent = None"


def _packer(codes: str) -> Callable[..., bytes]:
    """The native `long` packs quickest, but the native `float` is not checked for overflow."""
    return struct.Struct(f"={codes}" if "f" in codes else codes.replace("Q", "L").replace("q", "l")).pack


def _is_simple(parameter: Parameter) -> bool:
    converter = parameter.converter
    is_known = bool(converter.code) or type(converter) in (Boolean, Reference, Value)
    return is_known and not parameter.out and not parameter.counts and set(parameter.ties) <= {"copy"}


def _lift_from(converter: Reference, raw: int, receiver: Any, owner: Owner) -> Any:
    frame = Frame()
    frame.sources, frame.wrappers, frame.read_only = [owner], [receiver], bool(receiver._cxx_flags & READ_ONLY)
    return converter.lift(raw, frame)


def _placed_at(code: CodeType, original: CodeType) -> CodeType:
    """For tracebacks and `inspect`, all of the code is on the original's first line."""
    # Each entry of the table covers up to eight instructions, with no columns and no change of line.
    whole, rest = divmod(len(code.co_code) // 2, 8)
    table = b"\xef\x00" * whole + (bytes([0xE8 + rest - 1, 0]) if rest else b"")
    return code.replace(
        co_name=original.co_name,
        co_qualname=original.co_qualname,
        co_filename=original.co_filename,
        co_firstlineno=original.co_firstlineno,
        co_linetable=table,
    )
