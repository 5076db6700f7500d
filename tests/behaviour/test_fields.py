"""Fields that are arrays, containers or unions."""

import copy


def test_a_vector_field_takes_its_own_elements(m):
    shelf = m.Shelf()
    shelf.numbers.extend(shelf.numbers)
    shelf.items += [shelf.items[0], shelf.items[1]]
    assert (shelf.numbers, [each.name for each in shelf.items]) == ([3, 1, 2, 3, 1, 2], list("baba"))


def test_container_fields_have_the_everyday_methods(m):
    shelf = m.Shelf()
    earlier = copy.copy(shelf.items)
    shelf.items.sort(key=lambda item: item.name)
    assert [each.name for each in (*earlier, *shelf.items)] == list("baab")
    shelf.numbers.remove(1)
    shelf.numbers.reverse()
    shelf.marks |= {4}
    assert (shelf.numbers + [5], shelf.marks) == ([2, 3, 5], {4})  # noqa: RUF005
    shelf.named.update(b=m.Item("second"))
    assert (shelf.named.pop("a").name, shelf.named.pop("a", None)) == ("first", None)
    assert shelf.named.setdefault("b", m.Item()).name == "second"


def test_array_members(javacpp_style):
    m = javacpp_style.array_members
    # As in JavaCPP: member(i) reads an element and member(i, value) writes it.
    b = m.Board()
    assert [b.scores(i) for i in range(4)] == [10, 20, 30, 40]
    b.scores(3, -5)
    assert b.total() == 55
    assert [b.raw(i) for i in range(3)] == [1, 128, 255]

    assert b.grid(0, 2) == 3.0 and b.grid(1, 0) == 4.0
    b.grid(1, 2, 9.5)
    assert b.cell(1, 2) == 9.5 and b.cell(0, 2) == 3.0

    b.dots(1).y(12)
    assert b.last_y() == 12 and b.dots(0).y() == 0
    assert b.labels(1) == "away"
    assert b.code_text() == "AB12" and b.after() == 77


def test_repr_does_not_read_a_string_in_a_union(m):
    assert " has=False at " in repr(m.Maybe())
