"""Models built by hand, and their plans. Nothing here parses or compiles."""

from dataclasses import replace

from generator._model.declarations import (
    Default,
    Enumeration,
    Function,
    FunctionKind,
    Parameter,
    Place,
    Record,
    Traits,
    Variable,
)
from generator._model.library import Library
from generator._model.model import Model
from generator._model.types import PointerType, RecordType, ReferenceType, ScalarKind, ScalarType
from generator._plan.ir.data import EnumPlan
from generator._plan.names.spelling import VOID, qualified
from generator._plan.planner import Planner
from generator._preset.annotations import parse
from generator._preset.preset import Preset, Rule
from generator._preset.schema import RuleTable
from generator._preset.signatures import Signature
from generator._render.parts import lay_out
from generator._render.tables import part_table
from generator._render.wire_names import WireNames
from generator._render.wrappers import PartText

PLACE = Place("model.hpp", 1)
INT = ScalarType(spelling="int", kind=ScalarKind.INTEGER, size=4, signed=True)
DOUBLE = ScalarType(spelling="double", kind=ScalarKind.FLOATING, size=8, signed=True)
CHAR = ScalarType(spelling="char", kind=ScalarKind.CHARACTER, size=1, signed=True)
# Those of a class that has a destructor and may store addresses.
_TRAITS = dict.fromkeys(Traits.__annotations__, False) | {"size": 8, "destructible": True}


def const(type):
    return replace(type, const=True)


def ref(type, rvalue=False):
    return ReferenceType(spelling=f"{qualified(type)} {'&&' if rvalue else '&'}", target=type, rvalue=rvalue)


def pointer(type):
    return PointerType(spelling=f"{qualified(type)} *", target=type)


def named(name):
    return RecordType(spelling=name)


def instance(template, *arguments):
    listed = ", ".join(getattr(each, "spelling", each) for each in arguments)
    return RecordType(spelling=f"{template}<{listed}>", template=template, arguments=arguments)


STRING = instance("std::basic_string", CHAR)


def optional(type, expression, constant=None):
    """A parameter with a default."""
    return type, Default(text=expression, expression=expression, constant=constant)


def function(name, result=VOID, parameters=None, **facts):
    pairs = {key: each if isinstance(each, tuple) else (each, None) for key, each in (parameters or {}).items()}
    listed = (Parameter(name=key, type=t, written=qualified(t), default=default) for key, (t, default) in pairs.items())
    facts = {"kind": FunctionKind.FREE, "may_block": False, **facts}
    return Function(name=name, place=PLACE, parameters=tuple(listed), result=result, **facts)


def method(name, result=VOID, parameters=None, **facts):
    return function(name, result, parameters, **{"kind": FunctionKind.METHOD, **facts})


def constructor(parameters=None, **facts):
    return function("", VOID, parameters, kind=FunctionKind.CONSTRUCTOR, explicit=True, **facts)


def field(name, type):
    return Variable(name=name, place=PLACE, type=type, written=qualified(type), static=False)


def record(name, *members, **traits):
    """A class that can be copied."""
    members = [constructor({"other": ref(const(named(name)))}), *members]
    members = [replace(each, parent=name, name=each.name or name) for each in members]
    return Record(
        name=name,
        place=PLACE,
        type=named(name),
        traits=Traits(**_TRAITS | traits),
        functions=tuple(each for each in members if isinstance(each, Function)),
        variables=tuple(each for each in members if isinstance(each, Variable)),
        member_names=frozenset(each.name for each in members),
    )


def rule(match, *annotations, **parameters):
    return Rule(
        origin="a test",
        table=RuleTable(match=match),
        signature=Signature.parse(match),
        annotations=tuple(each for text in annotations for each in parse(text)),
        parameters={name: tuple(parse(text)) for name, text in parameters.items()},
    )


class Planned:
    """The plan of some declarations and rules, with its table and the text of its module."""

    def __init__(self, *given, style="python"):
        model = Model(
            records={each.type.spelling: each for each in given if isinstance(each, Record)},
            functions=tuple(each for each in given if isinstance(each, Function)),
            enumerations=tuple(each for each in given if isinstance(each, Enumeration)),
            variables=(),
            aliases=(),
            namespace_aliases=(),
            unread=(),
            types={},
            nearby_names=frozenset(),
            single_unit=False,
        )
        rules = tuple(each for each in given if isinstance(each, Rule))
        self.plan = Planner(
            model, Preset(name="model", source="model", library=Library(), rules=rules, style=style), {}
        ).plan({})
        callers = [each for each in self.plan.definitions if not isinstance(each, EnumPlan)]
        self.calls = {call.identifier: call for each in callers for call in each.calls}
        layout, names = lay_out(self.plan), WireNames()
        self.table = part_table(layout.parts[0], layout, names)
        self.module, self.stub = (
            PartText(layout.parts[0], layout, names, stub=each).render() for each in (False, True)
        )

    def overload(self, call):
        return self.calls[call].overloads[-1]

    def wires(self, call):
        return [each.wire.listed() for each in self.overload(call).parameters]

    def effects(self, call):
        return self.table["calls"][call]["overloads"][-1].get("effects", [])

    def thunk(self, call):
        symbol = max(self.overload(call).thunks.items())[1]
        return "\n".join(next(each for each in self.plan.thunks if each.symbol == symbol).statements)
