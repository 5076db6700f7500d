"""Calls that need more of a binding than scalars and plain objects do."""

from benchmarks.calls.rows import Group, Row

_SQUARE = """
class Square(Shape):
    def sides(self, scale): return 4 * scale
square = Square()
"""

_ROWS = (
    Row("aggregate by position", "Size(3, 4)", 4, "Size(3, 4).height"),
    Row(
        "aggregate by keyword",
        "options = Options(retries=3, timeout=1.5, verbose=True)",
        (3, 1.5, True),
        "options.retries, options.timeout, options.verbose",
    ),
    Row("method of a virtual base", "leaf.id()", 11, setup="leaf = Leaf()"),
    Row("argument with a virtual base", "id_of(leaf)", 11, setup="leaf = Leaf()"),
    Row("unique_ptr returned and given back", "redeem(issue(5))", 5),
    Row("timedelta argument", "ticks(time)", 1500, setup="import datetime; time = datetime.timedelta(seconds=1.5)"),
    Row("complex argument", "real_part(1.5 + 2j)", 1.5),
    Row("path argument", "path_length(path)", 15, setup="import pathlib; path = pathlib.Path('/usr/share/dict')"),
    Row("set argument", "set_size(items)", 3, setup="items = {1, 2, 3}"),
    Row("map argument", "map_size(items)", 3, setup="items = {'one': 1, 'two': 2, 'three': 3}"),
    Row("variant argument", "alternative(2.5)", 1),
    Row("builtin as a callback", "apply(abs, -4)", 4),
    Row(
        "partial as a callback",
        "apply(triple, 4)",
        12,
        setup="import functools, operator; triple = functools.partial(operator.mul, 3)",
    ),
    Row("make a subclass's instance", "Square()", (8, 6), "Square().sides(2), Square().corners(2)", setup=_SQUARE),
    Row("inherited virtual of a subclass", "square.corners(2)", 6, setup=_SQUARE),
    Row("field of a field", "window.size.height", 480, setup="window = Window()"),
    Row("element of a member container", "bag.items[3]", 3, setup="bag = Bag()"),
    Row("iterate a member container of 10", "for item in bag.items: pass", 45, "sum(bag.items)", setup="bag = Bag()"),
    Row("iterate begin to end, 10 items", "for item in digits: pass", 45, "sum(digits)", setup="digits = Digits()"),
    Row("member container as an argument", "last(bag.items)", 9, setup="bag = Bag()"),
    Row(
        "Out()",
        "out = Out(); divided = divide(7, 2, out); quotient = out.value",
        (True, 3),
        "divided, quotient",
        setup="from cxxmirror import Out",
        in_nanobind="divided, quotient = divide(7, 2)",
    ),
    Row("function pointer", "apply_pointer(double, 4)", 8, setup="def double(value): return 2 * value"),
)

EXTENDED = Group("extended", "extended", _ROWS, target=1.1)
