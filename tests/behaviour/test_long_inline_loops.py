"""An inline loop releases the GIL only when it is long and no other thread can reach what it touches."""

import pytest

from support import lets_others_run

MANY = 1_000_000


def test_a_long_computation_lets_other_threads_run(m):
    assert lets_others_run(lambda: m.harmonic(MANY))
    assert lets_others_run(m.harmonic_text)
    assert lets_others_run(lambda: m.weighted([2.0], MANY))


def test_the_result_is_the_same_either_way(m):
    assert (m.harmonic(2), m.harmonic_text(2), m.harmonic_text()) == (1.5, "1.500000", "14.392727")


@pytest.mark.parametrize("terms", [1, MANY])
def test_an_exception_arrives_either_way(m, terms):
    with pytest.raises(IndexError):
        m.weighted([], terms)


def test_a_short_computation_keeps_the_gil(m):
    assert not lets_others_run(lambda: m.harmonic(10_000), tries=100)


def test_a_loop_over_an_object_keeps_the_gil(m):
    series = m.Series()
    assert not lets_others_run(series.sum, tries=10)
    assert not lets_others_run(lambda: m.sum_of(series), tries=10)
