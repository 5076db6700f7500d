"""Objects of bound classes: by value, reference or pointer, and through smart pointers."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from contextlib import suppress
from ctypes import string_at
from typing import TYPE_CHECKING, Any, NamedTuple

from cxxmirror._abi import EXACT, FOREIGN, IMPLICIT, MOVED, PROMOTED
from cxxmirror._call import c_files
from cxxmirror._call.coercion import Coercion
from cxxmirror._call.converter import Converter
from cxxmirror._call.frame import Frame, Gift, keep_all, owners_among
from cxxmirror._call.sharing import holder_of, unshare
from cxxmirror._call.subclassing import instance_at, reclaim
from cxxmirror._call.wire.memory import Constness, flags_for, hold_object, hold_pointer, packed_address
from cxxmirror._core.bonds import share_in
from cxxmirror._core.lazy import cached
from cxxmirror._core.linking import inherit, keeps_many, times_kept
from cxxmirror._core.ownership import attach, checked_owner, is_alive, kept_by
from cxxmirror._core.places import note_copied, stand_for
from cxxmirror._core.state import HELD, OBJECT, OUTSIDE, OWNING, READ_ONLY, RELEASED, SHARED, SUBCLASSED, VIEW, Owner
from cxxmirror._pointer.extent import known_bytes
from cxxmirror._pointer.pointer import Pointer

if TYPE_CHECKING:
    from cxxmirror._call.protocols import ClassInfo

_STEP = 4  # the rank of one step from a class to its base; the ways of passing one class rank in between


class Find(NamedTuple):
    """A class that may not be bound yet, and whether a value is any reason to bind it."""

    load: Callable[[], ClassInfo]
    may_take: Callable[[Any], bool]


class _ClassConverter(Converter):
    nullable = True
    writable = False
    order = 0
    # Whether the call moves from the object, which ends its wrapper.
    ends = False

    def __init__(self, find: Find) -> None:
        self._find = find

    @cached
    def target(self) -> ClassInfo:
        return self._find.load()

    def _is_out_of_reach(self, value: Any) -> bool:
        return "target" not in self.__dict__ and not self._find.may_take(value)

    def rank(self, value: Any) -> int | None:
        if value is None and self.nullable:
            return EXACT + 5
        steps = None if self._is_out_of_reach(value) else self.target.steps_from(type(value))
        if steps is None or (self.writable and getattr(value, "_cxx_flags", 0) & READ_ONLY):
            return None
        return steps * _STEP + self.order

    def lower(self, value: Any, frame: Frame) -> int:
        if value is None:
            return 0
        address = (hold_pointer if self.nullable else hold_object)(value, frame, writable=self.writable)
        if self.ends:
            frame.gifts.append(Gift(value, value._cxx_owner, value._cxx_owner.kind, is_moved=True))
        return address and self.target.address_in(value._cxx, address)


class Reference(_ClassConverter):
    """A borrowed object: `T&`, `T*` and their const forms."""

    def __init__(self, find: Find, const: Constness, pointer: bool) -> None:
        super().__init__(find)
        self.const = const
        self.nullable = pointer
        self.writable = const is False
        self.order = 2 * pointer + (not self.writable)
        self.converts = not pointer and not self.writable
        self.lends = True

    def rank(self, value: Any) -> int | None:
        if self._is_array(value):
            return PROMOTED if all(getattr(item, "_cxx", None) is self.target for item in value) else None
        rank = super().rank(value)
        if rank is None and self._is_out_of_reach(value):
            return None
        if rank is None and self.target.foreign_conversion(type(value)):
            return FOREIGN + self.order
        if rank is None and self.converts and (inner := self.target.implicit_rank(value)) is not None:
            return IMPLICIT + inner
        return rank

    def stand_ins(self, value: Any, coercion: Coercion) -> Iterator[Any]:
        if isinstance(value, tuple) and self.converts and len(value) == len(self.target.all_fields) > 0:
            with suppress(TypeError):
                yield self.target.python(**dict(zip(self.target.all_fields, value, strict=True)))
        elif isinstance(value, io.IOBase) and self.nullable and self.target.name == c_files.NAME:
            with suppress(io.UnsupportedOperation):
                yield c_files.opened_on(value, self.target.blank())

    def rank_filled(self, wrapper: Any) -> int | None:
        """What C++ stores need not be of a derived class, so no wrapper of one will do."""
        rank = self.rank(wrapper)
        return rank if rank is not None and wrapper._cxx is self.target else None

    def _is_array(self, value: Any) -> bool:
        """A list may stand for `const T*` when the bytes of its items are all that a copy needs."""
        is_read = self.nullable and self.const is True
        return is_read and isinstance(value, list | tuple) and bool(value) and self.target.trivially_copyable

    def lower(self, value: Any, frame: Frame) -> int:
        if self._is_array(value):
            one = Reference(self._find, True, False)
            return packed_address(
                b"".join(string_at(one.lower(item, frame), self.target.size) for item in value), frame
            )
        if not (value is None and self.nullable) and self.target.steps_from(type(value)) is None:
            value = (self.target.foreign_conversion(type(value)) or self.target.convert_implicitly)(value)
        return super().lower(value, frame)

    def lift(self, raw: int, frame: Frame) -> Any:
        if not raw:
            return None
        flags = flags_for(self.const, frame)
        bound, address = self.target.most_derived(raw)
        for wrapper in frame.wrappers:
            if self._is_same(wrapper, bound, address, flags):
                return wrapper
        instance = instance_at(address)
        if instance is not None and isinstance(instance, self.target.python):
            return instance
        place = frame.place(address, bound.footprint, bound.is_pool)
        if "copies to move" in bound.table:
            note_copied(place, address)
        return attach(bound.blank(), address, place, flags)

    @staticmethod
    def _is_same(wrapper: Pointer, bound: ClassInfo, address: int, flags: int) -> bool:
        return (
            wrapper._cxx_address == address
            and isinstance(wrapper, bound.python)
            and wrapper._cxx_flags & READ_ONLY == flags
            and is_alive(wrapper._cxx_owner)
        )


class This(_ClassConverter):
    """The object that a method is called on. No conversion applies."""

    nullable = False

    def __init__(self, find: Find, mode: str, ends: bool = False) -> None:
        super().__init__(find)
        self.ends = ends
        self.writable = mode != "const"
        self.order = {"mutable": 0, "const": 1, "rvalue": 2}[mode]

    def rank(self, value: Any) -> int | None:
        return super().rank(self.receiver_in(value))

    def receiver_in(self, value: Any) -> Any:
        """An instance with several C++ halves has an object for each."""
        convert = hasattr(value, "_cxx_halves") and self.target.foreign_conversion(type(value))
        return convert(value) if convert and self.target.steps_from(type(value)) is None else value

    def take(self, value: Any, frame: Frame) -> int | None:
        if self.ends or type(value) is not self.target.python or getattr(value, "_cxx_flags", OUTSIDE) & ~OWNING:
            return super().take(value, frame)
        frame.held.append(checked_owner(value))
        address: int = value._cxx_address
        return address


class Moved(Reference):
    """`T&&`. A wrapper is an lvalue, so this is the last choice unless the preset `prefers` it."""

    def __init__(self, find: Find, prefers: bool, ends: bool = False) -> None:
        super().__init__(find, False, False)
        self.ends = ends
        self.converts = True
        self.prefers = prefers

    def rank(self, value: Any) -> int | None:
        rank = super().rank(value)
        if rank is None or self.prefers:
            return rank
        return rank + (2 if rank == FOREIGN else 1 if rank > FOREIGN else MOVED)  # each just after `const T&`


class Value(Reference):
    """An object by value. An argument is copied, and a result is owned by its wrapper."""

    def __init__(self, find: Find, const: bool) -> None:
        super().__init__(find, True, False)
        self.flags = READ_ONLY if const else 0
        self.lends = False

    def lift(self, raw: int, frame: Frame) -> Any:
        return self.target.adopt(self.target.blank(), raw, frame, self.flags)


class Owned(_ClassConverter):
    """A pointer that carries ownership, in either direction: a `unique_ptr`, or one that the preset marks.

    `release` replaces `delete`. With `any_kind` it is a raw pointer, which takes whatever the wrapper owns.
    """

    def __init__(
        self, find: Find, const: bool, release: Callable[[int], object] | None, any_kind: bool, keeps: bool = False
    ) -> None:
        super().__init__(find)
        self.keeps = keeps
        self.flags = READ_ONLY if const else 0
        self.writable = not const
        self.release = release
        self.is_unique = not any_kind
        self.kinds = (OBJECT, VIEW, RELEASED) if any_kind else (RELEASED,) if release else (OBJECT, VIEW)

    def rank(self, value: Any) -> int | None:
        rank = super().rank(value)
        return None if rank is None else rank + MOVED

    def lower(self, value: Any, frame: Frame) -> int:
        address = super().lower(value, frame)
        if address:
            owner = value._cxx_owner
            if owner not in frame.shared:
                unshare(value)
            if not value._cxx_flags & OWNING or owner.destroy is None or owner.kind not in self.kinds:
                raise ValueError(f"C++ would take over this {type(value).__qualname__}, which is not its to give")
            if any(gift.owner is owner for gift in frame.gifts):
                raise ValueError(f"C++ would take over this {type(value).__qualname__} twice")
            frame.gifts.append(Gift(value, owner, owner.kind, self.is_unique))
        return address

    def ending(self) -> tuple[Callable[[int], object], int]:
        """What destroys a result, and the kind of its owner."""
        destroy = self.release or self.target.destroy
        assert destroy is not None
        return destroy, RELEASED if self.release else OBJECT

    def lift(self, raw: int, frame: Frame) -> Any:
        if not raw:
            return None
        bound, address = self.target.most_derived(raw)
        destroy, kind = self.ending()
        if (instance := reclaim(address, raw, destroy, kind)) is not None:
            return instance
        owner = Owner(raw, destroy, bound.size, kind)
        # It may be an object that went in earlier, along with what it keeps.
        for source in owners_among(frame.sources[:1]):
            if keeps_many(source):
                inherit(owner, source, True, None)
            else:
                keep_all(owner, (item for item in kept_by(source) if not isinstance(item, Pointer)))
        if self.keeps:
            keep_all(owner, frame.sources)
        return attach(bound.blank(), address, owner, OWNING | self.flags)


class Freed(_ClassConverter):
    """A pointer whose object the call frees: `always`, only one that is `borrowed`, or `on success`, a zero result."""

    order = 2

    def __init__(self, find: Find, when: str) -> None:
        super().__init__(find)
        self._when = when
        self.writable = when == "borrowed"

    def lower(self, value: Any, frame: Frame) -> int:
        address = super().lower(value, frame)
        if address and not (self._when == "borrowed" and _is_inside_its_owner(value)):
            frame.frees_on_success = self._when == "on success"
            owner = value._cxx_owner
            # The object that is asked to free it knows that it is gone; any other keeper does not.
            asked = owners_among(frame.held[:1])
            aware = sum(id(owner) in (each.kept or ()) for each in asked)
            is_kept = value._cxx_flags & OWNING and owner.keepers > aware
            if is_kept and sum(times_kept(each, owner) for each in asked) < owner.keepers:
                raise ValueError(f"C++ would free this {type(value).__qualname__}, which another object still keeps")
            frame.freed.append(Gift(value, owner, owner.kind))
        return address


def _is_inside_its_owner(wrapper: Pointer) -> bool:
    """Whether Python allocated it, or the object that it is a member of."""
    owner = wrapper._cxx_owner
    return owner.kind != RELEASED and 0 <= wrapper._cxx_address - owner.address < owner.size


class Shared(_ClassConverter):
    order = 3

    def __init__(self, find: Find, const: bool, release: Callable[[int], object]) -> None:
        super().__init__(find)
        self.flags = READ_ONLY if const else 0
        self.writable = not const
        self.release = release

    def rank(self, value: Any) -> int | None:
        rank = super().rank(value)
        is_foreign = rank is None and not self._is_out_of_reach(value) and self.target.foreign_conversion(type(value))
        return FOREIGN if is_foreign else rank

    def lower(self, value: Any, frame: Frame) -> int:
        if value is not None and self.target.steps_from(type(value)) is None:
            convert = self.target.foreign_conversion(type(value))
            assert convert is not None
            value = convert(value)
        address = super().lower(value, frame)
        if not address:
            return 0
        if value._cxx_flags & SUBCLASSED:
            if (share := share_in(value)) is not None:
                frame.records.append(share)
                return frame.record(address, share.address, 0)
            frame.records.append(halves := (value, value._cxx_owner))
            return frame.record(address, 0, id(halves))
        frame.shared.append(value._cxx_owner)
        return frame.record(address, holder_of(value), id(value._cxx_owner))

    def lift(self, raw: tuple[int, int] | None, frame: Frame) -> Any:
        if raw is None:
            return None
        bound, address = self.target.most_derived(raw[0])
        owner = Owner(raw[1], self.release, bound.size, SHARED)
        stand_for(owner, address, bound.is_pool)
        instance = instance_at(address)
        if instance is not None and isinstance(instance, self.target.python):
            return instance
        return attach(bound.blank(), address, owner, OWNING | self.flags)


class NativeSpan(_ClassConverter):
    """A span whose elements C++ may change: a native array, from its position to its limit."""

    nullable = False
    writable = True

    def rank(self, value: Any) -> int | None:
        return super().rank(value) if self.target.steps_from(type(value)) == 0 else None

    def lower(self, value: Any, frame: Frame) -> int:
        address = hold_pointer(value, frame, writable=True)
        size = known_bytes(value) if address else 0
        return frame.record(1 if size is None else size // self.target.size, address)


class HeldArray(Converter):
    """A vector result as a native array that owns its elements."""

    def __init__(self, find: Callable[[], Any], release: Callable[[int], object]) -> None:
        self._find = find
        self.release = release

    def lift(self, raw: tuple[int, int, int] | None, frame: Frame) -> Any:
        if raw is None:
            return None
        address, count, holder = raw
        kind = self._find()
        owner = Owner(holder, self.release, count * kind._cxx.size, HELD)
        return attach(kind.__new__(kind), address, owner, OWNING, (0, count, count))


class Holder(Converter):
    """A heap value of the shim's own, such as an iterator's place. It borrows from the call's sources."""

    def __init__(self, release: Callable[[int], object]) -> None:
        self.release = release

    def lift(self, raw: int, frame: Frame) -> Any:
        owner = Owner(raw, self.release, 0, HELD)
        frame.lend_to(owner)
        return attach(Pointer.__new__(Pointer), raw, owner)
