"""The wire that each type crosses by, and its name."""

import pytest

from cxxmirror import _abi
from generator._plan.ir.wires import Kind, Wire
from generator._render.wire_names import WireNames
from plan.models import (
    CHAR,
    DOUBLE,
    INT,
    STRING,
    VOID,
    Planned,
    const,
    field,
    function,
    instance,
    method,
    named,
    pointer,
    record,
    ref,
)

ITEM = named("Item")
INT32, FLOAT64, TEXT = ["int", "i"], ["float", "d"], ["text", 1, 0]
MILLISECONDS = instance("std::chrono::duration", INT, instance("std::ratio", "1", "1000"))
NUMBERS = instance("std::vector", INT)
LIST = ["packed", INT32, "list"]
BULK = {"dtype": "int32", "shape": [None], "rank": 298}
TAKEN = [*LIST, BULK]


def on(clock):
    return instance("std::chrono::time_point", named(f"std::chrono::{clock}"), MILLISECONDS)


def test_the_kinds_are_those_of_the_runtime():
    assert [each.value for each in Kind] == list(_abi.WIRES)


@pytest.mark.parametrize("arguments", [(), ("i", 3, 4)])
def test_a_wire_refuses_the_wrong_number_of_arguments(arguments):
    with pytest.raises(TypeError, match="takes"):
        Wire(Kind.INT, *arguments)


@pytest.mark.parametrize(
    ("type", "wire", "name"),
    [
        (INT, INT32, "int32"),
        (ref(const(STRING)), TEXT, "string"),
        (pointer(const(CHAR)), ["cstring", 1], "cstring"),
        (ITEM, ["value", "Item", False], "Item"),
        (ref(const(ITEM)), ["reference", "Item", True], "const_Item_ref"),
        (pointer(ITEM), ["pointer", "Item", False], "Item_pointer"),
        (ref(ITEM, rvalue=True), ["moved", "Item", False], "moved_Item"),
        (instance("std::vector", DOUBLE), ["packed", FLOAT64, "list", BULK | {"dtype": "float64"}], "list_of_double"),
        (instance("std::map", STRING, INT), ["map", TEXT, INT32], "map_of_string_to_int32"),
        (ref(STRING), ["changed", TEXT, TEXT, True], "changed_string"),
        (named("std::filesystem::path"), ["codec", "paths", "path", TEXT], "path"),
        (MILLISECONDS, ["codec", "times", "duration", INT32, 1, 1000], "duration"),
        (on("steady_clock"), ["codec", "times", "duration", INT32, 1, 1000], "duration"),
        (on("system_clock"), ["codec", "times", "time_point", INT32, 1, 1000], "time_point"),
        (
            instance("std::complex", DOUBLE),
            ["codec", "numbers", "complex_number", ["tuple", FLOAT64, FLOAT64], "d"],
            "complex_number",
        ),
    ],
)
def test_the_wire_of_a_parameter(type, wire, name):
    table = Planned(record("Item"), function("f", VOID, {"x": type})).table
    assert table["calls"]["f"]["overloads"][0]["parameters"] == [{"name": "x", "wire": name}]
    assert table["wires"][name] == wire


@pytest.mark.parametrize(
    ("type", "returns"),
    [(VOID, ""), (INT, "q"), (DOUBLE, "d"), (ITEM, "Q"), (STRING, "O"), (MILLISECONDS, "q"), (NUMBERS, "O")],
)
def test_a_result_is_boxed_only_if_it_is_read_as_an_object(type, returns):
    planned = Planned(record("Item"), function("f", type))
    assert planned.table["calls"]["f"]["overloads"][0]["returns"] == returns
    assert ("::box(" in planned.thunk("f")) == (returns == "O")


def test_a_value_type_with_no_python_form_is_left_out():
    planned = Planned(function("f", instance("std::complex", INT)), function("g"))
    assert [each.detail for each in planned.plan.report if each.reason] == ["std::complex<int> has no Python form"]


def test_names_are_distinct_identifiers():
    name = WireNames()
    keys = ["int32", "int32_2", "a.b", "a_b", "base:a.b", "_in", "_1", "__x"]
    names = [name(Wire(Kind.INT, "i")), *(name(Wire(Kind.VALUE, key, False)) for key in keys)]
    assert names == ["int32", "int32_2", "int32_2_2", "a_b", "a_b_2", "base_a_b", "in_", "wire_1", "x"]


@pytest.mark.parametrize(
    ("type", "writable", "converted"),
    [
        (NUMBERS, False, TAKEN),
        (ref(const(NUMBERS)), False, TAKEN),
        (pointer(const(NUMBERS)), False, ["nullable", TAKEN]),
        (ref(NUMBERS), True, ["changed", TAKEN, LIST, True]),
        (pointer(NUMBERS), True, ["changed", TAKEN, LIST, False]),
    ],
)
def test_a_container_is_taken_in_place_only_where_python_can_have_one(type, writable, converted):
    f = function("f", VOID, {"x": type})
    assert Planned(f, function("copy", NUMBERS), function("read", ref(const(NUMBERS)))).wires("f") == [converted]
    for source in record("Bag", field("items", instance("std::vector", NUMBERS))), function("lend", ref(NUMBERS)):
        assert Planned(f, source).wires("f") == [["in place", "std::vector<int>", writable, converted]]


@pytest.mark.parametrize(
    ("is_const", "other", "copies"), [(True, INT, False), (False, INT, True), (True, pointer(ITEM), True)]
)
def test_a_const_container_is_copied_if_the_call_may_change_it(is_const, other, copies):
    read = method("read", VOID, {"x": ref(const(NUMBERS)), "other": other}, const=is_const)
    thunk = Planned(record("Item", field("items", NUMBERS), read)).thunk("Item_read")
    assert ("::View " not in thunk) == copies
