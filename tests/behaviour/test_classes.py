"""Names, inheritance, templates and layout."""

import copy
import operator

import pytest

import cxxmirror
from behaviour.helpers import bind, raises


@pytest.fixture(scope="module")
def m():
    return bind("classes")


def test_namespaces(m):
    assert (m.versioned(), m.Current().n, m.anonymous(), m.lambda_.pass_()) == (2, 2, 3, 4)
    assert (m.a.which(m.a.Same()), m.b.which(m.b.Same()), m.a.deep.depth) == (1, 2, 2)
    raises(TypeError, m.a.which, m.b.Same())


def test_namespace_alias(m):
    assert m.shortcut.depth == 2


def test_using_declarations_in_a_namespace(m):
    assert (m.brought(), m.Brought) == (5, m.imported.Brought)


def test_a_function_named_like_a_struct(m):
    assert m.stat(m.stat_()) == 9


def test_keywords(m):
    words = m.Words()
    assert (m.def_(in_=2, from_=1), words.None_, words.global_, words.self, words.property) == (123, 1, 2, 3, 4)
    assert (words.yield_(6), m.Words.staticmethod(cls=7), words._secret()) == (6, 7, 8)


def test_a_real_name_wins_over_an_escaped_keyword(m):
    assert m.from_() == 2


def test_awkward_enumerators(m):
    assert (m.Words.Answer.False_, m.Words.name, m.Words.value, len(m.Words.Answer)) == (1, 2, 3, 6)


def test_builtins_and_generated_names(m):
    assert (m.len(str=1, list=3), m.isinstance(1), m.object().n, m.Pointer().n, m.TypeError().n) == (2, 1, 1, 2, 3)
    assert (m.locals(*range(10)), m.unnamed(1, arg0=2), m.größe(länge=3)) == (45, 2, 3)
    raises(TypeError, m.len, "a")


def test_generated_names_as_keywords(m):
    names = ["args", "kwargs", "result", "frame", "slots", "a0", "cxm", "cxxmirror_", "_t_", "self"]
    assert m.locals(**dict.fromkeys(names, 1)) == 10


def test_self_is_escaped_in_a_method(m):
    assert (m.Selfish(self_=3, cls=1).n, m.Words().yield_(self_=2)) == (2, 2)


def test_downcasts(m):
    assert [type(each) for each in (m.make_square(), m.as_shape(m.Square()), *m.shapes())] == [m.Square] * 3 + [
        m.Circle
    ]
    assert (m.make_square().edge, m.Shape.me(m.Square()).edge, m.Square().me().pad) == (5, 5, 1)


def test_an_unbound_class_gives_its_nearest_bound_base(m):
    assert m.make_local().edge == 5


def test_casts(m):
    assert cxxmirror.cast(m.Square, cxxmirror.cast(m.Shape, m.Square())).edge == 5
    raises(TypeError, cxxmirror.cast, m.Square, m.Circle())
    raises(TypeError, m.Shape)


def test_crtp_and_mixins(m):
    assert (m.Plain().twice(), m.Plain().chain().n, m.Mixed().mixed(), m.Mixed().twice()) == (42, 21, 22, 42)


def test_specialisations(m):
    assert m.IntBox is m.SameBox
    assert (m.IntBox().kind(), m.PointerBox().partial(), m.BoolBox().full(), m.Tag().tag()) == (2, -3, 99, -7)
    assert (m.unnamed_box().item, m.open_box(m.SameBox()), m.IntBox.count, m.IntBox().inner().v) == (1.5, 0, 2, 0)


def test_ref_qualifiers(m):
    assert (m.Qualified().get(), m.Qualified().frozen().get(), m.Qualified().only_rvalue()) == (1, 2, 4)


def test_unnamed_types(m):
    variant, bits = m.Variant(), m.Bits()
    variant.f, variant.point.y, variant.size, bits.word = 1.0, 3, m.Variant.Large, 0x01020304
    assert (variant.i, variant.point.y, variant.size, bits.bytes[0], bits.high) == (0x3F800000, 3, 2, 4, 0x0102)
    assert (m.Named().x, m.Green, m.Colour.Green, m.Loose) == (0, 1, 1, 12)


def test_bit_fields(m):
    flags = m.Flags()
    flags.a, flags.b, flags.c, flags.wide, flags.colour = 7, -8, True, 2**40 - 1, m.Green
    for name, value in [("a", 8), ("a", -1), ("b", 8), ("b", -9), ("wide", 2**40)]:
        raises(OverflowError, setattr, flags, name, value)
    assert (flags.a, flags.b, flags.c, flags.wide, flags.colour) == (7, -8, True, 2**40 - 1, m.Green)


def test_packed(m):
    packed = m.Packed()
    packed.i, packed.d = 5, 0.5
    assert (packed.c, packed.i, packed.d, packed.s[1]) == ("a", 5, 0.5, 4)


def test_over_aligned(m):
    made = [m.Aligned(), m.make_aligned(), copy.copy(m.Aligned()), cxxmirror.array(m.Aligned, 3)]
    assert all(each.aligned() for each in made)


def test_operator_new(m):
    m.consume_pooled(m.Pooled())
    m.make_pooled().close()
    assert m.Pooled.news == m.Pooled.deletes == 2


def test_deleted_operators_new_and_address(m):
    assert (m.NoAddress().me().n, m.StackOnly().n, m.make_stack_only().n) == (3, 6, 6)


def test_data_members(m):
    it = m.Members()
    m.Members.shared, it.row[-1], it.grid[1][0], it.named.x, it.text, it.code = 5, 9, 8, 7, "u", "xy"
    assert (it.read_shared(), it.shared, m.Members.ratio, it.named.x, it.text, it.code) == (5, 5, 0.5, 7, "u", "xy")
    assert (list(it.row), [list(row) for row in it.grid]) == ([1, 2, 9], [[1, 2], [8, 4]])
    raises(IndexError, operator.getitem, it.row, 3)
    raises(AttributeError, setattr, it, "fixed", 1)
    raises(AttributeError, setattr, m.Members, "ratio", 1)
    raises(ValueError, setattr, it, "code", "too long")


def test_a_misspelt_member_is_an_error(m):
    raises(AttributeError, setattr, m.Members(), "txet", 1)


def test_a_variable_in_a_namespace(m):
    m.counter = 8
    assert m.read_counter() == m.counter == 8


def test_native_arrays(m):
    items = cxxmirror.array(m.Named, 3)
    items.getPointer(2).x = 4
    assert m.sum_named(items, 3) == 4


def test_a_member_wins_over_pointer(m):
    clash = m.Clash()
    assert (clash.close(), clash.address) == (1, 2)
    cxxmirror.Pointer.close(clash)
    raises(ValueError, clash.close)
