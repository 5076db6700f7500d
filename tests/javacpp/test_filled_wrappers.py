"""`T(None)`, and the `T**` and `T*&` parameters that point a wrapper elsewhere."""

import gc
import tracemalloc

import pytest

from cxxmirror import BytePointer, FloatPointer, IntPointer, Out, Pointer, PointerScope


@pytest.fixture
def made(m):
    """How many contexts have been made since the test began, and are still alive."""
    gc.collect()
    before = m.count()
    return lambda: m.count() - before


@pytest.mark.parametrize("name", ["Context", "Handle", "Abstract", "Holder", "Generic"])
def test_none_gives_a_null_wrapper(m, name):
    assert getattr(m, name)(None).isNull()


def test_a_null_wrapper_cannot_be_used(m):
    with pytest.raises(ValueError, match="is null"):
        m.Context(None).n()


def test_a_constructor_that_takes_none_wins(m):
    assert m.Nullable(None).built() and m.Named(None).is_null()


def test_functions_and_static_methods_fill_it(m, made):
    first, second, third = (m.Context(None) for _ in range(3))
    assert m.create(first) == 0
    m.create_ref(out=second, n=3)
    m.Context.make(third)
    assert (first.n(), second.n(), third.n()) == (7, 3, 8)
    for each in (first, second, third):
        m.destroy(each)
    assert made() == 0


def test_an_opaque_handle_is_filled(m):
    handle = m.Handle()
    m.open_handle(handle)
    assert m.read_handle(handle) == 5
    m.close_handle(handle)


def test_it_keeps_the_receiver_that_filled_it(m, made):
    context = m.Context(None)
    m.Holder().get(context)
    assert (context.n(), made()) == (11, 1)
    context.setNull()
    assert made() == 0


def test_a_pointer_to_const_gives_a_read_only_wrapper(m):
    context = m.Context(None)
    m.Holder().view(context)
    assert context.n() == 11
    with pytest.raises(TypeError):
        context.n(1)
    with pytest.raises(TypeError, match="read-only"):
        m.clear(context)


def test_the_base_of_a_derived_object_has_its_own_address(m):
    context = m.Context(None)
    m.create_special(context)
    assert context.n() == 42 and m.Special(context).n() == 42
    m.destroy(context)


def test_void_pointers_fill_any_wrapper(m):
    plain, floats = Pointer(), FloatPointer()
    m.allocate(plain, 8)
    m.allocate(floats, 8)
    assert not plain.isNull() and list(floats.capacity(2).put(1, 2.5)) == [0, 2.5]
    Pointer.free(plain)
    Pointer.free(floats)


def test_typed_pointers_are_filled(m):
    values, text = IntPointer(), BytePointer()
    m.numbers(values)
    m.message(text)
    assert (values.get(1), text.getString(), text.referenceCount()) == (4, "owned text", 0)


@pytest.mark.parametrize(("function", "mark"), [("after_comma", ","), ("after_colon", ":")])
def test_text_that_it_points_into_stays(m, function, mark):
    rest = BytePointer()
    getattr(m, function)("x" * 40 + mark + "y" * 40, rest)
    litter = [m.echo("z" * 81).encode() for _ in range(50)]
    assert rest.getString() == "y" * 40 and litter


def test_a_cursor_goes_on_keeping_its_text(m):
    cursor = BytePointer()
    m.after_comma("a," + "y" * 2000, cursor)
    read = {(m.next_char(cursor), len(b"z" * (2000 + i % 3))) for i in range(2000)}
    assert {each for each, _ in read} == {ord("y")} and cursor.getString() == ""


def test_a_constructor_fills_it(m):
    context = m.Context(None)
    assert not m.Opener(context).isNull() and context.n() == 12
    m.destroy(context)


def test_a_smart_pointer_fills_a_null_wrapper(m, made):
    shared, unique = m.Context(None), m.Context(None)
    m.create_shared(shared)
    m.create_unique(unique)
    assert (shared.n(), unique.n(), made()) == (42, 7, 2)
    del shared, unique
    assert made() == 0


def test_a_loop_piles_nothing_up(m):
    rows, row = m.Rows(), m.Context(None)
    rows.next(row)
    tracemalloc.start()
    try:
        assert all(rows.next(row) and rows.next(m.Context(None)) for _ in range(2000))
        assert tracemalloc.get_traced_memory()[0] < 50_000
    finally:
        tracemalloc.stop()


def test_a_field_keeps_the_pointer_that_it_is_given(m):
    rows = m.Rows().slot(m.Context(4, 0))
    gc.collect()
    assert rows.slot().get(m.Context).n() == 4


def test_a_stored_null_makes_it_null(m, made):
    context = m.Context()
    m.clear(context)
    assert context.isNull() and made() == 0


def test_an_unchanged_address_leaves_it_the_owner(m, made):
    context = m.Context(4, 1)
    assert (m.peek(context), m.peek(m.Context(None))) == (5, -1)
    context.close()
    assert made() == 0


def test_a_wrapper_is_pointed_elsewhere(m):
    head = m.Context(1, 0).next(m.Context(2, 0))
    m.advance(head)
    gc.collect()
    assert head.n() == 2
    m.advance(head)
    assert head.isNull()


def test_a_result_is_not_the_wrapper_that_moves_on(m):
    head = m.Context(1, 0).next(m.Context(2, 0))
    assert (m.pop(head).n(), head.n()) == (1, 2)


def test_a_free_is_seen(m):
    context = m.Context(None)
    m.create(context)
    m.destroy(context.getPointer())
    with pytest.raises(ValueError, match="freed"):
        context.n()


def test_an_object_that_cpp_replaces_is_not_destroyed_twice(m, made):
    context = m.Context()
    for _ in range(3):
        m.renew(context)
    assert (context.n(), made()) == (10, 1)
    m.destroy_and_clear(context)
    assert context.isNull() and made() == 0


def test_an_object_outlives_the_one_that_its_wrapper_stood_for(m):
    context = m.Context(None)
    m.create(context)
    earlier = context.getPointer()
    m.create_ref(context, 9)
    m.destroy(earlier)
    assert context.n() == 9
    m.destroy(context)


def test_owned_makes_it_the_owner(m, made):
    context = m.Context(None)
    m.create_owned(context, 1)
    m.create_owned(context, 2)
    assert (context.n(), made()) == (2, 1)
    del context
    assert made() == 0


def test_a_scope_releases_an_owned_one(m, made):
    context = m.Context(None)
    with PointerScope():
        m.create_owned(context, 1)
        assert context.referenceCount() == 1
    assert context.isNull() and made() == 0


def test_an_owned_one_keeps_what_the_preset_says(m, made):
    context = m.Context(None)
    m.create_keeping(m.Context(3, 0), context)
    assert (context.next().n(), made()) == (3, 2)
    context.close()
    assert made() == 0


def test_an_instance_of_a_subclass_stays_alive(m, made):
    class Mine(m.Context):
        pass

    context = m.Context(None)
    m.same(Mine(6, 0), context)
    gc.collect()
    assert (context.n(), made()) == (6, 1)
    with pytest.raises(TypeError, match="has overrides"):
        m.clear(Mine())


def test_an_exception_leaves_it_as_it_was(m):
    context = m.Context()
    with pytest.raises(RuntimeError):
        m.fail(context)
    assert context.n() == 7


def test_it_counts_as_one_element(m):
    m.several(m.Context(None), 1)
    with pytest.raises(IndexError, match="has 1 element"):
        m.several(m.Context(None), 2)


def test_overloads(m):
    context = m.Context(None)
    assert (m.which(context), m.which(Out())) == (1, 2)
    assert (m.overloaded(context, 4), m.overloaded(m.Handle(None), 4), context.n()) == (1, 2, 4)
    m.destroy(context)


def test_other_wrappers_are_refused(m):
    for wrong in (m.Special(None), m.Handle(None), Pointer(), IntPointer()):
        with pytest.raises(TypeError, match="matches none"):
            m.create(wrong)
    closed = m.Context()
    closed.close()
    with pytest.raises(ValueError, match="is closed"):
        m.create(closed)


def test_the_python_style_has_no_null_wrappers(properties):
    with pytest.raises(TypeError, match="matches none"):
        properties.Handle(None)
