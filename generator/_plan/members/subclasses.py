"""The C++ subclass through which Python overrides virtual methods."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from generator._model.declarations import Access, Function, Record
from generator._plan.context import object_thunks
from generator._plan.context.context import Context, symbol_for
from generator._plan.convert import convert
from generator._plan.convert.callables import upcall
from generator._plan.ir.data import Override, SubclassPlan, Trampoline, VirtualPlan
from generator._plan.ir.omissions import Unbindable
from generator._plan.members.methods import python_names
from generator._plan.names.spelling import qualified, simple


@dataclass(frozen=True)
class Subclass:
    name: str
    plan: SubclassPlan


def plan_subclass(record: Record, context: Context) -> Subclass | None:
    settings, traits, base = context.settings(record), record.traits, record.type.spelling
    if (
        not context.is_virtualized(record)
        or traits is None
        or not traits.polymorphic
        or traits.final
        or settings.table.purify
    ):
        return None
    name = symbol_for(f"{record.name} subclass", base)
    if name in context.failures or not context.facts(record.type).complete:
        return None
    overriders = list(_final_overriders(record, context))
    planned = [_override(record, index, *found, context) for index, found in enumerate(overriders)]
    overrides = tuple(override for override, _ in planned if override)
    context.trampolines[name] = Trampoline(symbol=name, base=base, overrides=overrides, group=base)
    self = f"static_cast<{name}*>(cxm::address<{base}>(slots_[0]))"
    attach = [f"{self}->cxxmirror_director.attach(slots_[1], cxm::address<char>(slots_[2]));", object_thunks.SUCCEED]
    try:
        plan = SubclassPlan(
            delete=context.thunk(
                f"{record.name} subclass delete",
                object_thunks.destroying(record.type, f"delete {self};", context, is_exact=True),
                comment=f"Destroys the C++ half of a Python subclass of {base}.",
                group=base,
            ),
            attach=context.thunk(
                f"{record.name} subclass attach", attach, comment=f"Joins a {base} to its Python half.", group=base
            ),
            methods=tuple(virtual for _, virtual in planned if virtual),
            sealed=tuple(
                each.name
                for each, _, reachable in overriders
                if not reachable and not each.pure and each.name.isidentifier()
            ),
        )
    except Unbindable:
        return None
    return Subclass(name, plan)


def unreachable_overrides(record: Record, subclass: Subclass | None, context: Context) -> tuple[str, ...]:
    """The names of which no virtual method can be overridden. A preset that turns overrides off has meant that."""
    if not context.is_virtualized(record) or context.settings(record).table.purify:
        return ()
    reached = {name for each in (subclass.plan.methods if subclass else ()) for name in each.names}
    names = (
        name
        for function, _, reachable in _final_overriders(record, context)
        if (reachable or function.pure) and not function.deleted
        for name in python_names(function, context.settings(function, record).table.name)
    )
    return tuple(sorted(set(names) - reached))


def _final_overriders(record: Record, context: Context) -> Iterator[tuple[Function, Record, bool]]:
    """Each virtual method's last version, its class, and whether a subclass may call it."""
    found: dict[object, tuple[Function, Record, bool]] = {}

    def visit(current: Record, reachable: bool) -> set[str]:
        """Bases come first, so that a derived class's version replaces theirs. Returns all its bases."""
        above = set()
        for base in current.bases:
            if (described := context.model.records.get(base.type.spelling)) is not None:
                above |= {base.type.spelling, *visit(described, reachable and base.access is not Access.PRIVATE)}
        for each in current.functions:
            key = (each.name, tuple(p.type.spelling for p in each.parameters), each.const, each.ref_qualifier)
            # A virtual base is met again along a second line, after its overrider.
            if each.virtual and (key not in found or found[key][1].type.spelling in above):
                found[key] = (each, current, reachable and each.access is not Access.PRIVATE)
        return above

    visit(record, True)
    return iter(found.values())


def _override(
    record: Record, index: int, function: Function, declarer: Record, reachable: bool, context: Context
) -> tuple[Override | None, VirtualPlan | None]:
    if function.final or function.deleted or (not function.pure and (not reachable or function.variadic)):
        return None, None
    result = simple(qualified(function.result))
    parameters = [f"{simple(each.type.spelling)} arg{i}_" for i, each in enumerate(function.parameters)]
    forwarded = [f"static_cast<decltype(arg{i}_)&&>(arg{i}_)" for i in range(len(parameters))]
    listed = ", ".join([*parameters, *(["..."] if function.variadic else [])])
    qualifiers = ["const" if function.const else "", function.ref_qualifier, "noexcept" if function.noexcept else ""]
    head = "" if function.name.startswith("operator ") else result
    declaration = " ".join(
        filter(
            None, [head, f"{function.name if not head else f'({function.name})'}({listed})", *qualifiers, "override"]
        )
    )
    symbol = symbol_for(f"{function.name} override", f"{record.type.spelling} {declaration}")
    settings = context.settings(function, record)
    names = python_names(function, settings.table.name or context.settings(function, declarer).table.name)
    try:
        types = tuple(each.type for each in function.parameters)
        call = upcall(function.result, types, [each.name for each in function.parameters], context, convert)
    except Unbindable:
        call = None
    if call is None or not names or symbol in context.failures or function.variadic:
        # The subclass must not stay abstract for the sake of a method that Python cannot supply.
        stub = Override(symbol=f"{symbol}_stub", declaration=declaration, statements=("cxm::throw_no_result();",))
        return (stub if function.pure and stub.symbol not in context.failures else None), None
    receiver = "std::move(*this)." if function.ref_qualifier == "&&" else ""
    inherited = f"{receiver}{declarer.type.spelling}::{function.name}({', '.join(forwarded)})"
    fallback = f"cxm::zero<{result}>()" if function.pure else inherited
    may_throw = not (
        function.noexcept or settings.find("NoException") or context.settings(declarer).find("NoException")
    )
    arguments = ["cxxmirror_director.target()", str(index), str(may_throw).lower(), "inherited_", *forwarded]
    statements = (
        f"auto inherited_ = [&]() -> {result} {{ return {fallback}; }};",
        f"if (!cxxmirror_director.overrides({index})) return inherited_();",
        f"return {call.cpp}::call({', '.join(arguments)});",
    )
    return (
        Override(symbol=symbol, declaration=declaration, statements=statements),
        VirtualPlan(index=index, names=names, pure=function.pure, result=call.result, arguments=call.arguments),
    )
