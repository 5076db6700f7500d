"""The thunks that destroy, allocate, share and cast objects of a class."""

from __future__ import annotations

from generator._model.types import Type
from generator._plan.context import bytewise, dynamic_types
from generator._plan.context.context import Context
from generator._plan.ir.data import TypeFacts
from generator._plan.ir.omissions import Reason, Unbindable
from generator._plan.names.spelling import simple

# A thunk with no result ends so. Zero would make the runtime look for an error.
SUCCEED = "return 1;"


def new(facts: TypeFacts) -> str:
    """A class whose own `operator new` cannot be called still goes on the heap."""
    return "::new" if facts.global_new else "new"


def guarded(statement: str) -> list[str]:
    """A destructor may wait for a thread that needs the GIL, and must never be unwound by a callback."""
    return [
        "cxm::Deferring deferring_;",
        "cxm::Unlocked unlocked_;",
        statement,
        "unlocked_.end();",
        "deferring_.end();",
        SUCCEED,
    ]


def destroying(type: Type, statement: str, context: Context, *, is_exact: bool) -> list[str]:
    """`is_exact` says that the object in the first slot is of no derived class, other than a Python subclass."""
    record = context.model.records.get(type.spelling)
    traits = record.traits if record else None
    if traits and (not traits.destructor_may_block or (is_exact and traits.brief_destructor)):
        return [statement, SUCCEED]
    is_virtual = traits and traits.virtual_destructor and not is_exact
    if is_virtual and (names := dynamic_types.with_brief_destructor(type, context)):
        is_brief = dynamic_types.is_one_of(names, "cxm::address<void>(slots_[0])")
        return [f"if ({is_brief}) {{ {statement} {SUCCEED} }}", *guarded(statement)]
    return guarded(statement)


def delete(type: Type, context: Context) -> str:
    facts, name = context.facts(type), type.spelling
    if not facts.ownable:
        raise Unbindable(Reason.NOT_CONSTRUCTIBLE, f"{name} has no destructor that Python may call")
    if block := bytewise.bytes_of(type, context):
        return bytewise.delete(block, context)
    statement = f"{'::' if facts.global_new else ''}delete cxm::address<{name}>(slots_[0]);"
    statements = destroying(type, statement, context, is_exact=False)
    return context.thunk(f"{name} delete", statements, comment=f"Destroys a {name}.", group=name)


def release(type: Type, expression: str, context: Context) -> str:
    name = type.spelling
    statements = [f"auto* self = cxm::address<{name}>(slots_[0]);", *guarded(f"{expression};")]
    return context.thunk(f"{name} release", statements, comment=f"Releases a {name}.", group=name)


def array(type: Type, context: Context) -> str:
    """One thunk allocates when it gets no address, and destroys when it does."""
    name, scope = type.spelling, "::" if context.facts(type).global_new else ""
    allocate, destroy = (
        f"return (cxm::Slot) {scope}new {name}[slots_[1]]();",
        f"{scope}delete[] cxm::address<{name}>(slots_[0]);",
    )
    rest = destroying(type, destroy, context, is_exact=True)
    comment = f"Creates or destroys an array of {name}."
    return context.thunk(f"{name} array", [f"if (!slots_[0]) {allocate}", *rest], comment=comment, group=name)


def share(type: Type, context: Context) -> str:
    name = type.spelling
    statements = [f"return cxm::share<{name}>(slots_[0], slots_[1]);"]
    return context.thunk(f"{name} share", statements, comment=f"Puts a {name} in a shared_ptr.", group=name)


def measure(type: Type, context: Context) -> str:
    name = type.spelling
    return context.thunk(f"{name} size", [f"return sizeof({name});"], comment=f"The size of a {name}.", group=name)


def cast(keyword: str, source: str, target: str, group: str, context: Context) -> str:
    statements = [f"return (cxm::Slot){keyword}<{simple(target)}*>(cxm::address<{source}>(slots_[0]));"]
    return context.thunk(f"{source} as {target}", statements, comment=f"Casts {source} to {target}.", group=group)
