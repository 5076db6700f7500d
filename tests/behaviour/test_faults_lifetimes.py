"""Faults with lifetimes that users of other generators have reported, in JavaCPP style."""

import ctypes
import gc
import threading
import weakref

from behaviour.helpers import raises


def test_callback_from_thread(faults):
    m = faults.callback_from_thread
    idents = []

    def job(i):
        idents.append(threading.get_ident())
        return i * 10

    class Counting(m.Task):
        def work(self):
            return job(5)

    assert m.fan_out(4, job) == 60
    assert m.run_elsewhere(Counting()) == 50
    assert m.run_elsewhere(m.Task()) == -1
    assert len(idents) == 5 and threading.get_ident() not in idents

    results = []
    b = m.Background(results.append)
    del b
    gc.collect()
    assert results == [42]


def test_exception_through_callback(faults):
    m = faults.exception_through_callback

    class Stop(Exception):
        pass

    seen = []

    def step(i):
        seen.append(i)
        if i == 2:
            raise Stop("at two")
        return i

    class Strict(m.Rule):
        def judge(self, v):
            raise Stop("judged")

    assert "at two" in str(raises(Stop, lambda: m.sum_over(5, step)))
    assert seen == [0, 1, 2]
    assert (m.Trace.unwound(), m.Trace.finished()) == (1, 0)
    raises(Stop, lambda: m.call_plain(step))
    raises(Stop, lambda: m.apply_rule(Strict()))

    assert "inner refusal" in str(raises(IndexError, lambda: m.sum_over(1, lambda i: m.refuse(i))))
    raises(TypeError, lambda: m.sum_over(1, lambda i: "not a number"))
    raises((OverflowError, TypeError), lambda: m.sum_over(1, lambda i: 2**40))
    assert m.sum_over(4, lambda i: i * i) == 14


def test_exceptions_and_throwing_constructors(faults):
    m = faults.exceptions_and_throwing_constructors
    assert "bad 100%s input" in str(raises(ValueError, lambda: m.fail(1)))
    assert "no such key" in str(raises(IndexError, lambda: m.fail(2)))
    raises(MemoryError, lambda: m.fail(3))
    assert "broken " in str(raises(RuntimeError, lambda: m.fail(4)))
    for how in (5, 6, 7):
        raises(RuntimeError, m.fail, how)
        assert m.fail(0) == "fine"

    assert "negative opening" in str(raises(ValueError, lambda: m.Account(-1)))
    gc.collect()
    assert m.Account.destroyed() == 0
    a = m.Account(5)
    assert a.balance() == 5
    del a
    gc.collect()
    assert m.Account.destroyed() == 1


def test_implicitly_deleted_copy(faults):
    m = faults.implicitly_deleted_copy
    b = m.make_branch(3)
    assert b.count() == 3 and b.leaf(2).weight() == 30
    b.grow(5)
    assert b.count() == 4 and b.leaf(3).weight() == 5
    raises(IndexError, lambda: b.leaf(9))

    t = m.Tree()
    t.trunk().grow(8)
    assert t.trunk().count() == 1 and t.trunk().leaf(0).weight() == 8 and t.age() == 3

    assert m.Locked().hit() == 1
    # Neither copyable nor movable: returned through guaranteed copy elision.
    k = m.make_locked()
    assert (k.hit(), k.hit(), k.hits()) == (1, 2, 2)


def test_pointer_member_name_clashes(faults):
    m = faults.pointer_member_name_clashes
    for cls in (m.Tank, m.SmallTank):
        t = cls()
        assert (t.position(), t.address(), t.capacity(), t.limit(20)) == (3, "north yard", 500, 480)
        t.position(1000).address("dock")
        assert m.position_of(t) == 1000 and t.address() == "dock"
        assert t.put(4) == 4 and t.put(6) == 10
        t.zero()
        assert t.level() == 0 and t.position() == 1000
        t.fill(50)
        assert t.close() == 250
        assert t.sealed() is True and m.Tank.alive() == 1
        del t
        gc.collect()
        assert m.Tank.alive() == 0

    # A class with no clash keeps the wrapper's close().
    b = m.Bucket()
    b.close()
    raises(ValueError, lambda: b.level())


def test_python_subclass_held_by_cpp(faults):
    m = faults.python_subclass_held_by_cpp

    class Echo(m.Tenor):
        def __init__(self, times):
            super().__init__()
            self.times = times

        def say(self, word):
            return word * self.times

        def volume(self):
            return super().volume() + 1

    class Silent(m.Voice):
        pass

    stage = m.Stage()
    for hand_over in (stage.share, stage.adopt):
        voice = Echo(3)
        watch = weakref.ref(voice)
        hand_over(voice)
        del voice
        gc.collect()
        assert stage.perform() == "lalala62"
        stage.clear()
        gc.collect()
        assert watch() is None

    # A pure virtual left unimplemented raises, at construction or at the call.
    raises(Exception, lambda: (stage.share(Silent()), stage.perform()))


def test_restricted_special_members(faults):
    m = faults.restricted_special_members
    r = m.Registry.instance()
    assert r.bump() == 1
    del r
    gc.collect()
    assert m.Registry.instance().bump() == 2
    raises(Exception, lambda: m.Registry())

    assert m.code_of(m.Bell()) == 7
    assert m.Tools.triple(4) == 12
    raises(Exception, lambda: m.Tools())
    raises(Exception, lambda: m.Bound())

    assert m.whole(3) == 3
    raises(TypeError, lambda: m.whole(3.5))


def test_returned_reference_lifetime(faults):
    m = faults.returned_reference_lifetime

    def alive():
        gc.collect()
        return m.Car.alive()

    for get in (
        lambda: m.Car().wheel(),
        lambda: m.make_car().wheel_pointer(),
        lambda: m.make_car().spare(),
        lambda: m.Car().drive(1).drive(2).wheel(),
        lambda: m.fleet(1)[0].wheel(),
    ):
        w = get()
        assert alive() == 1 and w.psi() == 32
        del w
        assert alive() == 0

    odometer = m.Car().drive(15).odometer()
    assert alive() == 1 and odometer.get() == 15
    del odometer

    car = m.Car()
    car = car.drive(5)
    assert alive() == 1 and car.miles() == 5
    del car
    assert alive() == 0

    # Closing the owner either invalidates the reference or defers destruction.
    car = m.Car()
    w = car.wheel()
    car.close()
    raises(ValueError, car.miles)
    if alive() == 0:
        raises(ValueError, w.psi)
    else:
        assert w.psi() == 32


def test_scalar_out_parameters(faults):
    m = faults.scalar_out_parameters
    q, r = ctypes.c_int(-1), ctypes.c_int(-1)
    assert m.divide(17, 5, q, r) is True and (q.value, r.value) == (3, 2)
    assert m.divide(20, 5, q) is True and q.value == 4
    assert m.divide(30, 5, q, None) is True and q.value == 6
    assert m.divide(1, 0, q, r) is False and (q.value, r.value) == (6, 2)
    m.bump_both(q, q)
    assert q.value == 17
    assert m.read_only(8) == 8

    big = ctypes.c_longlong(0)
    m.widen(big)
    assert big.value == 2**40
    raises(TypeError, lambda: m.widen(ctypes.c_int(0)))
    raises((TypeError, ValueError), lambda: m.bump(None))

    t = m.Tally()
    t.at(0).put(7)
    t.find(5).put(30)
    assert t.sum() == 37 and t.find(99) is None
    m.bump(t.at(1))
    assert t.at(1).get() == 31


def test_unique_ptr_transfer(faults):
    m = faults.unique_ptr_transfer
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
