"""The Python function in front of a set of overloads."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from generator._plan.context.context import Context
from generator._plan.ir.data import CallPlan, OverloadPlan, PyFunction, PyParameter, PySignature, Runs, TemplatePlan
from generator._plan.ir.wires import Kind, Wire

SELF = PyParameter("self")
ANY_ARGUMENTS = (PyParameter("*args", "_t.Any"), PyParameter("**kwargs", "_t.Any"))
_GIVING = {"": "return {}", "self": "return _cm.in_place(self, {})", "not": "return _cm.negated({})"}


def plan_call(
    key: str, role: str, overloads: Sequence[OverloadPlan], context: Context, template: TemplatePlan | None = None
) -> CallPlan:
    identifier = context.call_identifier(key.replace("__", ""))
    # Any other call that no overload takes gets a second look on its way to an error.
    if (template or role == "operator") and any(_converts(p.wire, context) for e in overloads for p in e.parameters):
        template = replace(template or TemplatePlan(), converts=True)
    return CallPlan(identifier=identifier, name=key, role=role, overloads=tuple(overloads), template=template)


def _converts(wire: Wire, context: Context) -> bool:
    if wire.kind in (Kind.REFERENCE, Kind.VALUE, Kind.MOVED):
        return wire.get("key") in context.converting_keys
    return any(_converts(each, context) for each in wire.parts)


def signature_of(overload: OverloadPlan, leading: tuple[PyParameter, ...]) -> PySignature:
    parameters = [
        PyParameter(each.name, each.hint, each.shown_default if each.optional else "")
        for each in overload.parameters
        if not each.out
    ]
    return PySignature(parameters=(*leading, *parameters), hint=overload.hint, doc=overload.doc)


def _gathering(signature: PySignature, after_list: int) -> PySignature:
    """The form that takes separate numbers in place of a list, which `after_list` parameters follow."""
    at = len(signature.parameters) - 1 - after_list
    listed, *rest = signature.parameters[at:]
    item = "float" if "float" in listed.hint and not rest else "int"
    return replace(signature, parameters=(*signature.parameters[:at], PyParameter(f"*{listed.name}", item), *rest))


def stubs_of(overloads: Sequence[OverloadPlan], leading: tuple[PyParameter, ...]) -> tuple[PySignature, ...]:
    """One for each distinct list of parameters, shortest first."""
    distinct: dict[object, PySignature] = {}
    live = [each for each in overloads if not each.deleted]
    for overload in sorted(live, key=lambda each: each.this is not None and each.this.get("mode") != "mutable"):
        signature = signature_of(overload, leading)
        gathering = [_gathering(signature, overload.flags.after_list)] if overload.flags.variadic else []
        for each in (signature, *gathering):
            distinct.setdefault(tuple((p.name, p.hint, bool(p.default)) for p in each.parameters), each)
    return tuple(sorted(distinct.values(), key=lambda each: len(each.parameters)))


def joined_docs(overloads: Sequence[OverloadPlan], templates: Sequence[str] = ()) -> str:
    docs = list(dict.fromkeys([*(each.doc for each in overloads if not each.deleted), *templates]))
    return ("\n\n" if any("\n" in doc for doc in docs) else "\n").join(docs)


def forwarder(
    name: str, call: CallPlan, *, decorator: str = "", gives: str = "", extra: tuple[PySignature, ...] = ()
) -> PyFunction:
    """It has real parameters when all the overloads agree on them. `extra` are forms that the runtime adds.

    `gives` is as for `Runs`.
    """
    leading = () if call.role == "function" else (SELF,)
    stubs = (*stubs_of(call.overloads, leading), *extra)
    template = call.template or TemplatePlan()
    if template.kind:
        stubs += _open_stubs(call, template, leading)
    doc = joined_docs(call.overloads, template.docs)
    shapes = {tuple((each.name, each.default) for each in stub.parameters) for stub in stubs}
    if len(shapes) == 1 and not extra:
        parameters = stubs[0].parameters
        if len(stubs) > 1:
            parameters = tuple(PyParameter(each.name, "", each.default) for each in parameters)
    elif call.role == "operator":
        parameters = (SELF, PyParameter("other"))
    else:
        parameters = _taking_anything(leading)
    hints = dict.fromkeys(stub.hint for stub in stubs)
    hint = "_t.Any" if len(hints) > 3 else " | ".join(dict.fromkeys(hints)) or "None"
    arguments = ", ".join(each.name for each in parameters if each.name != "/")
    body = "{}" if call.role == "constructor" else _GIVING[gives]
    return PyFunction(
        name=name,
        signature=PySignature(parameters=parameters, hint=hint, doc=doc),
        body=(body.replace("{}", f"_call.{call.identifier}({arguments})"),),
        decorator=decorator,
        stubs=stubs if len(stubs) > 1 or extra else (),
        runs=Runs(call.identifier, gives=gives, subscripted=template.subscripted),
        # A checker would refuse a method that overrides an object.
        frozen=template.frozen if template.subscripted and not any(e.flags.virtual for e in call.overloads) else None,
    )


def _taking_anything(leading: tuple[PyParameter, ...]) -> tuple[PyParameter, ...]:
    """`self` is positional, since a C++ parameter may have that name."""
    return (*leading, *([PyParameter("/")] if leading else []), *ANY_ARGUMENTS)


def _open_stubs(call: CallPlan, template: TemplatePlan, leading: tuple[PyParameter, ...]) -> tuple[PySignature, ...]:
    """The instances that the package has, and then whatever else C++ may take."""
    if call.role == "operator":
        return (PySignature(parameters=(SELF, PyParameter("other", "_t.Any")), hint="_t.Any"),)
    deduced = [each.signature for each in template.frozen if each.signature and each.brackets is None]
    anything = PySignature(parameters=_taking_anything(leading), hint="_t.Any")
    stubs = (*(replace(each, parameters=(*leading, *each.parameters)) for each in deduced), anything)
    return tuple(replace(each, hint="None") for each in stubs) if call.role == "constructor" else stubs


def method(name: str, parameters: Sequence[PyParameter], hint: str, body: str, doc: str = "") -> PyFunction:
    """A method that the plan writes on top of other calls."""
    signature = PySignature(parameters=(SELF, *parameters), hint=hint, doc=doc)
    return PyFunction(name=name, signature=signature, body=(body,))


def loop(name: str, item_hint: str, steps: Sequence[str]) -> PyFunction:
    """`steps` are calls: a size and a getter, or else begin, advance, current and perhaps copy."""
    iterate = "iterate_by_index" if len(steps) == 2 else "iterate"
    body = f"return _cm.{iterate}(self, {', '.join(f'_call.{each}' for each in steps)})"
    return replace(method(name, (), f"_t.Iterator[{item_hint}]", body), iterates=tuple(steps))
