"""Which class templates cross as Python values, and as what."""

from __future__ import annotations

from collections.abc import Mapping

from generator._model.types import RecordType
from generator._model.value_types import VALUE_TYPES

STANDARD = {
    "std::vector": "sequence",
    "std::deque": "sequence",
    "std::list": "sequence",
    "std::multiset": "bag",
    "std::unordered_multiset": "bag",
    "std::array": "array",
    "std::span": "span",
    "std::initializer_list": "braced",
    "std::set": "set",
    "std::unordered_set": "set",
    "std::map": "map",
    "std::unordered_map": "map",
    "std::multimap": "multimap",
    "std::unordered_multimap": "multimap",
    "std::pair": "tuple",
    "std::tuple": "tuple",
    "std::optional": "optional",
    "std::variant": "variant",
    "std::monostate": "nothing",
    "std::nullopt_t": "nothing",
    "std::basic_string": "string",
    "std::basic_string_view": "string_view",
    "std::function": "function",
    "cxxmirror::Lambda": "function",
    "cxxmirror::Overloaded": "overloaded",
    "std::shared_ptr": "shared",
    "std::weak_ptr": "weak",
    "std::unique_ptr": "unique",
    "std::reference_wrapper": "reference",
    "std::atomic": "atomic",
    "std::basic_istream": "istream",
    "std::basic_ostream": "ostream",
    **{each.name: shape for shape, each in VALUE_TYPES.items()},
}
# These cross by way of another type, unless a preset gives them a class.
INDIRECT = {
    "std::valarray": "valarray",
    "std::queue": "adaptor",
    "std::stack": "adaptor",
    "std::bitset": "bitset",
    "std::exception": "exception",
    "std::exception_ptr": "exception pointer",
    "std::__exception_ptr::exception_ptr": "exception pointer",
    "cxxmirror::Gathered": "gathered",
}
# A class for one of these has members that the plan writes, since the real ones are unchecked or use iterators.
WRITTEN = frozenset({"sequence", "array", "set", "map", "optional", "function"})
# A data member or a mutable reference of one of these is not converted: Python gets a wrapper of it.
STAYS_IN_CPP = frozenset({"sequence", "array", "set", "map"})
SPANS = frozenset({"span", "array_ref"})


def shape_of(type: RecordType, own: Mapping[str, str]) -> str | None:
    name = type.template or type.spelling
    return own.get(name) or STANDARD.get(name)
