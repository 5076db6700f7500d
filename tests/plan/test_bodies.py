"""The Python function that runs each overload."""

import ast
import re

from generator._plan.names.spelling import BOOL
from plan.models import (
    CHAR,
    INT,
    STRING,
    VOID,
    Planned,
    const,
    constructor,
    field,
    function,
    method,
    named,
    optional,
    pointer,
    record,
    ref,
    rule,
)

ITEM, POOL = named("Item"), named("Pool")


def lines(planned, name):
    """The code of the last function of this name, without its docstring, its hints and the hashes in its symbols."""
    *_, found = (each for each in ast.walk(ast.parse(planned.module)) if getattr(each, "name", "") == name)
    found.returns = None
    for each in found.args.args:
        each.annotation = None
    del found.body[: bool(ast.get_docstring(found))]
    return [each.strip() for each in re.sub(r"cxx_\w+", "thunk", ast.unparse(found)).splitlines()]


def test_the_only_overload_runs_in_its_public_function():
    add = method("add", VOID, {"item": pointer(ITEM), "n": optional(INT, "usual()")})
    planned = Planned(record("Item"), record("Pool", add))
    assert lines(planned, "add") == [
        "@_part.runs('Pool_add')",
        "def add(self, item, n=...):",
        "with _cm.Call(_part, 'Pool_add', self, item, n) as call:",
        "call.receiver(_wire.this_Pool, self)",
        "call.argument(_wire.Item_pointer, item)",
        "call.keep(item, by=self)",
        "if n is ...:",
        "return call.result(_wire.void, _shim.void.thunk(call.slots()))",
        "call.argument(_wire.int32, n)",
        "return call.result(_wire.void, _shim.void.thunk(call.slots()))",
    ]
    assert planned.overload("Pool_add").body is None
    assert re.findall(r"cxx_Pool_add\w+", planned.module) == list(planned.overload("Pool_add").thunks.values())


def test_each_of_several_overloads_has_a_private_function():
    overloads = [function("f", INT, {"x": INT}), function("f", INT, {"x": BOOL}, deleted=True), function("f", INT)]
    planned = Planned(*overloads)
    assert [each.get("body") for each in planned.table["calls"]["f"]["overloads"]] == ["_run_f_1", None, "_run_f_3"]
    assert lines(planned, "f")[-1] == "return _call.f(*args, **kwargs)"
    assert lines(planned, "_run_f_1")[:2] == ["def _run_f_1(x):", "with _cm.Call() as call:"]
    assert re.findall(r"_run_|_part|_wire", planned.stub) == []


def test_defaults():
    parameters = {"a": optional(INT, "usual()"), "b": optional(INT, "3", 3)}
    planned = Planned(function("f", VOID, parameters))
    assert lines(planned, "f")[1] == "def f(a=..., b=3):"
    assert lines(planned, "f")[3] == "if a is ... and b is ...:"
    assert lines(planned, "f")[5:7] == [
        "call.argument(_wire.int32, a, default=_run_f_default_a)",
        "call.argument(_wire.int32, b, constant=3)",
    ]
    assert planned.overload("f").parameters[0].default.body == "_run_f_default_a"
    assert lines(planned, "_run_f_default_a")[0] == "def _run_f_default_a():"


def test_a_default_that_cannot_be_fetched_leaves_the_later_ones_to_cpp():
    view = record("View", trivially_destructible=True, holds_pointer=True)
    parameters = {"a": optional(named("View"), "View{1, 2}"), "b": optional(INT, "3", 3)}
    planned = Planned(view, function("f", VOID, parameters))
    assert lines(planned, "f")[1] == "def f(a=..., b=...):"
    assert "call.argument(_wire.View, a, private='a')" in lines(planned, "f")


def test_an_out_parameter_and_a_length():
    read = function("read", VOID, {"n": INT, "text": pointer(const(CHAR)), "used": pointer(INT)})
    assert lines(Planned(read, rule("read", n='@Length("text")', used="@Out")), "read")[1:-1] == [
        "def read(n, text):",
        "with _cm.Call(_part, 'read', n, text) as call:",
        "used = call.out()",
        "call.argument(_wire.int32, n)",
        "call.check_length('n', n, 'text', text, 1, signed=True)",
        "call.argument(_wire.cstring, text)",
        "call.argument(_wire.int32_pointer, used)",
    ]


def test_a_field():
    planned = Planned(record("Item", field("n", INT)))
    assert '@_cm.Field\n    @_part.runs("Item_n")\n' in planned.module
    assert "@property\n    def n(" in planned.stub
    assert lines(planned, "n")[:2] == ["@n.setter", "@_part.runs('Item_n_set')"]
    assert lines(planned, "n")[-1] == "call.result(_wire.void, _shim.void.thunk(call.slots()))"


def test_constructors():
    pool = record("Pool", constructor({"scratch": ref(const(STRING))}), method("f", virtual=True), polymorphic=True)
    planned = Planned(pool)
    assert planned.table["classes"]["Pool"]["constructor"] == "Pool_init"
    assert planned.table["classes"]["Pool"]["subclass"]["methods"] == [[0, ("f",), False, "void"]]
    assert lines(planned, planned.calls["Pool_init"].subclass_overloads[-1].body)[2:] == [
        "scratch_ = call.scratch(_shim)",
        "call.argument(_wire.string, scratch)",
        "call.keep(scratch, by=call.HOLDER)",
        "call.keep(scratch_, by=call.HOLDER)",
        "call.construct(self, _shim.uint64.thunk(call.slots()), subclassed=True)",
    ]


def test_operators_say_what_they_give():
    operators = method("operator+=", ref(POOL), {"n": INT}), method("operator==", BOOL, {"n": INT}, const=True)
    planned = Planned(record("Pool", *operators))
    assert lines(planned, "__iadd__")[0] == "@_part.runs('Pool_iadd', gives='self')"
    assert lines(planned, "__ne__")[0] == "@_part.runs('Pool_ne', gives='not')"


def test_parameters_hide_nothing_that_a_body_uses():
    planned = Planned(function("f", VOID, {"call": INT}), function("g", VOID, {"_wire": INT}))
    assert lines(planned, "f")[2:4] == [
        "with _cm.Call(_part, 'f', call) as call_:",
        "call_.argument(_wire.int32, call)",
    ]
    assert lines(planned, "g")[1:] == ["def g(_wire):", "return _call.g(_wire)"]
    assert lines(planned, "_run_g")[2] == "call.argument(_wire.int32, given_wire)"


def test_definitions_hide_nothing_that_a_body_uses():
    others = function("_run_f_1"), function("_wire"), function("_shim")
    definitions = Planned(function("f"), function("f", VOID, {"x": INT}), *others).table["definitions"]
    assert definitions == {"_run_f_1": "_run_f_1_", "_shim": "_shim_", "_wire": "_wire_", "f": "f"}
