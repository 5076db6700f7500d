"""@Name with suffixes, and on a constructor."""

import copy
import gc
from pathlib import Path

import pytest

from generator._errors import BuildError
from generator._model.library import Library
from generator._parse import Headers
from generator._plan.context.request import request_for
from generator._plan.planner import Planner
from generator._preset.loading import load
from generator._toolchain import locate

HERE = Path(__file__).parent


@pytest.fixture
def made(named):
    gc.collect()
    before = named.count()
    return lambda: named.count() - before


def test_a_suffix_follows_the_indices(named):
    shape = named.Shape().weight(2, 5).grid_y(1, 0, 6).tag(1, "xyz")
    assert [shape.weight(i) for i in range(3)] == [0, 0, 5]
    assert (shape.grid_y(1, 0), shape.grid(1, 0).y(), shape.tag(0), shape.tag(1)) == (6, 6, "ab", "xyz")
    with pytest.raises(IndexError):
        shape.weight(3)


def test_a_suffix_follows_a_variable(named):
    shape = named.Shape().centre_x(7)
    assert (shape.centre_x(), shape.centre().x(), shape.mark_count(), named.corner_y) == (7, 7, 2, 4)
    with pytest.raises(TypeError):
        shape.mark_count(1)


def test_a_suffix_follows_a_call(named):
    shape = named.Shape()
    assert (shape.anchor_y(), shape.found_x(True), named.shifted_x(2), named.shifted_x(2, 3)) == (2, 1, 2, 5)
    assert (shape.anchor().y(), named.Shape.origin()) == (2, 9)
    with pytest.raises(ValueError, match="null pointer"):
        shape.found_x(False)


def test_a_part_of_a_temporary_is_copied(named):
    assert named.Shape().label().startswith("a label") and named.Shape().entry_at().y() == 2
    assert (named.greeting_chars(), named.unboxed().referenceCount()) == ("g" * 40, 0)


def test_a_suffix_gives_template_arguments(named):
    assert (named.Shape().as_int(), named.zero_count(3)) == (2, 3)


def test_suffixes_are_properties_in_the_python_style(properties):
    pair, shape = properties.Pair(properties.Point(5, 6), 7), properties.Shape()
    pair.first_x += 1
    shape.weight[1] = 3
    assert (pair.first.x, len(tuple(pair)), list(shape.weight)) == (6, 2, [0, 3, 0])
    assert properties.read_handle(properties.Handle(4)) == 4


def test_make_shared_constructs(named, made):
    shared = named.Shared(n=3)
    assert (shared.n(), shared.owners(), named.Shared().n(), copy.copy(shared).n()) == (3, 1, 1, 3)
    named.store(shared)
    del shared
    assert made() == 1
    named.store(None)
    assert made() == 0


def test_what_a_factory_stores_is_kept(named):
    shared = named.Shared(named.Point().x(9))
    litter = [named.Point() for _ in range(20)]
    assert shared.x() == 9 and litter


def test_a_plain_pointer_is_not_owned(named, made):
    pooled = named.Pooled(3)
    assert (pooled.n(), pooled.referenceCount(), made()) == (3, -1, 1)
    pooled.release()
    with pytest.raises(ValueError, match="freed"):
        pooled.n()


def test_a_factory_brings_its_overloads(named):
    pooled = named.Pooled("four")
    assert pooled.n() == 4 and named.Pooled(-1).isNull()
    pooled.release()


def test_an_opaque_handle_gets_a_constructor(named, made):
    with named.Handle(6) as handle:
        assert (named.read_handle(handle), made()) == (6, 1)
    assert made() == 0 and named.Handle(None).isNull()


def test_a_factory_may_make_a_derived_class(named, made):
    class Bird(named.Animal):
        def legs(self):
            return 2

    assert (named.Animal().legs(), named.legs_of(named.Animal()), named.legs_of(Bird())) == (4, 4, 2)
    gc.collect()
    assert made() == 0


def test_other_constructors_stay(named):
    assert (named.Length(2).n(), named.Length(2, 1).n(), named.measure(2)) == (4, 3, 4)


@pytest.fixture(scope="module")
def headers(tmp_path_factory):
    header = HERE / "named.hpp"
    return Headers(f'#include "{header}"\n', locate(Library(headers=(header,))), tmp_path_factory.mktemp("scratch"))


@pytest.mark.parametrize(
    ("match", "annotation", "cause"),
    [
        ("Shape::z", '@Name({"centre", ".z"})', "the suffix .z of @Name does not compile for centre"),
        ("nothing", '@Name({"nothing", "", ".x"})', "which gives void"),
        ("Shape::z", '@Name({"middle", ".x"})', "matches nothing"),
        ("boxed", '@Name({"boxed", "", ".get()"})', "a result that ends with the call"),
        ("Animal::legs", '@Name({"legs", "", " + 1"})', "is virtual"),
        ("Shape", '@Name({"Shape", ".x"})', "a suffix needs `match` on a member"),
        ("Shape::z", '@Name({"a", "b", "c", "d"})', "at most two suffixes"),
        ("Length::Length", '@Name({"doubled", "", ".n"})', "does not fit"),
        ("Length::Length", '@Name("tripled")', "the factory tripled cannot be called"),
        ("Length::Length", '@Name("shifted")', "gives named::Point, not a named::Length"),
        ("Length::Length", '@SharedPtr @Name("doubled")', "another kind of type"),
        ("Handle::Handle", '@Name("missing")', "matches nothing"),
    ],
)
def test_what_does_not_fit_is_refused(headers, tmp_path, match, annotation, cause):
    rule = f"[[rule]]\nmatch = 'named::{match}'\nannotations = ['{annotation}']"
    (tmp_path / "sample.toml").write_text(f'format = 1\nname = "sample"\nnamespaces = ["named"]\n{rule}')
    with pytest.raises(BuildError) as caught:
        preset = load("sample.toml", tmp_path)
        Planner(headers.read(request_for(preset, ())), preset, {}).plan({})
    assert cause in str(caught.value)
