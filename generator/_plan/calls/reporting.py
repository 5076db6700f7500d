"""Planning a declared function while recording its fate for the report."""

from __future__ import annotations

from generator._model.declarations import Declaration, Function, FunctionKind
from generator._plan.calls.calls import Call
from generator._plan.calls.overloads import plan_overload
from generator._plan.context.context import Context
from generator._plan.context.rulebook import NO_SETTINGS, Settings, identity
from generator._plan.ir.data import OverloadPlan
from generator._plan.ir.omissions import Entry, Reason, Typed, Unbindable
from generator._plan.names import spelling
from generator._preset.annotations import FORMS, Annotation, Target
from generator._preset.signatures import squeezed

_KINDS = {FunctionKind.CONSTRUCTOR: "constructor", FunctionKind.METHOD: "method", FunctionKind.STATIC: "method"}
SKIPPED = Unbindable(Reason.SKIPPED, "the preset skips it")


def texts(annotations: tuple[Annotation, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.text for each in annotations))


def note_bound(
    declaration: Declaration, kind: str, python: str, context: Context, settings: Settings = NO_SETTINGS
) -> None:
    entry = Entry(
        kind=kind,
        name=identity(declaration),
        place=declaration.place,
        python=python,
        annotations=texts(settings.annotations),
        differs=settings.table.differs,
    )
    context.note(declaration, entry)


def note_left_out(declaration: Declaration, kind: str, why: Unbindable, context: Context, scope: str = "") -> None:
    """`scope` is the class that shows a member."""
    is_function = isinstance(declaration, Function)
    entry = Entry(
        kind=_KINDS.get(declaration.kind, "function") if isinstance(declaration, Function) else kind,
        name=f"{scope}::{declaration.name}" if scope else identity(declaration),
        signature=spelling.signature(declaration) if isinstance(declaration, Function) else "",
        place=declaration.place,
        reason=why.reason,
        detail=why.detail,
        differs=context.settings(declaration, context.model.records.get(scope)).table.differs,
        marks=("template",) if is_function and getattr(declaration, "instance", None) else (),
    )
    context.note(declaration, entry)


def entry_for(call: Call, declaration: Declaration, kind: str, python: str, plan: OverloadPlan) -> Entry:
    function, settings = call.function, call.settings
    marks = {
        "static": call.receiver is None and function.kind is not FunctionKind.CONSTRUCTOR and call.owner is not None,
        "const": function.const,
        "noexcept": function.noexcept,
        "virtual": function.virtual,
        "pure": function.pure,
        "implicit": function.implicit,
        "template": bool(function.template_arguments or function.instance),
        "varargs": plan.flags.variadic,
    }
    parameters = tuple(
        Typed(each.name, declared.type.spelling, each.hint, texts(settings.parameter(declared.name, i)), each.optional)
        for i, (each, declared) in enumerate(zip(plan.parameters, function.parameters, strict=False))
    )
    return Entry(
        kind=kind,
        name=f"{call.owner.spelling}::{declaration.name}"
        if call.owner and kind != "function"
        else identity(declaration),
        signature=plan.signature,
        place=declaration.place,
        python=python,
        annotations=texts(settings.annotations),
        parameters=parameters,
        result=Typed("", spelling.qualified(function.result), plan.hint),
        marks=tuple(name for name, present in marks.items() if present),
        differs=settings.table.differs,
        guesses=plan.guesses,
    )


def check_names(declaration: Declaration, settings: Settings, context: Context) -> None:
    """@Name and @Namespace must agree with the header."""
    name = settings.find("Name")
    if name and any(name.values[1:]):
        if not (getattr(declaration, "suffix", None) or getattr(declaration, "instance", None)):
            raise settings.error(name, f"does not fit {identity(declaration)}: a suffix needs `match` on a member")
    elif name and not any(each.factory for each in settings.rules):
        named = context.rules.type(str(name.value))
        known = (declaration.name, declaration.qualified_name, identity(declaration))
        if squeezed(named.spelling if named else str(name.value)) not in map(squeezed, known):
            raise settings.error(name, f"does not name {identity(declaration)}")
    if (namespace := settings.find("Namespace")) and str(namespace.value or "").strip(":") not in (
        "::".join(declaration.namespace),
        declaration.parent,
    ):
        raise settings.error(namespace, f"is not where {identity(declaration)} is declared")


def _check_function(function: Function, settings: Settings, by_factory: bool, context: Context) -> None:
    check_names(function, settings, context)
    if (promise := settings.find("NoException")) and promise.value and not function.noexcept:
        raise settings.error(promise, "says noexcept, but the header does not; a plain @NoException only promises it")
    if (virtual := settings.find("Virtual")) and not (function.virtual and function.pure == bool(virtual.value)):
        raise settings.error(virtual, f"does not fit {spelling.signature(function)}")
    is_constructor = function.kind is FunctionKind.CONSTRUCTOR
    for each in settings.annotations:
        fits = Target.FUNCTION in FORMS[each.name].targets or not is_constructor or by_factory
        if each.name == "Index":
            fits = int(each.value or 1) == len(function.parameters)
        if not fits or (each.name == "NoDeallocator" and not is_constructor):
            raise settings.error(each, f"does not fit {spelling.signature(function)}")
    if (const := settings.find("Const")) and len(const.values) == 3 and const.values[2] != function.const:
        raise settings.error(const, f"does not fit {spelling.signature(function)}")


def plan_declared(call: Call, declared: Function, python: str, context: Context) -> OverloadPlan | None:
    """Plan a function of the headers under its Python name. None means that it is left out."""
    kind = _KINDS.get(declared.kind, "function")
    scope = call.owner.spelling if call.owner and kind != "function" else ""
    try:
        if call.settings.table.skip:
            raise Unbindable(SKIPPED.reason, SKIPPED.detail)
        if call.settings.annotations:
            _check_function(declared, call.settings, call.flags.factory, context)
        plan = plan_overload(call, context)
    except Unbindable as why:
        note_left_out(declared, kind, _DELETED if declared.deleted else why, context, scope)
        return None
    if declared.deleted:
        note_left_out(declared, kind, _DELETED, context, scope)
    else:
        context.note(declared, entry_for(call, declared, kind, python, plan))
    return plan


def plan_quietly(call: Call, context: Context) -> OverloadPlan | None:
    """Plan something that the report has no line for."""
    try:
        return plan_overload(call, context)
    except Unbindable:
        return None


_DELETED = Unbindable(Reason.DELETED, "it is deleted")
