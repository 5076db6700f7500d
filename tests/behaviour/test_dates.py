"""`std::chrono::year_month_day` is `datetime.date`."""

import typing
from datetime import date, datetime

import pytest
from helpers import bind

import cxxmirror

LEAP = date(2024, 2, 29)


@pytest.fixture(scope="module")
def m():
    return bind("dates")


def test_a_date_goes_in_and_comes_out(m):
    assert (m.after(LEAP), m.after(date.min, 365)) == (date(2024, 3, 1), date(2, 1, 1))
    assert typing.get_type_hints(m.after)["return"] is date


def test_dates_in_containers_fields_and_callbacks(m):
    assert m.same({LEAP: None, date.max: LEAP}) == {LEAP: None, date.max: LEAP}
    assert m.apply(m.after, LEAP) == date(2024, 3, 1)
    event, out = m.Event(), cxxmirror.Out(LEAP)
    m.advance(out)
    event.repeats.append(out.value)
    assert (event.day, list(event.repeats)) == (date(1970, 1, 1), [date(2024, 3, 1)])


def test_a_datetime_is_not_cut_down_to_its_date(m):
    assert (m.kind(LEAP), m.kind(datetime(2024, 2, 29, 12))) == ("date", "moment")
    with pytest.raises(TypeError, match="datetime"):
        m.after(datetime(2024, 2, 29, 12))


def test_a_day_that_does_not_exist(m):
    with pytest.raises(ValueError, match="day"):
        m.impossible()
