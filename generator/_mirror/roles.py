"""What a Java type stands for in C++, judged by what its page and its source both show."""

from __future__ import annotations

from dataclasses import replace

from generator._mirror.surface import Kind, Page, find

_OF_CLASSES = ("Name", "Namespace", "NoOffset", "Opaque", "Platform", "Properties")


def with_role(page: Page, *, is_enum: bool = False, is_javacpp: bool = False, is_mapper: bool = False) -> Page:
    """`is_javacpp` is evidence that only one form has, and `is_mapper` says that it implements InfoMapper itself."""
    if is_enum:
        kind = Kind.ENUM if is_javacpp or find(page.annotations, *_OF_CLASSES) else Kind.OTHER
        return replace(page, kind=kind, base=None, members=(), inherited=())
    if page.base == "FunctionPointer":
        return replace(page, kind=Kind.CALLBACK, members=(), inherited=(), constants=())
    if _is_pointer(page):
        return page
    methods = tuple(each for each in page.members if each.result)
    properties = find(page.annotations, "Properties")
    is_preset = is_mapper or (properties is not None and bool({"target", "global"} & dict(properties.options).keys()))
    if is_preset or page.package.endswith((".presets", ".helper")):
        return replace(page, kind=Kind.OTHER)
    is_annotated = find(page.annotations, *_OF_CLASSES) is not None
    if is_annotated and page.base not in (None, "Object", page.name) and not page.in_global_package:
        return page
    is_marked = is_javacpp or is_annotated or any(find(each.annotations, "Namespace") for each in methods)
    is_static = all(each.static for each in methods) and not any(each.parameters for each in page.constructors)
    if page.in_global_package or page.base == page.name or (is_marked and is_static):
        # A preset with `objectify` makes them instance methods.
        functions = tuple(replace(each, static=True) for each in methods)
        return replace(page, kind=Kind.GLOBAL, base=None, members=functions, inherited=())
    return page if is_marked and page.base not in (None, "Object") else replace(page, kind=Kind.OTHER)


def _is_pointer(page: Page) -> bool:
    casts = any([parameter.type for parameter in each.parameters] == ["Pointer"] for each in page.constructors)
    return page.base is not None and (casts or page.base.endswith("Pointer"))
