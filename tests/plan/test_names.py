"""The names that declarations get in Python."""

from generator._model.declarations import Enumeration, Enumerator
from generator._model.types import EnumType
from plan.models import INT, PLACE, Planned


def test_an_enumerator_that_must_change_gives_way_to_a_real_one():
    enumerators = (Enumerator(name, value) for value, name in enumerate(["None", "None_", "mro", "mro_", "pass"]))
    type = EnumType(spelling="Mode", underlying=INT)
    plan = Planned(Enumeration(name="Mode", place=PLACE, type=type, scoped=False, enumerators=tuple(enumerators))).plan
    assert [name for name, _, _ in plan.definitions[0].members] == ["None__", "None_", "mro__", "mro_", "pass_"]
    outside = {name: each.member for name, each in plan.namespaces[0].exports.items() if each.member}
    assert outside == {"None__": "None__", "None_": "None_", "mro": "mro__", "mro_": "mro_", "pass_": "pass_"}
