"""Subscripts, membership and length."""


def test_membership_asks_for_the_key(m):
    assert "a" in m.Table() and "b" not in m.Table()
    assert 4 in m.Lookup() and 1 not in m.Lookup()


def test_assigning_by_key_takes_either_spelling_of_an_integer(m):
    setting = m.Setting()
    setting["key"] = 6000000000
    assert setting.whole == 6000000000


def test_integer_keys_are_no_positions(m):
    cache = m.Cache()
    cache[100] = "a"
    assert (cache[100], 100 in cache, 0 in cache) == ("a", True, False)


def test_a_static_size_serves_a_const_object(m):
    assert (len(m.unit()), m.unit()[-1]) == (2, 1)
