"""Whatever a signature rules out raises, whatever it allows works, and no call ends the process."""

import pytest


def test_every_bound_member_is_tried(run_alone):
    assert run_alone("misuse", "list_members_that_are_not_tried") == []


@pytest.mark.parametrize("spoil", ["spoil_one_argument", "spoil_with_a_cold_type_cache", "spoil_any_arguments"])
def test_bad_arguments_raise(run_alone, spoil):
    mistakes = run_alone("misuse", spoil, 1)
    assert not mistakes, "\n".join(sorted(set(mistakes)))


def test_dead_wrappers_are_harmless_python_objects(run_alone):
    assert run_alone("misuse", "use_wrappers_as_python_objects") == []
