"""Classes that no code copies, assigns or deletes share their thunks, and still behave as they do in C++."""

import copy
import re
from pathlib import Path

import pytest

from behaviour.helpers import bind


@pytest.fixture(scope="module")
def m():
    return bind("layouts")


def test_such_a_class_has_no_thunk_to_delete_or_assign_it(m):
    shim = "".join(each.read_text() for each in (Path(m.__file__).parent / "shim").glob("*.cpp"))
    assert re.search(r"Allocating_delete", shim)
    assert re.search(r"Allocating_put", shim)
    assert not re.search(r"(Ticket|Bits|Either|Aligned)_(delete|put)", shim)


def test_assignment_leaves_alone_what_a_derived_class_has_in_the_padding(m):
    target = m.InPadding()
    m.Padded.put(target, m.Padded(7, "z"))
    assert (target.large, target.small, target.extra) == (7, "z", "x")
    target = m.AfterOverlapping()
    m.Overlapping.put(target, m.Overlapping(7))
    assert (target.inner.large, target.extra) == (7, "x")


def test_assignment_reaches_the_last_bit_and_returns_the_target(m):
    target = m.Bits()
    target.put(m.Bits(5, 2**18 - 1))
    assert (target.low, target.high) == (5, 2**18 - 1)
    target.put(target).low = 2
    assert (target.low, target.high) == (2, 2**18 - 1)


def test_a_union_is_copied_whole(m):
    source, target = m.Either(), m.Either()
    source.number = 0.1
    target.put(source)
    assert target.number == copy.copy(source).number == m.Either(source).number == 0.1


def test_a_copy_is_aligned(m):
    copies = [copy.copy(m.Aligned(number)) for number in range(20)]
    assert [each.number for each in copies if each.is_aligned()] == list(range(20))
    vectors = [copy.copy(m.Lanes()) for _ in range(20)]
    assert all(each.is_aligned() for each in vectors)
    assert copy.copy(m.AlignedByName(3)).number == 3


def test_a_class_with_its_own_allocator_still_uses_it(m):
    first = m.Allocating()
    second = copy.copy(first)
    assert m.Allocating.blocks == 2
    del first, second
    assert m.Allocating.blocks == 0


def test_a_class_that_forbids_copying_is_not_copied(m):
    with pytest.raises(TypeError):
        copy.copy(m.OnlyMoved())
