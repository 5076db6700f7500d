"""Bound classes under Python's own tools for patching and copying."""

import copy
from pathlib import Path
from unittest import mock

import pytest

from support import bind_header


@pytest.fixture(scope="module")
def m():
    return bind_header(Path(__file__).with_name("tooling.hpp"), "--namespace", "tooling")


@pytest.mark.parametrize("owner", ["Settings", "MoreSettings"])
@pytest.mark.parametrize(
    ("name", "value", "error", "message"),
    [("level", "high", TypeError, "str"), ("version", 4, AttributeError, "read-only")],
)
def test_a_patch_that_fails_raises_its_own_error(m, owner, name, value, error, message):
    with pytest.raises(error, match=message), mock.patch.object(getattr(m, owner), name, value):
        pass
    assert (m.Settings.level, m.Settings.version) == (1, 3)


def test_a_patched_pointer_gets_its_own_object_back(m):
    with mock.patch.object(m.Settings, "clock", m.Clock(time=5)):
        assert m.Settings.clock.time == 5
    assert m.Settings.clock == m.Settings.fallback


def test_a_patched_object_gets_its_value_back(m):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(m.Settings, "fallback", m.Clock(time=5))
        assert m.Settings.fallback.time == 5
    assert m.Settings.fallback.time == 0


def test_a_deep_copy_of_a_set_is_a_set(m):
    sets = m.Sets()
    assert (copy.deepcopy(sets.numbers), copy.deepcopy(sets.rows)) == ({1, 2}, {(1,)})
