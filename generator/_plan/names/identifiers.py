"""Python names for C++ names."""

from __future__ import annotations

import keyword
import re
import unicodedata
from collections.abc import Container

# What generated modules call their own things.
_RESERVED = frozenset({"cxxmirror", "_b", "_call", "_cm", "_library", "_part", "_t"})
_OPERATOR_DUNDER = re.compile(r"__[ir]?(and|or|xor|lshift|rshift|add|sub|mul|pow|mod)__")


def python_name(name: str) -> str:
    """The name itself where Python allows it. Two leading underscores would be mangled inside a class."""
    name = re.sub(r"\W", "_", unicodedata.normalize("NFKC", name))
    if name.startswith("__") and not _OPERATOR_DUNDER.fullmatch(name):
        name = f"_{name.lstrip('_')}"
    return f"{name}_" if keyword.iskeyword(name) or name in _RESERVED or name.startswith("_cxx") else name


def name_among(name: str, real: Container[str]) -> str:
    """A name that had to change gives way to the `real` names around it."""
    changed = python_name(name)
    return name if changed == name else unused(changed, real)


def enumerator_name(name: str, real: Container[str]) -> str:
    """As `name_among`, but `enum` also keeps `mro`, and names between single underscores, for itself."""
    changed = python_name(name)
    if changed == "mro" or re.fullmatch(r"_[^_].*[^_]_|_[^_]_", changed):
        changed += "_"
    return name if changed == name else unused(changed, real)


def unused(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name


def words(text: str) -> str:
    """C++ text as one identifier, without the scopes of its names: `a::B<c::D>` gives `B_D`."""
    text = re.sub(r"\b\w+::|\b(struct|class|union|enum) ", "", text).replace("*", " ptr").replace("-", " minus")
    return "_".join(re.findall(r"\w+", text))
