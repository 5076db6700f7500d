"""What a class takes from its relatives: its C++ scope from the outer class, and inherited names from its bases."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from generator._mirror.surface import JAVA_OBJECT, Kind, Page, find

# Finds the type of this name that a page refers to.
Lookup = Callable[[Page, str], Page | None]

# What pages list as inherited from JavaCPP's Pointer.
_POINTER = """
    CustomDeallocator Deallocator NativeDeallocator ReferenceCounter address asBuffer asByteBuffer
    availablePhysicalBytes calloc capacity close deallocate deallocateReferences deallocator equals fill formatBytes
    free getDirectBufferAddress getPointer hashCode interruptDeallocatorThread isNull limit malloc maxBytes
    maxPhysicalBytes memchr memcmp memcpy memmove memset offsetAddress offsetof parseBytes physicalBytes
    physicalBytesInaccurate position put realloc referenceCount releaseReference retainReference setNull sizeof toString
    totalBytes totalCount totalPhysicalBytes withDeallocator zero
""".split()
# These have one overload, so a page drops the name when a class overrides it.
_OVERRIDABLE = {"close": (), "equals": ("Object",), "hashCode": (), "put": ("Pointer",), "toString": (), "zero": ()}

_Overload = tuple[str, tuple[str, ...] | None]


def completed(page: Page, lookup: Lookup) -> Page:
    placed = _placed(page, lookup)
    if page.kind is not Kind.CLASS:
        return placed
    bases = _bases(page, lookup)
    names = _inherited(page, bases) if page.is_source else page.inherited
    # The class of a callback is no attribute, since any callable stands for it.
    inner = (lookup(base, f"{base.name}.{name}") for base in bases for name in base.nested)
    callbacks = {each.name.rpartition(".")[2] for each in inner if each and each.kind is Kind.CALLBACK}
    return replace(placed, inherited=tuple(name for name in dict.fromkeys(names) if name not in callbacks))


def _placed(page: Page, lookup: Lookup) -> Page:
    """A type inside the global class is at the top of the package."""
    outer_name, _, name = page.name.rpartition(".")
    if not outer_name:
        return page
    found = lookup(page, outer_name)
    if found is None:
        return replace(page, name=page.name.partition(".")[2]) if page.in_global_package else page
    outer = _placed(found, lookup)
    if outer.kind is not Kind.CLASS:
        return replace(page, name=name, scope=outer.namespace)
    is_qualified = find(page.annotations, "Namespace") or "::" in page.cpp_name.partition("<")[0]
    scope = "" if is_qualified else None if outer.lacks_scope else outer.cpp_name
    return replace(page, name=f"{outer.name}.{name}", scope=scope)


def _bases(page: Page, lookup: Lookup) -> list[Page]:
    line = [page]
    while page.base not in (None, "Pointer") and (base := lookup(page, str(page.base))) and base not in line:
        line.append(page := base)
    return line[1:]


def _inherited(page: Page, bases: list[Page]) -> list[str]:
    """The names that the page of this source would list."""
    offered: list[_Overload] = []
    for base in bases:
        offered += [*_methods(base), *((name, None) for name in (*base.nested, *base.constants, *base.inherited))]
    offered += ((name, _OVERRIDABLE.get(name)) for name in _POINTER)
    own = set(_methods(page))
    return [name for name, types in offered if (name, types) not in own and name not in JAVA_OBJECT]


def _methods(page: Page) -> Iterator[_Overload]:
    return ((each.name, tuple(parameter.type for parameter in each.parameters)) for each in page.members if each.result)
