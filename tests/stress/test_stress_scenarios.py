"""Threads, fork, cycles and exit. A scenario passes when its process ends by itself, with nothing on stderr."""

import pytest

from support import SANITIZED


def scenarios(*cases):
    return pytest.mark.parametrize("case", cases)


def run(run_alone, case):
    return run_alone("scenarios", *case.split(":"))


@scenarios(
    "threads_create_call_and_drop",
    "threads_get_their_own_exceptions",
    "threads_share_and_close",
    "threads_race_to_give_one_object",
    "destructor_joins_a_thread_that_calls_back",
)
def test_threads(run_alone, case):
    assert run(run_alone, case) == []


@scenarios(
    *(f"close_during_a_call:{way}" for way in ("receiver", "argument", "element", "shared", "subclass")),
    *(f"lose_an_argument_while_the_next_is_converted:{way}" for way in ("closed", "given")),
    "close_inside_its_own_callback",
)
def test_close(run_alone, case):
    assert run(run_alone, case) == []


MAY_INHERIT_A_LOCK = pytest.mark.xfail(
    SANITIZED,
    reason="GCC 12's AddressSanitizer does not lock its allocator for a fork, so now and then the child hangs in it",
    strict=False,
)


@scenarios(
    "fork_with_live_objects",
    pytest.param("fork_while_threads_run", marks=MAY_INHERIT_A_LOCK),
    "fork_while_cpp_is_in_a_callback",
)
def test_fork(run_alone, case):
    assert run(run_alone, case) == []


@scenarios(
    "cycle_through_a_function_pointer",
    "cycle_through_a_subclass",
    "cycle_through_a_stored_function_ends_with_close",
    "cycles_collected_on_many_threads",
)
def test_cycles(run_alone, case):
    assert run(run_alone, case) == []


@scenarios(
    "exit_with_live_objects",
    "exit_with_a_late_user",
    "exit_with_a_static_that_calls_back",
    *(f"exit_with_a_cpp_thread:{way}" for way in ("function", "pointer", "override", "sleeping", "joined")),
    "exit_with_a_cpp_thread_stuck_in_a_callback",
    *(f"exit_with_a_daemon_thread:{way}" for way in ("blocked", "returning", "calling back", "destroying")),
)
def test_exit(run_alone, case):
    assert run(run_alone, case) == []
