"""Closing, reference counts and scopes."""

import gc
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pointer_doubles import bound_class, new_object

from cxxmirror import IntPointer, LongPointer, Pointer, PointerScope, array
from cxxmirror._core.state import ledger


@pytest.fixture
def widget():
    return bound_class()


@pytest.mark.parametrize("end", [Pointer.close, Pointer.deallocate, Pointer.releaseReference, Pointer.setNull])
def test_every_way_to_let_go_destroys_once(widget, end):
    p = new_object(widget)
    end(p)
    assert (widget._cxx.destroyed, p.isNull(), p.address(), p.referenceCount()) == ([0], True, 0, -1)
    end(p)
    del p
    assert widget._cxx.destroyed == [0]


@pytest.mark.parametrize(
    "use",
    [IntPointer.get, IntPointer.zero, IntPointer.asBuffer, IntPointer.getPointer, IntPointer.__enter__, Pointer, list],
)
def test_use_after_with_raises(use):
    with IntPointer(1) as p:
        assert p.get() == 0
    with pytest.raises(ValueError, match="is closed"):
        use(p)


@pytest.mark.parametrize("hold", [Pointer, Pointer.getPointer, Pointer.asByteBuffer])
@pytest.mark.parametrize("end", [Pointer.close, Pointer.deallocate])
def test_destruction_waits_for_views_and_buffers(widget, hold, end):
    p = new_object(widget)
    holder = hold(p)
    end(p)
    assert p.isNull() and widget._cxx.destroyed == []
    del holder
    assert widget._cxx.destroyed == [0]


@pytest.mark.parametrize("end", [Pointer.close, Pointer.deallocate, Pointer.releaseReference])
def test_a_view_never_frees_its_owner(widget, end):
    p = new_object(widget)
    view = p.getPointer()
    end(view)
    assert (view.isNull(), p.isNull(), widget._cxx.destroyed) == (True, False, [])


def test_reference_counts(widget):
    p = new_object(widget)
    assert p.referenceCount() == 0 and p.retainReference().retainReference().retainReference() is p
    with p.getPointer() as view:
        assert view.referenceCount() == 3
    p.close()
    assert (p.referenceCount(), p.releaseReference(), p.releaseReference()) == (2, False, True)
    assert (p.releaseReference(), widget._cxx.destroyed) == (False, [0])


def test_deallocate_ignores_the_count(widget):
    new_object(widget).retainReference().retainReference().deallocate()
    assert widget._cxx.destroyed == [0]


def test_memory_with_nothing_to_free_has_no_count():
    p = Pointer(bytearray(4)).retainReference()
    assert (p.referenceCount(), p.releaseReference(), p.isNull()) == (-1, False, False)
    p.close()
    assert p.isNull()


def test_deallocate_false_stops_tracking_until_asked(widget):
    gc.collect()
    before = Pointer.totalCount()
    leaked, freed = new_object(widget), new_object(widget)
    leaked.deallocate(False)
    freed.deallocate(False)
    assert Pointer.totalCount() == before and not freed.isNull()
    del leaked
    freed.deallocate()
    assert (widget._cxx.destroyed, Pointer.totalCount()) == ([1], before)


def test_deallocate_references_collects_cycles(widget):
    Pointer.interruptDeallocatorThread()
    cycle = [new_object(widget)]
    cycle.append(cycle)
    del cycle
    Pointer.deallocateReferences()
    assert widget._cxx.destroyed == [0]


def test_a_scope_releases_its_owners_newest_first(widget):
    outside = new_object(widget)
    with PointerScope():
        first, second, kept = new_object(widget), array(widget, 2), new_object(widget).retainReference()
        view = outside.getPointer()
        assert (first.referenceCount(), kept.referenceCount(), view.referenceCount()) == (1, 2, 0)
    assert widget._cxx.destroyed == [2, 1] and first.isNull() and second.isNull()
    assert not kept.isNull() and not view.isNull()


def test_a_scope_closes_on_an_exception_and_stops_watching():
    watchers = ledger.watchers
    with pytest.raises(KeyError), PointerScope():
        p = IntPointer(1)
        raise KeyError
    assert (p.isNull(), ledger.watchers, PointerScope.getInnerScope()) == (True, watchers, None)


def test_a_filtered_scope_leaves_other_classes_to_the_outer_one():
    with PointerScope() as outer:
        with PointerScope(IntPointer) as inner:
            assert list(PointerScope.getScopeIterator()) == [inner, outer] and PointerScope.getInnerScope() is inner
            assert inner.forClasses() == (IntPointer,)
            ints, longs = IntPointer(1), LongPointer(1)
            with pytest.raises(ValueError, match="takes only IntPointer"):
                inner.attach(longs)
        assert ints.isNull() and not longs.isNull()
    assert longs.isNull()
    with pytest.raises(TypeError):
        PointerScope(int)


def test_attach_and_detach():
    older = IntPointer(1)
    with PointerScope() as scope:
        kept, dropped = IntPointer(1).retainReference(), IntPointer(1)
        assert scope.attach(older).detach(kept).detach(dropped) is scope and dropped.isNull()
        with pytest.raises(ValueError, match="not attached"):
            scope.detach(kept)
    assert older.isNull() and kept.referenceCount() == 1


def test_extend_defers_one_close():
    with PointerScope() as scope:
        p = IntPointer(1)
        scope.extend()
    unscoped = IntPointer(1)
    assert not p.isNull()
    with scope:
        q = IntPointer(1)
    assert p.isNull() and q.isNull() and not unscoped.isNull()


def test_scope_deallocate_ignores_counts():
    with PointerScope() as scope:
        p = IntPointer(1).retainReference()
        scope.deallocate()
        assert p.isNull()


def test_scopes_are_per_thread():
    made = []
    with PointerScope():
        thread = threading.Thread(target=lambda: made.extend([IntPointer(1), PointerScope.getInnerScope()]))
        thread.start()
        thread.join()
    assert not made[0].isNull() and made[1] is None


class Tracked:
    """One owned object, beside a model of what should have become of it."""

    def __init__(self, cls, count):
        self.pointer = new_object(cls)
        self.count, self.is_open, self.holders = count, True, []

    def release(self):
        self.count = max(self.count - 1, 0)
        self.is_open = self.is_open and self.count > 0

    def apply(self, action):
        if action == "retain":
            self.pointer.retainReference()
            self.count += 1
        elif action in ("releaseReference", "close"):
            getattr(self.pointer, action)()
            self.release()
        elif action == "deallocate":
            self.pointer.deallocate()
            self.is_open = False
        elif action in ("getPointer", "asByteBuffer") and self.is_open:
            self.holders.append(getattr(self.pointer, action)())
        elif action == "drop holder" and self.holders:
            self.holders.pop()
        elif action == "collect":
            cycle = [*self.holders]
            cycle.append(cycle)
            self.holders.clear()
            del cycle
            gc.collect(0)


ENDINGS = ["releaseReference", "close", "deallocate", "close scope", "drop holder", "collect"]
ACTIONS = st.sampled_from(["new", "open scope", "retain", "getPointer", "asByteBuffer", *ENDINGS])


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.lists(st.tuples(ACTIONS, st.integers(0, 3)), min_size=10))
def test_each_object_is_destroyed_once_and_on_time(steps):
    widget = bound_class()
    objects, scopes = [], []
    # With automatic collection off, each cycle stays in the youngest generation, which is quick to collect.
    gc.disable()
    try:
        for action, choice in steps:
            if action == "new":
                objects.append(Tracked(widget, count=1 if scopes else 0))
                if scopes:
                    scopes[-1][1].append(objects[-1])
            elif action == "open scope":
                scopes.append((PointerScope(), []))
            elif action == "close scope" and scopes:
                scope, members = scopes.pop()
                scope.close()
                for member in members:
                    member.release()
            elif objects:
                objects[choice % len(objects)].apply(action)
            gone = [serial for serial, each in enumerate(objects) if not each.is_open and not each.holders]
            assert sorted(widget._cxx.destroyed) == gone
            assert [each.pointer.referenceCount() for each in objects] == [
                each.count if each.is_open else -1 for each in objects
            ]
    finally:
        gc.enable()
        for scope, _ in scopes:
            scope.close()
    for each in objects:
        del each.pointer, each.holders
    assert sorted(widget._cxx.destroyed) == list(range(len(objects)))
