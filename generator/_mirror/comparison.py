"""Holding a bound class to its page, one finding for each thing that the page lists."""

from __future__ import annotations

import keyword
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from generator._mirror import cpp_types, evidence
from generator._mirror.java_types import describes, widens
from generator._mirror.package import BoundClass, Overload, Package, Row, stated
from generator._mirror.surface import Kind, Member, Page, find
from generator._preset.annotations import suggestion
from generator._preset.signatures import Signature


class Status(StrEnum):
    MIRRORED = "mirrored"
    DIFFERS = "differs on purpose"
    MISSING = "missing"


@dataclass(frozen=True)
class Finding:
    """`kind` is class, annotation, constructor, method, constant or inherited."""

    status: Status
    kind: str
    member: str
    detail: str = ""


def compare(page: Page, package: Package) -> list[Finding]:
    if page.kind is Kind.CALLBACK:
        return [Finding(Status.MIRRORED, "class", page.name, "any callable stands for a FunctionPointer")]
    if page.kind is Kind.GLOBAL:
        return list(_global_findings(page, package))
    rows = package.enum_rows if page.kind is Kind.ENUM else package.classes
    row = _class_row(page, rows)
    if row is None:
        return [Finding(Status.MISSING, "class", page.name, _why_no_class(page, rows))]
    if page.lacks_scope:
        page = replace(page, scope=Signature.parse(row["name"]).scope)
    bound = package.bound_class(row)
    return [
        *_class_findings(page, bound),
        *(_member_finding(member, page, bound, package.enums) for member in page.members),
        *(_attribute_finding("constant", name, bound) for name in page.constants),
        *(_attribute_finding("inherited", name, bound) for name in page.inherited),
    ]


def _global_findings(page: Page, package: Package) -> Iterator[Finding]:
    yield Finding(Status.MIRRORED, "class", page.name, "the package stands for the global class")
    for member in page.members:
        findings = [_free_finding(member, page, each, package) for each in _holders(member.name, package)]
        yield min(
            [*findings, *_operator_findings(member, page, package)], key=lambda each: each.status is Status.MISSING
        )
    for name in page.constants:
        yield _attribute_finding("constant", name, _holders(name, package)[0])


def _holders(name: str, package: Package) -> list[BoundClass]:
    """JavaCPP merges all namespaces, and a package may keep them apart."""
    holders = [each for each in package.namespaces if hasattr(each.python, _python_name(name, each))]
    return holders or package.namespaces[:1]


def _free_finding(member: Member, page: Page, bound: BoundClass, package: Package) -> Finding:
    kinds = {row["kind"] for row in bound.named(_python_name(member.name, bound))}
    if kinds & {"constant", "macro"} and not member.parameters:
        return Finding(Status.MIRRORED, "method", member.signature, "it is a constant")
    finding = _member_finding(member, page, bound, package.enums)
    is_attribute = "variable" in kinds and finding.status is Status.MIRRORED
    return replace(finding, detail="it is an attribute") if is_attribute else finding


def _operator_findings(member: Member, page: Page, package: Package) -> Iterator[Finding]:
    """A free operator is a method of its first operand's class."""
    if member.is_operator and member.parameters:
        method = replace(member, static=False, parameters=member.parameters[1:])
        for row in _rows_named(member.parameters[0].type, package.classes):
            finding = _member_finding(method, page, package.bound_class(row), package.enums)
            yield replace(
                finding, member=member.signature, detail=finding.detail or f"as {row['python']}.{member.name}"
            )


def _rows_named(name: str, rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if f".{row['python']}".endswith(f".{name}")]


def _class_row(page: Page, rows: Sequence[Row]) -> Row | None:
    named = _rows_named(page.name, rows)
    if not named and page.scope is None and "." in page.name:
        # An outer type that was not given may be the global class.
        named = [row for row in rows if row["python"] == page.name.partition(".")[2]]
    return min(named, key=lambda row: not _is_named(page.cpp_name, row), default=None)


def _is_named(cpp_name: str, row: Row) -> bool:
    own = find(stated(row), "Name")
    names = (row["name"], str(own.value) if own else row["name"])
    return cpp_types.modernised(cpp_name) in map(cpp_types.modernised, names)


def _why_no_class(page: Page, rows: Sequence[Row]) -> str:
    if renamed := next((row for row in rows if _is_named(page.cpp_name, row)), None):
        return f"{page.cpp_name} is bound as {renamed['python']}"
    return f"the package has no such {page.kind.name.lower()}{suggestion(page.name, (row['python'] for row in rows))}"


def _class_findings(page: Page, bound: BoundClass) -> Iterator[Finding]:
    def judged(holds: bool, kind: str, text: str, cause: str, note: str = "") -> Finding:
        if holds:
            return Finding(Status.MIRRORED, kind, text, note)
        reason = bound.row.get("differs")
        return Finding(Status.DIFFERS if reason else Status.MISSING, kind, text, reason or cause)

    name = bound.row["name"]
    note = "" if cpp_types.canonical(name) == cpp_types.canonical(page.cpp_name) else f"the headers spell it {name}"
    yield judged(_is_named(page.cpp_name, bound.row), "class", f"{page.name} = {page.cpp_name}", f"it is {name}", note)
    bases = [each.__name__ for each in bound.python.__mro__[1:]]
    if page.base:
        yield judged(page.base in bases, "class", f"extends {page.base}", "it has no such base")
    for each in page.annotations:
        yield judged(evidence.holds_for_class(each, bound), "annotation", str(each), "the preset does not state it")


def _python_name(name: str, bound: BoundClass) -> str:
    """JavaCPP escapes a reserved name with an underscore in front, and Python with one behind."""
    spellings = (name, name.removeprefix("_"))
    names = (f"{each}_" if keyword.iskeyword(each) else each for each in spellings)
    return next((each for each in names if hasattr(bound.python, each)), name)


def _attribute_finding(kind: str, name: str, bound: BoundClass) -> Finding:
    if hasattr(bound.python, _python_name(name, bound)):
        return Finding(Status.MIRRORED, kind, name)
    return Finding(Status.MISSING, kind, name, f"the {bound.noun} has no such attribute")


def _member_finding(member: Member, page: Page, bound: BoundClass, enums: Collection[str]) -> Finding:
    def finding(status: Status, detail: str = "") -> Finding:
        return Finding(status, "method" if member.result else "constructor", member.signature, detail)

    name = _python_name(member.name, bound) if member.result else None
    overloads = bound.overloads(name) if name is None or hasattr(bound.python, name) else []
    alike = [each for each in overloads if len(each.parameters) == len(member.parameters)]
    judged = sorted(((list(_faults(member, each, enums)), each) for each in alike), key=lambda pair: len(pair[0]))
    if judged and not judged[0][0]:
        reason = judged[0][1].row.get("differs")
        return finding(Status.DIFFERS, reason) if reason else finding(Status.MIRRORED, _note(member, judged[0][1]))
    if _comes_from_runtime(member, page):
        lack = _runtime_lack(member, bound)
        return finding(Status.MISSING, lack) if lack else finding(Status.MIRRORED, "from the runtime")
    scope = page.namespace_of(member) if page.kind is Kind.GLOBAL else bound.row["name"]
    qualified = f"{scope}::{_cpp_name(member, bound)}".removeprefix("::")
    left_out = [row for row in bound.left_out if row["name"] == qualified]
    excusable = [each.row for each in alike if each.has("static") == member.static] + left_out
    if reason := next((row["differs"] for row in excusable if "differs" in row), None):
        return finding(Status.DIFFERS, reason)
    if judged:
        faults, nearest = judged[0]
        return finding(Status.MISSING, f"{'; '.join(faults)}, in {nearest.row.get('signature', nearest.row['name'])}")
    if left_out:
        return finding(Status.MISSING, f"left out: {left_out[0]['detail']}")
    return finding(Status.MISSING, _why_no_overload(member, overloads, bound))


def _faults(member: Member, overload: Overload, enums: Collection[str]) -> Iterator[str]:
    if member.static != overload.has("static"):
        yield "it is not static" if member.static else "it is static"
    for parameter, value in zip(member.parameters, overload.parameters, strict=True):
        if not describes(parameter.type, parameter.annotations, value, enums):
            yield f"{parameter.name} is {value.cpp}, not {parameter.type}"
        elif parameter.type.endswith("...") and not overload.has("varargs"):
            yield f"{parameter.name} does not take separate arguments"
        for each in parameter.annotations:
            if not evidence.holds_for_value(each, parameter.annotations, value):
                yield f"{each} does not hold for {parameter.name}"
    if member.result and not describes(member.result, member.annotations, overload.result, enums):
        yield f"the result is {overload.result.cpp}, not {member.result}"
    for each in member.annotations:
        if not evidence.holds_for_member(each, member.annotations, overload):
            yield f"{each} does not hold"


def _note(member: Member, overload: Overload) -> str:
    for parameter, value in zip(member.parameters, overload.parameters, strict=True):
        if (cast := find(parameter.annotations, "Cast")) and widens(str(cast.value), value.cpp):
            return f"{parameter.name} must fit {value.cpp}"
    return ""


def _comes_from_runtime(member: Member, page: Page) -> bool:
    """JavaCPP adds these to every class. No C++ declaration stands behind them."""
    name = page.name.rpartition(".")[2]
    added: tuple[str, ...] = (f"{name}(long)", f"{name}(Pointer)", f"{name} position(long)", f"{name} getPointer(long)")
    added += (f"{name}()",) if find(page.annotations, "Opaque") else ()
    annotations = (*member.annotations, *(each for parameter in member.parameters for each in parameter.annotations))
    return member.signature in added and all(each.name in evidence.IMMATERIAL for each in annotations)


def _runtime_lack(member: Member, bound: BoundClass) -> str | None:
    if member.result:
        return f"the C++ member {member.name} hides it" if bound.overloads(member.name) else None
    if not bound.javacpp_style:
        return 'it needs style = "javacpp"'
    if (
        member.parameters
        and member.parameters[0].type == "long"
        and all(each.parameters for each in bound.overloads(None))
    ):
        return "an array needs a default constructor"
    return None


def _cpp_name(member: Member, bound: BoundClass) -> str:
    if member.result is None:
        return str(bound.row["name"].partition("<")[0].rpartition("::")[2])
    native = find(member.annotations, "Name")
    return cpp_types.canonical(str(native.value)) if native else member.name


def _why_no_overload(member: Member, overloads: list[Overload], bound: BoundClass) -> str:
    if overloads or member.result is None:
        count = len(member.parameters)
        return f"no overload takes {count} argument{'s' * (count != 1)}"
    if any(row["kind"] == "field" for row in bound.named(member.name)):
        return 'it is a property, and a method only with style = "javacpp"'
    return f"the {bound.noun} has no such member{suggestion(member.name, set(dir(bound.python)) - {member.name})}"
