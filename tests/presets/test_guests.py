"""Another library's classes, adapters that go by a typedef, and tuples that convert to a class."""

from pathlib import Path

import pytest

from support import bind_preset


@pytest.fixture(scope="module")
def package():
    return bind_preset(Path(__file__).parent / "guests" / "host.toml", "host_of_guests")


def test_a_foreign_class_has_its_members_and_its_typedefs_name(package):
    circle = package.shapes.Circle(3)
    assert package.host.diameter(circle) == 6 and circle.corner().sum() == 6
    assert type(circle.centre) is package.shapes.Point


def test_a_foreign_classs_methods_bring_no_further_classes(package):
    shapes = package.shapes
    assert not (hasattr(shapes, "Printer") or hasattr(shapes.Circle, "print") or hasattr(shapes.Point, "twice"))


def test_an_adapter_goes_by_the_typedef_at_any_depth(package):
    assert (package.host.near(2), package.host.far(2), package.host.farther(2)) == (2, 2000, 2000)


def test_a_precondition_sees_the_adapted_parameter(package):
    with pytest.raises(ValueError, match=r"requires amount\.value"):
        package.host.far(6)


def test_an_implicit_tuple_or_array_gives_a_constructors_arguments(package):
    assert (package.host.label(("Oslo", 5)), package.host.label((2, 3, 4))) == ("Oslo5", "24")
    with pytest.raises(TypeError):
        package.host.label((2, 3))


def test_an_implicit_type_may_be_an_adapted_one(package):
    assert package.host.label(7) == "7"
