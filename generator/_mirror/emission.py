"""A preset to start from, with the pages' annotations as its rules."""

from __future__ import annotations

import json
import keyword
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from generator._mirror import cpp_types
from generator._mirror.evidence import IMMATERIAL
from generator._mirror.surface import Annotation, Kind, Member, Page, Parameter, find
from generator._preset import annotations as preset_annotations
from generator._preset.signatures import Signature

_CPP_PRIMITIVES = {"boolean": "bool", "byte": "signed char", "char": "char16_t", "long": "int64_t"}
_CPP_PRIMITIVES |= {name: name for name in ("short", "int", "float", "double")}
_FALLBACK_NAME = "mirrored"


def preset_text(pages: Sequence[Page]) -> str:
    types = [page for page in pages if page.kind in (Kind.CLASS, Kind.ENUM)]
    globals = [page for page in pages if page.kind is Kind.GLOBAL]
    classes = {page.name.rpartition(".")[2]: page.cpp_name for page in types if page.kind is Kind.CLASS}
    scopes = [Signature.parse(page.cpp_name).scope for page in types if "." not in page.name]
    scopes += (page.namespace_of(member) for page in globals for member in page.members)
    # A folder may hold a class twice, as its page and as its source.
    rules = dict.fromkeys(tuple(_class_rule(page, classes)) for page in types)
    rules |= dict.fromkeys(tuple(_global_rules(page, classes)) for page in globals)
    lines = [
        "# Written from JavaCPP's API pages. They name no headers or libraries, so fill in [library].",
        "# A class that they mention but that has no page here needs a rule of its own.",
        "format = 1",
        f"name = {_quoted(_package_name(pages))} # @Properties must name this package or the library's python_package",
        'style = "javacpp"',
        f"namespaces = {_listed(dict.fromkeys(filter(None, scopes)))}",
        "discover = true # the global class gives no namespace for its constants" if globals else "discover = false",
        "",
        "[library]",
        "headers = []",
        *(line for rule in rules for line in rule),
    ]
    return "\n".join(lines) + "\n"


def _package_name(pages: Sequence[Page]) -> str:
    """The name of JavaCPP's preset, since a build checks @Properties against it."""
    properties = (each for page in pages for each in page.annotations if each.name == "Properties")
    inherited = (value for each in properties for key, value in each.options if key == "inherit")
    globals = (page.name for page in pages if page.kind is Kind.GLOBAL)
    name = next(inherited, next(globals, "")).removesuffix(".class")
    return name if name.isidentifier() else _FALLBACK_NAME


def _class_rule(page: Page, classes: Mapping[str, str]) -> Iterator[str]:
    outer, _, name = page.name.rpartition(".")
    yield from ("", "[[rule]]")
    if page.lacks_scope:
        yield f"# Put the C++ name of {outer} in front, or give its page too."
    yield from (f"match = {_quoted(page.cpp_name)}", f"name = {_quoted(name)}")
    yield from _setting("annotations", page.annotations)
    comments, rules = _member_rules(page, classes)
    yield from comments
    for key, lines in rules.items():
        yield from ("", f"[rule.member.{_quoted(key)}]", *lines)


def _global_rules(page: Page, classes: Mapping[str, str]) -> Iterator[str]:
    """The preset discovers what is in its namespaces, so plain names need a rule only outside them."""
    groups: dict[str, list[Member]] = {}
    for member in page.members:
        groups.setdefault(member.name, []).append(member)
    plain = list(page.constants)
    for name, members in groups.items():
        # JavaCPP gives a variable's namespace on its getter alone.
        is_variable = _is_field(members[0], replace(page, members=tuple(members)))
        scopes = [page.namespace_of(members[0] if is_variable else each) for each in members]
        for scope in dict.fromkeys(scopes):
            own = (_unscoped(each) for each, its in zip(members, scopes, strict=True) if its == scope)
            comments, rules = _member_rules(replace(page, members=tuple(own)), classes)
            yield from comments
            for key, lines in rules.items():
                yield from ("", "[[rule]]", f"match = {_quoted(f'{scope}::{key}'.removeprefix('::'))}", *lines)
        plain += [name] * ("" in scopes)
    if plain:
        yield from ("", "[[rule]]", f"match = {_listed(dict.fromkeys(plain))}", "optional = true")


def _unscoped(member: Member) -> Member:
    return replace(member, annotations=tuple(each for each in member.annotations if each.name != "Namespace"))


def _member_rules(page: Page, classes: Mapping[str, str]) -> tuple[list[str], dict[str, list[str]]]:
    """The comments for what cannot be a rule, and the settings of each rule."""
    comments = []
    rules: dict[str, list[str]] = {}
    for member in page.members:
        is_field = _is_field(member, page)
        lines = list(_field_settings(member) if is_field else _function_settings(member, page))
        key = _python_name(member) if is_field else _key(member, page, classes)
        if key is None and lines:
            lack = "needs its C++ signature: the page does not give every parameter's type."
            comments += [f"# {member.signature} {lack}", *(f"#     {line}" for line in lines)]
        # Several Java overloads may stand for one C++ function. The one that says most is kept.
        elif key is not None and len("".join(lines)) > len("".join(rules.get(key, ()))):
            rules[key] = lines
    return comments, rules


def _is_field(member: Member, page: Page) -> bool:
    twins = (each for each in page.members if each.name == member.name)
    has_setter = any(each.parameters[-1].name == "setter" for each in twins if each.parameters)
    return has_setter or find(member.annotations, "MemberGetter") is not None


def _field_settings(member: Member) -> Iterator[str]:
    """@ByRef, and a cast that goes with it, describe the getter that JavaCPP makes and not the field."""
    dropped = ("ByRef", "Cast", "Const") if find(member.annotations, "ByRef") else ()
    return _setting("annotations", (each for each in member.annotations if each.name not in dropped))


def _function_settings(member: Member, page: Page) -> Iterator[str]:
    lines = list(_setting("annotations", member.annotations))
    for position, parameter in enumerate(member.parameters):
        lines += _setting(f"parameters.{position}", parameter.annotations)
    count = len(member.parameters)
    longer = (each for each in page.members if each.name == member.name and len(each.parameters) > count)
    if lines and any(each.parameters[:count] == member.parameters for each in longer):
        lines.append("optional = true # it may be the longer overload with its default arguments")
    yield from lines


def _python_name(member: Member) -> str:
    is_renamed = find(member.annotations, "Name") is not None
    return f"{member.name}_" if is_renamed and keyword.iskeyword(member.name) else member.name


def _key(member: Member, page: Page, classes: Mapping[str, str]) -> str | None:
    """A name alone if it stands for one C++ function, since that survives a change of types. Else the signature."""
    name = _python_name(member) if member.result else Signature.parse(page.cpp_name).name.partition("<")[0]
    types = [_cpp_type(parameter, classes) for parameter in member.parameters]
    twins = {_cpp_shape(each, classes) for each in page.members if each.name == member.name}
    # A page shows a copying and a moving overload as one.
    may_hide_one = any(find(each.annotations, "ByRef") or "&&" in str(each.annotations) for each in member.parameters)
    is_alone = member.result is not None and len(twins) == 1
    if None not in types and (may_hide_one or not is_alone):
        return f"{name}({', '.join(map(str, types))})"
    return name if is_alone else None


def _cpp_shape(member: Member, classes: Mapping[str, str]) -> tuple[object, ...]:
    """Equal for the overloads that JavaCPP makes of one function, such as those for String and BytePointer."""
    return tuple((each.name, each.annotations, _cpp_type(each, classes)) for each in member.parameters)


def _cpp_type(parameter: Parameter, classes: Mapping[str, str]) -> str | None:
    own = parameter.annotations
    by_reference, cast = find(own, "ByRef"), find(own, "Cast")
    signs = ("&&" if by_reference.value else "&") if by_reference else "" if find(own, "ByVal") else None
    if cast and len(cast.values) > 1:
        return str(cast.values[1]) or None
    if any(each.name not in ("ByRef", "ByVal", "ByPtr", "Cast", "Const") for each in own):
        return None  # an adapter hides whether C++ takes a value or a reference
    if cast:
        return str(cast.value) if signs is None else str(cast.value).strip().removesuffix("*") + signs
    if parameter.type in _CPP_PRIMITIVES:
        return _CPP_PRIMITIVES[parameter.type]
    if parameter.type not in classes:
        return None
    const = "const " if find(own, "Const") and signs != "" else ""
    return f"{const}{cpp_types.canonical(classes[parameter.type])}{'*' if signs is None else signs}"


def _setting(key: str, annotations: Iterable[Annotation]) -> Iterator[str]:
    """What a preset would refuse becomes a comment that says why."""
    accepted = []
    for each in (each for each in annotations if each.name not in IMMATERIAL):
        text = str(Annotation(each.name, each.values, tuple(pair for pair in each.options if pair[0] != "nullValue")))
        try:
            preset_annotations.parse(text)
        except ValueError as error:
            yield f"# {text} is left out: {error}"
        else:
            accepted.append(text)
    if accepted:
        yield f"{key} = {_listed(accepted)}"


def _quoted(text: str) -> str:
    return f"'{text}'" if '"' in text and "'" not in text else json.dumps(text, ensure_ascii=False)


def _listed(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(_quoted, texts))}]"
