"""Calling every member of `stressed::wide` with every kind of value. Each call that goes wrong prints one line."""

import array
import copy
import gc
import inspect
import operator
import random
import sys
from dataclasses import dataclass
from functools import partial

from stressed_binding import Counted, wide

from cxxmirror import IntPointer, Out, Pointer

REFUSALS = (TypeError, ValueError, OverflowError, IndexError, BufferError)
EDGES = sorted(
    {sign * 2**bits + step for bits in (0, 3, 7, 8, 15, 16, 31, 32, 63, 64) for sign in (1, -1) for step in (-1, 0)}
)


def closed(wrapper):
    wrapper.close()
    return wrapper


def given_away():
    item = wide.Item()
    wide.by_unique(item)
    return item


def moved_from():
    item = wide.Item("text")
    wide.by_rvalue(item)
    return item


class Subclass(wide.Item):
    pass


class NeverConstructed(wide.Item):
    def __init__(self):
        pass


PLAIN = {
    **{str(n): n for n in EDGES},
    **{text: float(text) for text in ("1.5", "1e308", "-inf", "nan", "5e-324")},
    "10**400": 10**400,
    "None": None,
    "True": True,
    "1j": 1j,
    "object": object(),
    "letter": "a",
    "text": "some text",
    "empty text": "",
    "text with NUL": "a\0b",
    "lone surrogate": "\ud800",
    "bytes": b"\xff\xfe\xfd\xfc",
    "Plain": wide.Plain.second,
    "Scoped": wide.Scoped.two,
    "unlisted Scoped": wide.Scoped(256),
    "couple": (1, "a"),
    "callback": lambda n: n,
    "callback of text": lambda n: "a",
    "callback of None": lambda n: None,
    "callback of too much": lambda n: 2**31,
    "maker": lambda: wide.Item(),
    "maker of None": lambda: None,
    "maker of closed": lambda: closed(wide.Item()),
}
# A call may use up its argument, so each value is made anew.
VALUES = {
    **{name: (lambda value=value: value) for name, value in PLAIN.items()},
    "empty list": list,
    "three numbers": lambda: [1, 2, 3],
    "four numbers": lambda: [1, 2, 3, 4],
    "list of too much": lambda: [1, 2, 2**31],
    "list of None": lambda: [None] * 3,
    "list of floats": lambda: [1.5] * 3,
    "items": lambda: [wide.Item(), wide.Item().frozen()],
    "list of closed": lambda: [wide.Item(), closed(wide.Item())],
    "list of uninitialised": lambda: [wide.Item.__new__(wide.Item)],
    "set": lambda: {1, 2, 3},
    "table": lambda: {"a": 1},
    "table of None": lambda: {"a": None},
    "int buffer": lambda: array.array("i", [1, 2, 3]),
    "empty int buffer": lambda: array.array("i"),
    "read-only int buffer": lambda: memoryview(array.array("i", [1, 2, 3])).toreadonly(),
    "float buffer": lambda: array.array("f", [1.5]),
    "Out": Out,
    "Out of too much": lambda: Out(2**31),
    "Out of text": lambda: Out("a"),
    "IntPointer": lambda: IntPointer(3),
    "closed IntPointer": lambda: closed(IntPointer(3)),
    "null IntPointer": IntPointer,
    "item": wide.Item,
    "subclass": Subclass,
    "moved from": moved_from,
    "read-only": lambda: wide.Item().frozen(),
    "closed": lambda: closed(wide.Item()),
    "given away": given_away,
    "uninitialised": lambda: wide.Item.__new__(wide.Item),
    "never constructed": NeverConstructed,
    "other": wide.Other,
    "row": wide.Row,
    "closed row": lambda: closed(wide.Row()),
    "uninitialised row": lambda: wide.Row.__new__(wide.Row),
    "counted": Counted,
}


@dataclass(frozen=True)
class Kind:
    """The values that a parameter must take, and those that it may. It must refuse all others."""

    takes: frozenset[str]
    may_take: frozenset[str] = frozenset()

    def __or__(self, other):
        return Kind(self.takes | other.takes, self.may_take | other.may_take)


def kind(*takes, maybe=()):
    assert VALUES.keys() >= {*takes, *maybe}
    return Kind(frozenset(takes), frozenset(maybe))


def integer(low, high):
    disguised = [name for name in ("True", "Plain", "Scoped", "unlisted Scoped") if low <= PLAIN[name] < high]
    return kind(*(str(n) for n in EDGES if low <= n < high), maybe=disguised)


INT = integer(-(2**31), 2**31)
REAL = integer(-(2**65), 2**65) | kind("1.5", "-inf", "nan", "5e-324")
NONE = kind("None", maybe=["null IntPointer"])
WIDE = kind("letter", "text", "empty text", maybe=["text with NUL", "lone surrogate"])
TEXT = kind("letter", "text", "empty text", "text with NUL", "bytes")
TARGET = kind("item", "subclass", maybe=["moved from"])
ITEM = TARGET | kind("read-only")
TRIPLE = kind("three numbers", maybe=["set", "int buffer", "read-only int buffer", "row", "IntPointer"])
EMPTY = kind("empty list", maybe=["empty int buffer"])
NUMBERS = TRIPLE | EMPTY | kind("four numbers", maybe=["bytes"])
OUT = kind("Out", "IntPointer", "int buffer")
BUFFERS = [name for name in VALUES if "buffer" in name]
KINDS = {
    **{f"i{bits}": integer(-(2 ** (bits - 1)), 2 ** (bits - 1)) for bits in (8, 16, 32, 64)},
    **{f"u{bits}": integer(0, 2**bits) for bits in (8, 16, 32, 64)},
    "bits": integer(0, 8),
    "index": integer(-3, 3),
    "flag": kind("True", "0", "1", maybe=["Plain", "Scoped"]),
    "letter": integer(0, 128) | kind("letter", maybe=integer(-128, 256).takes),
    "f32": REAL | kind(maybe=["1e308"]),
    "f64": REAL | kind("1e308"),
    "z": REAL | kind("1e308", "1j"),
    "plain": kind("Plain", "0", "1", maybe=["True", *integer(-(2**31), 2**32).takes]),
    "scoped": kind("Scoped"),
    "text": TEXT,
    "wide": WIDE,
    "chars": kind("letter", "text", "empty text", "bytes") | NONE,
    "item": ITEM,
    "target": TARGET,
    "item_or_none": ITEM | NONE,
    "target_or_none": TARGET | NONE,
    "given": TARGET | NONE,
    "out": OUT,
    "out_or_none": OUT | NONE,
    "out_text": kind("Out", "Out of text"),
    "anything": ITEM | NONE | kind("other", "row", "counted", "IntPointer", "bytes", *BUFFERS),
    "numbers": NUMBERS,
    "members": NUMBERS | kind("set"),
    "triple": TRIPLE,
    "items": EMPTY | kind("items"),
    "table": kind("table"),
    "couple": kind("couple"),
    "i32_or_none": INT | kind("None"),
    "i32_or_text": INT | TEXT,
    "callback": kind("callback", maybe=["item", "subclass", "moved from", "read-only"]) | NONE,
    "maker": kind("maker") | NONE,
    "other": kind("other"),
    "row": kind("row"),
    "counted": kind("counted"),
}
NOT_TRIED = {
    # An `int*` does not say how many numbers it needs, and the function cannot tell that there are none.
    ("out_pointer", "empty int buffer"),
    # An item is callable, so the process would keep it for good and it would count as a leak.
    *(("function_pointer", label) for label in ITEM.takes | ITEM.may_take),
}
FIELDS = {"i8", "bits", "f64", "scoped", "text", "numbers", "triple"}


def parameters(function):
    return list(inspect.signature(function).parameters)


def members():
    """For each name, a function and the kinds of its parameters."""
    item, row, other = wide.Item, wide.Row, wide.Other
    names = {name: getattr(wide, name) for name in wide.__all__}
    found = {name: (each, parameters(each)) for name, each in names.items() if not isinstance(each, type | int)}
    for name in FIELDS:
        field = vars(item)[name]
        found[f"Item.{name}"] = (lambda self, read=field.fget: repr(read(self)), ["item"])
        found[f"Item.{name}="] = (field.__set__, ["target", name])
    return found | {
        "Item.__init__": (lambda text: item(text=text), ["text"]),
        "Item.read": (item.read, ["item"]),
        "Item.change": (item.change, ["target"]),
        "Item.change_to": (item.change_to, ["target", "item"]),
        "Item.put": (item.put, ["target", "item"]),
        "Item.frozen": (item.frozen, ["item"]),
        "Item.lessThan": (item.lessThan, ["item", "item"]),
        "Item.__lt__": (lambda a, b: answered(item.__lt__(a, b)), ["item", "item"]),
        "Item.apply": (item.apply, ["item", "i32"]),
        "Item.__call__": (item.__call__, ["item", "i32"]),
        "Item.__copy__": (item.__copy__, ["item"]),
        "Item.of": (item.of, ["u16"]),
        "Item.u64=": (partial(setattr, item, "u64"), ["u64"]),
        "Other.__init__": (lambda part: other(part=part), ["counted"]),
        "Other.part=": (vars(other)["part"].__set__, ["other", "counted"]),
        "Other.put": (other.put, ["other", "other"]),
        "Other.__copy__": (other.__copy__, ["other"]),
        "Row.__init__": (lambda source: row(other=source), ["row"]),
        "Row.put": (row.put, ["row", "row"]),
        "Row.__getitem__": (lambda index: row()[index], ["index"]),
        "Row.__iter__": (lambda self: list(row.__iter__(self)), ["row"]),
        **{f"Row.{name}": (getattr(row, name), ["row"]) for name in ("size", "begin", "end", "__len__", "__copy__")},
    }


def answered(result):
    if result is NotImplemented:
        raise TypeError("the operator declined")
    return result


def attempt(name, function, kinds, labels):
    if (name, *labels) in NOT_TRIED:
        return
    pairs = [(KINDS[each], label) for each, label in zip(kinds, labels, strict=True)]
    shown = f"{name}({', '.join(labels)})"
    arguments = [VALUES[label]() for label in labels]
    try:
        function(*arguments)
    except REFUSALS as error:
        if all(label in each.takes for each, label in pairs):
            print(f"{shown} was refused: {error!r}")
    except Exception as error:
        print(f"{shown} raised {error!r}")
    else:
        if any(label not in each.takes | each.may_take for each, label in pairs):
            print(f"{shown} was accepted")


def check_nothing_is_left():
    gc.collect()
    if Counted.alive():
        print(f"{Counted.alive()} objects were never destroyed")


def list_members_that_are_not_tried():
    tried = {name.rstrip("=") for name in members()}
    for owner in (wide.Item, wide.Row, wide.Other):
        for name, member in vars(owner).items():
            is_bound = callable(member) or not name.startswith("_")
            if is_bound and f"{owner.__name__}.{name}" not in tried:
                print(owner.__name__, name)


def spoil_one_argument(seed):
    """Every value in every place, in a shuffled order: a back end that remembers earlier calls must not trust them."""
    chance = random.Random(seed)
    for name, (function, kinds) in sorted(members().items()):
        for place in range(len(kinds)):
            for label in chance.sample(sorted(VALUES), len(VALUES)):
                labels = [chance.choice(sorted(KINDS[each].takes)) for each in kinds]
                labels[place] = label
                attempt(name, function, kinds, labels)
    check_nothing_is_left()


def spoil_with_a_cold_type_cache(seed):
    """A lookup that misses CPython's cache clears a pending exception. That is rare, unless it is forced."""
    sys.setprofile(lambda *event: sys._clear_type_cache())
    spoil_one_argument(seed)
    sys.setprofile(None)


def spoil_any_arguments(seed):
    chance = random.Random(seed)
    choices = sorted(members().items())
    for _ in range(4000):
        name, (function, kinds) = chance.choice(choices)
        labels = [chance.choice(sorted(VALUES if chance.random() < 0.3 else KINDS[each].takes)) for each in kinds]
        attempt(name, function, kinds, labels)
    check_nothing_is_left()


def use_wrappers_as_python_objects():
    """Any result or refusal will do here, but `repr` and `close` never fail."""
    uses = [bool, hash, str, dir, len, list, copy.copy, copy.deepcopy, memoryview, lambda each: each.__init__()]
    uses += [partial(compare, wide.Item()) for compare in (operator.eq, operator.lt, operator.contains)]
    for label, make in VALUES.items():
        for use in uses if isinstance(make(), Pointer) else ():
            wrapper = make()
            try:
                use(wrapper)
            except REFUSALS:
                pass
            except Exception as error:
                print(f"{use} of {label} raised {error!r}")
            assert type(wrapper).__name__ in repr(wrapper)
            wrapper.close()
    del wrapper, uses, use
    check_nothing_is_left()
