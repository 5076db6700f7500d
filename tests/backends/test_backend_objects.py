"""What Python code can see of functions, classes and memory is the same on both back ends."""

from functools import partial
from pathlib import Path

import pytest


@pytest.fixture(params=["ctypes", "native"])
def run(request, run_on):
    return partial(run_on, request.param)


def test_functions_can_be_inspected_before_and_after_a_call(run):
    code = """
import copy, inspect, pickle, pydoc
for _ in range(2):
    source = inspect.getsource(t.take_int)
    print(t.Point.shift.__qualname__, t.Point.shift.__doc__, list(inspect.signature(t.Point().shift).parameters))
    print(t.take_int.__module__, t.take_int.__name__, t.Point.x.__doc__, "def take_int(" in source)
    manual = pydoc.plain(pydoc.render_doc(t.Point))
    print(pickle.loads(pickle.dumps(t.take_int)) is copy.deepcopy(t.take_int), "sum(self)" in manual)
    t.Point().shift(t.take_int(t.Point().x))
"""
    expected = ["Point.shift Point& shift(int by) ['by']", "twins_binding take_int int x True", "True True"]
    assert run(code).splitlines() == expected * 2


def test_a_patched_constructor_and_finalizer_are_honoured(run):
    code = """
t.Point(1, 2)
original = t.Point.__init__
t.Point.__init__ = lambda self, x: original(self, x, y=x)
t.Point.__del__ = lambda self: print("end", self.y)
t.Point(x=5)
t.Point(6)
del t.Point.__del__
print(t.Point.alive)
"""
    assert run(code).splitlines() == ["end 5", "end 6", "0"]


def test_subclasses_and_their_cycles_are_collected(run):
    code = """
import gc, weakref
class Marked(t.Point):
    pass
point = Marked(1, 2)
point.me = point
print(point.sum(), t.take_point(point))
watchers = weakref.ref(point), weakref.ref(Marked)
del point, Marked
gc.collect()
print([each() for each in watchers], t.Point.alive, t.Point(2, 2).sum())
"""
    assert run(code).splitlines() == ["3 1", "[None, None] 0 4"]


def test_calls_leak_neither_references_nor_memory(run):
    code = """
import gc, sys
class Spider(t.Animal):
    def weigh(self, point):
        return point.x / 2
point, box, spider, text, function = t.Point(), t.Box(), Spider(), "é" * 9, lambda value: 1000
points, numbers = [point] * 30, [0.5] * 300
def calls():
    t.take_text(text), t.take_points(points), t.take_floats(numbers), t.take_amount(1), t.defaults(b=1, a=2)
    t.take_function(function), t.lend(function), t.weigh(spider), t.take_optional(1000), t.take_flag(77)
    box.corner(), box.peek(), t.stray(), t.same(spider), point.shift(0), t.Point(y=1), t.Link(point), Spider()
    for call, value in ((t.fail, 1), (t.fail, 3), (t.take_float, 1e39), (t.take_function, len), (t.Point, text)):
        try:
            call(value)
        except Exception:
            pass
def census(repeats):
    for _ in range(repeats):
        calls()
    gc.collect()
    sys._clear_type_cache()
    watched = (point, point._cxx_owner, box._cxx_owner, spider, text, function, points, t.Point, t.Dog)
    return [t.Point.alive, *map(sys.getrefcount, watched)], sys.getallocatedblocks(), sys.getrefcount(None)
(before, blocks, nones), (after, more_blocks, more_nones) = census(100), census(500)
print(before == after, more_blocks - blocks < 250, abs(more_nones - nones) < 250)
"""
    assert run(code) == "True True True"


def test_no_value_leaks_whether_it_fits_or_not(run_on):
    """Every function meets every value of the transcript, so one lost reference a call shows in each round."""
    code = f"""
import gc, runpy, sys
transcript = runpy.run_path({str(Path(__file__).with_name("transcript.py"))!r})
values, outcome = transcript["values"](), transcript["outcome"]
calls = [getattr(t, name) for name in dir(t) if name.startswith("take_")] + [t.Point, t.Point().shift, t.defaults]
watched = [*values, *(item for value in values if type(value) in (list, tuple) for item in value)]
watched += [value._cxx_owner for value in watched if hasattr(value, "_cxx_owner")]
watched = [value for value in watched if not (value is None or isinstance(value, int) and abs(value) <= 256)]
def census(rounds):
    for _ in range(rounds):
        for call in calls:
            for value in values:
                outcome(call, t.cxxmirror.Out(value.value) if isinstance(value, t.cxxmirror.Out) else value)
    gc.collect()
    sys._clear_type_cache()
    return [t.Point.alive, *map(sys.getrefcount, watched)], sys.getallocatedblocks()
(before, blocks), (after, more_blocks) = census(3), census(30)
print(before == after, more_blocks - blocks)
"""
    unchanged, blocks = run_on("native", code).split()
    assert unchanged == "True"
    assert int(blocks) < 30


def test_an_object_closed_during_a_call_outlasts_it(run):
    code = """
class Closer(t.Animal):
    def legs(self, extra):
        self.close()
        return t.cxxmirror.Pointer.totalCount()
print([t.count_legs(Closer(), 0) for _ in range(3)], t.cxxmirror.Pointer.totalCount())
"""
    assert run(code) == "[1, 1, 1] 0"


def test_threads_share_functions_from_their_first_call(run):
    code = """
import sys
from concurrent.futures import ThreadPoolExecutor
sys.setswitchinterval(1e-5)
def work(n):
    kinds = t.take_any(n), t.take_any(n / 2), t.take_any([n]), t.take_amount(1000 + n)
    return kinds, t.take_function(lambda value: (t.Point(value, n) + t.Box().corner()).sum()) - n
with ThreadPoolExecutor(8) as pool:
    print(set(pool.map(work, range(2000))), t.Point.alive)
"""
    assert run(code) == "{(('uint32', 'double', 'ints', 'long'), 27)} 0"
