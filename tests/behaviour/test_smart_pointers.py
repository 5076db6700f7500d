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
