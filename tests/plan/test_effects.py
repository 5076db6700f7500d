"""What outlives a call, and its flags."""

from dataclasses import replace

import pytest

from generator._model.declarations import Access
from generator._model.flows import RECEIVER, Evidence, Flow
from generator._plan.ir.data import Flags
from plan.models import (
    CHAR,
    INT,
    STRING,
    VOID,
    Planned,
    const,
    constructor,
    function,
    method,
    named,
    pointer,
    record,
    ref,
    rule,
)

ITEM, BAG, VIEW = named("Item"), named("Bag"), named("View")
CLASSES = record("Item", self_contained=True), record("View", trivially_destructible=True, holds_pointer=True)


@pytest.mark.parametrize(
    ("declared", "effects"),
    [
        (method("f", VOID, {"x": INT}), []),
        (method("f", VOID, {"x": ref(const(ITEM))}), []),
        (method("f", VOID, {"x": pointer(ITEM)}), [["keep", 0, "receiver"]]),
        (method("f", VOID, {"x": pointer(ITEM)}, const=True), []),
        (method("f", ref(ITEM), {"n": INT, "x": ref(ITEM)}), [["borrow", 1, "result"]]),
        (method("f", VOID, {"x": ref(const(BAG))}), [["inherit", 0, "receiver"]]),
        (method("f", VOID, {"x": ref(VIEW)}, const=True), [["keep", "receiver", 0]]),
        (method("swap", VOID, {"x": ref(BAG)}), [["swap", 0, "receiver"]]),
    ],
)
def test_the_effects_of_a_method(declared, effects):
    assert Planned(*CLASSES, record("Bag", declared)).effects(f"Bag_{declared.name}") == effects


@pytest.mark.parametrize(
    ("type", "self_contained", "effects"),
    [
        (ref(const(ITEM)), False, [["keep", 0, "holder"]]),
        (ref(const(ITEM)), True, []),
        (ITEM, False, []),
        (ref(const(STRING)), False, [["keep", 0, "holder"], ["keep", "scratch", "holder"]]),
    ],
)
def test_the_effects_of_a_constructor(type, self_contained, effects):
    bag = record("Bag", constructor({"x": type}), self_contained=self_contained)
    assert Planned(*CLASSES, bag).effects("Bag_init") == effects


def test_a_copy_of_a_view_looks_at_the_same():
    assert Planned(*CLASSES).effects("View_copy") == [["move", 0, "holder"], ["borrow", 0, "result"]]


def test_a_view_that_is_filled_in_keeps_its_source():
    split = function("split", VOID, {"whole": VIEW, "head": ref(VIEW)})
    assert Planned(*CLASSES, split).effects("split") == [["keep", 0, 1], ["move", 0, 1]]


def test_a_result_that_points_into_a_temporary_has_a_scratch_but_does_not_keep_it():
    planned = Planned(function("f", pointer(CHAR), {"x": ref(const(STRING))}))
    assert (planned.overload("f").flags, planned.effects("f")) == (Flags(scratch=True), [["borrow", 0, "result"]])


@pytest.mark.parametrize(
    ("annotation", "effects"),
    [("@NoKeep", []), ("@KeepAlive", [["keep", 0, "receiver"]]), ('@KeepAlive("result")', [["keep", 0, "result"]])],
)
def test_a_preset_corrects_them(annotation, effects):
    bag = record("Bag", method("f", ITEM, {"x": pointer(ITEM)}))
    assert Planned(*CLASSES, bag, rule("Bag::f", x=annotation)).effects("Bag_f") == effects


@pytest.mark.parametrize(("style", "effects"), [("python", []), ("plain", [["keep", 0, "receiver"]])])
def test_a_const_pointer_that_goes_out_of_sight(style, effects):
    flows = (Flow(source=0, target=RECEIVER, evidence=Evidence.CONST_POINTER),)
    bag = record("Bag", method("f", VOID, {"x": pointer(const(ITEM))}, flows=flows))
    assert Planned(*CLASSES, bag, style=style).effects("Bag_f") == effects


@pytest.mark.parametrize(("style", "kind", "guesses"), [("python", "freed", ["@NoKeep"]), ("plain", "pointer", [])])
def test_a_name_frees_a_handle_except_in_the_plain_style(style, kind, guesses):
    ring = replace(record("ring"), traits=None, functions=())
    planned = Planned(ring, function("ring_free", VOID, {"x": pointer(named("ring"))}), style=style)
    assert planned.wires("ring_free")[0][0] == kind
    assert [each.overruled_by for each in planned.overload("ring_free").guesses] == guesses


def test_flags():
    members = method("step", virtual=True), method("guarded", access=Access.PROTECTED), method("peer", pointer(BAG))
    rules = rule("Bag::peer", "@Detached"), rule("Bag", "@NoDeallocator")
    planned = Planned(record("Bag", *members, polymorphic=True), *rules)
    assert planned.overload("Bag_step").flags == Flags(virtual="step")
    assert planned.overload("Bag_guarded").flags == Flags(protected=True)
    assert planned.overload("Bag_peer").flags == Flags(detached=True)
    assert planned.overload("Bag_init").flags == Flags(unowned=True)
    assert [each.flags for each in planned.calls["Bag_init"].subclass_overloads] == [Flags()]
