"""What mypy says of a generated package, and that running the same code agrees."""

import shutil
import typing
from pathlib import Path

import pytest

from typing_.type_checking import mypy_errors

PRELUDE = """\
from typing import assert_type
import {package} as t
from {package}.geo import deep
from cxxmirror import Optional, Out, cast

shape, point, shadows = t.Shape("a"), t.Point(1, y=2), t.Shadows()

class Circle(t.Shape):
    def area(self) -> float:
        return 3.0

class Ear(t.Listener):
    def hear(self, word: str, numbers: list[int]) -> int:
        return len(numbers)

def assign() -> bool:
    other = t.Shape("b")
    other.name, other.tags, other.corners = b"b", [1], (1, 2)
    other.tags.append(2)
    other.layers |= {{1}}
    other.layers -= shape.layers
    t.each(lambda each: assert_type(each, t.Point))
    t.Shape.made, t.scale = 0, 1.5
    return True
"""
TYPES = {
    # Overloads
    "t.twice(1)": "int",
    "t.twice(1.0)": "float",
    "t.twice('a')": "str",
    "t.describe(1)": "str",
    "t.describe(point, weight=2)": "float",
    "t.rows([1])": "int",
    "t.rows([1.5])": "str",
    "t.maybe(1)": "str",
    "t.maybe(None)": "float",
    "t.measure(1.5)": "str",
    "t.measure(t.Metres(1))": "float",
    "t.sort_of(shape)": "int",
    "t.sort_of(t.Square())": "str",
    # Defaults, enums and constants
    "t.repeat('a')": "str",
    "t.repeat(b'a', colour=t.Colour.green)": "str",
    "t.next(t.Colour.red)": "t.Colour",
    "t.loud": "t.Flag",
    "t.volume(t.quiet | t.loud)": "int",
    "t.limit": "int",
    "t.scale": "float",
    # Members
    "assign()": "bool",
    "shape.name": "str",
    "shape.sides": "int",
    "shape.tags[:]": "list[int]",
    "shape.corners[0]": "int",
    "shape.corners[:1]": "list[int]",
    "shape.tags * 2": "list[int]",
    "shape.tags < [2]": "bool",
    "shape.layers | {1}": "set[int]",
    "shape.layers & shape.layers": "set[int]",
    "shape.layers - {1}": "set[int]",
    "shape.layers.union([1])": "set[int]",
    "{1} <= shape.layers <= {1}": "bool",
    "shape.sizes.items()": "list[tuple[str, int]]",
    "shape.sizes['a']": "int",
    "shape.sizes | {'b': 2}": "dict[str, int]",
    "shape.parent()": "t.Shape | None",
    "t.Shape.made": "int",
    "t.Shape.unit()": "t.Shape",
    "t.Shape.pick(1)": "int",
    "shape.pick('a')": "str",
    "Circle('c').area()": "float",
    "t.Square().__enter__()": "t.Square",
    "cast(t.Square, t.Square())": "t.Square",
    "t.Failure.Native().code()": "int",
    "t.Failure().native": "t.Failure.Native | None",
    # Operators
    "2 * (point + point)": "t.Point",
    "point == point": "bool",
    "list(t.Path())": "list[t.Point]",
    "t.Path()[0]": "t.Point",
    "t.Path()[:1]": "list[t.Point]",
    "t.Path().points[0]": "t.Point",
    # Values
    "t.length(1.5)": "float",
    "t.sum((1, 2))": "int",
    "t.count({'a': 1})": "int",
    "t.groups()": "dict[str, list[t.Point]]",
    "t.either()": "int | str",
    "t.half(None)": "Optional[int]",
    "t.half(1).value()": "int",
    "t.share()": "t.Shape | None",
    "t.divide(4, 2, Out())": "bool",
    "t.divide(4, 2, out := Out(0)) and out.value or 1": "int",
    "Ear().level() * 2.0": "float",
    "t.twice(Ear().level())": "float",
    "t.half(Ear().limit)": "Optional[int]",
    "t.first(Ear().levels) + t.sum(shape.tags)": "float",
    # Callbacks
    "t.apply(lambda n, text: assert_type(n, int) + len(assert_type(text, str)))": "int",
    "add(1) if (add := t.adder(1)) else 0": "int",
    # Scopes
    "shape.style()": "t.Shape.Style",
    "t.Shape.Style(width=2).width": "int",
    "shape.fill()": "t.Shape.Fill",
    "t.geo.locate(point)": "t.geo.Point",
    "t.geo.deep.depth() + deep.depth()": "int",
    # Names that Python or the stub itself also uses
    "t.set({1})": "set[int]",
    "t.tuple()": "tuple[int, str]",
    "shadows.str()": "str",
    "shadows.list()": "list[int]",
    "shadows.dict()": "dict[str, int]",
    "shadows.property": "int",
    "t.Shadows.staticmethod()": "int",
    "shadows.maybe()": "Optional[int]",
    "shadows.Point()": "t.Point",
    "shadows.close()": "int",
    "shadows.lambda_(from_=1)": "int",
}
MISTAKES = {
    "t.twice(None)": "call-overload",
    "t.repeat(1)": "arg-type",
    "t.repeat('a', 1.5)": "arg-type",
    "t.repeat('a', color=t.Colour.red)": "call-arg",
    "t.repeat()": "call-arg",
    "t.next(0)": "arg-type",
    "t.next(t.Shape.Fill.none)": "arg-type",
    "t.Shape(1)": "call-overload",
    "t.Shape.pick(1.5)": "call-overload",
    "t.Shape.made = 'a'": "assignment",
    "t.scale = 'a'": "assignment",
    "shape.name = 1": "assignment",
    "shape.sides = 1": "misc",
    "shape.tags.append('a')": "arg-type",
    "shape.tags.extend(['a'])": "list-item",
    "shape.layers.add('a')": "arg-type",
    "shape.layers | [1]": "operator",
    "shape.missing": "attr-defined",
    "shape.parent().name": "union-attr",
    "point + 1": "operator",
    "t.sum(['a'])": "list-item",
    "t.count({'a': 'b'})": "dict-item",
    "t.divide(4, 2, 0)": "arg-type",
    "t.count({1: 1})": "dict-item",
    "t.divide(4, 2, Out('a'))": "arg-type",
    "t.apply(len)": "arg-type",
    "t.geo.locate(t.geo.Point())": "arg-type",
    "t.missing": "attr-defined",
}


@pytest.fixture(scope="module")
def errors(whole, lazy, tmp_path_factory):
    """mypy's errors for each package and case, from one run. Those of the prelude are under `None`."""
    folder = tmp_path_factory.mktemp("typing")
    cases = [*[None] * PRELUDE.count("\n"), *TYPES, *MISTAKES]
    body = "\n".join([*(f"assert_type({code}, {hint})" for code, hint in TYPES.items()), *MISTAKES])
    found = {}
    for package in (whole.__name__, lazy.__name__):
        (folder / f"use_{package}.py").write_text(PRELUDE.format(package=package) + body)
        found[package] = {case: [] for case in cases}
    for error in mypy_errors(*folder.glob("*.py")):
        file, line, message = error.split(":", 2)
        found[Path(file).stem.removeprefix("use_")][cases[int(line) - 1]].append(message)
    return found


@pytest.fixture
def scope(typed):
    names = {}
    exec(PRELUDE.format(package=typed.__name__), names)
    return names


def test_a_package_says_that_it_is_typed(typed):
    assert Path(typed.__file__).with_name("py.typed").is_file()


def test_the_stubs_hide_only_what_cpp_allows_and_python_does_not(typed, tmp_path):
    """They silence mypy, which would also turn a name that does not resolve into `Any` unnoticed."""
    stubs = list(shutil.copytree(Path(typed.__file__).parent, tmp_path / "unsilenced").rglob("*.pyi"))
    for stub in stubs:
        stub.write_text(stub.read_text().replace("# mypy: ignore-errors", ""))
    expected = ("[override]", "[overload-overlap]", "[overload-cannot-match]")
    assert [each for each in mypy_errors(*stubs) if not each.endswith(expected)] == []


def test_imports_subclasses_and_assignments_check(typed, errors):
    assert errors[typed.__name__][None] == []


@pytest.mark.parametrize("code", TYPES)
def test_right_use_has_its_type(typed, errors, scope, code):
    assert errors[typed.__name__][code] == []
    hint = eval(TYPES[code], scope)
    assert isinstance(eval(code, scope), hint if "|" in TYPES[code] else typing.get_origin(hint) or hint)


@pytest.mark.parametrize("code", MISTAKES)
def test_wrong_use_is_rejected(typed, errors, scope, code):
    assert [each.rpartition(" ")[2] for each in errors[typed.__name__][code]] == [f"[{MISTAKES[code]}]"]
    with pytest.raises((TypeError, AttributeError)):
        exec(code, scope)
