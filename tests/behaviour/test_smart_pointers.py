"""unique_ptr and shared_ptr."""

import gc

from behaviour.helpers import raises


def test_smart_pointers_to_values_are_copied(m):
    assert (m.shout("a"), m.shout(None), m.repeat(4)) == ("a!", None, [4, 4])


def test_a_pointer_keeps_the_shared_object_that_it_came_from(m, items):
    item = m.raw(m.Item("kept"))
    assert (items(), item.name) == (1, "kept")


def test_an_object_that_is_no_longer_shared_can_be_given_away(m, items):
    job = m.Job()
    m.start(job)
    raises(ValueError, m.finish, job)
    m.start(None)
    m.finish(job)
    assert (items(), job.isNull()) == (0, True)


def test_a_unique_ptr_keeps_the_state_of_its_deleter(m, items):
    pool, other = m.Pool(), m.Pool()
    leased = [pool.lease(), pool.lend(), *pool.lease_many(100), other.lease()]
    other.end(leased[0])
    assert (pool.returned, other.returned) == (1, 0)
    del leased
    assert (pool.returned, other.returned, items()) == (102, 1, 2)


def test_a_deleter_needs_no_default_constructor(m, items):
    m.Pool.counted = 0
    first, second = m.Pool().weigh(1), m.Pool().weigh(10)
    assert items() == 2  # A deleter that holds no address keeps no pool.
    m.Pool().end_weighed(second)
    first.close()
    assert m.Pool.counted == 11


def test_an_object_keeps_what_its_deleter_may_point_into(m, items):
    leased = [m.Pool().lease(), m.Pool().lend(), *m.Pool().lease_many(1)]
    assert items() == 6
    del leased
    assert items() == 0


def test_unique_ptr_transfer(javacpp_style):
    m = javacpp_style.unique_ptr_transfer
    assert m.mine(0) is None
    vault = m.Vault()
    for make in (m.Gem, m.mine):
        gem = make(4)
        vault.deposit(gem)
        raises(ValueError, gem.carats)
        raises(ValueError, vault.deposit, gem)
        del gem
        gc.collect()
        assert m.Gem.alive() == 1 and vault.peek().carats() == 4

        # A borrowed pointer cannot be given away.
        raises((ValueError, TypeError), m.Vault().deposit, vault.peek())
        back = vault.withdraw()
        assert back.carats() == 4 and vault.peek() is None
        back.close()
        assert m.Gem.alive() == 0
        raises(ValueError, back.carats)

    # A call rejected for another argument leaves ownership where it was.
    gem = m.Gem(9)
    raises(TypeError, vault.deposit, gem, "free")
    assert gem.carats() == 9
    vault.deposit(gem)
    del gem, vault, back
    gc.collect()
    assert m.Gem.alive() == 0
