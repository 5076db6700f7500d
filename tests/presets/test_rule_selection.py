"""Rules that choose and name what is bound."""

import pytest

from support import report_of


@pytest.fixture
def shop(golden):
    return golden("selection")


def test_a_later_name_wins_over_an_included_one(shop):
    assert shop.new_name() == 1
    assert not hasattr(shop, "old_name") and not hasattr(shop, "overruled")
    assert shop.Colour.green == 1


@pytest.mark.parametrize("name", ["unwanted", "debug_dump", "secret"])
def test_skip_by_name_pattern_and_header(shop, name):
    assert not hasattr(shop, name)
    assert f"shop::{name}" in str(report_of(shop))


def test_skip_by_signature_leaves_the_other_overloads(shop):
    assert shop.price(3) == 3
    with pytest.raises(TypeError):
        shop.price(1.5)


def test_a_later_rule_takes_back_a_skip(shop):
    assert shop.debug_level() == 4


def test_skip_defaults(shop):
    assert shop.discount(200, 50) == 100
    with pytest.raises(TypeError):
        shop.discount(200)


def test_template_instances(shop):
    assert shop.DoubleBox(value=2.5).as_int() == 2
    assert (shop.twice(2), shop.twice(1.25)) == (4, 2.5)


def test_members_lists_what_is_bound(shop):
    assert hasattr(shop.Till, "add") and not hasattr(shop.Till, "reset")


def test_defines_flags_sources_and_platform(shop):
    assert (shop.gross(100), shop.from_flag(), shop.platform()) == (120, 7, 1)


def test_helpers_and_base(shop):
    till = shop.Till()
    till.add_all([1, shop.dozen()])
    assert shop.receipt(till) == "13 cents"


def test_description_comments_and_macros(shop):
    assert shop.__doc__ == "A shop."
    assert "Adds the tax" in shop.gross.__doc__
    assert shop.SHOP_VERSION == 3


def test_differs_reaches_the_report(shop):
    assert "It takes cents." in str(report_of(shop))


def test_discover_macros_and_docstrings_can_be_switched_off(golden):
    geometry = golden("javacpp")
    assert not hasattr(geometry, "Unnamed") and not hasattr(geometry, "GEOMETRY_VERSION")
    assert "comment" not in geometry.Point.__doc__
