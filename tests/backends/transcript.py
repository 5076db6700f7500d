"""Makes many calls, good and bad, and prints what came of each. Both back ends must print the same."""

import array
import enum
import gc
import json
import random
import sys

import numpy as np
import twins_binding as t

import cxxmirror
from cxxmirror._call.call import Call


def described(value):
    if isinstance(value, t.Point):
        return f"{type(value).__name__}({value.x}, {value.y}) flags {value._cxx_flags}"
    if isinstance(value, cxxmirror.Pointer):
        return f"{type(value).__name__} flags {value._cxx_flags}"
    if isinstance(value, list | tuple | np.ndarray):
        return f"{type(value).__name__} {[described(item) for item in value]}"
    if isinstance(value, dict):
        return f"dict {[(key, described(item)) for key, item in value.items()]}"
    return repr(value)


def outcome(call, *args, **kwargs):
    try:
        return described(call(*args, **kwargs))
    except Exception as error:
        return f"{type(error).__name__}: {error} {sorted(vars(error))}"


class Size(enum.IntEnum):
    HUGE = 70000


class Index:
    def __index__(self):
        return 3


class Spider(t.Animal):
    def legs(self, extra):
        return super().legs(extra) + 8 if extra else "none"

    def weigh(self, point):
        self.lent = point
        return point.y / 2


class Uninitialised(t.Point):
    def __init__(self):
        pass


def closed(wrapper):
    wrapper.close()
    return wrapper


def values():
    edges = [
        sign * 2**bits + step for bits in (0, 7, 8, 15, 16, 31, 32, 63, 64) for sign in (1, -1) for step in (-1, 0)
    ]
    numbers = [*edges, True, False, 0.5, 1e39, float("inf"), t.High, t.Colour.Green, Size.HUGE, Index()]
    texts = ["", "a", "é", "ab", "a\0b", "\udcff", "\ud800", "é" * 300, b"a", b"ab", bytearray(b"ab")]
    points = [t.Point(1, 2), t.Box().corner(), t.Box().frozen().corner(), closed(t.Point()), Uninitialised()]
    lists = [
        [],
        [1],
        (1, 2),
        [1, 2**15],
        [2**31],
        [2**63],
        [1, 0.5],
        [0.5],
        [1e39],
        [True],
        ["a", "bc"],
        [1, "a"],
        (1, "a"),
    ]
    lists += [list(range(500)), [t.Point(n, n) for n in range(40)], [t.Point(), 4], [closed(t.Point())], [None], {1}]
    functions = [
        lambda a: a + 1,
        lambda a, b: 0,
        lambda *a: 2**31,
        lambda a: "no",
        lambda a: 1 // 0,
        abs,
        Spider().legs,
    ]
    numbers += [np.int8(-3), np.int64(2**40), np.uint64(2**63), np.float32(0.25), np.float64(1e39), np.True_]
    lists += [[np.int32(1)], [np.float32(1), 2], (2**40, "a"), (1, "a", 2), [(1, "a"), (2, "b")], [(2**20, "a")]]
    lists += [{}, {"a": 1, "é": 2}, {"a": 2**40}, {"a": None}, {1: t.Point(5, 6), 2: 7}, {1: closed(t.Point())}]
    frozen = np.arange(2, dtype="i")
    frozen.flags.writeable = False
    buffers = [np.arange(count, dtype=code) for code in "hifd" for count in (1, 2, 3)]
    buffers += [np.zeros(0), np.ones((2, 2)), np.arange(6.0)[::2], np.ones(2, ">d"), frozen, array.array("h", [4])]
    buffers += [memoryview(b"abc"), cxxmirror.DoublePointer(1, 2), cxxmirror.UBytePointer()]
    outs = [cxxmirror.Out(initial) for initial in (None, 5, 2**20, 0.25, True, "a", np.int16(3))]
    others = [None, ..., t.Dog(), Spider(), cxxmirror.Pointer()]
    return [*numbers, *texts, *points, *lists, *functions, *buffers, *outs, *others]


def arguments():
    """A shuffled second pass meets the choices that were remembered for other values."""
    given = list(enumerate(values()))
    for name in sorted(name for name in dir(t) if name.startswith("take_")):
        for index, value in (*given, *random.Random(name).sample(given, len(given))):
            value = cxxmirror.Out(value.value) if isinstance(value, cxxmirror.Out) else value
            yield f"{name} of value {index}", outcome(getattr(t, name), value)
            if isinstance(value, cxxmirror.Out):
                yield "written", repr(value)
    for index, value in given * 2:
        yield f"constructor of value {index}", outcome(t.Point, 1, value)
        yield f"method of value {index}", outcome(t.Point().shift, value)
        yield f"receiver {index}", outcome(t.Point.shift, value, 0)
        yield f"operator of value {index}", outcome(lambda other: t.Point(1, 1) + other, value)
        yield f"field of value {index}", outcome(setattr, t.Point(), "x", value)


def keywords():
    calls = [((), {}), ((1,), {}), ((1, 2, 3), {}), ((1, ..., 3), {}), ((1,), {"ticket": 5}), ((), {"b": 1, "a": 2})]
    calls += [((1,), {"point": t.Point(9, 9)}), ((1,), {"a": 1}), ((1,), {"c": 1}), ((1, 2, 3, 4, 5), {})]
    for args, kwargs in calls * 2:
        yield f"defaults {args} {list(kwargs)}", outcome(t.defaults, *args, **kwargs)
    for kwargs in [{"y": 2}, {"x": 1}, {"y": 2, "x": 1}, {"x": 2, "y": 1}, {"z": 1}] * 2:
        yield f"constructor {kwargs}", outcome(t.Point, **kwargs)


def lifetimes():
    gc.collect()
    before = t.Point.alive
    for make in (t.Box.corner, t.Box.peek, lambda box: t.Link(t.Link(box.corner())), lambda box: box.inside):
        box = t.Box()
        borrower = make(box)
        box.close()
        yield "held", t.Point.alive - before
        del borrower
        yield "released", t.Point.alive - before
    point, dog = t.Point(), t.Dog()
    yield "same wrapper", [point.shift(1) is point, t.same(dog) is dog, outcome(t.stray), t.stray().age()]
    with cxxmirror.PointerScope():
        scoped = [t.Point(1, 2), point + point]
    yield "scoped", [each.isNull() for each in scoped]
    count, size = cxxmirror.Pointer.totalCount(), cxxmirror.Pointer.totalBytes()
    scoped.append(point + point)
    yield "counted", [cxxmirror.Pointer.totalCount() - count, cxxmirror.Pointer.totalBytes() - size]


def ties():
    before = t.Point.alive
    stores = [
        lambda: t.Link(t.Point(1, 0)),
        lambda: (link := t.Link(), link.aim(t.Point(2, 0)))[0],
        lambda: (link := t.Link(), link.aim(t.Box().corner()), link.aim(link.point))[0],
        lambda: (link := t.Link(), outcome(link.aim, t.Point(4, 0), True))[0],
        lambda: (link := t.Link(), link.aim_at_all([t.Point(), t.Point(5, 0)]))[0],
        lambda: (link := t.Link(), setattr(link, "point", t.Point(6, 0)))[0],
        lambda: t.Link(t.Point(7, 0)).clone(),
    ]
    for store in stores:
        link = store()
        yield "kept", [link.x(), t.Point.alive - before]
        del link
        yield "let go", t.Point.alive - before
    link, numbers = t.Link(), array.array("i", [8])
    link.fill_from(numbers)
    cell = link.cell()
    del link
    yield "pinned", [outcome(numbers.append, 1), repr(cell), cell.limit()]
    del cell
    yield "unpinned", outcome(numbers.append, 1)


def upcalls():
    spider, lent = Spider(), []
    yield "override", [outcome(t.count_legs, spider, extra) for extra in (1, 0, 2**31 - 1)]
    yield "base", [t.Animal.legs(spider, 1), t.same(spider) is spider]
    yield "lent to an override", [t.weigh(spider), outcome(spider.lent.sum)]
    yield "lent to a callback", [t.lend(lambda point: lent.append(point) or point.x), outcome(lent[0].sum)]
    for how in range(5):
        yield f"exception {how}", outcome(t.fail, how)


def recorded(parts):
    """Each line is a label, an outcome, and the generated functions that entered C++ from Python on the way."""
    bodies, slots = [], Call.slots

    def noting_slots(call):
        bodies.append(sys._getframe(1).f_code.co_qualname)
        return slots(call)

    Call.slots = noting_slots
    for part in parts:
        for label, result in part():
            yield label, result, bodies.copy()
            bodies.clear()


if __name__ == "__main__":
    parts = (arguments, keywords, lifetimes, lifetimes, ties, ties, upcalls, upcalls)
    print(json.dumps({"backend": cxxmirror.backend, "lines": list(recorded(parts))}))
