"""What `help`, `dir`, `inspect.signature` and `repr` show."""

import inspect
import pydoc
import re
import typing

import pytest

from support import run_python


def help_on(thing):
    return pydoc.render_doc(thing, renderer=pydoc.plaintext)


def parameters(function):
    return list(inspect.signature(function).parameters)


def test_dir_lists_every_kind_of_name(typed):
    assert {"Shape", "Colour", "twice", "loud", "limit", "scale", "geo"} <= set(dir(typed)) & set(typed.__all__)
    assert [name for name in dir(typed.geo) if not name.startswith("_")] == ["Point", "deep", "locate"]
    assert {"area", "name", "made", "unit", "pick", "Style", "Fill", "close"} <= set(dir(typed.Square()))


def test_dir_loads_nothing_and_help_loads_the_rest(lazy):
    done = run_python(
        "import pydoc, sys, typed_lazily as t\n"
        "print('repeat' in dir(t), [name for name in sys.modules if name.startswith('typed_lazily._api')])\n"
        "print('Repeats a text.' in pydoc.render_doc(t))"
    )
    assert done.stdout.splitlines() == ["True []", "True"], done.stderr


def test_star_import_gives_the_public_names(typed):
    names = {}
    exec(f"from {typed.__name__} import *", names)
    assert names.keys() - {"__builtins__"} == set(typed.__all__)
    assert (names["scale"], names["Shape"]) == (1.5, typed.Shape)


def test_a_missing_name_says_where_it_was_looked_for(typed):
    with pytest.raises(AttributeError, match=rf"module '{typed.__name__}\.geo' has no attribute 'locale'"):
        _ = typed.geo.locale


def test_help_on_a_module_sorts_its_names(typed):
    classes, _, rest = help_on(typed).partition("\nFUNCTIONS\n")
    functions, _, data = rest.partition("\nDATA\n")
    assert "class Shape(" in classes and "Something to draw." in classes
    assert "\n    repeat(text" in functions and "Repeats a text." in functions
    assert "limit = 7" in data and "scale = 1.5" in data


def test_help_on_a_module_shows_no_machinery(typed):
    functions = help_on(typed.geo).partition("\nFUNCTIONS\n")[2]
    assert "locate(" in functions
    assert "__dir__" not in functions and "__getattr__" not in functions


def test_help_on_a_class_has_signatures_and_comments(typed):
    text = help_on(typed.Shape)
    # Python 3.14 shows hints without quotes.
    assert re.search(r"area\(self\) -> '?float", text) and re.search(r"unit\(\) -> '?Shape", text)
    for expected in ("Something to draw.", "How much it covers.", "What it is called.", "Shape(std::string name, int"):
        assert expected in text


def test_help_lists_all_overloads(typed):
    for text, overloads in [
        (help_on(typed.twice), ["double twice(double x)", "int twice(int x)", "twice(const std::string& x)"]),
        (help_on(typed.Shape.pick), ["static int pick(int n)", "pick(std::string text) const"]),
    ]:
        assert [each for each in overloads if each not in text] == []


def test_signatures_have_names_defaults_and_types(typed):
    signature = inspect.signature(typed.repeat)
    assert list(signature.parameters) == ["text", "times", "colour"]
    assert (signature.parameters["times"].default, signature.parameters["times"].annotation) == (2, "int")
    assert signature.return_annotation == "str"
    assert parameters(typed.twice) == ["x"]
    assert parameters(typed.Shadows.lambda_) == ["self", "from_"]
    assert parameters(typed.Shadows().lambda_) == ["from_"]
    assert parameters(typed.Shape.unit) == []
    assert parameters(typed.describe) == ["args", "kwargs"]


def test_a_class_shows_its_one_constructor_or_its_fields(typed):
    assert str(inspect.signature(typed.Shape)) == "(name, sides=3)"
    assert parameters(typed.Point) == ["x", "y"] and "It also takes its fields: x, y." in help_on(typed.Point)


def test_the_defaults_of_a_signature_can_be_passed(typed):
    bound = inspect.signature(typed.repeat).bind("a")
    bound.apply_defaults()
    assert typed.repeat(*bound.args) == "aa"


def test_definitions_go_by_their_public_names(typed):
    package = typed.__name__
    assert repr(typed.Shape.Style) == f"<class '{package}.Shape.Style'>"
    assert repr(typed.geo.Point) == f"<class '{package}.geo.Point'>"
    assert (typed.geo.locate.__module__, typed.geo.locate.__qualname__) == (f"{package}.geo", "locate")
    assert typed.sum.__name__ == "sum" and " sum " in repr(typed.sum).replace(">", " ")


def test_methods_go_by_their_public_names(typed):
    assert typed.Shape.area.__qualname__ == "Shape.area"
    assert typed.geo.Point.put.__qualname__ == "Point.put"
    assert typed.Shape.Style.put.__qualname__ == "Shape.Style.put"
    assert "Shape.area" in repr(typed.Shape("a").area)


def test_repr_of_values(typed):
    shape = typed.Shape("a")
    shape.tags = [1, 2]
    assert "Shape" in repr(shape) and "Shape.Style" in repr(shape.style())
    assert "[1, 2]" in repr(shape.tags)
    assert (repr(shape.corners), repr(typed.half(2))) == ("[0, 0]", "Optional(2)")
    assert (repr(typed.Colour.red), repr(shape.fill())) == ("<Colour.red: 0>", "<Fill.solid: 1>")


def test_repr_of_an_object_shows_its_fields(typed):
    square, package = typed.Square(), typed.__name__
    fields = "name='square', sides=4, tags=[], corners=[0, 0], layers=set(), sizes={'a': 1}"
    assert repr(square) == f"<{package}.Square {fields} at {square.address():#x}>"
    assert repr(typed.Path()).startswith(f"<{package}.Path ")
    square.close()
    assert repr(square) == f"<{package}.Square, closed>"


def test_hints_resolve_at_run_time(typed):
    assert typing.get_type_hints(typed.repeat)["colour"] is typed.Colour
    assert typing.get_type_hints(typed.Shape.parent) == {"return": typed.Shape | None}
    classes = [typed.Shape, typed.Point, typed.Path, typed.Shadows]
    members = [getattr(owner, name) for owner in (typed, typed.geo, *classes) for name in dir(owner)]
    functions = [each.fget if isinstance(each, property) else each for each in members]
    generated = [
        each for each in functions if callable(each) and str(getattr(each, "__module__", "")).startswith(typed.__name__)
    ]
    assert all(
        typing.get_type_hints(each)
        for each in generated
        if not isinstance(each, type) and hasattr(each, "__annotations__")
    )
