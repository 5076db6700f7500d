"""Position, limit, capacity, offsets and casts."""

import ctypes

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pointer_doubles import bound_class, bounds, from_c, is_outside, new_object, read_only

from cxxmirror import BytePointer, IntPointer, LongPointer, Pointer, ShortPointer, array, cast
from cxxmirror._core.state import OWNING, SHARED
from cxxmirror._pointer.extent import known_bytes

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


def test_setters_chain_and_leave_the_address():
    p = LongPointer(4)
    address = p.address()
    assert p.position(1).limit(3) is p
    assert (bounds(p), p.address(), p._cxx_address, known_bytes(p)) == ((1, 3, 4), address, address + 8, 16)
    assert bounds(p.position(3).capacity(2)) == (2, 2, 2) and bounds(p.capacity(4)) == (2, 4, 4)


@pytest.mark.parametrize("member", ["position", "limit", "capacity", "offsetAddress", "getPointer"])
@pytest.mark.parametrize(("value", "error"), [(-1, IndexError), (5, IndexError), (2**70, IndexError), (1.5, TypeError)])
def test_bad_bounds_change_nothing(member, value, error):
    p = LongPointer(4)
    with pytest.raises(error):
        getattr(p, member)(value)
    assert bounds(p) == (0, 4, 4)


@pytest.mark.parametrize("kind", [0, SHARED])
def test_an_owned_object_is_one_element(kind):
    item = new_object(bound_class(), kind)
    assert (bounds(item), known_bytes(item)) == ((0, 1, 1), 24)
    assert is_outside(item.getPointer(1)) and not is_outside(item.getPointer(0))
    for pointer in (item, item.getPointer()):
        with pytest.raises(IndexError):
            pointer.capacity(2)


def test_memory_of_unknown_size_takes_the_callers_word():
    memory = (ctypes.c_int32 * 8)(*range(8))
    p = from_c(IntPointer, memory)
    assert (bounds(p), known_bytes(p), p.get(7)) == ((0, 0, 0), None, 7)
    assert (known_bytes(p.position(2)), p.get(), is_outside(p)) == (None, 2, False)
    assert p.getPointer(4).getPointer(-5).get() == 1
    assert list(p.limit(4)) == [2, 3] and list(p.capacity(5).capacity(6)) == [2, 3, 4, 5]
    with pytest.raises(IndexError):
        p.limit(7)


def test_an_end_pointer_is_bounded_and_can_step_back():
    end = LongPointer(1, 2, 3).getPointer(3)
    assert is_outside(end) and known_bytes(end) == 0
    with pytest.raises(IndexError):
        end.get()
    last = end.getPointer(-1)
    assert (last.get(), bounds(last), is_outside(last)) == (3, (0, 1, 1), False)


def test_offset_address_moves_in_place_and_frees_the_original_block():
    widget = bound_class()
    p = array(widget, 4).position(1)
    address = p.address()
    assert p.offsetAddress(2) is p and (p.address() - address, bounds(p)) == (48, (1, 2, 2))
    p.close()
    assert widget._cxx.destroyed == [0]


def test_get_pointer_rescales():
    p = LongPointer(4)
    view = p.getPointer(IntPointer, 3)
    assert (type(view), view.address() - p.address(), bounds(view)) == (IntPointer, 12, (0, 5, 5))
    assert bounds(p.position(1).limit(3).getPointer(Pointer)) == (8, 24, 32)


def test_views_keep_read_only_and_never_own():
    p = read_only(IntPointer(2))
    for view in (p.getPointer(1), Pointer(p), BytePointer(p), Pointer.memchr(p, 0, 8)):
        with pytest.raises(TypeError, match="read-only"):
            view.zero()
    assert not IntPointer(2).getPointer()._cxx_flags & OWNING


def test_a_view_of_a_python_subclass_has_the_bound_class():
    class Named(IntPointer):
        pass

    assert type(Named(2).getPointer(1)) is IntPointer


def test_related_classes_cast_through_their_layouts():
    base = bound_class("Base", 8)
    derived = bound_class("Derived", 24, base=base)
    derived._cxx.relatives[base._cxx], base._cxx.relatives[derived._cxx] = 16, -16
    items = array(derived, 3).position(1)
    up = cast(base, items)
    assert (up.address() - items.address(), bounds(up)) == (40, (0, 1, 1))
    assert up.getPointer(derived).address() - items.address() == 24
    with pytest.raises(IndexError, match="not on an element"):
        cast(base, items.position(3))


def test_unrelated_classes_cast_only_through_a_plain_pointer():
    first, second = bound_class("First"), bound_class("Second")
    item = new_object(first)
    for cls, source in [(second, item), (BytePointer, item), (first, LongPointer(3)), (first, 5)]:
        with pytest.raises(TypeError):
            cast(cls, source)
    with pytest.raises(TypeError, match="First is not related to Second"):
        item.getPointer(second)
    assert cast(second, Pointer(item)).address() == item.address()
    assert is_outside(cast(second, Pointer(23)))
    assert bounds(BytePointer(new_object(bound_class(trivially_copyable=True)))) == (0, 24, 24)


def test_an_incomplete_type_can_be_held_but_not_stepped():
    memory = Pointer(8)
    handle = cast(bound_class(size=0), memory)
    assert (Pointer(handle).address(), known_bytes(handle), is_outside(handle)) == (memory.address(), None, False)
    for step in (handle.position, handle.getPointer):
        with pytest.raises(TypeError, match="incomplete"):
            step(1)


@seeded
@given(st.integers(0, 8), st.lists(st.tuples(st.sampled_from(["position", "limit"]), st.integers(-2, 10))))
def test_position_and_limit_select_a_slice(count, steps):
    values = list(range(count))
    p, model = LongPointer(values), {"position": 0, "limit": count}
    for member, value in steps:
        if 0 <= value <= count:
            getattr(p, member)(value)
            model[member] = value
        else:
            with pytest.raises(IndexError):
                getattr(p, member)(value)
        expected = values[model["position"] : model["limit"]]
        assert (list(p), is_outside(p), known_bytes(p)) == (expected, not expected, 8 * len(expected))


STEPS = st.one_of(
    st.tuples(st.sampled_from(["position", "limit", "capacity", "offsetAddress", "getPointer"]), st.integers(-6, 12)),
    st.tuples(st.just("getPointer"), st.sampled_from([BytePointer, ShortPointer, IntPointer, LongPointer, Pointer])),
)


@seeded
@given(st.integers(0, 40), st.lists(STEPS, min_size=5, max_size=30))
def test_no_chain_of_views_leaves_the_allocation(length, steps):
    data = bytes(range(length))
    p = BytePointer(list(data))
    start = p.address()
    for member, argument in steps:
        before, size = (p._cxx_address, bounds(p)), p.sizeof()
        try:
            p = getattr(p, member)(argument)
        except IndexError:
            assert (p._cxx_address, bounds(p)) == before
            continue
        if member in ("getPointer", "offsetAddress"):
            assert p._cxx_address == before[0] + (0 if isinstance(argument, type) else argument * size)
        position, limit, capacity = bounds(p)
        assert start <= p.address() <= p.address() + capacity * p.sizeof() <= start + length
        assert max(position, limit) <= capacity and is_outside(p) == (position >= limit)
        if position <= limit:
            offset = p.address() - start
            assert p.asByteBuffer() == data[offset + position * p.sizeof() : offset + limit * p.sizeof()]
